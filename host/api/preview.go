package api

import (
	"context"
	"image"
	"image/color"
)

// Preview is a decoded file. Its lengths are in CSS pixels, 96 to the inch.
type Preview struct {
	Format Format
	// Text is the source of a text format. Encoding names its code page, if that was a guess.
	Text, Encoding string
	// Blocks is the content of a Word or HTML document.
	Blocks []Block
	// Paper is what Blocks lie on.
	Paper Paper
	// Pages has the size of an image, or of each page or slide.
	Pages []Size
	// Sheets has the name of each sheet.
	Sheets []string
	// Parts reads the rest on demand, and must be closed.
	Parts PreviewParts
}

// PreviewParts reads the parts of a Preview that are too large to come with it.
type PreviewParts interface {
	// Page draws one of Pages, or a Picture, with that many pixels.
	Page(ctx context.Context, index int, pixels image.Point) (Page, error)
	// Rows reads one page of SheetRows rows.
	Rows(ctx context.Context, sheet, page int) (Rows, error)
	Close()
}

// Why a file cannot be previewed.
const (
	CodePreviewNone      Code = "preview-none"
	CodePreviewEmpty     Code = "preview-empty"
	CodePreviewBinary    Code = "preview-binary"
	CodePreviewCorrupt   Code = "preview-corrupt"
	CodePreviewEncrypted Code = "preview-encrypted"
	CodePreviewUnpacked  Code = "preview-unpacked"
	CodePreviewPixels    Code = "preview-pixels"
	CodePreviewMemory    Code = "preview-memory"
	CodePreviewSlow      Code = "preview-slow"
)

// Size is a width and a height.
type Size struct{ W, H float32 }

// Paper is the page of a document. Width is 0 for one that fills the view.
type Paper struct {
	Width, Margin float32
	Color         color.NRGBA
}

// Page is a picture with text over it.
type Page struct {
	// Pixels may be fewer than were asked for.
	Pixels *image.RGBA
	// Size is the area in which Frames are placed.
	Size   Size
	Frames []Frame
}

// Frame is text or a table at a place on a Page.
type Frame struct {
	X, Y, W, H float32
	// Rotation is clockwise about the centre, in degrees.
	Rotation float32
	Blocks   []Block
	Anchor   Align
	// NoWrap lets lines run past the sides, and Shrink makes the text smaller until it fits.
	NoWrap, Shrink bool
}

// Align is a place along an axis.
type Align uint8

// The alignments.
const (
	AlignStart Align = iota
	AlignCenter
	AlignEnd
)

// Share returns how much of the spare room comes before what is aligned.
func (a Align) Share() float32 { return float32(a) / 2 }

// The sides of a Block, as indexes.
const (
	Top = iota
	Right
	Bottom
	Left
)

// Block is a box that holds one of: Runs, Pictures, Blocks, or Rows.
type Block struct {
	// Margins above and below overlap with those of the neighbours.
	Margin, Padding [4]float32
	Border          [4]Line
	Fill            color.NRGBA
	Radius          float32
	// Width, if not 0, is the most that the box takes, and Place where it then stands.
	Width, MinHeight float32
	Place            Align

	Runs []Run
	// Marker is a bullet or number, which stands at Indent.
	Marker Run
	// Align places lines and Pictures.
	Align Align
	// Indent moves the first line, to the left if negative.
	Indent float32
	// Leading is the height of a line as a multiple of its size, unless LineHeight is set.
	Leading, LineHeight float32
	Tabs                []Tab

	Pictures []Picture
	Blocks   []Block

	// Columns are widths in proportion to one another. One of 0 follows its content.
	Columns []float32
	Rows    [][]Cell
	// Gap parts the cells, and Fit lets a table be as narrow as its content.
	Gap float32
	Fit bool
	// Wrap, if set, puts Blocks in as many of Columns as can be that wide.
	Wrap float32
}

// Line is a border. It has no width where there is none.
type Line struct {
	Width float32
	Color color.NRGBA
}

// Tab is a tab stop, measured from the left of a Block's margin.
type Tab struct {
	At     float32
	Align  Align
	Dotted bool
}

// Picture is an image in a Block. Index is for PreviewParts.Page, or -1 for one that is not there.
type Picture struct {
	Size
	Index int
	Alt   string
}

// Cell is a cell of a table.
type Cell struct {
	Block
	// It starts in Column, and covers MoreColumns and MoreRows besides.
	Column, MoreColumns, MoreRows int
	Anchor                        Align
}

// Run is text in one font.
type Run struct {
	Text string
	Font
}

// Font is the look of text.
type Font struct {
	Family                          Family
	Bold, Italic, Underline, Strike bool
	Size                            float32
	// Narrow is how much smaller Latin text is set, to be as wide as in the typeface that was asked for.
	Narrow float32
	// Rise is 1 for a superscript and -1 for a subscript.
	Rise             int8
	Color, Highlight color.NRGBA
}

// Family is a kind of typeface.
type Family uint8

// The families.
const (
	Sans Family = iota
	Serif
	Mono
)

// SheetRows is the number of rows on a page of a sheet.
const SheetRows = 200

// Rows is a page of a sheet.
type Rows struct {
	Cells [][]SheetCell
	// Widths are those that the file gives its columns, or 0.
	Widths []float32
	// Merged are ranges of columns (X) and of rows of this page (Y).
	Merged []image.Rectangle
	// Total is the number of rows in the sheet, or with More the number read so far.
	Total int
	More  bool
}

// SheetCell is a cell as it is displayed. A Color or Fill that is zero is the theme's.
type SheetCell struct {
	Text         string
	Align        Align
	Bold, Italic bool
	Color, Fill  color.NRGBA
}

// Package text lays out and draws all the text of the window. Use it on the ui goroutine only.
//
// Lengths are in Fyne's device-independent units, and places in a text are byte offsets. Layout
// does not depend on the scale: only a Surface knows about device pixels.
package text

import (
	"image/color"
	"math"

	"fyne.io/fyne/v2"
)

// Family is a kind of typeface.
type Family uint8

// The families.
const (
	Sans Family = iota
	Serif
	Mono
)

// Weight is the thickness of strokes.
type Weight uint8

// The weights.
const (
	Regular Weight = iota
	Medium
	Semibold
	Bold
)

// Style is the look of a span.
type Style struct {
	Family            Family
	Weight            Weight
	Italic            bool
	Underline, Strike bool
	Size              float32
	// LineHeight is about 1.4 times Size when zero.
	LineHeight float32
	// Tracking is added after each character.
	Tracking float32
	// Rise lifts the characters off the baseline.
	Rise  float32
	Color color.NRGBA
	// Background is a rounded box behind the span, and Padding the room it takes at each end.
	Background color.NRGBA
	Padding    float32
}

// Height returns the height of a line in this style.
func (s Style) Height() float32 {
	if s.LineHeight > 0 {
		return s.LineHeight
	}
	return 2 * round(s.Size*.7)
}

// ascent is the distance from the top of a line to its baseline. It centres the capitals.
func (s Style) ascent() float32 { return round(s.Height()/2 + s.Size*.36) }

// Span is a stretch of text in one style.
type Span struct {
	Text  string
	Style Style
	// Drawing, if set, is shown in place of Text, as one character in Style.Color.
	Drawing *Drawing
}

// Align places a line that is narrower than its paragraph.
type Align uint8

// The alignments. Start is the left, or the right for right-to-left text.
const (
	Start Align = iota
	Center
	Right
	Left
)

// Options shape a paragraph.
type Options struct {
	// Width is where lines wrap. At zero they end only at a line feed.
	Width float32
	Align Align
	// MaxLines, if not zero, drops further lines and ends the last with an ellipsis.
	MaxLines int
	// LeftToRight fixes the base direction, as code needs. Otherwise the first letter decides.
	LeftToRight bool
	// Language picks the forms of Han characters when the text itself gives no hint.
	// It is a result of the function Language; empty means the language of the window.
	Language string
}

// Rect is a rectangle.
type Rect struct{ X, Y, W, H float32 }

// Contains reports whether p lies in r.
func (r Rect) Contains(p fyne.Position) bool {
	return p.X >= r.X && p.X < r.X+r.W && p.Y >= r.Y && p.Y < r.Y+r.H
}

// Empty reports whether r has no area.
func (r Rect) Empty() bool { return r.W <= 0 || r.H <= 0 }

// Add returns r moved by p.
func (r Rect) Add(p fyne.Position) Rect { return Rect{r.X + p.X, r.Y + p.Y, r.W, r.H} }

// Inset returns r with its sides moved inward, or outward for negative values.
func (r Rect) Inset(x, y float32) Rect { return Rect{r.X + x, r.Y + y, r.W - 2*x, r.H - 2*y} }

// Intersect returns what r and o share.
func (r Rect) Intersect(o Rect) Rect {
	x, y := max(r.X, o.X), max(r.Y, o.Y)
	return Rect{x, y, max(0, min(r.X+r.W, o.X+o.W)-x), max(0, min(r.Y+r.H, o.Y+o.H)-y)}
}

func round(v float32) float32 { return float32(math.Floor(float64(v) + .5)) }
func ceil(v float32) float32  { return float32(math.Ceil(float64(v))) }
func pixel(v float32) int     { return int(round(v)) }

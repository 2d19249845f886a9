// Package markdown turns a reply into a flat list of blocks, also while it is still arriving.
//
// It reads CommonMark and GFM, with TeX math, emphasis that works between CJK characters, and a
// few allowances for how models write. Raw HTML stays text.
package markdown

import (
	"slices"
	"strings"
)

// Kind says what a block is.
type Kind uint8

// The kinds of block.
const (
	Paragraph Kind = iota
	Heading
	Code
	Table
	Math
	Image
	Rule
)

// Block is one leaf of a document. It is not changed once it has been returned.
type Block struct {
	Kind Kind
	// Within lists the quotes and list items around the block, outermost first.
	Within []Container
	// Runs is the text of a Paragraph or Heading, and the description of an Image.
	Runs []Run
	// Level is 1 to 6 for a Heading.
	Level int
	// Text is the source of Code or Math, and the address of an Image.
	Text string
	// Language is the first word after the fence of Code.
	Language string
	// Growing is set on Code whose end has not arrived.
	Growing bool
	// Columns and Rows make up a Table. Its first row is the header.
	Columns []Alignment
	Rows    []Row
}

// Row is the cells of a table's row.
type Row [][]Run

// Alignment is that of a table's column.
type Alignment uint8

// The alignments.
const (
	AlignNone Alignment = iota
	AlignLeft
	AlignCenter
	AlignRight
)

// Container is a quote or a list item.
type Container struct {
	Kind ContainerKind
	// First is set for the first block in the container, beside which an item's marker goes.
	First bool
	Task  Task
	// Number is that of a Numbered item.
	Number int
}

// ContainerKind tells containers apart.
type ContainerKind uint8

// The kinds of container.
const (
	Quote ContainerKind = iota
	Bulleted
	Numbered
)

// Task is the check box of a list item.
type Task uint8

// The states of a check box.
const (
	NoTask Task = iota
	TaskOpen
	TaskDone
)

// Run is a stretch of text with one format. A line feed in it breaks the line.
type Run struct {
	Text   string
	Format Format
	// Link is the target as written, whatever its scheme.
	Link string
}

// Format is a set of inline formats.
type Format uint8

// The formats. The text of a Formula is TeX, with its delimiters.
const (
	Strong Format = 1 << iota
	Emphasis
	Struck
	Literal
	Formula
)

// Plain returns the text of the block's runs.
func (b *Block) Plain() string {
	var joined strings.Builder
	for _, run := range b.Runs {
		joined.WriteString(run.Text)
	}
	return joined.String()
}

// Equal reports whether two blocks have the same content.
func (b *Block) Equal(o *Block) bool {
	sameRow := func(a, b Row) bool { return slices.EqualFunc(a, b, slices.Equal) }
	return b.Kind == o.Kind && b.Level == o.Level && b.Text == o.Text && b.Language == o.Language &&
		b.Growing == o.Growing && slices.Equal(b.Within, o.Within) && slices.Equal(b.Runs, o.Runs) &&
		slices.Equal(b.Columns, o.Columns) && slices.EqualFunc(b.Rows, o.Rows, sameRow)
}

package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// Align places children along an axis of a Box.
type Align int

// The alignments. Along the main axis, Stretch is Start.
const (
	Stretch Align = iota
	Start
	Center
	End
)

func (a Align) offset(spare float32) float32 {
	switch a {
	case Center:
		return spare / 2
	case End:
		return spare
	}
	return 0
}

type flex int

const (
	rigid  flex = iota
	shrink      // takes what it wants, or what is left
	grow        // takes an equal share of what is left
)

// Box is a row or a column of objects on an optional surface. Its setters return it, for chaining.
type Box struct {
	Base
	vertical                 bool
	gap                      float32
	top, right, bottom, left float32
	across, along            Align
	width, height, maxWidth  float32
	limit                    float32
	surface                  *canvas.Rectangle
	items                    []fyne.CanvasObject
	children                 []fyne.CanvasObject
}

// Row lays items out left to right, centred in its height.
func Row(gap float32, items ...fyne.CanvasObject) *Box {
	b := Column(gap, items...)
	b.vertical, b.across = false, Center
	return b
}

// Column lays items out top to bottom, stretched to its width.
func Column(gap float32, items ...fyne.CanvasObject) *Box {
	b := &Box{vertical: true, gap: gap}
	b.Init(b)
	b.Set(items...)
	return b
}

// Grow makes object take the room that its siblings leave.
func Grow(object fyne.CanvasObject) fyne.CanvasObject { return flexed{object, grow} }

// Shrink lets object be smaller than it would like.
func Shrink(object fyne.CanvasObject) fyne.CanvasObject { return flexed{object, shrink} }

// Spacer is empty room that grows.
func Spacer() fyne.CanvasObject { return Grow(Column(0)) }

// Gap is empty room of a fixed size.
func Gap(size float32) *Box { return Column(0).Fix(size, size) }

// Dot is a small disc.
func Dot(size float32, c color.NRGBA) *Box { return Gap(size).Fill(c, size/2) }

// flexed is an item of a Box with its way of sharing room.
type flexed struct {
	fyne.CanvasObject
	flex flex
}

// Set replaces the items.
func (b *Box) Set(items ...fyne.CanvasObject) *Box {
	b.items = items
	b.collect()
	return b
}

// Add appends items.
func (b *Box) Add(items ...fyne.CanvasObject) *Box { return b.Set(append(b.items, items...)...) }

func (b *Box) collect() {
	b.children = nil
	if b.surface != nil {
		b.children = append(b.children, b.surface)
	}
	for _, item := range b.items {
		b.children = append(b.children, unwrap(item).CanvasObject)
	}
	Relayout()
}

func unwrap(item fyne.CanvasObject) flexed {
	if f, ok := item.(flexed); ok {
		return f
	}
	return flexed{item, rigid}
}

// Pad sets the padding at the sides, and at the top and bottom.
func (b *Box) Pad(x, y float32) *Box { return b.Inset(y, x, y, x) }

// Inset sets the padding of each edge, clockwise from the top.
func (b *Box) Inset(top, right, bottom, left float32) *Box {
	b.top, b.right, b.bottom, b.left = top, right, bottom, left
	return b
}

// Across sets how items are placed across the main axis.
func (b *Box) Across(a Align) *Box { b.across = a; return b }

// Along sets where items gather on the main axis when none grows.
func (b *Box) Along(a Align) *Box { b.along = a; return b }

// Fix sets the width and height that the box asks for. 0 leaves one to the content.
func (b *Box) Fix(width, height float32) *Box { b.width, b.height = width, height; return b }

// Cap makes the box as wide as it may be, up to width.
func (b *Box) Cap(width float32) *Box { b.maxWidth = width; return b }

// Limit keeps the box from being wider than width.
func (b *Box) Limit(width float32) *Box { b.limit = width; return b }

// Fill paints the box, with round corners.
func (b *Box) Fill(c color.NRGBA, radius float32) *Box {
	if b.surface == nil {
		b.surface = &canvas.Rectangle{}
		b.collect()
	}
	b.surface.FillColor, b.surface.CornerRadius = c, radius
	repaint()
	return b
}

// Border outlines a filled box.
func (b *Box) Border(c color.NRGBA, width float32) *Box {
	// Fyne blends fill and stroke without regard to opacity, which darkens a translucent line.
	if fill := b.surface.FillColor.(color.NRGBA); fill.A == 0xFF {
		c = mix(fill, color.NRGBA{R: c.R, G: c.G, B: c.B, A: 0xFF}, float32(c.A)/0xFF)
	}
	b.surface.StrokeColor, b.surface.StrokeWidth = c, width
	repaint()
	return b
}

// Children implements Parent.
func (b *Box) Children() []fyne.CanvasObject { return b.children }

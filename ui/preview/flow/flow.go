// Package flow lays out the blocks of a decoded document: paragraphs, pictures, boxes and tables.
package flow

import (
	"cmp"
	"slices"

	"clawx/host/api"
	"clawx/ui/text"
)

// Item is one thing to draw: a text, a picture, or else a box.
type Item struct {
	text.Rect
	Text *text.Paragraph
	// Join parts the text from the one before it in a copy.
	Join    string
	Picture *api.Picture
	Box     text.Box
}

// Flow gathers items, back to front.
type Flow struct {
	Items []Item
	// Zoom multiplies every length, and Squeeze the tab stops besides, if it is set.
	Zoom, Squeeze float32
	NoWrap        bool
	// Language picks the forms of Han characters.
	Language string
}

// aside returns an empty flow with the same settings.
func (f *Flow) aside() *Flow {
	other := *f
	other.Items = nil
	return &other
}

// Append adds items, moved.
func (f *Flow) Append(items []Item, x, y float32) {
	for _, item := range items {
		item.X, item.Y = item.X+x, item.Y+y
		f.Items = append(f.Items, item)
	}
}

// Stack lays blocks out under one another, and returns their height with the outer margins.
func (f *Flow) Stack(blocks []api.Block, x, y, width float32) float32 {
	var height, below float32
	for i := range blocks {
		height += max(below, blocks[i].Margin[api.Top]) * f.Zoom
		height += f.Block(&blocks[i], x, y+height, width)
		below = max(0, blocks[i].Margin[api.Bottom])
	}
	return height + below*f.Zoom
}

// Span returns where a block's box lies in the room that it is given.
func (f *Flow) Span(b *api.Block, x, room float32) (left, width float32) {
	before, after := b.Margin[api.Left]*f.Zoom, b.Margin[api.Right]*f.Zoom
	if total := before + after; total > room*.6 && !f.NoWrap { // indents that were meant for a wider page
		before, after = before*room*.6/total, after*room*.6/total
	}
	room = max(1, room-before-after)
	width = min(room, cmp.Or(max(0, b.Width)*f.Zoom, room))
	if b.Fit {
		_, most := f.extent(b)
		width = min(width, most)
	}
	return x + before + (room-width)*b.Place.Share(), width
}

// Inset returns the room that border and padding take at a side.
func (f *Flow) Inset(b *api.Block, side int) float32 {
	return max(0, b.Padding[side]+b.Border[side].Width) * f.Zoom
}

// Block lays one block out, and returns its height without margins.
func (f *Flow) Block(b *api.Block, x, y, room float32) float32 {
	x, width := f.Span(b, x, room)
	inner := f.aside()
	height := inner.inside(b, width)
	f.surface(b, text.Rect{X: x, Y: y, W: width, H: height})
	f.Append(inner.Items, x, y)
	return height
}

// inside lays out what a box of a width holds, from the box's corner, and returns the box's height.
func (f *Flow) inside(b *api.Block, width float32) float32 {
	x, y := f.Inset(b, api.Left), f.Inset(b, api.Top)
	width = max(1, width-x-f.Inset(b, api.Right))
	switch {
	case len(b.Runs) > 0:
		y += f.paragraph(b, x, y, width)
	case len(b.Pictures) > 0:
		y += f.pictures(b, x, y, width)
	case len(b.Rows) > 0:
		y += f.Rows(b, b.Rows, f.Columns(b, width, false), x, y)
	case b.Wrap > 0 && len(b.Blocks) > 0:
		y += f.grid(b, x, y, width)
	default:
		y += f.Stack(b.Blocks, x, y, width)
	}
	return max(y+f.Inset(b, api.Bottom), b.MinHeight*f.Zoom)
}

// Look returns a block's fill, with its border if that is the same all round.
func (f *Flow) Look(b *api.Block) (look text.Box, whole bool) {
	look = text.Box{Fill: b.Fill, Radius: b.Radius * f.Zoom}
	top := b.Border[api.Top]
	if whole = b.Radius > 0 && b.Border == [4]api.Line{top, top, top, top}; whole && top.Width > 0 {
		look.Border, look.BorderWidth = top.Color, max(1, top.Width*f.Zoom)
	}
	return look, whole
}

func (f *Flow) surface(b *api.Block, r text.Rect) {
	look, whole := f.Look(b)
	if look.Radius = min(look.Radius, r.W/2, r.H/2, 64); look.Fill.A > 0 || look.Border.A > 0 {
		f.Items = append(f.Items, Item{Rect: r, Box: look})
	}
	for side, line := range b.Border {
		if w := max(1, line.Width*f.Zoom); line.Width > 0 && !whole {
			f.Items = append(f.Items, Item{Box: text.Box{Fill: line.Color}, Rect: [...]text.Rect{
				{X: r.X, Y: r.Y, W: r.W, H: w},
				{X: r.X + r.W - w, Y: r.Y, W: w, H: r.H},
				{X: r.X, Y: r.Y + r.H - w, W: r.W, H: w},
				{X: r.X, Y: r.Y, W: w, H: r.H},
			}[side]})
		}
	}
}

// pictures sets a block's pictures in lines, each no wider than the room.
func (f *Flow) pictures(b *api.Block, x, y, width float32) (height float32) {
	var line []Item
	var used, tallest float32
	endLine := func() {
		f.Append(line, x+(width-used)*b.Align.Share(), y+height)
		line, height, used, tallest = nil, height+tallest, 0, 0
	}
	for i := range b.Pictures {
		p := &b.Pictures[i]
		scale := min(f.Zoom, width/max(1, p.W))
		if used+p.W*scale > width {
			endLine()
		}
		line = append(line, Item{Rect: text.Rect{X: used, W: p.W * scale, H: p.H * scale}, Picture: p})
		used, tallest = used+p.W*scale, max(tallest, p.H*scale)
	}
	endLine()
	return height
}

// extent returns the width below which a block's words would break, and that at which no line wraps.
func (f *Flow) extent(b *api.Block) (least, most float32) {
	switch {
	case len(b.Runs) > 0:
		p := text.Layout(f.spans(b), text.Options{Language: f.Language})
		least, most = min(p.WidestWord(), 240)+1, p.Size().Width+1
	case len(b.Rows) > 0:
		low, high := f.columnExtents(b)
		gaps := b.Gap * f.Zoom * float32(len(low)-1)
		least, most = sum(low)+gaps, sum(high)+gaps
	}
	for _, p := range b.Pictures {
		least, most = max(least, min(p.W*f.Zoom, 80)), most+p.W*f.Zoom
	}
	for i := range b.Blocks[:min(len(b.Blocks), measured)] {
		child := &b.Blocks[i]
		low, high := f.extent(child)
		margins := (child.Margin[api.Left] + child.Margin[api.Right]) * f.Zoom
		least, most = max(least, low+margins), max(most, high+margins)
	}
	if b.Wrap > 0 {
		most *= float32(min(len(b.Columns), len(b.Blocks)))
	}
	chrome := f.Inset(b, api.Left) + f.Inset(b, api.Right)
	if least, most = least+chrome, most+chrome; b.Width > 0 && !b.Fit {
		most = max(least, b.Width*f.Zoom)
	}
	return least, most
}

// LanguageOf returns what the start of a document gives away of its language.
func LanguageOf(blocks []api.Block) (language string) {
	for _, b := range blocks[:min(len(blocks), measured)] {
		found := []string{LanguageOf(b.Blocks)}
		for _, run := range b.Runs {
			found = append(found, text.Language(run.Text))
		}
		if slices.Contains(found, "ja") {
			return "ja"
		}
		language = cmp.Or(language, cmp.Or(found...))
	}
	return language
}

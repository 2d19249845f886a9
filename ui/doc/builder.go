package doc

import (
	"image/color"

	"fyne.io/fyne/v2"

	"clawx/ui/text"
	"clawx/ui/theme"
)

// Builder collects what a row shows, back to front. Coordinates are from the top of the row and
// the left of the view's column.
type Builder struct {
	// Left and Right bound the room for content.
	Left, Right float32
	// Y is the bottom of what is there so far, and in the end the row's height.
	Y float32

	view      *View
	forScreen bool
	layout    *layout
	scroller  *Scroller
}

// layout is a built row.
type layout struct {
	height    float32
	parts     []part
	panels    []Panel
	pieces    []*Piece
	controls  []*Control
	scrollers []*Scroller
	// stale, if set, reports that something the row was built from has changed.
	stale func() bool
}

// part is one thing to draw. One of its first fields is set.
type part struct {
	paint   func(s *text.Surface, origin fyne.Position)
	label   *Piece
	piece   int // index in layout.pieces, plus 1
	control int // likewise

	scroller *Scroller
}

// Piece is a paragraph at its place in a row.
type Piece struct {
	*text.Paragraph
	At fyne.Position
	// Join parts the text from the piece before it in a copy, and Prefix stands for a list's marker.
	Join, Prefix string
	// Zone is the area in which the pointer means this piece, if more than the text's own.
	Zone text.Rect
	// Highlight is the colour of selected text, if not the usual one.
	Highlight color.NRGBA

	scroller *Scroller
}

// Panel is a box behind the whole height of a row. Those of neighbouring rows with the same Key
// are drawn as one.
type Panel struct {
	Key  any
	X, W float32
	Look text.Box
	// Fresh starts a new box even so.
	Fresh bool
}

// Control is something to press.
type Control struct {
	// Label names the control in Elements.
	Label string
	Rects []text.Rect
	// Radius is that of the focus ring.
	Radius float32
	// One of these is the action.
	OnTap func()
	Link  string
	Copy  func() string
	// Hint is what OnTap would contact, shown like the target of a link.
	Hint string
	// Tip shows Label above the control, which has no words of its own.
	Tip bool
	// Paint, if set, draws the control in its first rectangle.
	Paint func(s *text.Surface, r text.Rect, state State)

	scroller *Scroller
}

// State is how the user is dealing with a control.
type State struct {
	Hovered, Focused bool
	// Near is set while the pointer is anywhere over the control's section.
	Near bool
	// Copied is set for a moment after a control has copied.
	Copied bool
}

// Scroller is a window onto content that is larger. Rows that share an Offset scroll as one.
type Scroller struct {
	Label   string
	Area    text.Rect
	Content fyne.Size
	Offset  *fyne.Position
}

func (s *Scroller) room() fyne.Position {
	return fyne.NewPos(max(0, s.Content.Width-s.Area.W), max(0, s.Content.Height-s.Area.H))
}

// offset is Offset within what the present sizes allow.
func (s *Scroller) offset() fyne.Position {
	room := s.room()
	return fyne.NewPos(max(0, min(s.Offset.X, room.X)), max(0, min(s.Offset.Y, room.Y)))
}

// scrollBy reports whether there was room to move.
func (s *Scroller) scrollBy(dx, dy float32) bool {
	before := s.offset()
	after := *s
	after.Offset = new(before.AddXY(dx, dy))
	if after.offset() == before {
		return false
	}
	*s.Offset = after.offset()
	return true
}

// Width returns the room between Left and Right.
func (b *Builder) Width() float32 { return max(1, b.Right-b.Left) }

func (b *Builder) add(p part) {
	p.scroller = b.scroller
	b.layout.parts = append(b.layout.parts, p)
}

// Box adds a rectangle.
func (b *Builder) Box(r text.Rect, look text.Box) {
	b.add(part{paint: func(s *text.Surface, origin fyne.Position) { s.Box(r.Add(origin), look) }})
}

// Paint adds something that draws itself, given the row's origin.
func (b *Builder) Paint(paint func(s *text.Surface, origin fyne.Position)) { b.add(part{paint: paint}) }

// RebuildWhen has the row built again at the next drawing for which stale is true.
func (b *Builder) RebuildWhen(stale func() bool) { b.layout.stale = stale }

// Icon adds an icon in the middle of r.
func (b *Builder) Icon(icon theme.Icon, size float32, r text.Rect, tint color.NRGBA) {
	b.add(part{paint: func(s *text.Surface, origin fyne.Position) { s.Icon(icon, size, r.Add(origin), tint) }})
}

// Spinner adds a turning icon in the middle of r.
func (b *Builder) Spinner(size float32, r text.Rect, tint color.NRGBA) {
	b.add(part{paint: func(s *text.Surface, origin fyne.Position) { s.Spinner("loader-circle", size, r.Add(origin), tint) }})
}

// Panel adds a box behind the row.
func (b *Builder) Panel(p Panel) { b.layout.panels = append(b.layout.panels, p) }

// Label adds text that cannot be selected, at x and centred on the height middle.
func (b *Builder) Label(p *text.Paragraph, x, middle float32) {
	b.add(part{label: &Piece{Paragraph: p, At: fyne.NewPos(x, middle-p.Size().Height/2)}})
}

// Text adds text that can be selected. The caller may fill in the rest of the piece.
func (b *Builder) Text(p *text.Paragraph, at fyne.Position) *Piece {
	piece := &Piece{Paragraph: p, At: at, Join: "\n", scroller: b.scroller}
	b.layout.pieces = append(b.layout.pieces, piece)
	b.add(part{piece: len(b.layout.pieces)})
	return piece
}

// Paragraph wraps text to the room, adds it at Y and moves Y below it.
func (b *Builder) Paragraph(s string, style text.Style) *Piece {
	p := text.Plain(s, style, text.Options{Width: b.Width(), LeftToRight: style.Family == text.Mono})
	piece := b.Text(p, fyne.NewPos(b.Left, b.Y))
	b.Y += p.Size().Height
	return piece
}

// Control adds a control.
func (b *Builder) Control(c Control) {
	c.scroller = b.scroller
	b.layout.controls = append(b.layout.controls, &c)
	b.add(part{control: len(b.layout.controls)})
}

// Scroll puts what build adds inside a scroller, if it needs one. The content starts at the corner
// of the scroller's area.
func (b *Builder) Scroll(s Scroller, build func()) {
	if room := s.room(); room.X >= 1 || room.Y >= 1 {
		b.scroller = &s
		b.layout.scrollers = append(b.layout.scrollers, &s)
	}
	build()
	b.scroller = nil
}

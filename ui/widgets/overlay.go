package widgets

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"clawx/ui/text"
	"clawx/ui/theme"
)

// Anchor says where something that floats goes: it returns the corner for that size.
type Anchor func(size fyne.Size) fyne.Position

const edge = 8 // kept free around whatever floats

// At anchors to a point, as a context menu does.
func At(point fyne.Position) Anchor {
	return func(size fyne.Size) fyne.Position {
		return beside(text.Rect{X: point.X, Y: point.Y}, size, false, Start)
	}
}

// Below anchors under object, or over it where there is no room.
func Below(object fyne.CanvasObject) Anchor { return anchorTo(object, false, Start) }

// BelowEnd is Below with the right edges aligned.
func BelowEnd(object fyne.CanvasObject) Anchor { return anchorTo(object, false, End) }

// Above anchors over object, or under it where there is no room.
func Above(object fyne.CanvasObject) Anchor { return anchorTo(object, true, Start) }

func anchorTo(object fyne.CanvasObject, above bool, align Align) Anchor {
	var area text.Rect
	locate := func() {
		if path := search(object); path != nil {
			area = text.Rect{W: object.Size().Width, H: object.Size().Height}.Add(positionOf(path)).Inset(0, -6)
		}
	}
	locate()
	return func(size fyne.Size) fyne.Position {
		locate()
		return beside(area, size, above, align)
	}
}

func beside(area text.Rect, size fyne.Size, above bool, align Align) fyne.Position {
	room := stage.Size()
	over, under := area.Y-size.Height, area.Y+area.H
	y := under
	if over >= edge && (above || under+size.Height > room.Height-edge) {
		y = over
	}
	x := area.X + align.offset(area.W-size.Width)
	return fyne.NewPos(max(edge, min(x, room.Width-size.Width-edge)), max(edge, min(y, room.Height-size.Height-edge)))
}

// Overlay is a dialog or a menu. It has the keyboard and the pointer until it closes, which
// Escape makes it do.
type Overlay struct {
	Base
	// OnClosed follows the closing, whatever caused it.
	OnClosed func()
	// OnEscape, if set, is what Escape does in place of closing.
	OnEscape func()
	content  fyne.CanvasObject
	anchor   Anchor
	covers   bool
	backdrop *backdrop
	before   fyne.Focusable
	// onKey gets the keys while nothing in the overlay has the focus.
	onKey func(fyne.KeyName) bool
}

// ShowOverlay shows content at an anchor, where a click outside closes it. With no anchor it is
// centred over a dimmed window.
func ShowOverlay(content fyne.CanvasObject, anchor Anchor) *Overlay {
	hideTip()
	o := &Overlay{content: content, anchor: anchor, before: Focused()}
	o.Init(o)
	o.backdrop = &backdrop{overlay: o}
	o.backdrop.Init(o.backdrop)
	o.backdrop.scrim.FillColor, o.backdrop.scrim.Hidden = theme.Colors().Scrim, anchor != nil
	if o.before != nil {
		o.before.FocusLost() // Fyne does not tell what an overlay covers
	}
	stage.overlays = append(stage.overlays, o)
	stage.canvas.Overlays().Add(o)
	Relayout()
	return o
}

// ShowCover shows content over the whole window.
func ShowCover(content fyne.CanvasObject) *Overlay {
	o := ShowOverlay(content, At(fyne.Position{}))
	o.covers = true
	return o
}

// Close removes the overlay and any above it, and gives the focus back.
func (o *Overlay) Close() {
	at := slices.Index(stage.overlays, o)
	if at < 0 {
		return
	}
	if at+1 < len(stage.overlays) {
		stage.overlays[at+1].Close()
	}
	stage.canvas.Unfocus()
	stage.overlays = stage.overlays[:at]
	stage.canvas.Overlays().Remove(o)
	Relayout()
	if o.before != nil && o.before == Focused() {
		o.before.FocusGained()
	}
	if o.OnClosed != nil {
		o.OnClosed()
	}
}

// Children implements Parent.
func (o *Overlay) Children() []fyne.CanvasObject {
	if n := len(stage.overlays); n > 0 && stage.overlays[n-1] == o {
		return []fyne.CanvasObject{o.backdrop, o.content, stage.floats}
	}
	return []fyne.CanvasObject{o.backdrop, o.content}
}

// Arrange implements Parent.
func (o *Overlay) Arrange(room fyne.Size) {
	Place(o.backdrop, 0, 0, room.Width, room.Height)
	if o.covers {
		Place(o.content, 0, 0, room.Width, room.Height)
	} else {
		placeFloating(o.content, o.anchor, room)
	}
}

func placeFloating(object fyne.CanvasObject, anchor Anchor, room fyne.Size) {
	size := Measure(object, room.Width-2*edge)
	size.Height = min(size.Height, room.Height*.9)
	at := fyne.NewPos((room.Width-size.Width)/2, (room.Height-size.Height)/2)
	if anchor != nil {
		at = anchor(size)
	}
	Place(object, at.X, at.Y, size.Width, size.Height)
}

// backdrop takes the clicks that miss an overlay's content.
type backdrop struct {
	Base
	overlay *Overlay
	scrim   canvas.Rectangle
}

func (b *backdrop) Children() []fyne.CanvasObject { return []fyne.CanvasObject{&b.scrim} }
func (b *backdrop) Arrange(size fyne.Size)        { b.scrim.Resize(size) }

func (b *backdrop) TappedSecondary(event *fyne.PointEvent) { b.Tapped(event) }

// Tapped spares a dialog, which may hold what the user typed.
func (b *backdrop) Tapped(event *fyne.PointEvent) {
	content := b.overlay.content
	area := text.Rect{W: content.Size().Width, H: content.Size().Height}.Add(content.Position())
	if b.overlay.anchor != nil && !area.Contains(event.Position) {
		b.overlay.Close()
	}
}

// Raised is a card with a hairline and a soft shadow.
type Raised struct {
	Base
	// Card holds the content; set its padding and size there.
	Card   *Box
	shades []canvas.Rectangle
	spread float32
}

// Raise puts content on a card whose shadow spreads that far.
func Raise(content fyne.CanvasObject, radius, spread float32) *Raised {
	c := theme.Colors()
	r := &Raised{spread: spread, shades: make([]canvas.Rectangle, int(spread/2))}
	r.Card = Column(0, Grow(content)).Fill(c.Raised, radius).Border(mix(c.Raised, c.Text, .11), 1)
	r.Init(r)
	for i := range r.shades {
		r.shades[i].FillColor = color.NRGBA{A: 3}
		r.shades[i].CornerRadius = radius + 2*float32(i)
	}
	return r
}

// Children implements Parent.
func (r *Raised) Children() []fyne.CanvasObject {
	children := make([]fyne.CanvasObject, 0, len(r.shades)+1)
	for i := range r.shades {
		children = append(children, &r.shades[i])
	}
	return append(children, r.Card)
}

// Measure implements Measurer.
func (r *Raised) Measure(maxWidth float32) fyne.Size { return r.Card.Measure(maxWidth) }

// Arrange implements Parent.
func (r *Raised) Arrange(size fyne.Size) {
	for i := range r.shades {
		out := 2*float32(i) + 1
		Place(&r.shades[i], -out, r.spread/3-out, size.Width+2*out, size.Height+2*out)
	}
	Place(r.Card, 0, 0, size.Width, size.Height)
}

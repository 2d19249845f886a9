package doc

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"clawx/ui/loop"
	"clawx/ui/text"
)

type pointerState struct {
	at     fyne.Position
	inside bool
	hover  hover

	pressed   targetID
	selecting bool
	bar       *bar // being dragged
	grip      float32
	creeping  bool // scrolling because the selection is dragged past an edge

	clicks    int
	clickAt   fyne.Position
	clickTime time.Time
}

// hover is all that the pointer's position changes in the picture.
type hover struct {
	target  targetID
	section string
	bar     text.Rect
}

func (v *View) barAt(p fyne.Position) *bar {
	for _, b := range v.bars {
		if b.track.Contains(p) {
			return &b
		}
	}
	return nil
}

func (v *View) hoverNow() (h hover) {
	p := &v.pointer
	if !p.inside {
		return h
	}
	for _, row := range v.placed {
		if row.origin.Y <= p.at.Y {
			h.section = row.key
		}
	}
	if b := v.barAt(p.at); b != nil {
		h.bar = b.track
	} else if t := v.controlAt(p.at); t != nil {
		h.target = t.id
	}
	return h
}

// MouseIn implements desktop.Hoverable.
func (v *View) MouseIn(event *desktop.MouseEvent) { v.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (v *View) MouseMoved(event *desktop.MouseEvent) {
	v.pointer.at, v.pointer.inside = event.Position, true
	if v.hoverNow() != v.pointer.hover {
		v.Refresh()
	}
}

// MouseOut implements desktop.Hoverable.
func (v *View) MouseOut() {
	v.pointer.inside = false
	v.Refresh()
}

// Cursor implements desktop.Cursorable.
func (v *View) Cursor() desktop.Cursor {
	h := v.pointer.hover
	if h.target != (targetID{}) {
		return desktop.PointerCursor
	}
	if _, _, over := v.placeAt(v.pointer.at); over && h.bar.Empty() {
		return desktop.TextCursor
	}
	return desktop.DefaultCursor
}

// MouseDown implements desktop.Mouseable.
func (v *View) MouseDown(event *desktop.MouseEvent) {
	if event.Button != desktop.MouseButtonPrimary {
		return
	}
	v.arrange()
	p := &v.pointer
	p.at, p.pressed, p.selecting = event.Position, targetID{}, false
	p.countClick()
	if p.bar = v.barAt(p.at); p.bar != nil {
		length, _ := p.bar.lengths()
		if thumb := p.bar.thumb(); thumb.Contains(p.at) {
			p.grip = p.bar.along(p.at) - p.bar.along(fyne.NewPos(thumb.X, thumb.Y))
		} else {
			p.grip = length / 2
			v.dragBar(*p.bar, p.grip, p.at)
		}
		return
	}
	if t := v.controlAt(p.at); t != nil {
		if p.pressed = t.id; t.control.Link == "" { // a button leaves the focus and the selection alone
			return
		}
	}
	v.focus.byPointer, v.focus.target, p.selecting = true, targetID{}, true
	v.canvas().Focus(v.outer.(fyne.Focusable))
	if event.Modifier&fyne.KeyModifierShift != 0 && v.selection.exists {
		v.extendSelection(p.at)
	} else {
		v.beginSelection(p.at, p.clicks)
	}
	v.Refresh()
}

func (p *pointerState) countClick() {
	const slack = 4
	near := text.Rect{X: p.clickAt.X, Y: p.clickAt.Y}.Inset(-slack, -slack).Contains(p.at)
	if !near || time.Since(p.clickTime) > max(400*time.Millisecond, fyne.CurrentApp().Driver().DoubleTapDelay()) {
		p.clicks = 0
	}
	p.clicks, p.clickAt, p.clickTime = min(p.clicks+1, 3), p.at, time.Now()
}

// MouseUp implements desktop.Mouseable. A control acts only if the press was on it too.
// It acts once Fyne is done with the click, which would take the focus from a dialog opened here.
func (v *View) MouseUp(event *desktop.MouseEvent) {
	t := v.controlAt(event.Position)
	switch {
	case event.Button == desktop.MouseButtonSecondary && v.callbacks.ShowMenu != nil:
		link := ""
		if t != nil {
			link = t.control.Link
		}
		loop.Post(func() { v.callbacks.ShowMenu(event.AbsolutePosition, link) })
	case event.Button != desktop.MouseButtonPrimary:
	case t != nil && t.id == v.pointer.pressed && (t.control.Link == "" || !v.HasSelection()):
		pressed := *t
		loop.Post(func() { v.activate(pressed) })
	}
	v.pointer.pressed = targetID{}
	v.DragEnd()
}

// Dragged implements fyne.Draggable.
func (v *View) Dragged(event *fyne.DragEvent) {
	p := &v.pointer
	switch p.at = event.Position; {
	case p.bar != nil:
		v.dragBar(*p.bar, p.grip, p.at)
	case p.selecting:
		v.extendSelection(p.at)
		if v.Refresh(); !p.creeping {
			v.creep()
		}
	}
}

// creep scrolls for as long as a selection is dragged past an edge, and faster further out.
func (v *View) creep() {
	const edge = 8
	p := &v.pointer
	beyond := min(0, p.at.Y-edge) + max(0, p.at.Y-v.Size().Height+edge)
	if p.creeping = p.selecting && beyond != 0; p.creeping {
		v.ScrollBy(float32(math.Copysign(min(120, 2+math.Abs(float64(beyond))/2), float64(beyond))))
		v.extendSelection(fyne.NewPos(p.at.X, p.at.Y-beyond))
		v.Refresh()
		loop.After(2*glideBeat, v.creep)
	}
}

// DragEnd implements fyne.Draggable.
func (v *View) DragEnd() {
	p := &v.pointer
	if p.selecting = false; p.bar != nil {
		p.bar = nil
		v.Refresh()
	}
}

package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"clawx/ui/loop"
)

// Stage is the root of the window: its content, and the toasts, tips and overlays above that.
// The app has one window, so the functions of this package act on the newest Stage.
type Stage struct {
	Base
	// Minimum is the smallest size of the window.
	Minimum fyne.Size
	// OnKey gets the keys that neither the focused widget nor an overlay wanted.
	OnKey func(*fyne.KeyEvent)

	canvas           fyne.Canvas
	content          fyne.CanvasObject
	floats           *floats
	overlays         []*Overlay
	dirty, arranging bool
}

var stage *Stage

// NewStage returns an empty stage, to be made the content of c.
func NewStage(c fyne.Canvas) *Stage {
	stage = nil
	s := &Stage{canvas: c, content: Column(0), floats: newFloats()}
	s.Init(s)
	stage = s
	c.SetOnTypedKey(PassKey)
	return s
}

// SetContent replaces what the stage shows and closes all overlays.
func (s *Stage) SetContent(content fyne.CanvasObject) {
	if len(s.overlays) > 0 {
		s.overlays[0].Close()
	}
	s.canvas.Unfocus()
	hideTip()
	s.content = content
	Relayout()
}

// Children implements Parent. The floats lie on the top overlay instead, while there is one.
func (s *Stage) Children() []fyne.CanvasObject {
	if len(s.overlays) > 0 {
		return []fyne.CanvasObject{s.content}
	}
	return []fyne.CanvasObject{s.content, s.floats}
}

// Arrange implements Parent.
func (s *Stage) Arrange(size fyne.Size) {
	s.dirty, s.arranging = true, true // what is built meanwhile needs no layout of its own
	Place(s.content, 0, 0, size.Width, size.Height)
	for _, overlay := range s.overlays {
		Place(overlay, 0, 0, size.Width, size.Height)
	}
	Place(s.floats, 0, 0, size.Width, size.Height)
	s.dirty, s.arranging = false, false
}

// MinSize also settles the layout, since Fyne asks for it just before each paint.
func (s *Stage) MinSize() fyne.Size {
	s.settle()
	return s.Minimum
}

func (s *Stage) settle() {
	if s.dirty && !s.arranging {
		s.Arrange(s.Size())
	}
}

// Relayout lays the window out again before it is next painted.
func Relayout() {
	if stage != nil && !stage.dirty {
		stage.dirty = true
		repaint()
		loop.Post(stage.settle)
	}
}

// blank is refreshed to ask for a paint. Refreshing a real widget would walk all that it holds.
var blank = &canvas.Rectangle{}

func repaint() {
	if stage != nil {
		stage.canvas.Refresh(blank)
	}
}

// PassKey hands on a key that the focused widget has no use for.
func PassKey(event *fyne.KeyEvent) {
	switch {
	case len(stage.overlays) > 0:
		if top := stage.overlays[len(stage.overlays)-1]; event.Name == fyne.KeyEscape && top.OnEscape != nil {
			top.OnEscape()
		} else if event.Name == fyne.KeyEscape {
			top.Close()
		} else if top.onKey != nil {
			top.onKey(event.Name)
		}
	case stage.OnKey != nil:
		stage.OnKey(event)
	}
}

// Modal reports whether a dialog or a menu has the window.
func Modal() bool { return len(stage.overlays) > 0 }

// Focus gives object the keyboard, if it is on the stage.
func Focus(object fyne.Focusable) {
	path := pathTo(object.(fyne.CanvasObject))
	for _, ancestor := range path {
		// Fyne cannot look inside a widget until it has made its renderer, which this call does.
		var proxy widget.BaseWidget
		proxy.ExtendBaseWidget(ancestor.(fyne.Widget))
		proxy.MinSize()
	}
	if path != nil {
		stage.canvas.Focus(object)
	}
}

// Focused returns what has the keyboard, or nil.
func Focused() fyne.Focusable { return stage.canvas.Focused() }

// pathTo is search in a settled layout.
func pathTo(target fyne.CanvasObject) []fyne.CanvasObject {
	stage.settle()
	return search(target)
}

// search returns the objects from a root down to target, or nil if it is not shown.
func search(target fyne.CanvasObject) []fyne.CanvasObject {
	for _, overlay := range stage.overlays {
		if path := searchIn(overlay, target); path != nil {
			return path
		}
	}
	return searchIn(stage, target)
}

func searchIn(object, target fyne.CanvasObject) []fyne.CanvasObject {
	if !object.Visible() {
		return nil
	}
	if identity(object) == identity(target) {
		return []fyne.CanvasObject{object}
	}
	if parent, ok := object.(Parent); ok {
		for _, child := range parent.Children() {
			if path := searchIn(child, target); path != nil {
				return slices.Insert(path, 0, object)
			}
		}
	}
	return nil
}

// identity is the same for a Parent and for a type that embeds a pointer to it.
func identity(object fyne.CanvasObject) fyne.CanvasObject {
	if embedder, ok := object.(interface{ widget() Parent }); ok {
		return embedder.widget()
	}
	return object
}

// positionOf returns where the last object of a path lies in the space of the one before the first.
func positionOf(path []fyne.CanvasObject) (at fyne.Position) {
	for _, object := range path {
		at = at.Add(object.Position())
	}
	return at
}

// Showing reports whether object is on the stage and not hidden.
func Showing(object fyne.CanvasObject) bool { return search(object) != nil }

// Reveal scrolls whatever holds object until it shows.
func Reveal(object fyne.CanvasObject) {
	path := pathTo(object)
	for i, ancestor := range path {
		if s, ok := ancestor.(interface{ Reveal(top, height float32) }); ok && ancestor != object {
			s.Reveal(positionOf(path[i+1:]).Y, object.Size().Height)
		}
	}
}

// Package widgets is the app's set of controls and layouts. All of it runs on the ui goroutine.
//
// Fyne lays out by minimum sizes, which cannot express wrapped text. Here a parent asks each child
// for its size at a given width, and any change calls Relayout.
package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Measurer is an object whose size depends on the width that it may take.
type Measurer interface {
	Measure(maxWidth float32) fyne.Size
}

// Measure returns the size that object wants within maxWidth.
func Measure(object fyne.CanvasObject, maxWidth float32) fyne.Size {
	if m, ok := object.(Measurer); ok {
		return m.Measure(max(maxWidth, 0))
	}
	return object.MinSize()
}

// Place moves and sizes object, and lays its children out even if its size is unchanged.
func Place(object fyne.CanvasObject, x, y, width, height float32) {
	object.Move(fyne.NewPos(round(x), round(y)))
	size := fyne.NewSize(max(width, 0), max(height, 0))
	if parent, ok := object.(Parent); ok && object.Size() == size {
		parent.Arrange(size)
	}
	object.Resize(size)
}

func round(v float32) float32 {
	if v < 0 {
		return -round(-v)
	}
	return float32(int(v + .5))
}

// Parent is a widget that is made of other objects.
type Parent interface {
	fyne.Widget
	// Children lists them in painting order.
	Children() []fyne.CanvasObject
	Arrange(size fyne.Size)
}

// Base is the part that every Parent has in common. Embed it and call Init.
type Base struct {
	widget.BaseWidget
	self Parent
}

// Init ties the base to the widget that embeds it.
func (b *Base) Init(self Parent) {
	b.self = self
	b.ExtendBaseWidget(self)
}

func (b *Base) widget() Parent { return b.self }

// CreateRenderer implements fyne.Widget.
func (b *Base) CreateRenderer() fyne.WidgetRenderer { return renderer{b.self} }

// MinSize is nothing, which keeps Fyne's own layout out of the way.
func (b *Base) MinSize() fyne.Size { return fyne.Size{} }

type renderer struct{ parent Parent }

func (r renderer) Destroy()                     {}
func (r renderer) Layout(size fyne.Size)        { r.parent.Arrange(size) }
func (r renderer) MinSize() fyne.Size           { return r.parent.MinSize() }
func (r renderer) Objects() []fyne.CanvasObject { return r.parent.Children() }
func (r renderer) Refresh()                     { repaint() }

// SetVisible shows or hides object, and lays the window out again if that changed anything.
func SetVisible(object fyne.CanvasObject, visible bool) {
	if object.Visible() == visible {
		return
	}
	if visible {
		object.Show()
	} else {
		object.Hide()
	}
	Relayout()
}

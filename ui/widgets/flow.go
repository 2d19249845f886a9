package widgets

import "fyne.io/fyne/v2"

// Flow lays objects out left to right, in as many lines as they need.
type Flow struct {
	Base
	gap      float32
	children []fyne.CanvasObject
}

// NewFlow returns an empty flow.
func NewFlow(gap float32) *Flow {
	f := &Flow{gap: gap}
	f.Init(f)
	return f
}

// Set replaces the objects.
func (f *Flow) Set(objects ...fyne.CanvasObject) {
	f.children = objects
	Relayout()
}

// Children implements Parent.
func (f *Flow) Children() []fyne.CanvasObject { return f.children }

// Measure implements Measurer.
func (f *Flow) Measure(maxWidth float32) fyne.Size {
	return fyne.NewSize(maxWidth, f.walk(maxWidth, func(fyne.CanvasObject, float32, float32, float32, float32) {}))
}

// Arrange implements Parent.
func (f *Flow) Arrange(size fyne.Size) { f.walk(size.Width, Place) }

func (f *Flow) walk(width float32, place func(object fyne.CanvasObject, x, y, width, height float32)) (bottom float32) {
	var x, y float32
	for _, child := range f.children {
		size := Measure(child, width)
		if x > 0 && x+size.Width > width {
			x, y = 0, bottom+f.gap
		}
		place(child, x, y, size.Width, size.Height)
		x, bottom = x+size.Width+f.gap, max(bottom, y+size.Height)
	}
	return bottom
}

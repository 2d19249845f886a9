package text

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"clawx/ui/loop"
)

// Drawer is a widget that draws itself on a Surface. It must have its own MinSize.
type Drawer interface {
	fyne.Widget
	Draw(*Surface)
}

// NewRenderer returns the renderer for such a widget. Draw is called when the widget first shows,
// at each Refresh, and when its size or the scale changes.
func NewRenderer(widget Drawer) fyne.WidgetRenderer {
	return &renderer{widget: widget, unseen: maxUnseen, stale: true}
}

const maxUnseen = 4

type renderer struct {
	widget  Drawer
	surface Surface
	// unseen counts the drawings since Fyne last asked for the objects, which it does for each frame
	// that shows them. Once they pile up the widget is off screen, and waits to be asked again.
	unseen   int
	stale    bool
	stopBeat func()
}

// lastScale serves a widget that Fyne has not yet tied to a canvas.
var lastScale float32 = 1

func (r *renderer) canvas() fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(r.widget)
}

func (r *renderer) scale() float32 {
	// Canvas.Scale leaves out the factor of a Retina display.
	if c := r.canvas(); c != nil {
		x, _ := c.PixelCoordinateForPosition(fyne.NewPos(10000, 0))
		lastScale = round(float32(x)/10) / 1000
	}
	return lastScale
}

// repaint asks for a frame. Naming the widget would make Fyne ask for its objects even while it is
// hidden, and so keep a spinner turning.
func (r *renderer) repaint() {
	if c := r.canvas(); c != nil {
		c.Refresh(&nothing)
	}
}

var nothing canvas.Rectangle

func (r *renderer) draw() {
	r.unseen, r.stale = r.unseen+1, false
	r.surface.begin(r.widget.Size(), r.scale())
	r.widget.Draw(&r.surface)
	if r.surface.end() {
		r.repaint()
	}
}

// Refresh draws at once, since a change made while Fyne paints costs a second paint of the window.
func (r *renderer) Refresh() {
	if r.unseen < maxUnseen {
		r.draw()
		return
	}
	r.stale = true
	r.repaint()
}

func (r *renderer) Layout(size fyne.Size) {
	if size != r.surface.size {
		r.Refresh()
	}
}

func (r *renderer) Objects() []fyne.CanvasObject {
	if !r.widget.Visible() {
		return r.surface.objects
	}
	if r.stale || r.surface.scale != r.scale() {
		r.draw()
	}
	r.unseen = 0
	if r.surface.spinning && r.stopBeat == nil {
		r.stopBeat = loop.After(loop.NextFrame(), func() {
			r.stopBeat = nil
			if r.surface.spinning && r.widget.Visible() {
				r.draw()
				r.repaint()
			}
		})
	}
	return r.surface.objects
}

func (r *renderer) MinSize() fyne.Size { return fyne.Size{} }

func (r *renderer) Destroy() {
	if r.stopBeat != nil {
		r.stopBeat()
	}
}

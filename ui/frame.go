package ui

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"

	"clawx/host/api"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const (
	sidebarDefault, sidebarMin, sidebarMax = 280, 220, 420
	sidebarCollapsed                       = 68
	sheetRadius                            = 16
)

// frame lays the page beside the sidebar, like a sheet on the sidebar's colour.
//
// The sheet itself is the window's background. Only its corner is drawn, since a rounded rectangle
// of that size is the costliest thing that software rendering could be asked for.
type frame struct {
	w.Base
	sidebar, page fyne.CanvasObject
	width         w.Tween
	paper, notch  canvas.Rectangle
	corner        canvas.Rectangle
	edge          canvas.Rectangle
	grip          *grip
}

// newFrame returns a frame whose edge, when dragged, calls onResized with the sidebar's new width.
func newFrame(sidebar fyne.CanvasObject, onResized func(width float32)) *frame {
	c := theme.Colors()
	f := &frame{sidebar: sidebar, page: w.Column(0)}
	f.Init(f)
	f.paper.FillColor, f.notch.FillColor, f.edge.FillColor = c.Sidebar, c.Sidebar, c.Hairline
	f.corner.FillColor, f.corner.TopLeftCornerRadius = c.Page, sheetRadius
	f.grip = &grip{frame: f, onEnd: func() { onResized(f.width.Value) }}
	f.grip.Init(f.grip)
	return f
}

func (f *frame) setPage(page fyne.CanvasObject) {
	f.page = page
	w.Relayout()
}

func (f *frame) Children() []fyne.CanvasObject {
	return []fyne.CanvasObject{&f.paper, &f.notch, &f.corner, &f.edge, f.sidebar, f.page, f.grip}
}

func (f *frame) Arrange(size fyne.Size) {
	x := float32(int(min(f.width.Value, size.Width/2)))
	w.Place(&f.paper, 0, 0, x, size.Height)
	w.Place(&f.notch, x, 0, sheetRadius, sheetRadius)
	w.Place(&f.corner, x, 0, 2*sheetRadius+2, 2*sheetRadius+2)
	w.Place(&f.edge, x, sheetRadius, 1, size.Height-sheetRadius)
	w.Place(f.sidebar, 0, 0, x, size.Height)
	w.Place(f.page, x+1, 0, size.Width-x-1, size.Height)
	w.Place(f.grip, x-1, 0, 6, size.Height)
}

// grip is the draggable edge of the sidebar.
type grip struct {
	w.Base
	frame *frame
	onEnd func()
}

func (g *grip) Children() []fyne.CanvasObject { return nil }
func (g *grip) Arrange(fyne.Size)             {}
func (g *grip) Cursor() desktop.Cursor        { return desktop.HResizeCursor }
func (g *grip) DragEnd()                      { g.onEnd() }

func (g *grip) Dragged(event *fyne.DragEvent) {
	g.frame.width.Set(min(max(event.AbsolutePosition.X, sidebarMin), sidebarMax))
	w.Relayout()
}

func sidebarWidth(prefs api.Prefs) float32 {
	if prefs.SidebarCollapsed {
		return sidebarCollapsed
	}
	return min(max(cmp.Or(prefs.SidebarWidth, sidebarDefault), sidebarMin), sidebarMax)
}

package panel

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"

	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// The panel's share of the width.
const defaultShare, minShare, maxShare = .45, .28, .7

// minWidth is the least in which the panel's controls fit.
const minWidth = 300

// split lays the panel beside the main content, with an edge that can be dragged.
type split struct {
	w.Base
	main, side fyne.CanvasObject
	grip       *grip
	open       bool
	share      float32
}

func (s *split) init(self w.Parent, main, side fyne.CanvasObject) {
	s.main, s.side, s.grip = main, side, &grip{split: s}
	s.Init(self)
	s.grip.Init(s.grip)
	s.grip.FocusLost()
}

// Children implements widgets.Parent.
func (s *split) Children() []fyne.CanvasObject {
	if !s.open {
		return []fyne.CanvasObject{s.main}
	}
	return []fyne.CanvasObject{s.main, s.side, s.grip}
}

// Arrange implements widgets.Parent.
func (s *split) Arrange(size fyne.Size) {
	x := size.Width
	if s.open {
		x = float32(int(size.Width - max(minWidth, size.Width*cmp.Or(s.share, defaultShare))))
		w.Place(s.side, x+1, 0, size.Width-x-1, size.Height)
		w.Place(s.grip, x, 0, 6, size.Height)
	}
	w.Place(s.main, 0, 0, x, size.Height)
}

// widen moves the edge to the left by a distance.
func (s *split) widen(by float32) {
	s.share = min(maxShare, max(minShare, (s.side.Size().Width+1+by)/max(1, s.Size().Width)))
	s.Arrange(s.Size()) // now, since the next step of a drag starts from here
	w.Relayout()
}

// grip is the edge. With the focus, the arrow keys move it.
type grip struct {
	w.Base
	split   *split
	line    canvas.Rectangle
	focused bool
}

func (g *grip) Children() []fyne.CanvasObject { return []fyne.CanvasObject{&g.line} }
func (g *grip) Cursor() desktop.Cursor        { return desktop.HResizeCursor }
func (g *grip) DragEnd()                      {}
func (g *grip) TypedRune(rune)                {}
func (g *grip) FocusGained()                  { g.setFocused(true) }
func (g *grip) FocusLost()                    { g.setFocused(false) }

func (g *grip) Arrange(size fyne.Size) {
	w.Place(&g.line, 0, 0, map[bool]float32{false: 1, true: 2}[g.focused], size.Height)
}

func (g *grip) setFocused(focused bool) {
	if g.focused, g.line.FillColor = focused, theme.Colors().Hairline; focused {
		g.line.FillColor = theme.Colors().Primary
	}
	w.Relayout()
}

func (g *grip) Dragged(event *fyne.DragEvent) {
	g.split.widen(fyne.CurrentApp().Driver().AbsolutePositionForObject(g.split.side).X - event.AbsolutePosition.X)
}

func (g *grip) TypedKey(event *fyne.KeyEvent) {
	if by := map[fyne.KeyName]float32{fyne.KeyLeft: 32, fyne.KeyRight: -32}[event.Name]; by != 0 {
		g.split.widen(by)
	} else {
		w.PassKey(event)
	}
}

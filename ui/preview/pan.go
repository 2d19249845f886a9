package preview

import (
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"clawx/ui/text"
	"clawx/ui/theme"
	"clawx/ui/widgets"
)

const barWidth = 12

// pan is the part of a widget that scrolls both ways, by wheel, bars, dragging and keys.
type pan struct {
	widget.BaseWidget
	self    panner
	offset  fyne.Position
	content fyne.Size
	// gain is how far the content scrolls for each step of the present drag.
	gain             fyne.Delta
	focused, clicked bool
}

type panner interface {
	text.Drawer
	fyne.Focusable
}

func (p *pan) init(self panner) {
	p.self = self
	p.ExtendBaseWidget(self)
}

func (p *pan) CreateRenderer() fyne.WidgetRenderer { return text.NewRenderer(p.self) }
func (p *pan) MinSize() fyne.Size                  { return fyne.Size{} }

func (p *pan) room() fyne.Size { return p.content.Subtract(p.Size()).Max(fyne.Size{}) }

// fit sets the size of the content, and keeps the offset within it.
func (p *pan) fit(content fyne.Size) {
	p.content = content
	room := p.room()
	p.offset = fyne.NewPos(max(0, min(p.offset.X, room.Width)), max(0, min(p.offset.Y, room.Height)))
}

func (p *pan) scrollBy(dx, dy float32) {
	p.offset = p.offset.AddXY(dx, dy)
	p.fit(p.content)
	p.Refresh()
}

// thumb returns where a bar's thumb is on its track, and how far the content moves as it does.
func thumb(view, room, offset float32) (start, length, gain float32) {
	length = max(32, view*view/(view+room))
	gain = room / max(1, view-length)
	return offset / gain, length, gain
}

// drawFrame draws the scrollbars and the focus ring.
func (p *pan) drawFrame(s *text.Surface) {
	size, room := p.Size(), p.room()
	look := text.Box{Fill: theme.Alpha(theme.RGB(0x808894), .55), Radius: 3}
	if y, length, _ := thumb(size.Height, room.Height, p.offset.Y); room.Height >= 1 {
		s.Box(text.Rect{X: size.Width - barWidth, Y: y, W: barWidth, H: length}.Inset(3, 3), look)
	}
	if x, length, _ := thumb(size.Width, room.Width, p.offset.X); room.Width >= 1 {
		s.Box(text.Rect{X: x, Y: size.Height - barWidth, W: length, H: barWidth}.Inset(3, 3), look)
	}
	if p.focused && !p.clicked {
		s.Box(s.Visible().Inset(2, 2), text.Box{Border: theme.Colors().Primary, BorderWidth: 2, Radius: 8})
	}
}

func (p *pan) Scrolled(event *fyne.ScrollEvent) {
	gain := float32(-4)
	if runtime.GOOS == "darwin" {
		gain = -1
	}
	p.scrollBy(event.Scrolled.DX*gain, event.Scrolled.DY*gain)
}

func (p *pan) MouseDown(event *desktop.MouseEvent) {
	widgets.Focus(p.self)
	size, room, at := p.Size(), p.room(), event.Position
	p.gain, p.clicked = fyne.NewDelta(-1, -1), true
	grab := func(at, view, room float32, offset *float32) float32 {
		start, length, gain := thumb(view, room, *offset)
		if at < start || at > start+length {
			*offset = (at - length/2) * gain
		}
		return gain
	}
	if at.X > size.Width-barWidth && room.Height >= 1 {
		p.gain = fyne.NewDelta(0, grab(at.Y, size.Height, room.Height, &p.offset.Y))
	} else if at.Y > size.Height-barWidth && room.Width >= 1 {
		p.gain = fyne.NewDelta(grab(at.X, size.Width, room.Width, &p.offset.X), 0)
	}
	p.scrollBy(0, 0)
}

// Tapped keeps the toolkit from taking the focus away again when the button comes up.
func (p *pan) Tapped(*fyne.PointEvent)     {}
func (p *pan) MouseUp(*desktop.MouseEvent) {}
func (p *pan) DragEnd()                    {}

func (p *pan) Dragged(event *fyne.DragEvent) {
	p.scrollBy(event.Dragged.DX*p.gain.DX, event.Dragged.DY*p.gain.DY)
}

func (p *pan) FocusGained() {
	p.focused, p.clicked = true, false
	p.Refresh()
}

// HideRing keeps the focus from showing, as after a click.
func (p *pan) HideRing() {
	p.clicked = true
	p.Refresh()
}

func (p *pan) FocusLost() {
	p.focused = false
	p.Refresh()
}

func (p *pan) TypedRune(r rune) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(p.self); c != nil && c.OnTypedRune() != nil && r != ' ' {
		c.OnTypedRune()(r)
	}
}

func (p *pan) TypedKey(event *fyne.KeyEvent) {
	const step = 48
	screen := p.Size().Height - step
	by, ok := map[fyne.KeyName]fyne.Delta{
		fyne.KeyLeft: {DX: -step}, fyne.KeyRight: {DX: step}, fyne.KeyUp: {DY: -step}, fyne.KeyDown: {DY: step},
		fyne.KeyPageUp: {DY: -screen}, fyne.KeyPageDown: {DY: screen}, fyne.KeySpace: {DY: screen},
		fyne.KeyHome: {DY: -p.content.Height}, fyne.KeyEnd: {DY: p.content.Height},
	}[event.Name]
	if ok {
		p.scrollBy(by.DX, by.DY)
	} else {
		widgets.PassKey(event)
	}
}

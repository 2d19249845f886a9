package doc

import (
	"fyne.io/fyne/v2"

	"clawx/ui/text"
	"clawx/ui/theme"
)

// Button is a small button with a label, filled for the main action and otherwise outlined.
type Button struct {
	Label  string
	Icon   theme.Icon
	Filled bool
	OnTap  func()

	round bool
}

// control lays the button out at the origin. A label wider than room wraps.
func (button Button) control(room float32) Control {
	const padding, iconRoom = 12, 20
	colors := theme.Colors()
	style := text.Style{Size: 13, LineHeight: 18, Weight: text.Medium, Color: colors.Text}
	look := text.Box{Fill: colors.Raised, Border: colors.Divider, Radius: 8}
	hover := colors.Hover
	if button.Filled {
		style.Color, look, hover = colors.OnAccent, text.Box{Fill: colors.Primary, Radius: 8}, theme.Alpha(colors.OnAccent, .14)
	}
	if button.round {
		look.Radius = 15
	}
	var indent float32
	if button.Icon != "" {
		indent = iconRoom
	}
	label := text.Plain(button.Label, style, text.Options{Width: max(1, room-2*padding-indent), Align: text.Left})
	size := label.Size()
	c := Control{
		Label: button.Label, OnTap: button.OnTap, Radius: look.Radius,
		Rects: []text.Rect{{W: size.Width + indent + 2*padding, H: size.Height + 12}},
	}
	c.Paint = func(s *text.Surface, r text.Rect, state State) {
		if s.Box(r, look); state.Hovered {
			s.Box(r, text.Box{Fill: hover, Radius: look.Radius})
		}
		if indent > 0 {
			s.Icon(button.Icon, 14, text.Rect{X: r.X + padding, Y: r.Y, W: 14, H: r.H}, style.Color)
		}
		s.Text(label, fyne.NewPos(r.X+padding+indent, r.Y+6))
	}
	return c
}

// Buttons adds buttons side by side at Y, in as many lines as they need, and moves Y below them.
func (b *Builder) Buttons(buttons ...Button) {
	const gap = 8
	x, top := b.Left, b.Y
	for _, button := range buttons {
		c := button.control(b.Width())
		r := &c.Rects[0]
		if x > b.Left && x+r.W > b.Right {
			x, top = b.Left, b.Y+gap
		}
		r.X, r.Y = x, top
		x, b.Y = x+r.W+gap, max(b.Y, top+r.H)
		b.Control(c)
	}
}

// CenteredButton adds a button in the middle of the room at Y, and moves Y below it.
func (b *Builder) CenteredButton(button Button) {
	c := button.control(b.Width())
	r := &c.Rects[0]
	r.X, r.Y = b.Left+float32(int(b.Width()-r.W)/2), b.Y
	b.Y += r.H
	b.Control(c)
}

func endButton(label string, view fyne.Size) *Control {
	c := Button{Label: label, Icon: "arrow-down", round: true}.control(view.Width)
	r := &c.Rects[0]
	r.X, r.Y = float32(int(view.Width-r.W)/2), view.Height-r.H-12
	paint := c.Paint
	c.Paint = func(s *text.Surface, r text.Rect, state State) {
		for spread := float32(3); spread > 0; spread-- {
			shadow := r.Inset(-spread, -spread).Add(fyne.NewPos(0, 2))
			s.Box(shadow, text.Box{Fill: theme.Alpha(theme.Colors().Scrim, .07), Radius: shadow.H})
		}
		paint(s, r, state)
	}
	return &c
}

// CopyButton adds a square button that copies content and then shows a tick. With shy it
// shows only while the pointer is over its section, or it has the focus.
func (b *Builder) CopyButton(label string, r text.Rect, shy bool, content func() string) {
	b.Control(Control{Label: label, Rects: []text.Rect{r}, Radius: 8, Copy: content, Paint: paintIcon("copy", shy)})
}

// IconButton adds a square button that is shy, as a CopyButton can be.
func (b *Builder) IconButton(icon theme.Icon, label string, r text.Rect, onTap func()) {
	b.Control(Control{Label: label, Tip: true, Rects: []text.Rect{r}, Radius: 8, OnTap: onTap, Paint: paintIcon(icon, true)})
}

func paintIcon(icon theme.Icon, shy bool) func(*text.Surface, text.Rect, State) {
	return func(s *text.Surface, r text.Rect, state State) {
		colors := theme.Colors()
		switch {
		case state.Copied:
			s.Icon("check", 14, r, colors.OK)
		case state.Hovered:
			s.Box(r, text.Box{Fill: colors.Wash, Radius: 8})
			s.Icon(icon, 14, r, colors.Text)
		case !shy || state.Near || state.Focused:
			s.Icon(icon, 14, r, colors.Muted)
		}
	}
}

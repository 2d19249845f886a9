package doc

import (
	"clawx/ui/text"
	"clawx/ui/theme"
)

// Chip is a small card with an icon, a name and perhaps a note under it.
type Chip struct {
	Icon       theme.Icon
	Name, Note string
	// AtRight puts it against the right of the room.
	AtRight bool
	// Control, if set, makes it something to press. Chip fills in its geometry and painting.
	Control *Control
}

// Chip adds a chip at Y, and moves Y below it.
func (b *Builder) Chip(chip Chip) {
	const padding, iconRoom = 12, 26
	colors := theme.Colors()
	options := text.Options{Width: max(1, b.Width()-2*padding-iconRoom), MaxLines: 1, Align: text.Left}
	name := text.Plain(chip.Name, text.Style{Size: 14, Weight: text.Medium, Color: colors.Text}, options)
	options.MaxLines = 2
	note := text.Plain(chip.Note, text.Style{Size: 12, Color: colors.Muted}, options)
	r := text.Rect{X: b.Left, Y: b.Y, W: max(name.Size().Width, note.Size().Width) + iconRoom + 2*padding, H: 36}
	if chip.Note != "" {
		r.H += note.Size().Height
	}
	if chip.AtRight {
		r.X = b.Right - r.W
	}
	b.Box(r, text.Box{Fill: colors.Raised, Border: colors.Hairline, Radius: 12})
	if c := chip.Control; c != nil {
		c.Rects, c.Radius, c.Paint = []text.Rect{r}, 12, PaintHover(12)
		b.Control(*c)
	}
	b.Icon(chip.Icon, 16, text.Rect{X: r.X + padding, Y: r.Y, W: 16, H: r.H}, colors.Muted)
	b.Label(name, r.X+padding+iconRoom, r.Y+18)
	b.Label(note, r.X+padding+iconRoom, r.Y+28+note.Size().Height/2)
	b.Y += r.H
}

// PaintHover returns a Control.Paint that lays a wash over the control while it is hovered.
func PaintHover(radius float32) func(*text.Surface, text.Rect, State) {
	return func(s *text.Surface, r text.Rect, state State) {
		if state.Hovered {
			s.Box(r, text.Box{Fill: theme.Colors().Hover, Radius: radius})
		}
	}
}

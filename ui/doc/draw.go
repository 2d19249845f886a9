package doc

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"clawx/ui/text"
	"clawx/ui/theme"
)

// Draw implements text.Drawer.
func (v *View) Draw(s *text.Surface) {
	v.refreshDue = false
	v.arrange()
	v.pointer.hover = v.hoverNow()
	v.drawPanels(s)
	start, end := v.selectedRange()
	for _, row := range v.placed {
		for _, part := range row.parts {
			origin, clip := v.within(row, part.scroller)
			if part.scroller == nil {
				v.drawPart(s, row, part, origin, start, end)
			} else if !clip.Empty() {
				s.Clip(part.scroller.Area.Add(row.origin), func() { v.drawPart(s, row, part, origin, start, end) })
			}
		}
	}
	for _, b := range v.bars {
		if held := v.pointer.bar; held != nil && held.is(b) {
			b.draw(s, true)
		} else {
			b.draw(s, v.pointer.hover.bar == b.track)
		}
	}
	if t := v.target(backToBottom); t != nil {
		t.control.Paint(s, t.rects[0], v.stateOf(t.id))
	}
	v.drawFocus(s)
	v.drawLinkTarget(s)
	v.drawTip(s)
}

func (b bar) is(other bar) bool {
	return b.scroller == other.scroller || b.scroller != nil && other.scroller != nil && b.scroller.Offset == other.scroller.Offset
}

func (v *View) drawPanels(s *text.Surface) {
	type joined struct {
		Panel
		area    text.Rect
		lastRow int
	}
	var panels []joined
	for i, row := range v.placed {
		for _, p := range row.panels {
			at := slices.IndexFunc(panels, func(j joined) bool { return j.Key == p.Key && j.lastRow == i-1 })
			if at < 0 || p.Fresh {
				at = len(panels)
				panels = append(panels, joined{Panel: p, area: text.Rect{X: p.X, W: p.W}.Add(row.origin)})
			}
			j := &panels[at]
			j.lastRow, j.area.H = i, row.origin.Y+row.height-j.area.Y
		}
	}
	for _, j := range panels {
		s.Box(j.area, j.Look)
	}
}

func (v *View) drawPart(s *text.Surface, row placedRow, part part, origin fyne.Position, start, end place) {
	switch {
	case part.paint != nil:
		part.paint(s, origin)
	case part.label != nil:
		s.Text(part.label.Paragraph, origin.Add(part.label.At))
	case part.control > 0:
		if c := row.controls[part.control-1]; c.Paint != nil {
			c.Paint(s, c.Rects[0].Add(origin), v.stateOf(row.controlID(part.control-1)))
		}
	default:
		p := row.pieces[part.piece-1]
		origin = origin.Add(p.At)
		v.drawHighlights(s, row, part.piece-1, origin)
		if from, to, ok := selectedIn(place{mark: row.mark, piece: part.piece - 1}, p, start, end); ok {
			visible := s.Visible()
			from = max(from, p.Lines[p.LineAt(visible.Y-origin.Y)].Start)
			to = min(to, p.Lines[p.LineAt(visible.Y+visible.H-origin.Y)].End+1)
			for _, r := range p.Rects(from, to) {
				s.Box(r.Add(origin), text.Box{Fill: cmp.Or(p.Highlight, theme.Colors().Selection)})
			}
		}
		s.Text(p.Paragraph, origin)
	}
}

func (v *View) stateOf(id targetID) State {
	hover := v.pointer.hover
	return State{
		Hovered: hover.target == id, Focused: v.focus.shows(id),
		Near: hover.section == id.section, Copied: v.copied == id,
	}
}

func (v *View) drawFocus(s *text.Surface) {
	if !v.focus.has || v.focus.byPointer {
		return
	}
	ring := text.Box{Border: theme.Colors().Primary, BorderWidth: 2, Radius: 12}
	t := v.target(v.focus.target)
	if t == nil {
		s.Box(s.Visible().Inset(2, 2), ring)
		return
	}
	if t.control != nil {
		ring.Radius = t.control.Radius + 3
	}
	for _, r := range t.rects {
		s.Box(r.Inset(-3, -3), ring)
	}
}

// drawLinkTarget shows where the link under the pointer, or with the focus, leads.
func (v *View) drawLinkTarget(s *text.Surface) {
	link := v.LinkTarget()
	if link == "" {
		return
	}
	colors := theme.Colors()
	options := text.Options{Width: s.Size().Width - 48, MaxLines: 1, LeftToRight: true}
	p := text.Plain(link, text.Style{Size: 12, Color: colors.Muted}, options)
	r := text.Rect{X: 8, Y: s.Size().Height - 34, W: p.Size().Width + 20, H: 26}
	s.Box(r, text.Box{Fill: colors.Raised, Border: colors.Divider, Radius: 8})
	s.Text(p, fyne.NewPos(r.X+10, r.Y+(r.H-p.Size().Height)/2))
}

func (v *View) drawTip(s *text.Surface) {
	t := v.attended()
	if t == nil || !t.control.Tip || len(t.rects) == 0 {
		return
	}
	colors, at := theme.Colors(), t.rects[0]
	p := text.Plain(t.control.Label, text.Style{Size: 12, Color: colors.Page}, text.Options{MaxLines: 1})
	r := text.Rect{Y: at.Y - 30, W: p.Size().Width + 20, H: 26}
	if r.X = max(4, min(at.X+(at.W-r.W)/2, s.Size().Width-r.W-4)); r.Y < 16 {
		r.Y = at.Y + at.H + 4
	}
	s.Box(r, text.Box{Fill: colors.Text, Radius: 8})
	s.Text(p, fyne.NewPos(r.X+10, r.Y+(r.H-p.Size().Height)/2))
}

// attended returns the control under the pointer, or else the one with the focus, or nil.
func (v *View) attended() *target {
	t := v.target(v.pointer.hover.target)
	if t == nil && v.focus.shows(v.focus.target) {
		t = v.target(v.focus.target)
	}
	if t == nil || t.control == nil {
		return nil
	}
	return t
}

// LinkTarget returns the address that the view shows in its corner, if any.
func (v *View) LinkTarget() string {
	if t := v.attended(); t != nil {
		return cmp.Or(t.control.Link, t.control.Hint)
	}
	return ""
}

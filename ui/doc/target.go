package doc

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/text"
)

// target is a control or a scroller that is on screen, in the view's coordinates.
type target struct {
	id       targetID
	rects    []text.Rect
	control  *Control
	scroller *Scroller
}

// targetID follows a target from one frame to the next. The zero value is none.
type targetID struct {
	section string
	row     RowID
	control int // its index in the row, plus 1
	offset  *fyne.Position
}

var backToBottom = targetID{control: -1}

func (r placedRow) controlID(index int) targetID {
	return targetID{section: r.key, row: r.id, control: index + 1}
}

func (v *View) findTargets() {
	for _, row := range v.placed {
		for _, s := range row.scrollers {
			_, area := v.within(row, s)
			if t := v.target(targetID{offset: s.Offset}); t != nil && !area.Empty() {
				t.rects[0].H = area.Y + area.H - t.rects[0].Y
			} else if !area.Empty() {
				v.targets = append(v.targets, target{id: targetID{offset: s.Offset}, rects: []text.Rect{area}, scroller: s})
			}
		}
		for i, c := range row.controls {
			origin, clip := v.within(row, c.scroller)
			t := target{id: row.controlID(i), control: c}
			for _, r := range c.Rects {
				if r = r.Add(origin).Intersect(clip); !r.Empty() {
					t.rects = append(t.rects, r)
				}
			}
			if t.rects != nil {
				v.targets = append(v.targets, t)
			}
		}
	}
	if !v.scroll.follow && !v.Reading {
		c := endButton(i18n.T("doc.backToBottom"), v.Size())
		c.OnTap = v.ScrollToEnd
		v.targets = append(v.targets, target{id: backToBottom, rects: c.Rects, control: c})
	}
}

func (v *View) target(id targetID) *target {
	for i := range v.targets {
		if v.targets[i].id == id {
			return &v.targets[i]
		}
	}
	return nil
}

func (t *target) contains(p fyne.Position) bool {
	return slices.ContainsFunc(t.rects, func(r text.Rect) bool { return r.Contains(p) })
}

// controlAt returns the frontmost control at p, or nil.
func (v *View) controlAt(p fyne.Position) *target {
	for i := len(v.targets) - 1; i >= 0; i-- {
		if t := &v.targets[i]; t.control != nil && t.contains(p) {
			return t
		}
	}
	return nil
}

func (v *View) scrollerAt(p fyne.Position) *Scroller {
	for _, t := range v.targets {
		if t.scroller != nil && t.contains(p) {
			return t.scroller
		}
	}
	return nil
}

func (v *View) activate(t target) {
	const tickTime = 1600 * time.Millisecond
	switch c := t.control; {
	case c.Link != "":
		v.callbacks.OpenLink(c.Link)
	case c.Copy != nil:
		fyne.CurrentApp().Clipboard().SetContent(c.Copy())
		if v.stopTick != nil {
			v.stopTick()
		}
		v.copied = t.id
		v.stopTick = loop.After(tickTime, func() {
			v.copied = targetID{}
			v.Refresh()
		})
	default:
		c.OnTap()
	}
	v.Refresh()
}

// Element is something that the view shows, as a screen reader or a test would want it.
type Element struct {
	// Text is the lines of a paragraph that are on screen, or the label of a control.
	Text string
	// Rect is in the view's coordinates.
	Rect             text.Rect
	Control, Focused bool
}

// Elements lists the texts on screen from top to bottom, and then the controls in Tab order.
func (v *View) Elements() []Element {
	v.arrange()
	var elements []Element
	for _, row := range v.placed {
		for _, part := range row.parts {
			p := part.label
			if part.piece > 0 {
				p = row.pieces[part.piece-1]
			}
			if p == nil {
				continue
			}
			origin, clip := v.within(row, part.scroller)
			origin = origin.Add(p.At)
			if r := p.bounds().Add(origin).Intersect(clip); !r.Empty() {
				first, last := p.Lines[p.LineAt(r.Y-origin.Y)], p.Lines[p.LineAt(r.Y+r.H-origin.Y-.5)]
				elements = append(elements, Element{Text: p.Text()[first.Start:last.End], Rect: r})
			}
		}
	}
	for _, t := range v.targets {
		e := Element{Rect: t.rects[0], Control: true, Focused: v.focus.shows(t.id)}
		if t.control != nil {
			e.Text = t.control.Label
		} else {
			e.Text = t.scroller.Label
		}
		elements = append(elements, e)
	}
	return elements
}

// bounds returns the area of the text, from the piece's corner.
func (p *Piece) bounds() text.Rect {
	left, right := p.Lines[0].X, float32(0)
	for _, l := range p.Lines {
		left, right = min(left, l.X), max(right, l.X+l.Width)
	}
	return text.Rect{X: left, W: right - left, H: p.Size().Height}
}

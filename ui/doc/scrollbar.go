package doc

import (
	"fyne.io/fyne/v2"

	"clawx/ui/text"
	"clawx/ui/theme"
)

const (
	barWidth = 12
	minThumb = 32
)

// bar is a scrollbar: the view's own, or that of a scroller.
type bar struct {
	track    text.Rect
	sideways bool
	// shown is the share of the content in view, and at how far it is scrolled, both from 0 to 1.
	shown, at float32
	scroller  *Scroller
}

// along returns the part of a position that lies in the bar's direction.
func (b bar) along(p fyne.Position) float32 {
	if b.sideways {
		return p.X - b.track.X
	}
	return p.Y - b.track.Y
}

func (b bar) lengths() (thumb, travel float32) {
	track := b.along(fyne.NewPos(b.track.X+b.track.W, b.track.Y+b.track.H))
	thumb = min(track, max(minThumb, track*b.shown))
	return thumb, max(1, track-thumb)
}

func (b bar) thumb() text.Rect {
	length, travel := b.lengths()
	if b.sideways {
		return text.Rect{X: b.track.X + travel*b.at, Y: b.track.Y, W: length, H: b.track.H}
	}
	return text.Rect{X: b.track.X, Y: b.track.Y + travel*b.at, W: b.track.W, H: length}
}

func (b bar) draw(s *text.Surface, active bool) {
	look := text.Box{Fill: theme.Alpha(theme.Colors().Muted, .35), Radius: 3}
	if active {
		look.Fill = theme.Alpha(theme.Colors().Muted, .65)
	}
	s.Box(b.thumb().Inset(3, 3), look)
}

// findBars returns the scrollbars on screen.
func (v *View) findBars() (bars []bar) {
	var above, total float32
	for i, s := range v.sections {
		if total += s.Height; i < v.scroll.anchor.section {
			above = total
		}
	}
	size := v.Size()
	for _, row := range v.rows(v.scroll.anchor.section)[:v.scroll.anchor.row] {
		above += row.Gap + row.Height
	}
	if above += v.scroll.offset; above > 0 || !v.scroll.follow && (!v.Reading || total+bottomMargin > size.Height+1) {
		total = max(total+bottomMargin, above+size.Height)
		main := bar{track: text.Rect{X: size.Width - barWidth, W: barWidth, H: size.Height}, shown: size.Height / total}
		if main.at = above / max(1, total-size.Height); v.scroll.follow {
			main.at = 1
		}
		bars = append(bars, main)
	}
	for _, t := range v.targets {
		if s := t.scroller; s != nil {
			area, room, offset := t.rects[0], s.room(), s.offset()
			if room.X >= 1 {
				track := text.Rect{X: area.X, Y: area.Y + area.H - barWidth + 2, W: area.W, H: barWidth}
				bars = append(bars, bar{track, true, s.Area.W / s.Content.Width, offset.X / room.X, s})
			} else {
				track := text.Rect{X: area.X + area.W - barWidth, Y: area.Y, W: barWidth, H: area.H}.Inset(0, 4)
				bars = append(bars, bar{track, false, s.Area.H / s.Content.Height, offset.Y / room.Y, s})
			}
		}
	}
	return bars
}

// dragBar moves a bar so that the place grip on its thumb is under the pointer.
func (v *View) dragBar(b bar, grip float32, pointer fyne.Position) {
	_, travel := b.lengths()
	at := max(0, min(1, (b.along(pointer)-grip)/travel))
	switch {
	case b.scroller != nil:
		room := b.scroller.room()
		*b.scroller.Offset = fyne.NewPos(room.X*at, room.Y*at)
		v.Refresh()
	case at == 1:
		v.ScrollToEnd()
	case len(v.sections) > 0:
		v.scrollToShare(at)
	}
}

func (v *View) scrollToShare(share float32) {
	total := bottomMargin - v.Size().Height
	for _, s := range v.sections {
		total += s.Height
	}
	y, c := max(0, total)*share, cursor{}
	for ; c.section < len(v.sections)-1 && y >= v.sections[c.section].Height; c.section++ {
		y -= v.sections[c.section].Height
	}
	section := v.sections[c.section]
	guess := max(1, section.Height)
	rows := v.rows(c.section)
	for y *= section.Height / guess; c.row < len(rows)-1 && y >= rows[c.row].Gap+rows[c.row].Height; c.row++ {
		y -= rows[c.row].Gap + rows[c.row].Height
	}
	v.jump(c, float32(int(y)))
}

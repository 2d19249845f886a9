package doc

import (
	"math"
	"runtime"
	"time"

	"fyne.io/fyne/v2"

	"clawx/ui/loop"
)

const (
	lineStep  = 44
	glideBeat = 8 * time.Millisecond
	glideTime = 45 * time.Millisecond // in which about two thirds of the way is covered
)

type scrollState struct {
	// The top of the view is offset below the top of the anchor's gap.
	anchor mark
	offset float32
	follow bool

	remaining float32 // of a smooth scroll
	lastMove  time.Time
	stopGlide func()
}

// Bookmark is a reader's place in a document. The zero value is the end.
type Bookmark struct {
	away    bool
	anchor  mark
	offset  float32
	fromEnd int // stands in for the section's key, which may differ once a chat is loaded again
}

// Bookmark returns the reader's place.
func (v *View) Bookmark() Bookmark {
	s := &v.scroll
	if s.follow || len(v.sections) == 0 {
		return v.pending
	}
	p := Bookmark{away: true, anchor: s.anchor, offset: s.offset}
	if c := s.anchor.cursor; v.sections[c.section].Unanchored && c.section+1 < len(v.sections) {
		p.anchor, p.offset = v.markAt(cursor{c.section + 1, 0}), s.offset-v.sections[c.section].Height
	}
	p.fromEnd = len(v.sections) - p.anchor.section
	return p
}

// GoTo returns to a place. In an empty document it waits for the sections.
func (v *View) GoTo(p Bookmark) {
	s := &v.scroll
	s.follow, v.pending = true, Bookmark{}
	switch {
	case len(v.sections) == 0:
		v.pending = p
	case !p.away && v.Reading:
		s.follow, s.anchor, s.offset = false, v.markAt(cursor{}), 0
	case p.away:
		if at := p.anchor.section; (at >= len(v.sections) || v.sections[at].Key != p.anchor.key) && v.indexOf(p.anchor.key) < 0 {
			p.anchor.section = max(0, len(v.sections)-p.fromEnd)
		}
		c, exact := v.find(p.anchor)
		if s.follow, s.anchor, s.offset = false, v.markAt(c), p.offset; !exact && c.row != p.anchor.row {
			s.offset = 0
		}
	}
	v.Refresh()
}

// AtEnd reports whether the view follows the end of the document.
func (v *View) AtEnd() bool { return v.scroll.follow }

// ScrollToEnd goes to the end, and follows it from there.
func (v *View) ScrollToEnd() {
	v.scroll.remaining, v.scroll.follow, v.pending = 0, true, Bookmark{}
	v.Refresh()
}

// ScrollToSection puts the section with a key at the top.
func (v *View) ScrollToSection(key string) {
	if at := v.indexOf(key); at >= 0 {
		v.jump(cursor{at, 0}, 0)
	}
}

// ScrollPages scrolls down by a number of screens, or up for a negative one.
func (v *View) ScrollPages(n int) { v.glide(float32(n) * max(lineStep, v.Size().Height-lineStep)) }

// ScrollLines scrolls down by a number of small steps, or up for a negative one.
func (v *View) ScrollLines(n int) { v.glide(float32(n) * lineStep) }

// Hold keeps what is at the top in place through the next change, even at the end. It is for
// unfolding, where following the end would move what was just pressed.
func (v *View) Hold() { v.scroll.follow = len(v.placed) == 0 }

func (v *View) jump(c cursor, offset float32) {
	s := &v.scroll
	s.follow, s.anchor, s.offset, s.remaining = false, v.markAt(c), offset, 0
	v.Refresh()
}

// ScrollBy scrolls down at once, or up for a negative distance.
func (v *View) ScrollBy(distance float32) {
	s := &v.scroll
	if s.follow && distance >= 0 {
		s.remaining = 0
		return
	}
	if v.arrange(); len(v.placed) > 0 {
		s.follow, s.offset, s.lastMove = false, s.offset+distance, time.Now()
		v.Refresh()
	}
}

// glide scrolls smoothly. Its first step is immediate, so that the view has left the end before
// any new text arrives.
func (v *View) glide(distance float32) {
	s := &v.scroll
	if s.remaining*distance < 0 {
		s.remaining = 0
	}
	if s.remaining += distance; s.stopGlide == nil || s.follow {
		v.glideStep(2 * glideBeat)
	}
}

func (v *View) glideStep(elapsed time.Duration) {
	s := &v.scroll
	if s.stopGlide != nil {
		s.stopGlide()
		s.stopGlide = nil
	}
	if s.remaining == 0 {
		return
	}
	left := math.Abs(float64(s.remaining))
	share := max(1, math.Round(left*(1-math.Exp(-float64(elapsed)/float64(glideTime)))))
	step := float32(math.Copysign(min(left, share), float64(s.remaining)))
	s.remaining -= step
	if v.ScrollBy(step); s.remaining != 0 {
		since := time.Now()
		s.stopGlide = loop.After(glideBeat, func() { v.glideStep(time.Since(since)) })
	}
}

// Scrolled implements fyne.Scrollable.
func (v *View) Scrolled(event *fyne.ScrollEvent) {
	const (
		notch = 25 // what Fyne reports for one click of a wheel
		gain  = 4  // which makes that as far as in a browser
		latch = 400 * time.Millisecond
	)
	dx, dy := -event.Scrolled.DX, -event.Scrolled.DY
	wheel := runtime.GOOS != "darwin" && math.Mod(float64(dy), notch) == 0
	if runtime.GOOS != "darwin" {
		dx, dy = dx*gain, dy*gain
	}
	sideways := math.Abs(float64(dx)) > math.Abs(float64(dy))
	// A box that slides under the pointer does not take over a scroll that is under way.
	if inner := v.scrollerAt(event.Position); inner != nil && (sideways && inner.scrollBy(dx, 0) ||
		!sideways && time.Since(v.scroll.lastMove) > latch && inner.scrollBy(0, dy)) {
		v.Refresh()
		return
	}
	if wheel {
		v.glide(dy)
	} else {
		v.ScrollBy(dy)
	}
}

// settle brings the anchor to the top row within the document's bounds, and returns that row with
// the y of its gap.
func (v *View) settle() (top cursor, y float32) {
	s, height := &v.scroll, v.Size().Height
	if !s.follow {
		top, exact := v.find(s.anchor)
		if !exact && top.row != s.anchor.row {
			s.offset = 0
		}
		top, s.offset = v.normalized(top, s.offset)
		bottom := -s.offset
		for c, more := top, true; more && bottom < height+1; c, more = v.step(c, 1) {
			bottom += v.extent(c)
		}
		if s.anchor = v.markAt(top); bottom >= height+1 {
			return top, -s.offset
		}
	}
	last := v.lastRow()
	top, s.offset = v.normalized(last, v.extent(last)-height)
	s.anchor, s.follow = v.markAt(top), !v.Reading
	return top, -s.offset
}

// normalized returns the row that holds a place given from the top of c, and the place in it.
func (v *View) normalized(c cursor, offset float32) (cursor, float32) {
	for offset < 0 {
		previous, ok := v.step(c, -1)
		if !ok {
			return c, 0
		}
		c, offset = previous, offset+v.extent(previous)
	}
	for offset >= v.extent(c) {
		next, ok := v.step(c, 1)
		if !ok {
			break
		}
		c, offset = next, offset-v.extent(c)
	}
	return c, offset
}

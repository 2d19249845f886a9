package doc

import (
	"math"

	"fyne.io/fyne/v2"

	"clawx/ui/text"
)

// extendByKey moves the head of the selection, and reports whether the key is one that does.
// With nothing selected it starts from the first text on screen. Far means by words, or to the
// document's ends.
func (v *View) extendByKey(key fyne.KeyName, far bool) bool {
	direction := map[fyne.KeyName]int{
		fyne.KeyLeft: -1, fyne.KeyUp: -1, fyne.KeyHome: -1, fyne.KeyRight: 1, fyne.KeyDown: 1, fyne.KeyEnd: 1,
	}[key]
	if direction == 0 {
		return false
	}
	s := &v.selection
	if v.selectedRange(); !s.exists {
		if v.beginSelection(fyne.NewPos(0, 12), 1); !s.exists {
			return true
		}
	}
	if far && (key == fyne.KeyHome || key == fyne.KeyEnd) {
		if s.head = (place{mark: v.markAt(cursor{})}); direction > 0 {
			s.head = v.endOfText()
		}
	}
	if head, piece := v.onText(s.head); piece != nil {
		s.head = v.moved(head, piece, key, direction, far)
		v.reveal(s.head)
	}
	return true
}

func (v *View) endOfText() place { return place{v.markAt(v.lastRow()), math.MaxInt32, 0} }

// onText returns the nearest place that is in a piece, and the piece.
func (v *View) onText(at place) (place, *Piece) {
	pieces := v.layoutOf(at.cursor).pieces
	if at.piece < len(pieces) {
		at.offset = min(at.offset, len(pieces[at.piece].Text()))
		return at, pieces[at.piece]
	}
	at.piece = len(pieces)
	if before, piece := v.neighbour(at, -1); piece != nil {
		return before, piece
	}
	return v.neighbour(at, 1)
}

// neighbour returns the start of the next piece or the end of the one before. If there is none, it
// returns at and nil.
func (v *View) neighbour(at place, direction int) (place, *Piece) {
	c, index := at.cursor, at.piece+direction
	pieces := v.layoutOf(c).pieces
	for index < 0 || index >= len(pieces) {
		var ok bool
		if c, ok = v.step(c, direction); !ok {
			return at, nil
		}
		if pieces, index = v.layoutOf(c).pieces, 0; direction < 0 {
			index = len(pieces) - 1
		}
	}
	next := place{mark: v.markAt(c), piece: index}
	if direction < 0 {
		next.offset = len(pieces[index].Text())
	}
	return next, pieces[index]
}

func (v *View) moved(at place, p *Piece, key fyne.KeyName, direction int, far bool) place {
	s, line := p.Text(), p.LineOf(at.offset)
	switch {
	case key == fyne.KeyHome:
		at.offset = p.Lines[line].Start
	case key == fyne.KeyEnd:
		at.offset = p.Lines[line].End
	case key == fyne.KeyUp || key == fyne.KeyDown:
		x := p.At.X + p.Caret(at.offset).X
		if line += direction; line < 0 || line == len(p.Lines) {
			next, piece := v.neighbour(at, direction)
			if piece == nil {
				at.offset = max(0, direction*len(s))
				return at
			}
			at, p, line = next, piece, piece.LineOf(next.offset)
		}
		if at.offset = p.OffsetIn(line, x-p.At.X); p.LineOf(at.offset) > line {
			at.offset = text.PrevGrapheme(p.Text(), at.offset)
		}
	case at.offset == max(0, direction*len(s)):
		at, _ = v.neighbour(at, direction)
		return at
	case direction > 0 && far:
		at.offset = text.NextWord(s, at.offset)
	case direction > 0:
		at.offset = text.NextGrapheme(s, at.offset)
	case far:
		at.offset = text.PrevWord(s, at.offset)
	default:
		at.offset = text.PrevGrapheme(s, at.offset)
	}
	at.offset = p.Snap(at.offset, direction > 0)
	return at
}

// reveal scrolls as little as brings a place into view.
func (v *View) reveal(at place) {
	const margin = 24
	p := v.layoutOf(at.cursor).pieces[at.piece]
	caret := p.Caret(at.offset).Add(p.At)
	if s := p.scroller; s != nil {
		shown := s.Area.Add(s.offset())
		s.scrollBy(overflow(caret.X, caret.X+2, shown.X, shown.X+shown.W), overflow(caret.Y, caret.Y+caret.H, shown.Y, shown.Y+shown.H))
		caret = caret.Add(fyne.Position{}.Subtract(s.offset()))
	}
	for _, row := range v.placed {
		if top := row.origin.Y + caret.Y; row.cursor == at.cursor {
			v.ScrollBy(overflow(top, top+caret.H, margin, v.Size().Height-margin))
			v.Refresh()
			return
		}
	}
	offset := v.rows(at.section)[at.row].Gap + caret.Y - margin
	if at.compare(place{mark: v.scroll.anchor}) > 0 {
		offset += caret.H + 2*margin - v.Size().Height
	}
	v.jump(at.cursor, offset)
}

// overflow returns how far a stretch sticks out of another: below zero at its start.
func overflow(start, end, low, high float32) float32 { return min(0, start-low) + max(0, end-high) }

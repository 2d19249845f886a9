package doc

import (
	"cmp"
	"math"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/ui/text"
)

// place is a position in the document's text.
type place struct {
	mark
	piece, offset int
}

func (p place) compare(o place) int {
	return cmp.Or(p.section-o.section, p.row-o.row, p.piece-o.piece, cmp.Compare(p.offset, o.offset))
}

// selection runs from where it was begun to its head, in either direction.
type selection struct {
	exists bool
	// origin is the word or paragraph that a multiple click took, or else a single place twice.
	origin [2]place
	head   place
	unit   int // clicks: 1 selects by character, 2 by word, 3 by paragraph
}

// selectedRange returns equal places when nothing is selected.
func (v *View) selectedRange() (start, end place) {
	s := &v.selection
	for _, p := range []*place{&s.origin[0], &s.origin[1], &s.head} {
		if s.exists = s.exists && len(v.sections) > 0; s.exists {
			c, exact := v.find(p.mark)
			if p.cursor = c; !exact {
				s.exists = v.sections[c.section].Key == p.key
			}
		}
	}
	switch {
	case !s.exists:
		return place{}, place{}
	case s.head.compare(s.origin[0]) < 0:
		return s.head, s.origin[1]
	case s.head.compare(s.origin[1]) < 0:
		return s.origin[0], s.origin[1]
	}
	return s.origin[0], s.head
}

// selectedIn returns the part of the piece at a place that lies between start and end.
func selectedIn(at place, p *Piece, start, end place) (from, to int, ok bool) {
	first, last := at, at
	first.offset, last.offset = 0, len(p.Text())
	if start.compare(end) == 0 || start.compare(last) > 0 || end.compare(first) < 0 {
		return 0, 0, false
	}
	from, to = 0, last.offset
	if start.compare(first) > 0 {
		from = start.offset
	}
	if end.compare(last) < 0 {
		to = end.offset
	}
	return from, to, true
}

// SelectAll selects the whole document.
func (v *View) SelectAll() {
	if len(v.sections) > 0 {
		first := place{mark: v.markAt(cursor{})}
		v.selection = selection{true, [2]place{first, first}, v.endOfText(), 1}
		v.Refresh()
	}
}

// ClearSelection selects nothing.
func (v *View) ClearSelection() {
	v.selection = selection{}
	v.Refresh()
}

// HasSelection reports whether anything is selected.
func (v *View) HasSelection() bool {
	start, end := v.selectedRange()
	return start.compare(end) != 0
}

// SelectedText returns the selection as plain text.
func (v *View) SelectedText() string {
	start, end := v.selectedRange()
	if start.compare(end) == 0 {
		return ""
	}
	var copied strings.Builder
	for c, more := start.cursor, true; more; c, more = v.step(c, 1) {
		for i, p := range v.build(v.rows(c.section)[c.row], false).pieces {
			at := place{mark: mark{cursor: c}, piece: i}
			from, to, ok := selectedIn(at, p, start, end)
			if !ok || from == to && p.Text() != "" {
				continue
			}
			if copied.Len() > 0 {
				copied.WriteString(p.Join)
			}
			if at.offset = to; from == 0 && (copied.Len() > 0 || at.compare(end) < 0) {
				copied.WriteString(p.Prefix)
			}
			copied.WriteString(p.Text()[from:to])
		}
		if c == end.cursor {
			break
		}
	}
	return strings.ToValidUTF8(copied.String(), "\uFFFD")
}

// placeAt returns the place nearest to a point, with its piece and whether the point is on text.
func (v *View) placeAt(point fyne.Position) (at place, piece *Piece, over bool) {
	nearest := float32(math.MaxFloat32)
	var local fyne.Position
	for _, row := range v.placed {
		for i, p := range row.pieces {
			origin, _ := v.within(row, p.scroller)
			zone := cmp.Or(p.Zone, p.bounds().Add(p.At)).Add(origin)
			if p.scroller != nil && p.Zone.Empty() {
				zone = p.scroller.Area.Add(row.origin)
			}
			dx, dy := max(0, zone.X-point.X, point.X-zone.X-zone.W), max(0, zone.Y-point.Y, point.Y-zone.Y-zone.H+.01)
			if distance := dy*1e4 + dx; distance < nearest {
				nearest, at, piece, local = distance, place{mark: row.mark, piece: i}, p, point.Subtract(origin.Add(p.At))
			}
		}
	}
	const slack = 8 // above or below a text, within which the pointer still means its first or last line
	switch {
	case piece == nil || local.Y < -slack:
	case local.Y > piece.Size().Height+slack:
		at.offset = len(piece.Text())
	default:
		at.offset = piece.OffsetAt(local)
		if caret := piece.Caret(at.offset); v.selection.unit > 1 && at.offset > 0 && caret.X > local.X {
			at.offset = text.PrevGrapheme(piece.Text(), at.offset) // the character under the pointer
		}
	}
	return at, piece, nearest == 0
}

// unitAt returns the stretch that a number of clicks at a point takes.
func (v *View) unitAt(point fyne.Position) (unit [2]place, ok bool) {
	at, piece, _ := v.placeAt(point)
	if piece == nil {
		return unit, false
	}
	unit = [2]place{at, at}
	switch s := piece.Text(); v.selection.unit {
	case 2:
		unit[0].offset, unit[1].offset = text.WordAt(s, at.offset)
	case 3:
		rest, _, _ := strings.Cut(s[at.offset:], "\n")
		unit[0].offset, unit[1].offset = strings.LastIndexByte(s[:at.offset], '\n')+1, at.offset+len(rest)
	}
	unit[0].offset, unit[1].offset = piece.Snap(unit[0].offset, false), piece.Snap(unit[1].offset, true)
	return unit, true
}

func (v *View) beginSelection(point fyne.Position, clicks int) {
	s := &v.selection
	s.unit = clicks
	s.origin, s.exists = v.unitAt(point)
	s.head = s.origin[1]
}

func (v *View) extendSelection(point fyne.Position) {
	s := &v.selection
	if unit, ok := v.unitAt(point); ok && s.exists {
		if s.head = unit[1]; unit[0].compare(s.origin[0]) < 0 {
			s.head = unit[0]
		}
	}
}

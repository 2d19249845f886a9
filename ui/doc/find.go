package doc

import (
	"cmp"
	"iter"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/text"
	"clawx/ui/theme"
)

// highlights is what a search has marked.
type highlights struct {
	sought string
	// current is the start of the occurrence that the reader was taken to.
	current place
}

// occurrences yields the offsets in a piece of what is sought.
func (h *highlights) occurrences(p *Piece) iter.Seq[int] {
	return func(yield func(int) bool) {
		if h.sought == "" {
			return
		}
		for folded, from := api.Fold(p.Text()), 0; ; from += len(h.sought) {
			at := strings.Index(folded[from:], h.sought)
			if from += at; at < 0 || !yield(from) {
				return
			}
		}
	}
}

// Highlight marks each occurrence of a folded text, or none for "".
func (v *View) Highlight(sought string) {
	v.highlights = highlights{sought: sought}
	v.Refresh()
}

// ShowOccurrence goes to the nth highlight, from 0, in the rows of an item of a section. With fewer
// it goes to the last, and with none to the item.
func (v *View) ShowOccurrence(key, item string, nth int) {
	section := v.indexOf(key)
	if section < 0 {
		return
	}
	var piece *Piece
	target := place{piece: -1}
	for i, row := range v.rows(section) {
		if row.ID.Item != item || nth < 0 {
			continue
		}
		if target.key == "" {
			target.mark = v.markAt(cursor{section, i})
		}
		for j, p := range v.build(row, false).pieces {
			for at := range v.highlights.occurrences(p) {
				if target, piece, nth = (place{v.markAt(cursor{section, i}), j, at}), p, nth-1; nth < 0 {
					break
				}
			}
			if nth < 0 {
				break
			}
		}
	}
	var y float32
	if piece != nil {
		y = piece.uncover(target.offset)
	}
	v.highlights.current = target
	v.jump(cursor{section, target.row}, y-v.Size().Height/3)
}

// uncover scrolls the box that the piece is in, if any, to an offset, and returns its y in the row.
func (p *Piece) uncover(offset int) (y float32) {
	spot, s := p.Caret(offset).Add(p.At), p.scroller
	if s == nil {
		return spot.Y
	}
	*s.Offset = fyne.NewPos(spot.X-s.Area.X-s.Area.W/2, spot.Y-s.Area.Y-s.Area.H/2)
	*s.Offset = s.offset()
	return spot.Y - s.Offset.Y
}

func (v *View) drawHighlights(s *text.Surface, row placedRow, index int, origin fyne.Position) {
	h, p, visible := &v.highlights, row.pieces[index], s.Visible()
	for at := range h.occurrences(p) {
		if line := p.LineOf(at); line < p.LineAt(visible.Y-origin.Y)-1 || line > p.LineAt(visible.Y+visible.H-origin.Y) {
			continue
		}
		look := text.Box{Fill: cmp.Or(p.Highlight, theme.Alpha(theme.RGB(0xFACC14), .4)), Radius: 3}
		if c := h.current; c.key == row.key && c.id == row.id && c.piece == index && c.offset == at {
			look.Fill = theme.Alpha(theme.RGB(0xF97316), .75)
		}
		for _, r := range p.Rects(at, at+len(h.sought)) {
			s.Box(r.Add(origin), look)
		}
	}
}

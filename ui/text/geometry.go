package text

import (
	"cmp"
	"slices"
	"sort"
	"unicode/utf8"

	"fyne.io/fyne/v2"
)

// LineAt returns the index of the line at height y, or of the nearest one.
func (p *Paragraph) LineAt(y float32) int {
	return max(0, sort.Search(len(p.Lines), func(i int) bool { return p.Lines[i].Top > y })-1)
}

// LineOf returns the index of the line that holds offset. Where a line wraps, that is the later one.
func (p *Paragraph) LineOf(offset int) int {
	return max(0, sort.Search(len(p.Lines), func(i int) bool { return p.Lines[i].Start > offset })-1)
}

// OffsetAt returns the place between characters that is nearest to a point.
func (p *Paragraph) OffsetAt(at fyne.Position) int { return p.OffsetIn(p.LineAt(at.Y), at.X) }

// OffsetIn returns the place in a line that is nearest to x. It may be the line's End.
func (p *Paragraph) OffsetIn(line int, x float32) int {
	l := &p.Lines[line]
	best, nearest := l.Start, float32(-1)
	for i, c := range l.clusters {
		if distance := max(0, c.x-x, x-c.x-c.advance); nearest < 0 || distance <= nearest {
			best, nearest = int(c.offset), distance
			if (x > c.x+c.advance/2) == (c.level%2 == 0) {
				best = l.after(i)
			}
		}
	}
	return best
}

func (l *Line) after(cluster int) int {
	if cluster+1 < len(l.clusters) {
		return int(l.clusters[cluster+1].offset)
	}
	return l.End
}

// Snap moves an offset that is inside a drawing or a ligature to its start, or forward to its end.
func (p *Paragraph) Snap(offset int, forward bool) int {
	i := sort.Search(len(p.clusters), func(i int) bool { return int(p.clusters[i].offset) >= offset })
	if !forward && i > 0 && p.offsetOf(i) > offset {
		i--
	}
	return p.offsetOf(i)
}

// Caret returns the caret before offset: a rectangle of no width and the height of its line.
func (p *Paragraph) Caret(offset int) Rect { return p.CaretIn(p.LineOf(offset), offset) }

// CaretIn is Caret in a given line, for a caret that stays at the end of a wrapped one.
func (p *Paragraph) CaretIn(line, offset int) Rect {
	l := &p.Lines[line]
	caret := Rect{X: l.X, Y: l.Top, H: l.Height}
	if len(l.clusters) == 0 {
		return caret
	}
	i := max(0, sort.Search(len(l.clusters), func(i int) bool { return int(l.clusters[i].offset) > offset })-1)
	c := l.clusters[i]
	if caret.X = c.x; (offset >= l.End) == (c.level%2 == 0) {
		caret.X += c.advance
	}
	if p.options.Width > 0 {
		caret.X = max(0, min(caret.X, p.options.Width))
	}
	return caret
}

// Rects returns the rectangles that cover the text from start to end, top to bottom.
// A line feed shows as a narrow one.
func (p *Paragraph) Rects(start, end int) []Rect {
	var rects []Rect
	if start >= end {
		return nil
	}
	for i := p.LineOf(start); i < len(p.Lines) && p.Lines[i].Start < end; i++ {
		l, first := &p.Lines[i], len(rects)
		if start <= l.Start && l.End <= end && !l.reverse {
			rects = append(rects, Rect{l.X, l.Top, max(l.Width, p.CaretIn(i, l.End).X-l.X), l.Height})
		} else {
			for j, c := range l.clusters {
				if l.after(j) > start && int(c.offset) < end {
					rects = append(rects, Rect{c.x, l.Top, c.advance, l.Height})
				}
			}
		}
		if i+1 < len(p.Lines) && p.Lines[i+1].Start > l.End && l.End < end && !l.reverse {
			rects = append(rects, Rect{p.CaretIn(i, l.End).X, l.Top, 5, l.Height})
		}
		rects = rects[:first+len(joinTouching(rects[first:]))]
	}
	return rects
}

func joinTouching(rects []Rect) []Rect {
	slices.SortFunc(rects, func(a, b Rect) int { return cmp.Compare(a.X, b.X) })
	joined := rects[:0]
	for _, r := range rects {
		if n := len(joined); n > 0 && r.X <= joined[n-1].X+joined[n-1].W+.1 {
			joined[n-1].W = max(joined[n-1].W, r.X+r.W-joined[n-1].X)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// WidestWord returns the width of the widest stretch between spaces and CJK characters.
func (p *Paragraph) WidestWord() float32 {
	var widest, width float32
	for _, c := range p.clusters {
		if r, _ := utf8.DecodeRuneInString(p.text[c.offset:]); c.flags&isSpace != 0 || isCJK(r) {
			width = 0
		} else {
			width += c.advance
		}
		widest = max(widest, width)
	}
	return ceil(widest)
}

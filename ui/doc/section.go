// Package doc shows documents of any length. Use it on the ui goroutine only.
//
// A document is a list of sections, and a section a list of rows. Only the sections near the
// screen are asked for their rows, and only the rows on it are laid out. The scroll position is a
// row and an offset in it, so nothing depends on the height of what is out of sight.
package doc

import "slices"

// Section is a part of a document, such as one turn of a chat.
type Section struct {
	// Key is unique in the document. Bookmarks hold on to it as sections come and go.
	Key string
	// Rows returns at least one row. It is called when they are needed, and again after Changed.
	Rows func() []Row
	// Unload, if set, is called when the view lets go of the rows.
	Unload func()
	// Height is a guess that serves the scrollbar until the rows are known.
	Height float32
	// Unanchored is for a section beside which others get inserted, such as a button that loads
	// more: the view keeps its place by the section after it.
	Unanchored bool

	rows     []Row
	stale    bool
	lastUsed int
}

// Row is the unit of layout. It should take no more than a few screens.
type Row struct {
	ID RowID
	// Gap is the space above the row, and Height a guess at the rest.
	Gap, Height float32
	// Frame, if set, is built first: it indents the row and draws what surrounds it.
	Frame, Content Content
}

// RowID names a row in its section, however the rows around it change.
type RowID struct {
	Item  string
	Index int
}

// Content is what a row shows. Its type must be comparable, and equal values must look the same:
// a row is built again only when its content or the width changes.
type Content interface {
	Build(*Builder)
}

// Lined is content that can be set level with something beside it.
type Lined interface {
	// LineHeight returns the height of the first line, or of the first box.
	LineHeight() float32
}

// Space is empty content of a height.
type Space float32

// Build implements Content.
func (s Space) Build(b *Builder) { b.Y += float32(s) }

// Changed makes the view ask for the section's rows again.
func (s *Section) Changed() { s.stale = true }

func (s *Section) load() {
	known := s.rows
	s.rows, s.stale, s.Height = s.Rows(), false, 0
	for i := range s.rows {
		row := &s.rows[i]
		if i < len(known) && known[i].ID == row.ID {
			row.Height = known[i].Height
		}
		s.Height += row.Gap + row.Height
	}
}

// cursor is a row by its indexes.
type cursor struct{ section, row int }

// mark is a row by its names, with the indexes at which it was last seen.
type mark struct {
	cursor
	key string
	id  RowID
}

func (v *View) rows(section int) []Row {
	const kept = 64
	s := v.sections[section]
	if s.lastUsed = v.frame; s.rows == nil {
		if len(v.loaded) >= 2*kept {
			slices.SortFunc(v.loaded, func(a, b *Section) int { return b.lastUsed - a.lastUsed })
			for _, old := range v.loaded[kept:] {
				if old.rows = nil; old.Unload != nil {
					old.Unload()
				}
			}
			v.loaded = slices.Delete(v.loaded, kept, len(v.loaded))
		}
		v.loaded = append(v.loaded, s)
	}
	if s.rows == nil || s.stale {
		s.load()
	}
	return s.rows
}

func (v *View) markAt(c cursor) mark {
	return mark{c, v.sections[c.section].Key, v.rows(c.section)[c.row].ID}
}

// find returns where a marked row is now. If it is gone, the result is a row near where it was.
func (v *View) find(m mark) (c cursor, exact bool) {
	c = m.cursor
	if c.section >= len(v.sections) || v.sections[c.section].Key != m.key {
		if c.section = v.indexOf(m.key); c.section < 0 {
			c.section = max(0, min(m.section, len(v.sections)-1))
			return cursor{c.section, min(m.row, len(v.rows(c.section))-1)}, false
		}
	}
	rows := v.rows(c.section)
	if c.row < len(rows) && rows[c.row].ID == m.id {
		return c, true
	}
	c.row = min(c.row, len(rows)-1)
	for i, row := range rows {
		if row.ID.Item == m.id.Item && row.ID.Index <= m.id.Index {
			c.row = i
		}
	}
	return c, rows[c.row].ID == m.id
}

func (v *View) indexOf(key string) int {
	return slices.IndexFunc(v.sections, func(s *Section) bool { return s.Key == key })
}

// step returns the row after c, or before it for -1, if there is one.
func (v *View) step(c cursor, direction int) (cursor, bool) {
	switch row, section := c.row+direction, c.section+direction; {
	case row >= 0 && row < len(v.rows(c.section)):
		return cursor{c.section, row}, true
	case section < 0 || section == len(v.sections):
		return c, false
	case direction > 0:
		return cursor{section, 0}, true
	default:
		return cursor{section, len(v.rows(section)) - 1}, true
	}
}

func (v *View) lastRow() cursor {
	last := len(v.sections) - 1
	return cursor{last, len(v.rows(last)) - 1}
}

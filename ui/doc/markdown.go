package doc

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/ui/doc/markdown"
	"clawx/ui/i18n"
	"clawx/ui/text"
	"clawx/ui/theme"
)

// Markdown makes the rows of a text, and keeps those of the blocks that do not change as it grows.
type Markdown struct {
	// Quiet sets the text smaller and muted, for an aside.
	Quiet bool

	stream markdown.Stream
	slots  []*slot
}

// slot is one position among the blocks. It outlives the versions of a block that is arriving.
type slot struct {
	block *markdown.Block
	rows  []Row
	// language is the last one that the text so far gave away: a heading may be all kanji.
	language string
	offset   fyne.Position
	colors   colouring
}

// blockRow is the content of one row of a block.
type blockRow struct {
	m     *Markdown
	slot  *slot
	block *markdown.Block
	first bool
	// join is what parts its text from the row before in a copy.
	join  string
	build func(*Builder, *blockRow)
}

// AppendRows appends the rows of source, which may be growing. They take their ID.Item and
// Frame from like, and the first of them its Gap.
func (m *Markdown) AppendRows(rows []Row, source string, growing bool, like Row) []Row {
	blocks := m.stream.Read(source, growing)
	m.slots = m.slots[:min(len(m.slots), len(blocks))]
	start := len(rows)
	for i, block := range blocks {
		if i == len(m.slots) {
			m.slots = append(m.slots, &slot{})
		}
		if s := m.slots[i]; s.block != block {
			var before slot
			if i > 0 {
				before = *m.slots[i-1]
			}
			m.fill(s, block, &before)
		}
		for j, row := range m.slots[i].rows {
			row.ID, row.Frame = RowID{like.ID.Item, i<<16 + j}, like.Frame
			rows = append(rows, row)
		}
	}
	if len(rows) > start {
		rows[start].Gap = like.Gap
	}
	return rows
}

func (m *Markdown) fill(s *slot, block *markdown.Block, before *slot) {
	s.block, s.rows, s.language = block, nil, before.language
	if i18n.Current() != "zh" { // there, Han after a Japanese quotation is Chinese again
		s.language = cmp.Or(text.Language(block.Plain()), s.language)
	}
	add := func(height float32, join string, build func(*Builder, *blockRow)) {
		s.rows = append(s.rows, Row{Height: height, Content: &blockRow{m, s, block, len(s.rows) == 0, join, build}})
	}
	gap, join := separation(before.block, block)
	switch block.Kind {
	case markdown.Code:
		codeRows(block.Text, join, add)
	case markdown.Table:
		tableRows(block, join, add)
	case markdown.Math:
		add(60, join, buildMath)
	case markdown.Image:
		add(56, join, buildImage)
	case markdown.Rule:
		add(17, join, buildRule)
	default:
		proseRows(block.Runs, join, add)
	}
	s.rows[0].Gap = gap
}

// addRow adds a row to the block that is being made.
type addRow func(height float32, join string, build func(*Builder, *blockRow))

// separation returns the space between two blocks, on screen and in a copy.
func separation(before, block *markdown.Block) (gap float32, join string) {
	startsItem := slices.ContainsFunc(block.Within, func(c markdown.Container) bool { return c.First && c.Kind != markdown.Quote })
	switch {
	case before == nil:
		return 0, "\n\n"
	case startsItem && len(before.Within) > 0 && before.Within[0].Kind == block.Within[0].Kind && before.Kind == markdown.Paragraph:
		return 4, "\n"
	case block.Kind == markdown.Heading && before.Kind != markdown.Heading && before.Kind != markdown.Rule:
		return 24, "\n\n"
	case before.Kind == markdown.Heading || len(block.Within) > 0 && !block.Within[0].First:
		return 8, "\n\n"
	}
	return 12, "\n\n"
}

// body returns the style of plain text in the row.
func (r *blockRow) body() text.Style {
	style := text.Style{Size: 14, LineHeight: 22, Color: theme.Colors().Text}
	if r.m.Quiet {
		style.Size, style.LineHeight = 13, 20
	}
	if r.m.Quiet || slices.ContainsFunc(r.block.Within, func(c markdown.Container) bool { return c.Kind == markdown.Quote }) {
		style.Color = theme.Colors().Muted
	}
	return style
}

// LineHeight implements Lined.
func (r *blockRow) LineHeight() float32 {
	if r.block.Kind > markdown.Heading {
		return codeHeader
	}
	return r.prose().Height()
}

// Build implements Content: it indents the row, builds it, and marks its list items and quotes.
func (r *blockRow) Build(b *Builder) {
	type quoteKey struct {
		m     *Markdown
		depth int
	}
	reverse := len(r.block.Within) > 0 && text.RightToLeft(r.block.Plain())
	gutters := make([]text.Rect, len(r.block.Within))
	for depth, c := range r.block.Within {
		gutter := text.Rect{X: b.Left, W: gutterWidth(c)}
		if b.Width() < 200 {
			gutter.W = 6
		}
		bar := gutter.X
		if reverse {
			gutter.X, bar, b.Right = b.Right-gutter.W, b.Right-3, b.Right-gutter.W
		} else {
			b.Left += gutter.W
		}
		if gutters[depth] = gutter; c.Kind == markdown.Quote {
			look := text.Box{Fill: theme.Colors().Divider, Radius: 1.5}
			b.Panel(Panel{Key: quoteKey{r.m, depth}, X: bar, W: 3, Look: look, Fresh: c.First && r.first})
		}
	}
	r.build(b, r)

	first := &Piece{}
	if len(b.layout.pieces) > 0 {
		first = b.layout.pieces[0]
	}
	first.Join = r.join
	middle := r.body().Height() / 2
	if r.block.Kind <= markdown.Heading {
		middle = first.At.Y + first.Lines[0].Baseline - 5
	}
	for depth, c := range r.block.Within {
		switch {
		case c.Kind == markdown.Quote || !r.first:
		case c.First:
			gutters[depth].H = 2 * middle
			first.Prefix += r.marker(b, depth, gutters[depth], reverse)
		case r.block.Kind == markdown.Paragraph:
			first.Prefix += "  "
		}
	}
}

func gutterWidth(c markdown.Container) float32 {
	switch c.Kind {
	case markdown.Quote:
		return 16
	case markdown.Numbered:
		return 26 + 9*float32(max(0, len(strconv.Itoa(c.Number))-2))
	}
	return 24
}

// marker draws the marker of a list item in its gutter, and returns it as text.
func (r *blockRow) marker(b *Builder, depth int, gutter text.Rect, reverse bool) string {
	c, colors := r.block.Within[depth], theme.Colors()
	square := func(side float32) text.Rect { return gutter.Inset((gutter.W-side)/2, (gutter.H-side)/2) }
	switch c.Task {
	case markdown.TaskOpen:
		b.Box(square(14).Add(fyne.NewPos(-2, 0)), text.Box{Border: colors.Muted, Radius: 4})
		return "- [ ] "
	case markdown.TaskDone:
		box := square(14).Add(fyne.NewPos(-2, 0))
		b.Box(box, text.Box{Fill: colors.Primary, Radius: 4})
		b.Icon("check", 12, box, colors.OnAccent)
		return "- [x] "
	}
	style := r.body()
	style.Color = colors.Muted
	marker, copied := []string{"•", "◦", "▪"}[depth%3], "- "
	if c.Kind == markdown.Numbered {
		marker = strconv.Itoa(c.Number) + "."
		if copied = marker + " "; reverse {
			marker = "." + strings.TrimSuffix(marker, ".")
		}
	}
	p := text.Plain(marker, style, text.Options{})
	x := gutter.X + gutter.W - p.Size().Width - 6
	if c.Kind != markdown.Numbered {
		x = square(p.Size().Width).X
	} else if reverse {
		x = gutter.X + 6
	}
	b.Label(p, x, gutter.H/2)
	return copied
}

func buildRule(b *Builder, _ *blockRow) {
	b.Box(text.Rect{X: b.Left, Y: 8, W: b.Width(), H: 1}, text.Box{Fill: theme.Colors().Divider})
	b.Y = 17
}

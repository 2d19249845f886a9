package changes

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/ui/doc"
	"clawx/ui/doc/highlight"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/text"
	"clawx/ui/theme"
)

const (
	linesPerRow  = 8
	lineHeight   = 18
	headerHeight = 38
	// maxLine is how many bytes of a line are shown.
	maxLine = 4 << 10
)

// diff is the section of one file in one turn.
type diff struct {
	view    *view
	change  *model.FileChange
	turn    int
	section *doc.Section
	onlyNew bool
	// colours has the old side and the new, once they have been worked out.
	colours   *[2]colouring
	colouring bool
}

// colouring is the highlighting of one side, with where each of its lines starts.
type colouring struct {
	tokens []highlight.Token
	starts []int
}

func newDiff(v *view, change *model.FileChange, key string, turn int) *diff {
	d := &diff{view: v, change: change, turn: turn}
	d.onlyNew = !slices.ContainsFunc(change.Diff, func(line model.DiffLine) bool { return line.Old.Number > 0 })
	d.section = &doc.Section{Key: key, Rows: d.rows, Height: float32(headerHeight + 20 + lineHeight*len(change.Diff))}
	return d
}

func (d *diff) rows() []doc.Row {
	rows := []doc.Row{{ID: doc.RowID{Item: "header"}, Gap: 12, Height: headerHeight, Content: header{d}}}
	for from := 0; from < len(d.change.Diff); from += linesPerRow {
		rows = append(rows, doc.Row{ID: doc.RowID{Index: from}, Height: linesPerRow * lineHeight, Content: lines{d, from}})
	}
	return append(rows, doc.Row{ID: doc.RowID{Item: "footer"}, Height: 8, Content: footer{d}})
}

func (d *diff) panel(b *doc.Builder) {
	colors := theme.Colors()
	b.Panel(doc.Panel{Key: d, X: b.Left, W: b.Width(), Look: text.Box{Fill: colors.Raised, Border: colors.Divider, Radius: 12}})
}

func sidesOf(line model.DiffLine) [2]model.DiffSide { return [2]model.DiffSide{line.Old, line.New} }

// colour starts to highlight both sides in the background, once.
func (d *diff) colour() {
	if d.colouring {
		return
	}
	d.colouring = true
	change, name := d.change, path.Base(d.change.Path)
	language := name[strings.LastIndex(name, ".")+1:] // the extension, or a name such as Makefile
	loop.Go(func(context.Context) (*[2]colouring, error) {
		var both [2]colouring
		for side := range both {
			var code strings.Builder
			for _, line := range change.Diff {
				if half := sidesOf(line)[side]; half.Number > 0 {
					both[side].starts = append(both[side].starts, code.Len())
					code.WriteString(half.Text + "\n")
				}
			}
			both[side].tokens = highlight.Tokens(nil, language, code.String())
		}
		return &both, nil
	}, func(both *[2]colouring, _ error) {
		d.colours = both
		d.view.RefreshSoon()
	})
}

// Facts words what became of a file, and how many lines came and went.
func Facts(change *model.FileChange) []text.Span {
	colors := theme.Colors()
	facts := []text.Span{{Text: i18n.T("changes.state." + string(change.State)), Style: text.Style{Size: 11, Color: colors.Muted}}}
	if len(change.Diff) == 0 {
		return facts
	}
	return append(facts,
		text.Span{Text: fmt.Sprintf("  +%d", change.Added), Style: text.Style{Size: 11, Weight: text.Medium, Color: colors.OK}},
		text.Span{Text: fmt.Sprintf("  -%d", change.Removed), Style: text.Style{Size: 11, Weight: text.Medium, Color: colors.Error}})
}

type header struct{ *diff }

func (h header) Build(b *doc.Builder) {
	h.panel(b)
	colors, change := theme.Colors(), h.change
	facts := Facts(change)
	facts[0].Text = i18n.T("changes.turn", h.turn) + "  ·  " + facts[0].Text
	right := text.Layout(facts, text.Options{})
	factsX := b.Right - 12 - right.Size().Width
	if len(change.Diff) > 0 {
		factsX -= 26
		b.CopyButton(i18n.T("export.copyDiff"), text.Rect{X: b.Right - 32, Y: 6, W: 26, H: 26}, false, func() string { return unified(change) })
	}
	b.Label(right, factsX, headerHeight/2)
	name := text.Plain(change.Path, text.Style{Family: text.Mono, Size: 12, Color: colors.Text},
		text.Options{Width: max(1, factsX-b.Left-24), MaxLines: 1, LeftToRight: true})
	b.Text(name, fyne.NewPos(b.Left+12, (headerHeight-name.Size().Height)/2)).Join = "\n\n"
	b.Box(text.Rect{X: b.Left + 1, Y: headerHeight - 1, W: b.Width() - 2, H: 1}, text.Box{Fill: colors.Hairline})
	b.Y = headerHeight
}

type footer struct{ *diff }

func (f footer) Build(b *doc.Builder) {
	f.panel(b)
	if b.Y = 8; len(f.change.Diff) == 0 {
		note := text.Plain(i18n.T("changes.noText"), text.Style{Size: 12, Color: theme.Colors().Muted}, text.Options{Width: b.Width() - 24, MaxLines: 1})
		b.Label(note, b.Left+12, 18)
		b.Y = 36
	}
}

// lines is the row that starts with the line at an index.
type lines struct {
	*diff
	from int
}

func (l lines) Build(b *doc.Builder) {
	l.panel(b)
	b.Paint(func(*text.Surface, fyne.Position) { l.colour() })
	colours := l.colours
	b.RebuildWhen(func() bool { return l.colours != colours })

	// A new file has no old side, and takes the whole width.
	all, first := l.change.Diff, 0
	if l.onlyNew {
		first = 1
	}
	width := (b.Width() - 2) / float32(2-first)
	gutter := 16 + 7*float32(len(strconv.Itoa(len(all))))
	for _, line := range all[l.from:min(l.from+linesPerRow, len(all))] {
		var paragraphs [2]*text.Paragraph
		height, marks := float32(lineHeight), wordMarks(line)
		for side := first; side < 2; side++ {
			if half := sidesOf(line)[side]; half.Number > 0 {
				paragraphs[side] = text.Layout(l.spans(side, half), text.Options{Width: max(1, width-gutter-8), LeftToRight: true})
				height = max(height, paragraphs[side].Size().Height)
			}
		}
		for side := first; side < 2; side++ {
			cell := text.Rect{X: b.Left + 1 + width*float32(side-first), Y: b.Y, W: width, H: height}
			buildSide(b, cell, gutter, line, side, paragraphs[side], marks[side])
		}
		b.Y += height
	}
	if first == 0 {
		b.Box(text.Rect{X: b.Left + 1 + width, W: 1, H: b.Y}, text.Box{Fill: theme.Colors().Hairline})
	}
}

func (l lines) spans(side int, half model.DiffSide) []text.Span {
	style := doc.CodeStyle()
	style.Size, style.LineHeight = 12, lineHeight
	switch {
	case len(half.Text) > maxLine:
		return []text.Span{{Text: strings.ToValidUTF8(half.Text[:maxLine], "") + "…", Style: style}}
	case l.colours == nil:
		return []text.Span{{Text: half.Text, Style: style}}
	}
	colours := l.colours[side]
	return doc.CodeSpans(half.Text, colours.starts[half.Number-1], colours.tokens, style)
}

func buildSide(b *doc.Builder, cell text.Rect, gutter float32, line model.DiffLine, side int, p *text.Paragraph, marks [][2]int) {
	colors := theme.Colors()
	if p == nil {
		b.Box(cell, text.Box{Fill: theme.Alpha(colors.Hover, .6)})
		return
	}
	at, tint := fyne.NewPos(cell.X+gutter, cell.Y), colors.OK
	if side == 0 {
		tint = colors.Error
	}
	if line.Changed() {
		b.Box(cell, text.Box{Fill: theme.Alpha(tint, .1)})
	}
	for _, mark := range marks {
		for _, r := range p.Rects(mark[0], mark[1]) {
			b.Box(r.Add(at), text.Box{Fill: theme.Alpha(tint, .2), Radius: 2})
		}
	}
	number := text.Plain(strconv.Itoa(sidesOf(line)[side].Number), text.Style{Family: text.Mono, Size: 11, Color: theme.Alpha(colors.Muted, .8)}, text.Options{})
	b.Label(number, at.X-9-number.Size().Width, cell.Y+lineHeight/2)
	if side == 0 && !line.Changed() { // a copy has an unchanged line once
		b.Label(p, at.X, cell.Y+p.Size().Height/2)
		return
	}
	piece := b.Text(p, at)
	piece.Join, piece.Zone = "\n", cell
}

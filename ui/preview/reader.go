package preview

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/doc"
	"clawx/ui/doc/highlight"
	"clawx/ui/loop"
	"clawx/ui/text"
	"clawx/ui/theme"
	"clawx/ui/widgets"
)

// reader shows rows that scroll and can be selected.
type reader struct {
	doc.View
	backdrop text.Box
}

func newReader(callbacks doc.Callbacks, column, margin float32) *reader {
	r := &reader{}
	r.Reading, r.Column, r.Margin = true, column, margin
	r.Init(r, callbacks)
	return r
}

func (r *reader) Draw(s *text.Surface) {
	if r.backdrop.Fill.A > 0 {
		s.Box(s.Visible(), r.backdrop)
	}
	r.View.Draw(s)
}

func (r *reader) show(rows []doc.Row) {
	const sectionRows = 200
	var sections []*doc.Section
	for part := range slices.Chunk(rows, sectionRows) {
		section := &doc.Section{Key: strconv.Itoa(len(sections)), Rows: func() []doc.Row { return part }}
		for i := range part {
			part[i].ID = doc.RowID{Index: i}
			section.Height += part[i].Gap + part[i].Height
		}
		sections = append(sections, section)
	}
	r.SetSections(sections)
}

// content makes a function the content of a row.
type content struct{ build func(*doc.Builder) }

func (c *content) Build(b *doc.Builder) { c.build(b) }

func space(height float32, frame doc.Content) doc.Row {
	height = max(0, height)
	return doc.Row{Height: height, Frame: frame, Content: doc.Space(height)}
}

// withoutFrontMatter drops a YAML or TOML header, but not text between two rules.
func withoutFrontMatter(source string) string {
	return source[len(frontMatter().FindString(source)):]
}

var frontMatter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\A(?:---[ \t]*\n(?:#[^\n]*\n)*["']?[^\s:]+:.*?\n(?:---|\.\.\.)|\+\+\+[ \t]*\n.*?\n\+\+\+)[ \t]*(?:\n|\z)`)
})

func newMarkdown(source string, callbacks doc.Callbacks) *reader {
	r := newReader(callbacks, 820, 24)
	r.show(new(doc.Markdown).AppendRows([]doc.Row{space(20, nil)}, withoutFrontMatter(source), false, doc.Row{}))
	return r
}

// code is source text with line numbers.
type code struct {
	*reader
	source, language string
	tokens           []highlight.Token
	gutter           float32
}

func newCode(source, name string, callbacks doc.Callbacks) *reader {
	const rowBytes, rowLines = 2 << 10, 16
	source = strings.TrimSuffix(source, "\n")
	c := &code{reader: newReader(callbacks, 1e4, 12), source: source, language: text.Language(source[:min(len(source), 8<<10)])}
	c.gutter = 16 + 7.5*float32(max(2, len(strconv.Itoa(1+strings.Count(source, "\n")))))
	rows, line, join := []doc.Row{space(10, nil)}, 1, "\n"
	for rest, more := source, true; more; {
		start, first, before := len(source)-len(rest), line, join
		var lines string
		lines, join, rest = doc.CutRow(rest, rowBytes)
		if parts := strings.SplitAfterN(lines, "\n", rowLines+1); len(parts) > rowLines {
			lines = lines[:len(lines)-len(parts[rowLines])-1]
			join, rest = "\n", source[start+len(lines)+1:]
		}
		count := strings.Count(lines, "\n")
		rows = append(rows, doc.Row{Height: 20 * float32(1+count), Content: &content{func(b *doc.Builder) { c.build(b, start, lines, first, before) }}})
		line, more = line+count+strings.Count(join, "\n"), rest != "" || join != ""
	}
	c.show(rows)
	c.colour(cmp.Or(api.Extension(name), name), 8<<10)
	return c.reader
}

// colour highlights the start of the code, and then the whole, which may take a while.
func (c *code) colour(language string, length int) {
	loop.Go(func(context.Context) ([]highlight.Token, error) {
		return highlight.Tokens(nil, language, c.source[:min(length, len(c.source))]), nil
	}, func(tokens []highlight.Token, _ error) {
		if c.tokens = tokens; length < len(c.source) && len(tokens) > 0 && widgets.Showing(c.reader) {
			c.colour(language, len(c.source))
		}
		c.Refresh()
	})
}

// build adds lines, which follow join and begin at start, in the line that has that number.
func (c *code) build(b *doc.Builder, start int, lines string, number int, join string) {
	known, style := len(c.tokens), doc.CodeStyle()
	b.RebuildWhen(func() bool { return len(c.tokens) != known })
	p := text.Layout(doc.CodeSpans(lines, start, c.tokens, style), text.Options{Width: max(1, b.Width()-c.gutter), LeftToRight: true, Language: c.language})
	style.Size, style.Color = 12, theme.Alpha(theme.Colors().Muted, .75)
	for i, l := range p.Lines {
		if i > 0 && lines[l.Start-1] == '\n' {
			number++
		} else if i > 0 || join != "\n" {
			continue
		}
		b.Label(text.Plain(strconv.Itoa(number), style, text.Options{Width: c.gutter - 14, Align: text.Right}), 0, l.Top+l.Height/2)
	}
	b.Y = p.Size().Height
	piece := b.Text(p, fyne.NewPos(c.gutter, 0))
	piece.Join, piece.Zone = join, text.Rect{X: c.gutter, W: b.Width() - c.gutter, H: b.Y}
}

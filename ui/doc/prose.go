package doc

import (
	"net/url"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"clawx/ui/doc/markdown"
	"clawx/ui/doc/tex"
	"clawx/ui/i18n"
	"clawx/ui/text"
	"clawx/ui/theme"
)

// maxRowText is the most text, in bytes, that goes into one row.
const maxRowText = 8 << 10

// CutRow splits a text that may be too long for one row: at a line feed if it can, else after a
// space, else anywhere. Join is what the cut took out.
func CutRow(s string, limit int) (row, join, rest string) {
	if len(s) <= limit {
		return s, "", ""
	}
	if at := strings.LastIndexByte(s[:limit], '\n'); at >= 0 {
		return s[:at], "\n", s[at+1:]
	}
	if at := strings.IndexByte(s[:min(len(s), maxRowText)], '\n'); at >= 0 {
		return s[:at], "\n", s[at+1:]
	}
	if len(s) <= maxRowText {
		return s, "", ""
	}
	at := strings.LastIndexByte(s[:maxRowText], ' ') + 1
	if at < maxRowText/2 {
		for at = maxRowText; at > maxRowText-utf8.UTFMax && !utf8.RuneStart(s[at]); at-- {
		}
	}
	return s[:at], "", s[at:]
}

// GuessHeight returns roughly how tall a text of a length in bytes is, in body type.
func GuessHeight(length int) float32 { return 22 * float32(1+length/120) }

func proseRows(runs []markdown.Run, join string, add addRow) {
	var row []markdown.Run
	length := 0
	flush := func(nextJoin string) {
		runs := row
		add(GuessHeight(length), join, func(b *Builder, r *blockRow) { buildProse(b, r, runs) })
		row, length, join = nil, 0, nextJoin
	}
	for _, run := range runs {
		for length+len(run.Text) > maxRowText && run.Format&markdown.Formula == 0 {
			head := run
			var cut string
			if head.Text, cut, run.Text = CutRow(run.Text, max(0, maxRowText-length)); cut == "" && run.Text == "" {
				run = head
				break
			}
			row, length = append(row, head), length+len(head.Text)
			flush(cut)
		}
		if row, length = append(row, run), length+len(run.Text); length > 2*maxRowText {
			flush("")
		}
	}
	flush("")
}

// prose returns the style of a paragraph or heading.
func (r *blockRow) prose() text.Style {
	style := r.body()
	if level := r.block.Level; level > 0 {
		style.Weight = text.Semibold
		if !r.m.Quiet {
			style.Size = [...]float32{30, 24, 20, 16, 14, 14}[level-1]
			style.LineHeight = [...]float32{38, 32, 28, 24, 22, 22}[level-1]
			style.Tracking = -.025 * (style.Size - 14)
		}
	}
	return style
}

func buildProse(b *Builder, r *blockRow, runs []markdown.Run) {
	in := layOutRuns(runs, r.prose(), text.Options{Width: b.Width(), Language: r.slot.language})
	if in.Size().Width > b.Width()+1 { // a formula that cannot break
		area := text.Rect{X: b.Left, W: b.Width(), H: in.Size().Height + 8}
		b.Y = area.H
		b.Scroll(Scroller{i18n.T("doc.formula"), area, in.Size(), &r.slot.offset}, func() { in.add(b, fyne.NewPos(b.Left, 0)) })
		return
	}
	in.add(b, fyne.NewPos(b.Left, 0))
	b.Y = in.Size().Height
}

// inline is laid-out runs with their links.
type inline struct {
	*text.Paragraph
	links []link
}

type link struct {
	start, end int
	url        string
}

func layOutRuns(runs []markdown.Run, base text.Style, options text.Options) (in inline) {
	colors := theme.Colors()
	spans := make([]text.Span, 0, len(runs)+1)
	offset := 0
	for _, run := range runs {
		style := base
		if run.Format&markdown.Strong != 0 {
			style.Weight = max(text.Semibold, base.Weight+1)
		}
		style.Italic, style.Strike = run.Format&markdown.Emphasis != 0, run.Format&markdown.Struck != 0
		if IsWeb(run.Link) {
			style.Color, style.Underline = colors.Busy, true
			if n := len(in.links); n > 0 && in.links[n-1].end == offset && in.links[n-1].url == run.Link {
				in.links[n-1].end += len(run.Text)
			} else {
				in.links = append(in.links, link{offset, offset + len(run.Text), run.Link})
			}
		}
		if run.Format&markdown.Literal != 0 {
			style.Family, style.Size, style.Tracking = text.Mono, float32(int(base.Size*.9*2))/2, 0
			style.Background, style.Padding = colors.Wash, 4
		}
		if offset += len(run.Text); run.Format&markdown.Formula != 0 {
			spans = appendFormula(spans, run.Text, style)
		} else {
			spans = append(spans, text.Span{Text: run.Text, Style: style})
		}
	}
	in.Paragraph = text.Layout(append(spans, text.Span{Style: base}), options)
	return in
}

func (in inline) add(b *Builder, at fyne.Position) *Piece {
	piece := b.Text(in.Paragraph, at)
	for _, l := range in.links {
		rects := in.Rects(l.start, l.end)
		for i := range rects {
			rects[i] = rects[i].Add(at)
		}
		b.Control(Control{Label: in.Text()[l.start:l.end], Rects: rects, Radius: 2, Link: l.url})
	}
	return piece
}

// IsWeb reports whether an address is one that a browser should get.
func IsWeb(address string) bool {
	if address == "" {
		return false
	}
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

type formulaKey struct {
	source  string
	size    float32
	display bool
}

var formulas = text.Cache[formulaKey, []tex.Piece]{Limit: 8 << 10}

// typeset returns no pieces for a formula that is not supported.
func typeset(source string, style text.Style, display bool) []tex.Piece {
	const enlarged = 1.18 // TeX's letters are small for their size
	key := formulaKey{source, style.Size * enlarged, display}
	pieces, ok := formulas.Get(key)
	if !ok {
		pieces, _ = tex.Typeset(source, key.size, display)
		key.source = strings.Clone(source)
		formulas.Put(key, pieces, len(source))
	}
	return pieces
}

// Drawings returns a formula as it stands in body text, or nil if it is not supported.
func Drawings(source string, display bool) (drawings []*text.Drawing) {
	for _, piece := range typeset(source, text.Style{Size: 14}, display) {
		drawings = append(drawings, piece.Drawing)
	}
	return drawings
}

// appendFormula appends a formula that is given with its delimiters, or its source if need be.
func appendFormula(spans []text.Span, formula string, style text.Style) []text.Span {
	source := markdown.TeX(formula)
	pieces := typeset(source, style, strings.HasPrefix(formula, "$$") || strings.HasPrefix(formula, `\[`))
	if pieces == nil {
		return append(spans, text.Span{Text: formula, Style: style})
	}
	start := 0
	for i, piece := range pieces {
		end := (len(formula)-len(source))/2 + piece.End
		if i == len(pieces)-1 {
			end = len(formula)
		}
		spans = append(spans, text.Span{Text: formula[start:end], Style: style, Drawing: piece.Drawing})
		start = end
	}
	return spans
}

func buildMath(b *Builder, r *blockRow) {
	const margin = 6
	options := text.Options{Width: b.Width(), Align: text.Center, LeftToRight: true}
	style := r.body()
	if typeset(r.block.Text, style, true) == nil {
		b.Panel(Panel{Key: r.slot, X: b.Left, W: b.Width(), Look: CodeBox()})
		b.Left, b.Right, b.Y = b.Left+codePadding, b.Right-codePadding, codePadding
		b.Paragraph(r.block.Text, CodeStyle())
		b.Y += codePadding
		return
	}
	p := text.Layout(appendFormula(nil, "$$"+r.block.Text+"$$", style), options)
	b.Y = p.Size().Height + 2*margin
	area := text.Rect{X: b.Left, W: b.Width(), H: b.Y}
	b.Scroll(Scroller{i18n.T("doc.formula"), area, p.Size(), &r.slot.offset}, func() { b.Text(p, fyne.NewPos(b.Left, margin)) })
}

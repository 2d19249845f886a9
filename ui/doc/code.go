package doc

import (
	"cmp"
	"context"
	"hash/maphash"
	"sort"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/ui/doc/highlight"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/text"
	"clawx/ui/theme"
)

const (
	codePadding = 14
	codeHeader  = 34
	codeRowText = 1 << 10
)

// CodeStyle is the style of code.
func CodeStyle() text.Style {
	return text.Style{Family: text.Mono, Size: 13, LineHeight: 20, Color: theme.Colors().Text}
}

// CodeBox is the look of the box around code.
func CodeBox() text.Box {
	return text.Box{Fill: theme.Colors().Recessed, Border: theme.Colors().Hairline, Radius: 12}
}

func codeRows(code, join string, add addRow) {
	add(codeHeader+10, "", buildCodeHeader)
	for start, rest, more := 0, code, true; more; start = len(code) - len(rest) {
		var lines, cut string
		lines, cut, rest = CutRow(rest, codeRowText)
		from := start
		add(20*float32(1+strings.Count(lines, "\n")+len(lines)/2000), join, func(b *Builder, r *blockRow) { buildCode(b, r, from, lines) })
		join, more = cut, rest != "" || cut != ""
	}
	add(12, "", func(b *Builder, r *blockRow) {
		r.codePanel(b)
		b.Y = 12
	})
}

func (r *blockRow) codePanel(b *Builder) {
	b.Panel(Panel{Key: r.slot, X: b.Left, W: b.Width(), Look: CodeBox()})
}

func buildCodeHeader(b *Builder, r *blockRow) {
	colors := theme.Colors()
	r.codePanel(b)
	name := cmp.Or(r.block.Language, i18n.T("doc.plainText"))
	options := text.Options{Width: b.Width() - 60, MaxLines: 1, Align: text.Left}
	b.Label(text.Plain(name, text.Style{Size: 12, Weight: text.Medium, Color: colors.Muted}, options), b.Left+codePadding, codeHeader/2)
	b.CopyButton(i18n.T("doc.copyCode"), text.Rect{X: b.Right - 33, Y: 4, W: 28, H: 26}, false, func() string { return r.block.Text })
	b.Box(text.Rect{X: b.Left + 1, Y: codeHeader, W: b.Width() - 2, H: 1}, text.Box{Fill: theme.Alpha(colors.Hairline, .7)})
	b.Y = codeHeader + 10
}

// buildCode builds the lines of a block that begin at start.
func buildCode(b *Builder, r *blockRow, start int, lines string) {
	r.codePanel(b)
	c := &r.slot.colors
	if b.forScreen {
		c.update(b.view, r.slot)
	}
	version := c.version
	b.layout.stale = func() bool { return c.version != version }

	tokens := c.tokens
	if len(c.code) > len(r.block.Text) {
		tokens = nil
	}
	p := text.Layout(CodeSpans(lines, start, tokens, CodeStyle()), text.Options{Width: max(1, b.Width()-2*codePadding), LeftToRight: true, Language: r.slot.language})
	b.Text(p, fyne.NewPos(b.Left+codePadding, 0)).Zone = text.Rect{X: b.Left, W: b.Width(), H: p.Size().Height}
	b.Y = p.Size().Height
}

// CodeSpans colours lines, which begin at start in the code that tokens are for.
func CodeSpans(lines string, start int, tokens []highlight.Token, style text.Style) (spans []text.Span) {
	at := 0
	first := sort.Search(len(tokens), func(i int) bool { return int(tokens[i].End) > start })
	for _, token := range tokens[first:] {
		end := min(int(token.End)-start, len(lines))
		colored := style
		colored.Color = token.Class.Color()
		if spans, at = append(spans, text.Span{Text: lines[at:end], Style: colored}), end; at == len(lines) {
			break
		}
	}
	return append(spans, text.Span{Text: lines[at:], Style: style})
}

// colouring is the highlighting of a block, as far as it has been worked out.
type colouring struct {
	language, code string // what tokens are for
	tokens         []highlight.Token
	final          bool // they are of the whole block, lexed in one go
	busy           bool
	version        int
}

var (
	colourings  = text.Cache[uint64, []highlight.Token]{Limit: 128 << 10}
	contentSeed = maphash.MakeSeed()
)

// update starts to catch up with the slot's block, unless that is under way or done.
func (c *colouring) update(v *View, s *slot) {
	block := s.block
	if block.Language != c.language || !strings.HasPrefix(block.Text, c.code) {
		c.language, c.code, c.tokens, c.final = block.Language, "", nil, false
	}
	if c.busy || block.Language == "" || len(c.code) == len(block.Text) && (c.final || block.Growing) {
		return
	}
	var key uint64
	known := c.tokens
	if !block.Growing {
		key, known = maphash.Comparable(contentSeed, [2]string{block.Language, block.Text}), nil
		if tokens, ok := colourings.Get(key); ok {
			c.code, c.tokens, c.final = block.Text, tokens, true
			c.version++
			return
		}
	}
	c.busy = true
	loop.Go(func(context.Context) ([]highlight.Token, error) {
		return highlight.Tokens(known, block.Language, block.Text), nil
	}, func(tokens []highlight.Token, _ error) {
		c.language, c.code, c.tokens, c.final, c.busy = block.Language, block.Text, tokens, !block.Growing, false
		if c.version++; c.final {
			colourings.Put(key, tokens, 8+len(tokens))
		}
		v.RefreshSoon()
	})
}

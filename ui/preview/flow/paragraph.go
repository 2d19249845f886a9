package flow

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"clawx/host/api"
	"clawx/ui/text"
)

const (
	defaultTab = 48
	// maxTabs bounds the work of aligning a paragraph's tabs. Later ones are plain.
	maxTabs = 32
)

func isWide(r rune) bool { return r >= 0x2E80 }

func (f *Flow) span(b *api.Block, run api.Run) text.Span {
	size := min(400, max(1, run.Size*f.Zoom))
	style := text.Style{
		Family: text.Family(run.Family), Italic: run.Italic, Underline: run.Underline, Strike: run.Strike, Color: run.Color,
		Background: run.Highlight, LineHeight: max(1, min(1000, cmp.Or(b.LineHeight*f.Zoom, size*cmp.Or(b.Leading, 1.2)))),
	}
	if run.Bold {
		style.Weight = text.Bold
	}
	if run.Rise != 0 {
		style.Rise, size = size*(.1+.25*float32(run.Rise)), size*.68
	}
	if run.Narrow > 0 && !strings.ContainsFunc(run.Text, isWide) {
		size *= run.Narrow
	}
	style.Size = max(1, float32(int(size*4))/4) // in steps, so that zooming reuses glyphs
	return text.Span{Text: run.Text, Style: style}
}

func (f *Flow) spans(b *api.Block) (spans []text.Span) {
	for _, run := range b.Runs {
		spans = append(spans, f.span(b, run))
	}
	return spans
}

func widthOf(spans []text.Span) float32 {
	p := text.Layout(spans, text.Options{LeftToRight: true})
	return p.Caret(len(p.Text())).X
}

// blank is room in a line, which copies as s.
func blank(s string, width float32, style text.Style) text.Span {
	return text.Span{Text: s, Style: style, Drawing: &text.Drawing{Width: max(0, width)}}
}

func (f *Flow) paragraph(b *api.Block, x, y, width float32) float32 {
	spans, indent := f.spans(b), min(b.Indent*f.Zoom, width/2)
	lead := text.Span{}
	if b.Marker.Text != "" {
		lead = f.span(b, b.Marker)
	} else if head, rest, tabbed := strings.Cut(spans[0].Text, "\t"); tabbed && indent < 0 { // a list that was typed by hand
		lead, spans[0].Text = text.Span{Text: head, Style: spans[0].Style}, rest
	}
	var marker *text.Paragraph
	start := indent
	if lead.Text != "" {
		marker = text.Layout([]text.Span{lead}, text.Options{Language: f.Language})
		start += marker.Size().Width + lead.Style.Size/3
	}
	if start > 0 {
		spans = slices.Insert(spans, 0, blank(" ", start, text.Style{Size: 1, LineHeight: 1}))
	}
	options := text.Options{Width: width, Align: text.Align(b.Align), Language: f.Language}
	spans = f.alignTabs(b, spans, width)
	if f.NoWrap {
		options.Width = text.Layout(spans, text.Options{Language: f.Language}).Size().Width + 1
		x += (width - options.Width) * b.Align.Share()
	}
	p := text.Layout(spans, options)
	if first := p.Lines[0]; marker != nil {
		at := text.Rect{X: x + indent, Y: y + first.Baseline - marker.Lines[0].Baseline, W: marker.Size().Width, H: marker.Size().Height}
		if b.Align != api.AlignStart {
			at.X += first.X
		}
		f.Items = append(f.Items, Item{Rect: at, Text: marker, Join: "\n"})
	}
	join := map[bool]string{true: "\n", false: " "}[marker == nil]
	f.Items = append(f.Items, Item{Rect: text.Rect{X: x, Y: y, W: options.Width, H: p.Size().Height}, Text: p, Join: join})
	return p.Size().Height
}

// alignTabs replaces each tab with the room up to its stop. Code keeps the tabs of the text engine.
func (f *Flow) alignTabs(b *api.Block, spans []text.Span, width float32) (aligned []text.Span) {
	var cut []text.Span
	tabs := 0
	for _, span := range spans {
		for tabs < maxTabs && span.Style.Family != text.Mono && strings.Contains(span.Text, "\t") {
			head, rest, _ := strings.Cut(span.Text, "\t")
			cut = append(cut, text.Span{Text: head, Style: span.Style}, text.Span{Text: "\t", Style: span.Style})
			span.Text, tabs = rest, tabs+1
		}
		cut = append(cut, span)
	}
	if tabs == 0 {
		return spans
	}
	isTab := func(s text.Span) bool { return s.Text == "\t" }
	for i, span := range cut {
		if isTab(span) {
			following := cut[i+1:]
			if next := slices.IndexFunc(following, isTab); next >= 0 {
				following = following[:next]
			}
			span = f.tab(b, widthOf(aligned), widthOf(following), width, span.Style)
		}
		aligned = append(aligned, span)
	}
	return aligned
}

// tab returns the room for a tab that stands at x, before text of a width.
func (f *Flow) tab(b *api.Block, x, following, width float32, style text.Style) text.Span {
	scale := f.Zoom * cmp.Or(f.Squeeze, 1)
	stop := api.Tab{At: defaultTab * float32(math.Floor(float64(x/scale/defaultTab))+1)}
	if i := slices.IndexFunc(b.Tabs, func(t api.Tab) bool { return t.At*scale > x+1 }); i >= 0 {
		stop = b.Tabs[i]
	}
	room := blank("\t", max(style.Size/3, min(stop.At*scale-following*stop.Align.Share(), width-following-1)-x), style)
	for dot := float32(4); stop.Dotted && dot < room.Drawing.Width-4; dot += 4 {
		room.Drawing.Rules = append(room.Drawing.Rules, text.Rect{X: dot, Y: -1, W: 1, H: 1})
	}
	return room
}

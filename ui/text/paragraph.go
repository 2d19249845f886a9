package text

import (
	"cmp"
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/rivo/uniseg"
)

// Paragraph is text laid out in lines. It may hold line feeds, and always has at least one line.
type Paragraph struct {
	Lines []Line

	text     string
	spans    []Span
	options  Options
	language string
	clusters []cluster
	size     fyne.Size
	elided   bool
}

// Line is one line of a paragraph. Its lengths are from the paragraph's top left corner.
type Line struct {
	// Start and End bound its text, with the spaces at which it wraps but without a line feed.
	Start, End int
	// X and Width bound what shows, without trailing spaces.
	X, Width              float32
	Top, Baseline, Height float32

	clusters []cluster
	reverse  bool
	ellipsis *cluster
	key      uint64 // see Paragraph.lineKey
}

// Layout lays spans out, and keeps the slice. An empty line at the end takes its height from the last span.
func Layout(spans []Span, options Options) *Paragraph {
	p := &Paragraph{spans: spans, options: options}
	if len(spans) == 1 {
		p.text = spans[0].Text
	} else {
		var joined strings.Builder
		for i := range spans {
			joined.WriteString(spans[i].Text)
		}
		p.text = joined.String()
	}
	p.shapeSpans()
	p.wrap()
	return p
}

// Plain lays out text of one style.
func Plain(s string, style Style, options Options) *Paragraph {
	return Layout([]Span{{Text: s, Style: style}}, options)
}

// Text returns the text of all spans.
func (p *Paragraph) Text() string { return p.text }

// Size returns the width of the widest line and the height of all.
func (p *Paragraph) Size() fyne.Size { return p.size }

// Elided reports whether MaxLines cut the text short.
func (p *Paragraph) Elided() bool { return p.elided }

// SetWidth wraps the paragraph anew, which is much cheaper than Layout.
func (p *Paragraph) SetWidth(width float32) {
	if width != p.options.Width {
		p.options.Width = width
		p.wrap()
	}
}

func (p *Paragraph) wrap() {
	p.Lines, p.size, p.elided = p.Lines[:0], fyne.Size{}, false
	limit := p.options.Width + .01 // text set to its own width must fit, whatever the rounding
	if p.options.Width <= 0 {
		limit = math.MaxFloat32
	}
	for start := 0; ; {
		end := p.fill(start, limit)
		broken := end > start && p.clusters[end-1].flags&isBreak != 0
		last := len(p.Lines)+1 == p.options.MaxLines
		if last && end < len(p.clusters) {
			p.elide(start, limit)
			break
		}
		if !broken && end < len(p.clusters) {
			end = p.lastBreak(start, end)
		}
		p.addLine(start, end, nil)
		if start = end; last || start == len(p.clusters) && !broken {
			break
		}
	}
	p.size.Width = ceil(p.size.Width)
	for i := range p.Lines {
		p.align(&p.Lines[i])
	}
}

// fill returns the end of the most clusters from start that fit. Spaces hang past the limit.
func (p *Paragraph) fill(start int, limit float32) int {
	var x float32
	for i := start; i < len(p.clusters); i++ {
		c := &p.clusters[i]
		switch {
		case c.flags&isBreak != 0:
			return i + 1
		case c.flags&isTab != 0:
			style := p.spans[c.span].Style
			stop := max(1, 4*fontFor(style, p.language).shapeOf('0').advance*style.Size)
			c.advance = stop*float32(int(x/stop+1.01)) - x
		case c.flags&isSpace == 0 && x+c.advance > limit && i > start:
			return i
		}
		x += c.advance
	}
	return len(p.clusters)
}

// lastBreak returns the last place in (start, end] where a line may end, or end for a word that
// is longer than the line. It looks near the end first, so that most of a text is never examined.
func (p *Paragraph) lastBreak(start, end int) int {
	const near = 12
	if p.clusters[end].shape == nil {
		return end
	}
	for from := max(start, end-near); ; from = start {
		found, i, at, state := 0, from, int(p.clusters[from].offset), -1
		for rest := p.text[at:p.offsetOf(end+2)]; rest != "" && i < end; {
			var piece string
			piece, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
			for at += len(piece); i < end && int(p.clusters[i+1].offset) <= at; {
				i++
				if int(p.clusters[i].offset) == at && p.mayBreakBefore(i) || p.clusters[i].shape == nil && p.clusters[i-1].shape == nil {
					found = i
				}
			}
		}
		if found > 0 || from == start {
			return cmp.Or(found, end)
		}
	}
}

// mayBreakBefore keeps a command's flag in one piece, which Unicode's rules do not.
func (p *Paragraph) mayBreakBefore(cluster int) bool {
	c := p.clusters[cluster]
	word, hyphen := strings.CutSuffix(p.text[:c.offset], "-")
	return !hyphen || p.spans[c.span].Style.Family != Mono && !strings.HasSuffix(strings.TrimSuffix(word, "-"), " ")
}

func (p *Paragraph) offsetOf(cluster int) int {
	if cluster >= len(p.clusters) {
		return len(p.text)
	}
	return int(p.clusters[cluster].offset)
}

func (p *Paragraph) elide(start int, limit float32) {
	dots := p.clusters[start]
	style := p.spans[dots.span].Style
	dots.shape, dots.flags = fontFor(style, p.language).shapeOf('…'), 0
	dots.advance = dots.shape.advance * style.Size
	end := p.fill(start, limit-dots.advance)
	for end > start && p.clusters[end-1].flags&isSpace != 0 {
		end--
	}
	p.elided = true
	p.addLine(start, end, &dots)
}

func (p *Paragraph) addLine(start, end int, ellipsis *cluster) {
	line := Line{Start: p.offsetOf(start), Top: p.size.Height, ellipsis: ellipsis}
	var ascent, descent float32
	measure := func(span *Span) {
		above := span.Style.ascent()
		ascent, descent = max(ascent, above), max(descent, span.Style.Height()-above)
		if d := span.Drawing; d != nil {
			ascent, descent = max(ascent, ceil(d.Ascent+1)), max(descent, ceil(d.Descent+1))
		}
	}
	span := int32(-1)
	for _, c := range p.clusters[start:end] {
		if c.span != span {
			span = c.span
			measure(&p.spans[span])
		}
	}
	if span < 0 && len(p.spans) > 0 {
		measure(&p.spans[len(p.spans)-1])
	}
	line.Baseline, line.Height = line.Top+ascent, ascent+descent

	if end > start {
		line.reverse = p.clusters[start].flags&startsReverse != 0
		if p.clusters[end-1].flags&isBreak != 0 {
			end--
		}
	}
	line.End, line.clusters = p.offsetOf(end), p.clusters[start:end]
	for end > start && p.clusters[end-1].flags&isSpace != 0 {
		end--
	}
	for _, c := range p.clusters[start:end] {
		line.Width += c.advance
	}
	if ellipsis != nil {
		line.Width += ellipsis.advance
	}
	p.size = fyne.NewSize(max(p.size.Width, line.Width), line.Top+line.Height)
	p.Lines = append(p.Lines, line)
}

// align gives the line and each of its clusters their x.
func (p *Paragraph) align(line *Line) {
	room := max(0, max(p.options.Width, p.size.Width)-line.Width)
	switch align := p.options.Align; {
	case align == Center:
		line.X = round(room / 2)
	case align == Right, align == Start && line.reverse:
		line.X = room
	}
	shown := line.clusters
	for len(shown) > 0 && shown[len(shown)-1].flags&isSpace != 0 {
		shown = shown[:len(shown)-1]
	}
	x := line.X
	if dots := line.ellipsis; dots != nil {
		if dots.x = line.X + line.Width - dots.advance; line.reverse {
			dots.x, x = x, x+dots.advance
		}
	}
	order := visualOrder(shown)
	for i := range shown {
		if order != nil {
			i = order[i]
		}
		shown[i].x = x
		x += shown[i].advance
	}
	left := line.X
	for i := len(shown); i < len(line.clusters); i++ {
		if c := &line.clusters[i]; line.reverse {
			left -= c.advance
			c.x = left
		} else {
			c.x = x
			x += c.advance
		}
	}
}

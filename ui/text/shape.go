package text

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"
	"github.com/rivo/uniseg"

	"clawx/ui/i18n"
)

// cluster is what the caret steps over: one character as a reader counts them, or a ligature.
type cluster struct {
	shape      *shape // nil for a drawing
	offset     int32
	span       int32
	x, advance float32
	level      uint8 // of bidi embedding: odd runs right to left
	flags      uint8
}

const (
	isSpace = 1 << iota
	isTab
	isBreak
	isPadded      // its glyphs start after the style's padding
	startsReverse // it starts a line of the source that runs right to left
)

// shapeSpans fills p.clusters. Most text needs no shaper: a glyph per character and pair kerning
// are right for Latin, Cyrillic and CJK, and many times faster.
func (p *Paragraph) shapeSpans() {
	lang := cmp.Or(Language(p.text), p.options.Language, i18n.Current())
	if lang != "ja" && lang != "ko" {
		lang = "zh"
	}
	p.language = lang
	p.clusters = make([]cluster, 0, utf8.RuneCountInString(p.text))
	levels := bidiLevels(p.text, p.options.LeftToRight)
	offset := 0
	for i, span := range p.spans {
		first := len(p.clusters)
		switch {
		case span.Text == "":
			continue
		case span.Drawing != nil:
			c := cluster{offset: int32(offset), span: int32(i), advance: span.Drawing.Width}
			c.level, c.flags = levels.at(offset)
			p.clusters = append(p.clusters, c)
		default:
			p.shapeText(i, offset, levels)
		}
		if pad := span.Style.Padding; pad > 0 && len(p.clusters) > first {
			p.clusters[first].flags |= isPadded
			p.clusters[first].advance += pad
			p.clusters[len(p.clusters)-1].advance += pad
		}
		offset += len(span.Text)
	}
}

func (p *Paragraph) shapeText(span, base int, levels levels) {
	s, style := p.spans[span].Text, &p.spans[span].Style
	f := fontFor(*style, p.language)
	var previous *glyph
	for at := 0; at < len(s); {
		r, n := utf8.DecodeRuneInString(s[at:])
		c := cluster{offset: int32(base + at), span: int32(span)}
		c.level, c.flags = levels.at(base + at)
		if next, _ := utf8.DecodeRuneInString(s[at+n:]); r >= ' ' && (!standsAlone(r) || !standsAlone(next)) {
			if word := complexWord(s[at:], f); word.text != "" {
				word.reverse = c.level%2 == 1
				for _, shaped := range word.shape() {
					c.shape, c.offset, c.advance = shaped.shape, int32(base+at+shaped.offset), shaped.advance*style.Size
					p.clusters = append(p.clusters, c)
				}
				at, previous = at+len(word.text), nil
				continue
			}
		}
		if c.level%2 == 1 {
			r = mirrored(r)
		}
		c.shape = f.shapeOf(r)
		c.advance = c.shape.advance * style.Size
		switch r {
		case ' ':
			c.flags |= isSpace
		case '\t':
			c.flags |= isSpace | isTab
		case '\r':
			if strings.HasPrefix(s[at:], "\r\n") {
				c.flags, n = c.flags|isSpace|isBreak, 2
			}
		case '\n':
			c.flags |= isSpace | isBreak
		}
		var current *glyph
		if len(c.shape.glyphs) > 0 {
			c.advance += style.Tracking
			current = &c.shape.glyphs[0]
			if previous != nil && previous.face == current.face && current.face.kerning != nil && f.family != Mono && c.level%2 == 0 {
				p.clusters[len(p.clusters)-1].advance += float32(current.face.kerning.between(previous.id, current.id)) / current.face.em * style.Size
			}
		}
		p.clusters = append(p.clusters, c)
		at, previous = at+n, current
	}
}

// standsAlone is a quick test for the common characters that never join a neighbour.
func standsAlone(r rune) bool {
	return r < 0x300 || r >= 0x370 && r <= 0x482 || r >= 0x2010 && r <= 0x2027 ||
		r >= 0x3000 && r <= 0x3029 || r >= 0x3030 && r <= 0x3098 || r >= 0x309B && r <= 0x9FFF ||
		r >= 0xAC00 && r <= 0xD7A3 || r >= 0xFF00 && r <= 0xFF9D || r == utf8.RuneError
}

// joins reports whether r is of a script whose letters change with their neighbours.
func joins(r rune) bool {
	return r >= 0x590 && r <= 0x109F || r >= 0x1780 && r <= 0x1CFF || r >= 0xA800 && r <= 0xABFF ||
		r >= 0x10A00 && r <= 0x11FFF || r >= 0x1E900 && r <= 0x1E95F
}

// wordKey is a piece of text that goes through the shaper as a whole.
type wordKey struct {
	text    string
	font    *font
	face    *face
	reverse bool
}

type shapedCluster struct {
	*shape
	offset int
}

var (
	shapedWords = Cache[wordKey, []shapedCluster]{Limit: 1 << 16}
	shaper      *harfbuzz.Buffer
)

// complexWord returns the start of s that needs the shaper. Its text is empty if none does.
func complexWord(s string, f *font) wordKey {
	const longest = 256 // bytes: bounds the work that a pile of combining marks can cause
	for end := longest; end < len(s); end++ {
		if utf8.RuneStart(s[end]) || end > longest+utf8.UTFMax {
			s = s[:end]
		}
	}
	first, rest, width, state := uniseg.FirstGraphemeClusterInString(s, -1)
	r, n := utf8.DecodeRuneInString(first)
	if !joins(r) {
		if n == len(first) {
			return wordKey{}
		}
		emoji := isPictograph(r) && width == 2 || strings.ContainsAny(first, "\uFE0F\u20E3")
		return wordKey{text: first, font: f, face: f.faceFor(r, emoji)}
	}
	glyphs := f.shapeOf(r).glyphs
	if len(glyphs) == 0 {
		return wordKey{}
	}
	for rest != "" {
		next, _ := utf8.DecodeRuneInString(rest)
		if !joins(next) || isArabicDigit(next) != isArabicDigit(r) {
			break
		}
		if others := f.shapeOf(next).glyphs; len(others) == 0 || others[0].face != glyphs[0].face {
			break
		}
		_, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
	}
	return wordKey{text: s[:len(s)-len(rest)], font: f, face: glyphs[0].face}
}

func isArabicDigit(r rune) bool { return r >= 0x660 && r <= 0x66C || r >= 0x6F0 && r <= 0x6F9 }

// shape returns the word's clusters in the order of the text.
func (w wordKey) shape() []shapedCluster {
	if clusters, ok := shapedWords.Get(w); ok {
		return clusters
	}
	first, _ := utf8.DecodeRuneInString(w.text)
	hb := w.face.harfbuzz()
	if hb == nil {
		return []shapedCluster{{shape: w.font.shapeOf(first)}}
	}
	if shaper == nil {
		shaper = harfbuzz.NewBuffer()
	}
	shaper.Clear()
	for offset, r := range w.text {
		shaper.AddRune(r, offset)
	}
	shaper.Props = harfbuzz.SegmentProperties{Script: language.LookupScript(first), Direction: harfbuzz.LeftToRight}
	if w.reverse {
		shaper.Props.Direction = harfbuzz.RightToLeft
	}
	shaper.Shape(hb, nil)

	var clusters []shapedCluster
	for i, info := range shaper.Info {
		if i == 0 || info.Cluster != shaper.Info[i-1].Cluster {
			clusters = append(clusters, shapedCluster{&shape{}, info.Cluster})
		}
		s, position := clusters[len(clusters)-1].shape, shaper.Pos[i]
		g := w.font.glyph(w.face, uint16(info.Glyph))
		g.x, g.y = s.advance+float32(position.XOffset)/w.face.em, -float32(position.YOffset)/w.face.em
		s.glyphs = append(s.glyphs, g)
		s.advance += float32(position.XAdvance) / w.face.em
	}
	if w.reverse {
		slices.Reverse(clusters)
	}
	w.text = strings.Clone(w.text)
	shapedWords.Put(w, clusters, len(w.text))
	return clusters
}

package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/ui/theme"
)

var (
	body = Style{Size: 14, LineHeight: 22, Color: theme.Light.Text}
	code = Style{Family: Mono, Size: 10, Color: theme.Light.Text} // six units to the character
)

func linesOf(p *Paragraph) (lines []string) {
	for _, l := range p.Lines {
		lines = append(lines, p.Text()[l.Start:l.End])
	}
	return lines
}

func TestWrapping(t *testing.T) {
	for _, c := range []struct {
		text  string
		width float32
		want  []string
	}{
		{"", 60, []string{""}},
		{"one two three", 60, []string{"one two ", "three"}},
		{"0123456789   x", 60, []string{"0123456789   ", "x"}},
		{"a 0123456789abc", 60, []string{"a ", "0123456789", "abc"}},
		{"a\n\nb\r\n", 60, []string{"a", "", "b", ""}},
		{"rm --dry-run", 60, []string{"rm ", "--dry-run"}},
		{"一二三四。五六", 40, []string{"一二三", "四。五六"}},
		{"一二三「四五」", 40, []string{"一二三", "「四五」"}},
		{"ab 一二三四五", 40, []string{"ab 一二", "三四五"}},
		{"👨‍👩‍👧🇯🇵e\u0301", 1, []string{"👨‍👩‍👧", "🇯🇵", "e\u0301"}},
	} {
		if got := linesOf(Plain(c.text, code, Options{Width: c.width})); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestEllipsisAlignmentAndTabs(t *testing.T) {
	p := Plain("0123456789abc", code, Options{Width: 60, MaxLines: 1})
	if got := linesOf(p); !p.Elided() || !slices.Equal(got, []string{"012345678"}) || p.Size().Width > 61 {
		t.Errorf("elided to %q in %v", got, p.Size())
	}
	if p.SetWidth(200); p.Elided() {
		t.Error("still elided with room to spare")
	}
	for align, want := range map[Align]int{Start: 0, Center: 24, Right: 48} {
		if got := pixel(Plain("ab", code, Options{Width: 60, Align: align}).Caret(0).X); got != want {
			t.Errorf("alignment %d starts at %d, want %d", align, got, want)
		}
	}
	if p := Plain("a\tb\t\tc", code, Options{}); pixel(p.Caret(2).X) != 24 || pixel(p.Caret(5).X) != 72 {
		t.Errorf("tabs end at %v and %v", p.Caret(2).X, p.Caret(5).X)
	}
}

func TestRightToLeft(t *testing.T) {
	fromLeft := func(s string, options Options) string {
		p, words := Plain(s, body, options), strings.Fields(s)
		x := func(word string) float32 { at := strings.Index(s, word); return p.Rects(at, at+len(word))[0].X }
		slices.SortFunc(words, func(a, b string) int { return int(x(a) - x(b)) })
		return strings.Join(words, "|")
	}
	if got := fromLeft("one אב גד 12 two three", Options{}); got != "one|12|גד|אב|two|three" {
		t.Errorf("in English: %q", got)
	}
	if got := fromLeft("אב one two גד", Options{}); got != "גד|one|two|אב" {
		t.Errorf("in Hebrew: %q", got)
	}
	if got := fromLeft("אב one", Options{LeftToRight: true}); got != "אב|one" {
		t.Errorf("in code: %q", got)
	}
	if x := Plain("אב", body, Options{Width: 100}).Caret(0).X; pixel(x) != 100 {
		t.Errorf("Hebrew starts at %v, not at the right", x)
	}
	glyphAt := func(s string) uint16 { return Plain(s, body, Options{}).clusters[0].shape.glyphs[0].id }
	if glyphAt("ع") == glyphAt("عل") {
		t.Error("Arabic letters do not join")
	}
}

// Whatever the text, lines cover it in order, fit their width, and a caret's place leads back to it.
func TestGeometryOfRandomText(t *testing.T) {
	parts := []string{"word", " ", "  ", "\n", "\r\n", "\t", "漢字", "。", "かな", "한글", "👍🏽", "e\u0301", "a-b", "\xff", "\xe3\x81", "ไทย", "हिन्दी", "\u200d", "\x00", "שלום", "مرحبا", "12"}
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		var spans []Span
		for range random.IntN(30) {
			spans = append(spans, Span{Text: parts[random.IntN(len(parts))], Style: []Style{body, code}[random.IntN(2)]})
		}
		width := 30 + 200*random.Float32()
		p := Layout(append(spans, Span{Style: body}), Options{Width: width})
		s, end := p.Text(), 0
		for i, l := range p.Lines {
			if between := s[end:l.Start]; strings.Trim(between, "\r\n") != "" || l.Width > width+.1 {
				t.Fatalf("seed %d: line %d of %q skips %q or is too wide: %v", seed, i, s, between, l.Width)
			}
			end = l.End
			p.PaintLine(i, 1.3, everything)
			for _, c := range l.clusters {
				caret := p.Caret(int(c.offset))
				back := p.OffsetAt(fyne.NewPos(caret.X+.01, caret.Y+1))
				if !strings.ContainsFunc(s, isReverse) && c.advance > 1 && caret.X < width-1 && back != int(c.offset) {
					t.Fatalf("seed %d: the caret at %d of %q leads to %d", seed, c.offset, s, back)
				}
			}
		}
		if end != len(s) {
			t.Fatalf("seed %d: the lines of %q end at %d", seed, s, end)
		}
	}
}

func TestSelectionRects(t *testing.T) {
	p := Plain("abc\n\nde", code, Options{})
	var got [][3]int
	for _, r := range p.Rects(1, 6) {
		got = append(got, [3]int{pixel(r.X), pixel(r.Y), pixel(r.W)})
	}
	if want := [][3]int{{6, 0, 17}, {0, 14, 5}, {0, 28, 6}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBoundaries(t *testing.T) {
	split := func(s string, next, previous func(string, int) int) (forward, backward []string) {
		for at := 0; at < len(s); at = next(s, at) {
			forward = append(forward, s[at:next(s, at)])
		}
		for at := len(s); at > 0; at = previous(s, at) {
			backward = slices.Insert(backward, 0, s[previous(s, at):at])
		}
		return forward, backward
	}
	characters := []string{"a", "e\u0301", "\r\n", "🇯🇵", "🇨🇳", "👨‍👩‍👧", "字", "\xff", "1️⃣"}
	if forward, backward := split(strings.Join(characters, ""), NextGrapheme, PrevGrapheme); !slices.Equal(forward, characters) || !slices.Equal(backward, characters) {
		t.Errorf("characters: %q and %q", forward, backward)
	}
	forward, backward := split("don't pay 3.50, 設定をコピー", NextWord, PrevWord)
	if want := []string{"don't", " pay", " 3.50", ",", " 設定", "を", "コピー"}; !slices.Equal(forward, want) {
		t.Errorf("words forward: %q", forward)
	}
	if want := []string{"don't ", "pay ", "3.50", ", ", "設定", "を", "コピー"}; !slices.Equal(backward, want) {
		t.Errorf("words backward: %q", backward)
	}
}

func BenchmarkLayoutLongCJKDraft(b *testing.B) {
	draft := strings.Repeat("请先检查配置文件，然后重新连接网关。次に", 500)
	for b.Loop() {
		Plain(draft, body, Options{Width: 736})
	}
}

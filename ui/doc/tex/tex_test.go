package tex

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"clawx/assets/fonts"
	"clawx/ui/text"
)

// set returns a formula as one box, in ems.
func set(t *testing.T, source string, display bool) (whole box) {
	t.Helper()
	pieces, err := Typeset(source, 1, display)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	for _, p := range pieces {
		d := p.Drawing
		whole.append(box{width: d.Width, height: d.Ascent, depth: d.Descent, outlines: d.Outlines, rules: d.Rules})
	}
	return whole
}

func (b box) ink(i int) text.Rect { return b.outlines[i].Bounds() }

func near(a, b float32) bool { return math.Abs(float64(a-b)) < .02 }

func TestScriptsAndLimits(t *testing.T) {
	b := set(t, "x_a^a", false)
	if base, above, below := b.ink(0), b.ink(1), b.ink(2); above.Y+above.H > -.3 || below.Y+below.H < .1 ||
		above.X < base.X+base.W || !near(above.H, .7*set(t, "a", false).ink(0).H) {
		t.Errorf("base %v, above %v, below %v", base, above, below)
	}
	inline, display := set(t, `\sum_i`, false), set(t, `\sum_i`, true)
	if sum, limit := display.ink(0), display.ink(1); limit.Y < sum.Y+sum.H || !near(limit.X+limit.W/2, sum.X+sum.W/2) || sum.H <= inline.ink(0).H {
		t.Errorf("displayed: sum %v, limit %v", sum, limit)
	}
	if sum, limit := inline.ink(0), inline.ink(1); limit.X < sum.X+sum.W {
		t.Errorf("inline: sum %v, limit %v", sum, limit)
	}
}

func TestFractionsRootsAndAccents(t *testing.T) {
	b := set(t, `\frac{a}{bbb}`, true)
	if top, bar, bottom := b.ink(0), b.rules[0], b.ink(1); top.Y+top.H > bar.Y || bottom.Y < bar.Y || !near(bar.Y+bar.H/2, -.25) || bar.W < 3*bottom.W {
		t.Errorf("top %v, bar %v, bottom %v", top, bar, bottom)
	}
	b = set(t, `\sqrt{\frac{a}{b}}`, true)
	if sign, bar := b.ink(0), b.rules[0]; !near(sign.Y, bar.Y) || bar.Y > b.ink(1).Y || sign.Y+sign.H < b.ink(2).Y+b.ink(2).H {
		t.Errorf("sign %v, bar %v", sign, bar)
	}
	for name := range symbols().accents {
		b := set(t, name+"{A}", false)
		if base, mark := b.ink(0), b.ink(1); mark.Y+mark.H > base.Y || mark.X+mark.W/2 < base.X || mark.X+mark.W/2 > base.X+base.W {
			t.Errorf("%s: base %v, mark %v", name, base, mark)
		}
	}
}

func TestDelimitersGrowWithTheirContent(t *testing.T) {
	for _, name := range []string{"pmatrix", "bmatrix", "vmatrix", "Vmatrix", "cases"} {
		for rows := 1; rows < 9; rows++ {
			b := set(t, `\begin{`+name+"}"+strings.Repeat(`1 \\ `, rows)+`\end{`+name+"}", true)
			if fence, first, last := b.ink(0), b.ink(1), b.ink(rows); fence.Y > first.Y+.1 || fence.Y+fence.H < last.Y+last.H {
				t.Errorf("%s of %d rows: fence %v, content from %v to %v", name, rows, fence, first, last)
			}
		}
	}
}

func TestSpacingAndAlignment(t *testing.T) {
	width := func(source string) float32 { return set(t, source, false).width }
	if extra := width("1+1") - 2*width("1") - width("+"); !near(extra, 8./18) {
		t.Errorf("a sum has %v of space", extra)
	}
	if extra := width("-1") - width("1") - width("-"); !near(extra, 0) {
		t.Errorf("a sign has %v of space", extra)
	}
	b := set(t, `\begin{aligned} abc &= 1 \\ d &= 234 \end{aligned}`, true)
	if first, second := b.ink(3), b.ink(6); !near(first.X, second.X) || second.Y < first.Y+1 {
		t.Errorf("equals signs at %v and %v", first, second)
	}
}

func TestEveryNamedSymbolIsInTheMathFonts(t *testing.T) {
	for name, r := range symbols().characters {
		found := slices.ContainsFunc([]fonts.File{fonts.TeXMain, fonts.TeXAMS, fonts.TeXMathItalic, fonts.TeXSize1}, func(font fonts.File) bool {
			outline, _, ok := text.Glyph(font, r)
			return ok && len(outline) > 0
		})
		if !found && !strings.ContainsRune("≠∉‖", r) { // which are made of others
			t.Errorf("%s (%c) is in no font", name, r)
		}
	}
}

func TestAnythingElseIsRefused(t *testing.T) {
	for _, source := range []string{
		"", `\unknown`, `\frac{a}`, "{a", "a}", `\left( a`, `a \right)`, `\begin{tikzcd}a\end{tikzcd}`, `\begin{matrix}a\end{cases}`, `a^`,
		strings.Repeat("{", 1000) + strings.Repeat("}", 1000), strings.Repeat(`\sqrt `, 1000) + "x", strings.Repeat("x", maxLength+1),
		`\begin{matrix}` + strings.Repeat(`x\\`, 2000) + `\end{matrix}`,
	} {
		if _, err := Typeset(source, 16, true); !errors.Is(err, ErrUnsupported) {
			t.Errorf("%.40q: %v", source, err)
		}
	}
}

func TestRandomTokensGiveFiniteBoxesOrARefusal(t *testing.T) {
	tokens := strings.Fields(`x 1 + = { } {} {x} {x} ^ _ ' & \\ \ [ ] ( ) . $ é 字 \é \frac \sqrt \left \right \middle \big \Biggl \hat \widehat
		\sum \limits \text \text{a$b$} \not \cancel \underbrace \overbrace \xrightarrow \overleftarrow \overset \boxed \substack \hline \! \hspace{NaNem}
		\begin{array}{c|c} \end{array} \begin{aligned} \end{aligned} \mathbb \rm \pmod \tag \operatorname \displaystyle \phantom \backslash / \uparrow` + " \xff \u200b")
	accepted := 0
	for seed := range uint64(30_000) {
		random := rand.New(rand.NewPCG(seed, 0))
		var source string
		for range 1 + random.IntN(7) {
			source += tokens[random.IntN(len(tokens))] + " "[:random.IntN(2)]
		}
		pieces, _ := Typeset(source, 16, seed%2 == 0)
		for _, p := range pieces {
			accepted++
			extent := p.Drawing.Width + p.Drawing.Ascent + p.Drawing.Descent
			for _, outline := range p.Drawing.Outlines {
				extent += outline.Bounds().W + outline.Bounds().H
			}
			if !(extent >= 0 && extent < 1e4) || p.End > len(source) {
				t.Fatalf("%q: extent %v, end %d", source, extent, p.End)
			}
		}
	}
	if accepted < 3000 {
		t.Errorf("only %d were set", accepted)
	}
}

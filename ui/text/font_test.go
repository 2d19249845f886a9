package text

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"math"
	"testing"

	"github.com/go-text/typesetting/fontscan"

	"clawx/assets/fonts"
	"clawx/ui/i18n"
)

var everything = image.Rect(-1000, -1000, 1000, 1000)

func firstGlyph(s string, style Style) glyph {
	return Plain(s, style, Options{}).clusters[0].shape.glyphs[0]
}

func TestEveryScriptHasGlyphsInEveryFamily(t *testing.T) {
	if !HasCJK() {
		t.Fatal("the tests need the Noto fonts, CJK and colour emoji included")
	}
	for _, family := range []Family{Sans, Serif, Mono} {
		p := Plain("Aé Привет 设置 設定 かな 한글 مرحبا שלום हिन्दी ไทย ✓ → ⌘ ─ 🦞", Style{Family: family, Size: 14}, Options{})
		for _, c := range p.clusters {
			if c.shape.glyphs[0].id == 0 {
				t.Errorf("family %d lacks %.1q", family, p.text[c.offset:])
			}
		}
	}
}

func TestHanFormsFollowTheTextAndThenTheWindow(t *testing.T) {
	t.Cleanup(func() { i18n.Use("en") })
	i18n.Use("zh")
	chinese, japanese := firstGlyph("直", body).id, firstGlyph("直す", body).id
	if chinese == japanese {
		t.Error("kana does not give Japanese forms")
	}
	if i18n.Use("ja"); firstGlyph("直", body).id != japanese {
		t.Error("a Japanese window does not give Japanese forms")
	}
	if firstGlyph("直接运行这条命令之前请先检查配置文件然后重新连接", body).id != chinese {
		t.Error("a Chinese sentence has Japanese forms in a Japanese window")
	}
}

func TestBoldCJKIsReal(t *testing.T) {
	bold := body
	bold.Weight = Semibold
	if g := firstGlyph("字", bold); g.thicken || g.face == firstGlyph("字", body).face {
		t.Error("bold Han is not from a bold face")
	}
}

func TestEmojiAreOneGlyphInColour(t *testing.T) {
	for _, emoji := range []string{"🦞", "❤️", "👍🏽", "🇯🇵", "✅", "1️⃣"} {
		p := Plain(emoji, Style{Size: 14, Color: color.NRGBA{A: 255}}, Options{})
		picture, colourful := p.PaintLine(0, 1, everything), false
		for i := 0; i < len(picture.Pix); i += 4 {
			colourful = colourful || picture.Pix[i] != picture.Pix[i+2]
		}
		if len(p.clusters) != 1 || p.Size().Width > 20 || !colourful {
			t.Errorf("%s: %d clusters, %v, in colour: %v", emoji, len(p.clusters), p.Size(), colourful)
		}
	}
}

// be packs values as big-endian bytes.
func be(values ...any) table {
	var packed []byte
	for _, v := range values {
		packed, _ = binary.Append(packed, binary.BigEndian, v)
	}
	return packed
}

// The tests cannot count on the emoji fonts of other systems, so these tables are made up.
func TestColourTablesOfOtherSystems(t *testing.T) {
	red := color.RGBA{R: 255, A: 255}
	square := image.NewRGBA(image.Rect(0, 0, 1, 1))
	square.Set(0, 0, red)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, square); err != nil {
		t.Fatal(err)
	}
	f := *builtIn(fonts.InterBold)
	stem := f.glyphID('I')
	palette := be([]uint16{0, 2, 1, 2}, uint32(14), uint16(0), []byte{255, 0, 0, 255, 0, 0, 255, 255})
	start := uint32(4 + 4*3)
	for name, tables := range map[string]colorGlyphs{
		"sbix": {sbix: be([]uint32{0, 1, 12}, []uint16{160, 72}, []uint32{start, start, start + 8 + uint32(encoded.Len())}, uint32(0), []byte("png "), encoded.Bytes())},
		"COLR version 1": { // the stem, filled with the second colour, under a translation by nothing
			colr: be([]uint16{1, 0}, []uint32{0, 0}, uint16(0), []uint32{22, 0, 1}, uint16(1), uint32(10),
				[]byte{14, 0, 0, 8, 0, 0, 0, 0, 10, 0, 0, 6}, stem, uint8(2), []uint16{1, 1 << 14}),
			cpal: palette,
		},
		"COLR": {
			colr: be([]uint16{0, 1}, []uint32{14, 20}, []uint16{1, 1, 0, 1, stem, 1}),
			cpal: palette,
		},
	} {
		if f.color = tables; f.picture(1, 40) == nil || f.picture(1, 40).RGBAAt(5, -14) != red {
			t.Errorf("%s: the glyph is not red", name)
		}
		if f.picture(0, 40) != nil {
			t.Errorf("%s: a glyph without colours has a picture", name)
		}
	}
}

// The widths are those that the C library HarfBuzz gives for the same files.
func TestKerning(t *testing.T) {
	for style, want := range map[Style]float64{
		{Size: 100}: 1017.19, {Size: 100, Weight: Bold, Italic: true}: 1078.76, {Size: 100, Family: Serif}: 993.75,
	} {
		if got := Plain("AVATAR.To,Wave-yes", style, Options{}).Lines[0].Width; math.Abs(float64(got)-want) > .02 {
			t.Errorf("width %v, want %v", got, want)
		}
	}
}

func TestTextDoesNotWaitForTheSystemsFonts(t *testing.T) {
	awaitFonts()
	index := system.index
	system.known, system.index, system.scan = false, nil, make(chan []fontscan.Footprint, 1)
	clear(fontsByKey)
	if p := Plain("a字", body, Options{}); len(p.clusters[0].shape.glyphs) != 1 || len(p.clusters[1].shape.glyphs) != 0 {
		t.Error("before the index is known, Latin should show and Han be blank")
	}
	system.scan <- index
	relayouts := 0
	if fontsFound(func() { relayouts++ }); relayouts != 1 || firstGlyph("字", body).id == 0 {
		t.Errorf("%d relayouts, or Han is still missing", relayouts)
	}
}

func TestCacheIsBoundedAndKeepsWhatIsUsed(t *testing.T) {
	c := Cache[int, int]{Limit: 100}
	for i := range 10_000 {
		c.Put(i, i, 1)
		if _, ok := c.Get(0); !ok || len(c.fresh)+len(c.old) > 204 {
			t.Fatalf("after %d: %d entries, first kept: %v", i, len(c.fresh)+len(c.old), ok)
		}
	}
}

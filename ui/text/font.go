package text

import (
	"unicode"

	"github.com/go-text/typesetting/fontscan"
	"github.com/rivo/uniseg"

	"clawx/assets/fonts"
)

// font picks the face for each character of a style, and remembers its glyph.
type font struct {
	fontKey
	primary    *face
	ascii      [128]*shape
	others     Cache[rune, *shape]
	candidates map[string][]*fontscan.Footprint
}

type fontKey struct {
	family   Family
	weight   Weight
	italic   bool
	language string
}

// shape is how one character looks, in ems.
type shape struct {
	glyphs  []glyph
	advance float32
}

type glyph struct {
	face *face
	id   uint16
	// thicken and slant imitate a bold or an italic that the face lacks.
	thicken, slant bool
	x, y           float32
}

var (
	fontsByKey = map[fontKey]*font{}
	invisible  = &shape{}
)

func fontFor(style Style, language string) *font {
	key := fontKey{style.Family, style.Weight, style.Italic, language}
	f := fontsByKey[key]
	if f == nil {
		f = &font{fontKey: key, primary: builtIn(key.file()), candidates: map[string][]*fontscan.Footprint{}}
		f.others.Limit = 1 << 13
		fontsByKey[key] = f
	}
	return f
}

func (k fontKey) file() fonts.File {
	bold := k.weight >= Semibold
	switch {
	case k.family == Serif:
		return fonts.GelasioRegular
	case k.family == Mono && bold:
		return fonts.JetBrainsMonoBold
	case k.family == Mono:
		return fonts.JetBrainsMonoRegular
	case k.italic && bold:
		return fonts.InterBoldItalic
	case k.italic:
		return fonts.InterItalic
	}
	return [...]fonts.File{fonts.InterRegular, fonts.InterMedium, fonts.InterSemiBold, fonts.InterBold}[k.weight]
}

// systemWeight keeps system fonts to two weights, since each costs memory.
func (k fontKey) systemWeight() float32 {
	if k.weight >= Semibold {
		return 700
	}
	return 400
}

// shapeOf returns the shape of a character that its neighbours do not change.
func (f *font) shapeOf(r rune) *shape {
	if r < 128 {
		if f.ascii[r] == nil {
			f.ascii[r] = f.lookUp(r)
		}
		return f.ascii[r]
	}
	s, ok := f.others.Get(r)
	if !ok {
		s = f.lookUp(r)
		f.others.Put(r, s, 1)
	}
	return s
}

func (f *font) lookUp(r rune) *shape {
	if unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector) {
		return invisible
	}
	face := f.faceFor(r, isPictograph(r) && uniseg.StringWidth(string(r)) == 2)
	id := face.glyphID(r)
	if id == 0 && system.missed {
		return &shape{advance: 1}
	}
	return &shape{glyphs: []glyph{f.glyph(face, id)}, advance: face.advance(id)}
}

func (f *font) glyph(face *face, id uint16) glyph {
	return glyph{face: face, id: id, thicken: f.weight >= Semibold && !face.bold, slant: f.italic && !face.italic}
}

// faceFor returns the primary face, with its box for a missing glyph, when no face has r.
func (f *font) faceFor(r rune, emoji bool) *face {
	if emoji {
		if face := f.installed(r, "emoji"); face != nil {
			return face
		}
	}
	if !isCJK(r) && f.primary.glyphID(r) != 0 {
		return f.primary
	}
	var face *face
	switch {
	case isCJK(r) && f.family == Serif:
		face = f.installed(r, "serif "+f.language, f.language, "zh", "ja", "ko")
	case isCJK(r):
		face = f.installed(r, f.language, "zh", "ja", "ko")
	case f.family == Serif && unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek):
		face = f.installed(r, "serif")
	case f.family == Mono && !unicode.IsLetter(r):
		face = f.installed(r, "mono")
	}
	if face != nil {
		return face
	}
	if sans := builtIn(fontKey{weight: f.weight, italic: f.italic}.file()); sans.glyphID(r) != 0 {
		return sans
	}
	if face = f.installed(r, "emoji", "other", f.language); face != nil {
		return face
	}
	if face = anyFontWith(r, f.fontKey); face != nil {
		return face
	}
	return f.primary
}

// installed returns the first system face that has r among those preferred for the needs.
func (f *font) installed(r rune, needs ...string) *face {
	for _, need := range needs {
		list, ok := f.candidates[need]
		if !ok {
			list = candidates(need, f.fontKey)
			f.candidates[need] = list
		}
		for _, candidate := range list {
			if candidate.Runes.Contains(r) {
				if face := openSystem(candidate, f.fontKey); face != nil {
					return face
				}
			}
		}
	}
	return nil
}

func isPictograph(r rune) bool { return r >= 0x231A && r <= 0x2B55 || r >= 0x1F000 && r <= 0x1FAFF }

func isCJK(r rune) bool {
	return r >= 0x2E80 && r <= 0x9FFF || isHangul(r) || r >= 0xF900 && r <= 0xFAFF ||
		r >= 0xFE30 && r <= 0xFE4F || r >= 0xFF00 && r <= 0xFFEF || r >= 0x20000 && r <= 0x3FFFF
}

func isHangul(r rune) bool { return r >= 0xAC00 && r <= 0xD7FF || r >= 0x1100 && r <= 0x11FF }

// Language returns "ja" for text with kana, "ko" for text with hangul, "zh" for more Han than
// Japanese ever has without kana, and "" for any other.
func Language(s string) string {
	han := 0
	for _, r := range s {
		switch {
		case r >= 0x3041 && r <= 0x30FA:
			return "ja"
		case isHangul(r):
			return "ko"
		case r >= 0x4E00 && r <= 0x9FFF:
			han++
		}
	}
	if han >= 20 {
		return "zh"
	}
	return ""
}

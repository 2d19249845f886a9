package tex

import (
	"slices"
	"strings"
	"unicode"

	"clawx/assets/fonts"
	"clawx/ui/text"
)

// alphabet is a choice of letter forms.
type alphabet uint8

const (
	mathItalic alphabet = iota
	roman
	bold
	boldItalic
	italic
	blackboard
	calligraphic
	script
	fraktur
	sansSerif
	typewriter
)

// font returns the font to try first for r.
func (a alphabet) font(r rune) fonts.File {
	slanted := unicode.IsLetter(r) && (r < 'Α' || r > 'Ω')
	switch {
	case a == mathItalic && slanted:
		return fonts.TeXMathItalic
	case a == boldItalic && slanted:
		return fonts.TeXMathBoldItalic
	case a == bold || a == boldItalic:
		return fonts.TeXMainBold
	case a < italic || !unicode.IsLetter(r) && !unicode.IsDigit(r), a == calligraphic && !unicode.IsUpper(r):
		return fonts.TeXMain
	}
	return [...]fonts.File{
		italic: fonts.TeXMainItalic, blackboard: fonts.TeXAMS, calligraphic: fonts.TeXCaligraphic, script: fonts.TeXScript,
		fraktur: fonts.TeXFraktur, sansSerif: fonts.TeXSansSerif, typewriter: fonts.TeXTypewriter,
	}[a]
}

func glyph(font fonts.File, r rune, s style) (box, bool) {
	outline, advance, ok := text.Glyph(font, r)
	if !ok || len(outline) == 0 {
		return box{}, false
	}
	return inked(outline, advance).stretched(s.scale(), s.scale()), true
}

// letter returns any character, from the fonts of the window if TeX's lack it.
func letter(r rune, s style) box {
	for _, font := range []fonts.File{s.font.font(r), fonts.TeXMain, fonts.TeXAMS, fonts.TeXMathItalic, fonts.TeXSize1} {
		if b, ok := glyph(font, r, s); ok {
			return b
		}
	}
	return inked(text.Trace(string(r), text.Style{Size: .86 * s.scale()}))
}

// corrected makes room for the ink that leans out of a glyph's box.
func corrected(b box) box {
	ink := b.outlines[0].Bounds()
	if over := ink.X + ink.W - b.width; over > 0 {
		b.overhang = over + .02
		b.width += b.overhang
	}
	return b
}

// character returns the atom for a character in math.
func character(r rune, s style) atom {
	if plain := []rune("-−*∗·⋅"); slices.Index(plain, r)%2 == 0 {
		r = plain[slices.Index(plain, r)+1]
	}
	switch {
	case r == '‖': // the same glyph as the relation, without its space
		return atom{box: letter('∥', s), single: true}
	case r == '≠':
		return negated(character('=', s), s)
	case r == '∉':
		return negated(character('∈', s), s)
	case strings.ContainsRune(integrals+largeOperators, r):
		font := fonts.TeXSize1
		if s.display {
			font = fonts.TeXSize2
		}
		if b, ok := glyph(font, r, s); ok {
			return atom{box: corrected(b).onAxis(s), class: operator, limits: s.display && !strings.ContainsRune(integrals, r)}
		}
	}
	a := atom{box: corrected(letter(r, s)), single: true}
	for i, members := range classMembers {
		if strings.ContainsRune(members, r) {
			a.class = class(i)
		}
	}
	return a
}

func negated(a atom, s style) atom {
	width, slash := a.width, letter('/', style{level: s.level, font: roman})
	a.center(slash, width, 0)
	a.width = width
	return a
}

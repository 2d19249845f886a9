package api

import (
	"slices"
	"strings"
	"unicode"
)

const maxName = 160

// Visible drops the characters that could disguise a name.
func Visible(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return -1
		}
		return r
	}, s)
}

// SafeName cuts a name or reference to a base name that is safe to show, and keeps its extension.
func SafeName(name string) string {
	name = strings.TrimRight(Visible(name), `/\ `)
	runes := []rune(strings.TrimSpace(name[strings.LastIndexAny(name, `/\`)+1:]))
	if len(runes) > maxName {
		const tail = 16
		runes = slices.Concat(runes[:maxName-tail-1], []rune{'…'}, runes[len(runes)-tail:])
	}
	return string(runes)
}

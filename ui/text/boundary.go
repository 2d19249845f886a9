package text

import (
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// NextGrapheme returns the end of the character, as a reader counts them, that starts at offset.
func NextGrapheme(s string, offset int) int {
	first, _, _, _ := uniseg.FirstGraphemeClusterInString(s[offset:], -1)
	return offset + len(first)
}

// PrevGrapheme returns the start of the character that ends at offset.
func PrevGrapheme(s string, offset int) int {
	start := offset
	for start > 0 {
		r, n := utf8.DecodeLastRuneInString(s[:start])
		if start -= n; standsAlone(r) && r != '\n' && r != '©' && r != '®' {
			break
		}
	}
	for start < offset {
		next := NextGrapheme(s, start)
		if next >= offset {
			break
		}
		start = next
	}
	return start
}

// wordClass tells the kinds of character apart that make up different words. Without a
// dictionary, a change of script is the best guide to a word's end in Chinese and Japanese.
type wordClass int

const (
	blank wordClass = iota
	lineEnd
	punctuation
	letter
	han
	hiragana
	katakana
)

func classAt(s string, offset int) wordClass {
	r, n := utf8.DecodeRuneInString(s[offset:])
	switch {
	case r == '\n' || r == '\r':
		return lineEnd
	case unicode.IsSpace(r):
		return blank
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r) || r == 'ー':
		return katakana
	case unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_':
		return letter
	}
	before, _ := utf8.DecodeLastRuneInString(s[:offset])
	after, _ := utf8.DecodeRuneInString(s[offset+n:])
	if (r == '\'' || r == '’') && unicode.IsLetter(before) && unicode.IsLetter(after) ||
		(r == '.' || r == ',') && unicode.IsDigit(before) && unicode.IsDigit(after) {
		return letter
	}
	return punctuation
}

// WordAt returns the word, or the run of spaces or punctuation, that a double click at offset takes.
func WordAt(s string, offset int) (start, end int) {
	if s == "" {
		return 0, 0
	}
	if offset >= len(s) || offset > 0 && classAt(s, offset) == lineEnd {
		offset = PrevGrapheme(s, min(offset, len(s)))
	}
	class := classAt(s, offset)
	start, end = offset, NextGrapheme(s, offset)
	for class != lineEnd && start > 0 {
		previous := PrevGrapheme(s, start)
		if classAt(s, previous) != class {
			break
		}
		start = previous
	}
	for class != lineEnd && end < len(s) && classAt(s, end) == class {
		end = NextGrapheme(s, end)
	}
	return start, end
}

// NextWord returns the end of the first word that ends after offset.
func NextWord(s string, offset int) int {
	for offset < len(s) && classAt(s, offset) <= lineEnd {
		offset = NextGrapheme(s, offset)
	}
	if offset < len(s) {
		_, offset = WordAt(s, offset)
	}
	return offset
}

// PrevWord returns the start of the last word that starts before offset.
func PrevWord(s string, offset int) int {
	for offset > 0 {
		if offset = PrevGrapheme(s, offset); classAt(s, offset) > lineEnd {
			offset, _ = WordAt(s, offset)
			break
		}
	}
	return offset
}

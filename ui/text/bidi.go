package text

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/bidi"
)

// levels holds the bidi level of each byte of a text. It is nil when all of it runs left to right.
type levels []uint8

const reverseBase = 0x80 // marks the bytes of a line whose base direction is right to left

func (l levels) at(offset int) (level, flags uint8) {
	if l == nil {
		return 0, 0
	}
	if l[offset]&reverseBase != 0 {
		flags = startsReverse
	}
	return l[offset] &^ reverseBase, flags
}

func isReverse(r rune) bool {
	return r >= 0x590 && (r <= 0x8FF || r >= 0xFB1D && r <= 0xFDFF || r >= 0xFE70 && r <= 0xFEFC ||
		r >= 0x10800 && r <= 0x10FFF || r >= 0x1E800 && r <= 0x1EFFF)
}

// RightToLeft reports whether the first letter of s is of a right-to-left script.
func RightToLeft(s string) bool {
	for _, r := range s {
		if unicode.IsLetter(r) {
			return isReverse(r)
		}
	}
	return false
}

// bidiLevels leaves text without right-to-left letters alone, so that an override character
// cannot make a command read as another.
func bidiLevels(s string, leftToRight bool) levels {
	if !strings.ContainsFunc(s, isReverse) {
		return nil
	}
	result := make(levels, 0, len(s))
	var algorithm bidi.Paragraph
	for line := range strings.Lines(s) {
		direction, base := bidi.LeftToRight, uint8(0)
		if !leftToRight && RightToLeft(line) {
			direction, base = bidi.RightToLeft, reverseBase
		}
		runes := []rune(line)
		perRune := make([]uint8, len(runes))
		runs := algorithm.Segment(runes, direction)
		for i := range runs.NumRuns() {
			run := runs.Run(i)
			if run.Level == 2 && base == 0 {
				// The library joins a number inside reversed text with the plain text after it.
				run.End = numberEnd(runes[:run.End], run.Start)
			}
			for at := run.Start; at < run.End; at++ {
				perRune[at] = uint8(run.Level)
			}
		}
		start, i := len(result), -1
		result = result[:start+len(line)]
		for offset := range line {
			i++
			result[start+offset] = perRune[i] | base
		}
	}
	return result
}

func numberEnd(runes []rune, start int) int {
	end := start
	for at := start; at < len(runes) && !unicode.IsSpace(runes[at]) && !unicode.IsLetter(runes[at]); at++ {
		if unicode.IsDigit(runes[at]) || runes[at] == '%' {
			end = at + 1
		}
	}
	return end
}

func mirrored(r rune) rune {
	pairs := []rune("()[]{}<>«»‹›≤≥")
	if i := slices.Index(pairs, r); i >= 0 {
		return pairs[i^1]
	}
	return r
}

// visualOrder returns the indexes of clusters from left to right, or nil if that is their order.
func visualOrder(clusters []cluster) []int {
	var highest uint8
	for i := range clusters {
		highest = max(highest, clusters[i].level)
	}
	if highest == 0 {
		return nil
	}
	order := make([]int, len(clusters))
	for i := range order {
		order[i] = i
	}
	for level := highest; level > 0; level-- {
		for start := 0; start < len(order); start++ {
			end := start
			for end < len(order) && clusters[order[end]].level >= level {
				end++
			}
			slices.Reverse(order[start:end])
			start = end
		}
	}
	return order
}

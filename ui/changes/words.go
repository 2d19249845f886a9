package changes

import (
	"regexp"
	"sync"

	"github.com/aymanbagabas/go-udiff/lcs"

	"clawx/acp/model"
)

// wordPattern takes a Han or kana character as a word, since those scripts have no spaces.
var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\w\p{Latin}\p{Cyrillic}\p{Greek}\p{Hangul}]+|\s+|.\pM*`)
})

// wordMarks returns, for each side of a replaced line, the byte ranges of the words that differ.
// Lines that share little get none, since marks on nearly everything tell nothing.
func wordMarks(line model.DiffLine) (marks [2][][2]int) {
	before, after := line.Old.Text, line.New.Text
	if before == after || before == "" || after == "" || max(len(before), len(after)) > maxLine {
		return marks
	}
	words := [2][]string{wordPattern().FindAllString(before, -1), wordPattern().FindAllString(after, -1)}
	var starts [2][]int
	for side := range words {
		starts[side] = []int{0}
		for i, word := range words[side] {
			starts[side] = append(starts[side], starts[side][i]+len(word))
		}
	}
	marked := 0
	for _, d := range lcs.DiffLines(words[0], words[1]) {
		for side, r := range [2][2]int{{d.Start, d.End}, {d.ReplStart, d.ReplEnd}} {
			if from, to := starts[side][r[0]], starts[side][r[1]]; from < to {
				marks[side], marked = append(marks[side], [2]int{from, to}), marked+to-from
			}
		}
	}
	if marked*10 > (len(before)+len(after))*7 {
		return [2][][2]int{}
	}
	return marks
}

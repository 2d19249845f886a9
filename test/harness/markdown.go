package harness

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var (
	vocabulary = strings.Fields("queue worker lock journal branch commit driver module packet header cursor " +
		"render layout border margin signal timer handle payload quota it is to for from until while then")
	cjkSentences = []string{"変更を保存してからテストを実行します。", "先备份数据库，再运行迁移脚本。", "빌드가 끝나면 알려 드립니다."}
)

// Markdown returns at least size bytes in the mix that agents write: headings, prose, CJK, lists,
// inline math, code and tables. The same seed gives the same text.
func Markdown(size int, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	words := func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		return strings.Join(picked, " ")
	}
	var text strings.Builder
	for block := 0; text.Len() < size; block++ {
		switch block % 6 {
		case 0:
			fmt.Fprintf(&text, "## %s %d", words(3), block)
		case 1:
			fmt.Fprintf(&text, "%s **%s** %s `%s` %s. %s", words(18), words(2), words(14), words(1), words(12), cjkSentences[random.IntN(len(cjkSentences))])
		case 2:
			fmt.Fprintf(&text, "- %s\n- *%s* %s\n- %s $y_%d^2$", words(7), words(2), words(6), words(5), random.IntN(9))
		case 3:
			fmt.Fprintf(&text, "```go\nfunc scale%d(v int) int {\n\t// %s\n\treturn v + %d\n}\n```", block, words(5), random.IntN(99))
		case 4:
			fmt.Fprintf(&text, "%s. %s.", words(30), words(16))
		case 5:
			text.WriteString("| item | total | remark |\n| --- | ---: | --- |")
			for range 2 {
				fmt.Fprintf(&text, "\n| %s | %d | %s |", words(1), random.IntN(999), words(3))
			}
		}
		text.WriteString("\n\n")
	}
	return strings.TrimSpace(text.String())
}

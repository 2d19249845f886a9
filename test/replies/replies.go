// Package replies makes deterministic conversations for tests and benchmarks.
package replies

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"clawx/acp/model"
)

const vocabulary = "gateway session retry buffer window agent channel schedule token stream file change " +
	"review cache index parser socket thread config request the a of and with before after when"

// generator is the Lehmer generator with multiplier 48271, which is easy to match in any language.
type generator struct {
	state int64
	words []string
}

func (g *generator) below(n int) int {
	g.state = g.state * 48271 % (1<<31 - 1)
	return int(g.state % int64(n))
}

func (g *generator) phrase(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = g.words[g.below(len(g.words))]
	}
	return strings.Join(words, " ")
}

func (g *generator) block(i int) string {
	switch p := g.phrase; i % 6 {
	case 0:
		return fmt.Sprintf("## %s %d", p(3), i)
	case 1:
		cjk := []string{"設定を読み込んでから接続を再試行します。", "请先检查配置文件，然后重新连接网关。", "연결을 다시 시도합니다."}
		return fmt.Sprintf("%s **%s** %s `%s` %s. %s", p(18), p(2), p(14), p(1), p(12), cjk[g.below(3)])
	case 2:
		return fmt.Sprintf("- %s\n- *%s* %s\n- %s $x_%d^2$", p(7), p(2), p(6), p(5), g.below(9))
	case 3:
		return fmt.Sprintf("```go\nfunc step%d(n int) int {\n\t// %s\n\treturn n * %d\n}\n```", i, p(5), g.below(99))
	case 4:
		return fmt.Sprintf("%s. %s.", p(30), p(16))
	default:
		row := func() string { return fmt.Sprintf("\n| %s | %d | %s |", p(1), g.below(999), p(3)) }
		return "| name | count | note |\n| --- | ---: | --- |" + row() + row()
	}
}

// Reply returns at least size bytes of Markdown in the mix that agents write: headings, prose,
// CJK, lists, inline math, code and tables. The seed must be positive.
func Reply(size, seed int) string {
	g := generator{int64(seed), strings.Fields(vocabulary)}
	var reply strings.Builder
	for i := 0; reply.Len() < size; i++ {
		reply.WriteString(g.block(i) + "\n\n")
	}
	return reply.String()
}

// Turn returns a finished turn, whose question is "Question n", with a reply.
func Turn(n int, reply string) *model.Turn {
	id := strconv.Itoa(n)
	return &model.Turn{
		ID: "turn:" + id, User: &model.UserMessage{EntryID: "entry:" + id, Text: "Question " + id},
		Items: []*model.Item{{ID: "text", Kind: model.ItemText, Text: reply}}, Took: 3 * time.Second,
	}
}

// Chat returns a timeline of finished turns, each with a reply of 1 KB.
func Chat(turns int) *model.Timeline {
	timeline := &model.Timeline{}
	for n := 1; n <= turns; n++ {
		timeline.Turns = append(timeline.Turns, Turn(n, Reply(1000, n)))
	}
	return timeline
}

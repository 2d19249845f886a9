//go:build unix

package documents

import (
	"slices"
	"testing"
	"time"

	"clawx/acp/model"
	"clawx/test/replies"
	"clawx/ui/loop"
	"clawx/ui/transcript"
)

// BenchmarkFind times a first search, from the query to the painted match in the first of 1,000 turns.
func BenchmarkFind(b *testing.B) {
	chats(b, func(b *testing.B, m *meter, timeline *model.Timeline) {
		turns := slices.Clone(timeline.Turns)
		turns[0] = replies.Turn(0, "A Zyzzyva is a weevil.")
		m.Open(&model.Timeline{Turns: turns}, transcript.Place{})
		m.paint()
		total := -1
		m.frame(func() {
			for m.Find("zyzzyva", "", func(_, n int) { total = n }); total < 0; loop.Drain() {
				time.Sleep(100 * time.Microsecond)
			}
		})
		if total != 1 || m.AtEnd() {
			b.Fatalf("found %d", total)
		}
	})
}

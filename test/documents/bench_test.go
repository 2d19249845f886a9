//go:build unix

package documents

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"golang.org/x/sys/unix"

	"clawx/acp/model"
	"clawx/test/replies"
	"clawx/ui/transcript"
)

// meter times frames by the thread's CPU clock, which other load on the machine hardly moves.
type meter struct {
	screen
	frames []time.Duration
}

func newMeter(b *testing.B) *meter {
	runtime.LockOSThread()
	m := &meter{screen: newScreen(b)}
	b.Cleanup(runtime.UnlockOSThread)
	return m
}

func (m *meter) report(b *testing.B) {
	settle()
	slices.Sort(m.frames)
	for name, rank := range map[string]int{"p50-ms": 50, "p99-ms": 99, "max-ms": 100} {
		b.ReportMetric(m.frames[(len(m.frames)-1)*rank/100].Seconds()*1000, name)
	}
	b.ReportMetric(0, "ns/op")
}

func threadTime() time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now); err != nil {
		panic(err)
	}
	return time.Duration(now.Nano())
}

func (m *meter) frame(change func()) {
	start := threadTime()
	change()
	m.paint()
	m.frames = append(m.frames, threadTime()-start)
}

// chats runs a benchmark on chats of 2,000 messages: of the mix, of the manual, and of Chinese in
// 3,500 different characters, which keeps the cache of glyphs cold for longest.
func chats(b *testing.B, run func(*testing.B, *meter, *model.Timeline)) {
	for _, name := range []string{"mix", "manual", "chinese"} {
		b.Run(name, func(b *testing.B) {
			timeline := replies.Chat(1000)
			switch name {
			case "manual":
				pages := manual(b)
				for i := range timeline.Turns {
					timeline.Turns[i] = replies.Turn(i, pages[i%len(pages)].Source)
				}
			case "chinese":
				for i := range timeline.Turns {
					timeline.Turns[i] = replies.Turn(i, chinese(i))
				}
			}
			m := newMeter(b)
			defer m.report(b)
			for range b.N {
				run(b, m, timeline)
			}
		})
	}
}

func chinese(seed int) string {
	var s strings.Builder
	ranks := rand.NewZipf(rand.New(rand.NewPCG(uint64(seed), 0)), 1.1, 8, 3499)
	for i := range 600 {
		s.WriteRune(0x4E00 + 5*rune(ranks.Uint64()))
		if i%120 == 119 {
			s.WriteString("。\n\n")
		}
	}
	return s.String()
}

func BenchmarkOpen(b *testing.B) {
	chats(b, func(_ *testing.B, m *meter, timeline *model.Timeline) {
		m.frame(func() { m.Open(timeline, transcript.Place{}) })
	})
}

func BenchmarkScroll(b *testing.B) {
	chats(b, func(_ *testing.B, m *meter, timeline *model.Timeline) {
		m.Open(timeline, transcript.Place{})
		for range 3000 {
			m.frame(func() { m.ScrollBy(-40) })
		}
	})
}

// BenchmarkPageThroughAll moves a screen a frame, and reports how much the heap grew.
func BenchmarkPageThroughAll(b *testing.B) {
	chats(b, func(b *testing.B, m *meter, timeline *model.Timeline) {
		before := heap()
		m.Open(timeline, transcript.Place{})
		m.ScrollToTurn(timeline.Turns[0].ID)
		for m.paint(); !m.AtEnd(); {
			m.frame(func() { m.ScrollBy(m.Size().Height) })
		}
		b.ReportMetric(heap()-before, "heap-MB")
	})
}

func heap() float64 {
	settle()
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc) / (1 << 20)
}

func BenchmarkResize(b *testing.B) {
	chats(b, func(_ *testing.B, m *meter, timeline *model.Timeline) {
		m.Open(timeline, transcript.Place{})
		for i := range 600 {
			if i%20 == 0 {
				m.ScrollBy(-2000)
				m.paint()
			}
			m.frame(func() { m.Resize(fyne.NewSize(float32(940-i%100*4), 620)) })
		}
	})
}

// BenchmarkStream adds 100 bytes a frame to a reply on top of 1,000 turns.
func BenchmarkStream(b *testing.B) {
	repeat := func(n int, format string) (s string) {
		for i := range n {
			s += fmt.Sprintf(format, i)
		}
		return s
	}
	for _, c := range []struct{ name, reply string }{
		{"mix-100KB", replies.Reply(100_000, 7)},
		{"fence-100KB", "```go\n" + repeat(1400, "// Step %[1]d scales.\nfunc step%[1]d(n int) string {\n\treturn \"n\" + f(n*%[1]d)\n}\n\n")},
		{"list-100KB", repeat(1800, "1. Item %d has **bold** words and `code` in its text\n")},
		{"table-500-rows", "|n|name|note|\n|-|-|-|\n" + repeat(500, "| %d | `some_name` | a **note** of several words, as such tables have |\n")},
		{"paragraph-20KB", repeat(400, "Sentence %d goes on and on, with no break at all. ")},
	} {
		b.Run(c.name, func(b *testing.B) {
			m, past := newMeter(b), replies.Chat(1000).Turns
			defer m.report(b)
			for range b.N {
				m.Open(&model.Timeline{Turns: past}, transcript.Place{})
				for end := 0; end < len(c.reply); end += 100 {
					turn := replies.Turn(0, c.reply[:end])
					turn.State = model.TurnRunning
					timeline := &model.Timeline{Turns: append(slices.Clip(past), turn)}
					m.frame(func() { m.SetTimeline(timeline) })
				}
			}
		})
	}
}

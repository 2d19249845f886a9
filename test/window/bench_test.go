//go:build linux

package window

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"clawx/config/store"
	"clawx/test/harness"
)

// cpu returns the processor time of a process's main thread, or of all its threads for "*".
func cpu(pid int, thread any) (total time.Duration) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/%v/schedstat", pid, thread))
	for _, file := range files {
		var spent time.Duration
		stat, _ := os.ReadFile(file)
		_, _ = fmt.Sscan(string(stat), &spent) // a thread may have ended
		total += spent
	}
	return total
}

// memory returns a field of smaps_rollup, such as Pss, in MB.
func memory(field string, pids ...int) (total float64) {
	for _, pid := range pids {
		var kb float64
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		_, rest, _ := strings.Cut(string(rollup), "\n"+field+":")
		_, _ = fmt.Sscan(rest, &kb) // a process may have ended
		total += kb / 1024
	}
	return total
}

func report(b *testing.B, samples []time.Duration) {
	slices.Sort(samples)
	b.ReportMetric(samples[len(samples)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(samples[(len(samples)-1)*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkLaunch times from exec to the first answer on the socket, which follows the first frame.
// The Gateway is still booting then.
func BenchmarkLaunch(b *testing.B) {
	d := newDesk(b)
	var samples []time.Duration
	for range 11 {
		began := time.Now()
		app := d.start(d.program)
		for _, err := d.app.Status(b.Context()); err != nil; _, err = d.app.Status(b.Context()) {
			time.Sleep(2 * time.Millisecond)
		}
		samples = append(samples, time.Since(began))
		time.Sleep(2 * time.Second)
		app.Stop(patience)
	}
	report(b, samples[1:])
	b.ReportMetric(samples[0].Seconds()*1000, "first-ever-ms")
}

// frames measures the ui thread's time for each of n inputs, with the toolkit's painting and its
// idle polling. Mesa's null driver leaves out the rasterising, which a GPU would do.
func (d *desk) frames(b *testing.B, pid, n int, input func(i int)) {
	var samples []time.Duration
	for i := range n {
		before := cpu(pid, pid)
		input(i)
		time.Sleep(40 * time.Millisecond)
		samples = append(samples, cpu(pid, pid)-before)
	}
	report(b, samples)
}

func (d *desk) attach(b testing.TB, sessions []harness.Session, config ...string) (*harness.Model, *harness.Gateway) {
	model := harness.NewModel()
	b.Cleanup(model.Close)
	gateway, err := harness.NewGateway(append([]string{model.Config(), harness.Unbuffered}, config...)...)
	d.check(err)
	b.Cleanup(gateway.Close)
	d.check(harness.SeedSessions(b.Context(), gateway.StateDir, sessions...))
	d.check(gateway.Start(b.Context()))
	d.env = append(d.env, gateway.AttachEnv()...)
	return model, gateway
}

// BenchmarkFrames works a window that has 5,000 chats in its sidebar and 1,000 turns open.
func BenchmarkFrames(b *testing.B) {
	d := newDesk(b)
	sessions := []harness.Session{harness.LongSession("agent:main:long", 1000)}
	for i := range 5000 {
		sessions = append(sessions, harness.Session{Key: fmt.Sprint("agent:main:c", i), Turns: []harness.Exchange{{User: fmt.Sprint("話題 number ", i), Assistant: "ok"}}})
	}
	d.attach(b, sessions)
	d.env = append(d.env, "GALLIUM_NOOP=1")
	pid := d.launch().ID().PID
	d.awaitGateway()
	d.clawx("open", "agent:main:long")
	d.waitFor("all the chats and their titles", func() (all bool) {
		d.inStore(func(db *store.Store) error {
			chats, err := db.Chats(b.Context())
			all = len(chats) > 5000 && !slices.ContainsFunc(chats, func(c store.Chat) bool { return c.Name == "" && c.Opening == "" })
			return err
		})
		time.Sleep(time.Second)
		return all
	})
	window := d.window()

	b.Run("scrolling", func(b *testing.B) {
		// A press on the scrollbar's thumb, which is at the bottom, then a drag through the whole chat.
		d.xdotool("mousemove", "--window", window, "1274", "612", "mousedown", "1")
		d.frames(b, pid, 280, func(int) { d.xdotool("mousemove_relative", "--", "0", "-2") })
		d.xdotool("mouseup", "1")
	})

	b.Run("typing in 10,000 CJK characters", func(b *testing.B) {
		var draft []rune
		for i := range 10_000 {
			draft = append(draft, 0x4E00+rune(i*7919%3000))
		}
		d.copy("UTF8_STRING", []byte(string(draft)))
		d.xdotool("key", "ctrl+v", "ctrl+Home")
		d.awaitDraft(string(draft))
		d.frames(b, pid, 300, func(int) { d.xdotool("key", "a") })
	})
	b.Run("resizing", func(b *testing.B) {
		d.frames(b, pid, 200, func(i int) { d.xdotool("windowsize", window, fmt.Sprint(1280-(i+1)%100*3), "800") })
	})
}

// BenchmarkHeavyUse pages through all of a chat of 1,000 turns, on software GL.
func BenchmarkHeavyUse(b *testing.B) {
	d := newDesk(b)
	d.attach(b, []harness.Session{harness.LongSession("agent:main:long", 1000)})
	d.launch()
	status := d.awaitGateway()
	d.clawx("ask", "--chat", "long", "load it")
	d.xdotool("key", "Tab") // a blinking caret would look like movement
	view := func() image.Image { return d.screenshot(d.window()) }
	pages := 0
	for before := image.Image(nil); !reflect.DeepEqual(before, view()); pages += 100 {
		before = view()
		d.xdotool("key", "--delay", "100", "--repeat", "100", "Prior")
		time.Sleep(time.Second)
	}
	b.ReportMetric(float64(pages), "pages")
	b.ReportMetric(memory("Pss", status.PID, status.Bridge.PID), "PSS-MB")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkCommands times the command line from exec to exit, with a model that answers at once.
func BenchmarkCommands(b *testing.B) {
	d := newDesk(b)
	model, _ := d.attach(b, []harness.Session{harness.LongSession("agent:main:long", 1000)})
	manual, err := harness.Manual()
	d.check(err)
	var prose strings.Builder
	for _, page := range manual[:100] {
		prose.WriteString(page.Source)
	}
	text := strings.ToValidUTF8(prose.String()[:200_000], "")
	model.On("recite", harness.Say(text))
	d.launch()
	d.awaitGateway()
	d.clawx("ask", "The first turn is slow.")
	for _, c := range []struct{ name, stdin, args string }{
		{"status", "", "status"},
		{"open", "", "open long"},
		{"ask", "", "ask hello"},
		{"ask in 1,000 turns", "", "ask --chat long hello"},
		{"ask with 200 KB", text, "ask -"},
		{"ask for 200 KB", "", "ask recite"},
	} {
		b.Run(c.name, func(b *testing.B) {
			var samples []time.Duration
			for range 5 {
				began := time.Now()
				if r := d.execute(c.stdin, d.program, strings.Fields(c.args)...); r.code != 0 {
					b.Fatal(r.stderr)
				}
				samples = append(samples, time.Since(began))
				time.Sleep(time.Second)
			}
			report(b, samples)
		})
	}
}

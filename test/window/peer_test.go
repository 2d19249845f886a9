//go:build linux

package window

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"clawx/gateway"
	"clawx/gateway/proc"
	"clawx/test/harness"
	"clawx/test/replies"
)

const (
	rounds   = 3
	launches = 3
	idleTime = 30 * time.Second
)

// The rows of the comparison. target is how many times better ClawX is meant to be.
var comparisons = []struct {
	name   string
	target float64
}{{launchRow, 6}, {memoryRow, 3}, {streamRow, 5}, {idleRow, 0}, {delayRow, 0}, {worstDelayRow, 0}}

const (
	launchRow     = "launch to an 80-turn chat, s"
	memoryRow     = "memory, MB PSS"
	streamRow     = "CPU to stream 20 KB, s"
	idleRow       = "idle, % of a core"
	delayRow      = "text arrived to on screen, ms"
	worstDelayRow = "the same, worst in a reply, ms"
)

// contender is a client of the Gateway. start shows a chat that it has shown before.
type contender struct {
	name    string
	prepare func(key string)
	start   func(key string) *proc.Child
	samples map[string][]float64
}

func (c *contender) record(row string, value float64) { c.samples[row] = append(c.samples[row], value) }

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

func pidsOf(id proc.ID) (pids []int) {
	for _, member := range id.Tree() {
		pids = append(pids, member.PID)
	}
	return pids
}

func treeCPU(id proc.ID) (total time.Duration) {
	for _, pid := range pidsOf(id) {
		total += cpu(pid, "*")
	}
	return total
}

// race is the comparison's one desktop and Gateway.
type race struct {
	*desk
	pixels  screen
	model   *harness.Model
	gateway *harness.Gateway
}

// BenchmarkPeer compares ClawX with OpenClaw's Control UI in Chromium. They take turns, on copies
// of one chat, and both are judged by the screen's pixels and their whole process trees.
func BenchmarkPeer(b *testing.B) {
	r := race{desk: newDesk(b)}
	contenders := []*contender{r.clawX(), r.controlUI()}
	key := func(c *contender, round int) string { return fmt.Sprintf("agent:main:%c%d", c.name[1], round) }
	var sessions []harness.Session
	for round := range rounds {
		for _, c := range contenders {
			session := harness.LongSession(key(c, round), 80)
			session.Turns[79].Assistant += purple.text
			sessions = append(sessions, session)
		}
	}
	r.model, r.gateway = r.attach(b, sessions, `{"gateway":{"controlUi":{"enabled":true}}}`)
	r.pixels = r.screen()
	app := r.launch()
	r.awaitGateway()
	r.clawx("ask", "Spare both clients the Gateway's slow first turn.")
	app.Stop(patience)

	for round := range rounds {
		for _, c := range contenders {
			r.measure(c, key(c, round))
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "median\tClawX\tControl UI\tratio\ttarget")
	for _, row := range comparisons {
		ours, theirs := median(contenders[0].samples[row.name]), median(contenders[1].samples[row.name])
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.1f\t%s\n", row.name, ours, theirs, theirs/ours, strings.TrimPrefix(fmt.Sprint(row.target), "0"))
	}
	r.check(table.Flush())
	b.ReportMetric(memory("Pss", pidsOf(r.gateway.Process())...), "Gateway-MB")
	b.ReportMetric(0, "ns/op")
}

func (r *race) clawX() *contender {
	return &contender{
		name: "clawx", samples: map[string][]float64{},
		prepare: func(key string) {
			r.awaitGateway()
			r.clawx("open", key)
		},
		start: func(string) *proc.Child { return r.start(r.program) },
	}
}

func (r *race) controlUI() *contender {
	flags := []string{
		"--user-data-dir=" + r.TempDir(), "--window-size=1280,800", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--disable-quic", "--password-store=basic", "--test-type",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // it does not start as root otherwise
	}
	return &contender{
		name: "control-ui", samples: map[string][]float64{}, prepare: func(string) {},
		start: func(key string) *proc.Child {
			address := fmt.Sprintf("http%s/chat?session=%s#token=%s", strings.TrimPrefix(r.gateway.URL, "ws"), key, r.gateway.Token)
			return r.start("chromium", append(flags, "--app="+address)...)
		},
	}
}

func (r *race) measure(c *contender, key string) {
	client := c.start(key) // untimed, to fill its caches
	c.prepare(key)
	r.await(r.pixels, purple, true)
	for range launches {
		time.Sleep(3 * time.Second)
		client.Stop(patience)
		r.await(r.pixels, purple, false)
		time.Sleep(time.Second)
		began := time.Now()
		client = c.start(key)
		c.record(launchRow, r.await(r.pixels, purple, true).Sub(began).Seconds())
	}
	defer client.Stop(patience)

	time.Sleep(20 * time.Second)
	r.keepScreenshot(c.name)
	c.record(memoryRow, memory("Pss", pidsOf(client.ID())...))
	before := treeCPU(client.ID())
	time.Sleep(idleTime)
	c.record(idleRow, 100*max(treeCPU(client.ID())-before, 0).Seconds()/idleTime.Seconds())

	before = treeCPU(client.ID())
	delays := r.stream(key)
	c.record(streamRow, (treeCPU(client.ID()) - before).Seconds())
	c.record(worstDelayRow, slices.Max(delays))
	c.samples[delayRow] = append(c.samples[delayRow], delays...)
}

// stream types a message, to which the model writes 20 KB in 20 s, with a mark after every 2.5 KB.
// It returns the milliseconds from each mark's leaving the Gateway to its being on screen.
func (r *race) stream(key string) (delays []float64) {
	marks := slices.Repeat([]mark{green, purple}, 4)
	var reply strings.Builder
	for i, m := range marks {
		reply.WriteString(replies.Reply(2400, 7+i) + m.text + "\n\n")
	}
	r.model.On("write", harness.Pace(50, 50*time.Millisecond), harness.Say(reply.String()))
	texts := r.overhear(key)
	r.xdotool("mousemove", "--window", r.try("xdotool", "getactivewindow"), "640", "695", "click", "1", "type", "write")
	r.xdotool("key", "Return")
	var arrived []time.Time
	for look := time.Tick(3 * time.Millisecond); texts != nil || len(delays) < len(arrived); {
		select {
		case text, more := <-texts:
			for strings.Count(text, green.text)+strings.Count(text, purple.text) > len(arrived) {
				arrived = append(arrived, time.Now())
			}
			if !more {
				texts = nil
			}
		case <-look:
			// A mark that scrolled by between two frames counts as 2 s late.
			if i := len(delays); i < len(arrived) && (r.pixels.shows(marks[i]) || time.Since(arrived[i]) > 2*time.Second) {
				delays = append(delays, time.Since(arrived[i]).Seconds()*1000)
			}
		}
	}
	if len(delays) != len(marks) {
		r.Fatalf("%d of %d marks arrived", len(delays), len(marks))
	}
	return delays
}

// overhear delivers the next reply in a chat as it grows, and closes the channel at its end.
func (r *race) overhear(key string) <-chan string {
	conn, err := r.gateway.Dial(r.Context())
	r.check(err)
	r.check(conn.Call(r.Context(), "sessions.messages.subscribe", gateway.SessionRef{Key: key}, nil))
	texts := make(chan string)
	go func() {
		defer close(texts)
		defer time.AfterFunc(time.Minute, conn.Close).Stop()
		for event := range conn.Events() {
			var told struct {
				SessionKey, State, Stream string
				Data                      struct{ Text string }
			}
			switch {
			case json.Unmarshal(event.Payload, &told) != nil || told.SessionKey != key:
			case told.Stream == "assistant":
				texts <- told.Data.Text
			case event.Name == "chat" && told.State == "final":
				conn.Close()
			}
		}
	}()
	return texts
}

package chat_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/acp/model"
	"clawx/config/store"
	"clawx/gateway/proc"
	"clawx/host/api"
	"clawx/host/chat"
	"clawx/host/runtime"
	"clawx/test/harness"
)

// patience is how long any one thing may take on a loaded machine.
const patience = 4 * time.Minute

// app is the host without a window, attached to the shared Gateway.
type app struct {
	*chat.Conversations
	t       testing.TB
	home    string
	bridge  []string
	list    *chat.List
	service *chat.Service
	runtime *runtime.Service
	quit    func()

	mu      sync.Mutex
	events  []api.Event
	changed chan struct{}
}

// newApp returns an app that has not been started.
func newApp(t testing.TB) *app { return &app{t: t, home: t.TempDir(), changed: make(chan struct{})} }

func startApp(t testing.TB) *app {
	a := newApp(t)
	a.start()
	a.runtime.Begin()
	return a
}

// start opens the profile, and does not connect yet.
func (a *app) start() {
	a.t.Helper()
	db, err := store.Open(filepath.Join(a.home, "clawx.db"))
	a.must(err)
	self, err := os.Executable()
	a.must(err)
	log := hclog.New(&hclog.LoggerOptions{Output: a.t.Output(), Level: hclog.Info})
	a.runtime, err = runtime.New(runtime.Options{Home: a.home, Store: db, Log: hclog.NewNullLogger(), Publish: a.publish, Resolver: self})
	a.must(err)
	a.service, err = chat.New(chat.Options{
		Runtime: a.runtime, Store: db, Publish: a.publish, Log: log,
		Bridge: []string{self, "acp"}, OtherBridge: func() []string { return a.bridge }, OtherBridgeDir: filepath.Join(a.home, "bridge"),
	})
	a.must(err)
	a.Conversations, a.list = a.service.Conversations, a.service.List
	a.quit = sync.OnceFunc(func() {
		bridge, _ := proc.Identify(a.service.BridgePID())
		a.service.Close()
		a.runtime.Close()
		db.Close()
		if bridge.PID != 0 && bridge.Alive() {
			a.t.Error("the bridge outlived the app")
		}
	})
	a.t.Cleanup(a.quit)
}

func (a *app) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *app) publish(e api.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch e.(type) {
	case api.TurnEnded, api.PermissionRequested, api.SendReturned, api.StoreFailed:
		a.events = append(a.events, e)
	}
	close(a.changed)
	a.changed = make(chan struct{})
}

// published returns the events of one type so far that match.
func published[E api.Event](a *app, match func(E) bool) []E {
	a.mu.Lock()
	defer a.mu.Unlock()
	var found []E
	for _, e := range a.events {
		if typed, ok := e.(E); ok && match(typed) {
			found = append(found, typed)
		}
	}
	return found
}

// until waits for a condition, which it looks at again after each event.
func (a *app) until(what string, holds func() bool) {
	a.t.Helper()
	for deadline := time.After(patience); ; {
		a.mu.Lock()
		changed := a.changed
		a.mu.Unlock()
		if holds() {
			return
		}
		select {
		case <-changed:
		case <-deadline:
			a.t.Fatalf("gave up waiting for %s; the open chat ends with %q", what, story(a.lastTurn(a.Last())))
		}
	}
}

// open shows a chat and waits for it to load.
func (a *app) open(key string) api.Conversation {
	a.t.Helper()
	a.Open(key)
	a.until("the chat to load", func() bool {
		c := a.Get(key)
		return c.Err != nil || !c.Loading && (!c.Unsent || len(c.Timeline.Options) > 0)
	})
	return a.Get(key)
}

var chatNumber atomic.Int64

// newKey returns a key that no other test has. Later keys sort after earlier ones.
func (a *app) newKey() string { return fmt.Sprintf("agent:main:test-%03d", chatNumber.Add(1)) }

func (a *app) newChat() string {
	a.t.Helper()
	key := a.newKey()
	if c := a.open(key); c.Err != nil {
		a.t.Fatal(c.Err)
	}
	return key
}

func (a *app) send(key, text string) <-chan *model.Turn {
	a.t.Helper()
	ended, err := a.Send(key, text)
	a.must(err)
	return ended
}

func (a *app) ask(key, text string) *model.Turn {
	a.t.Helper()
	return receive(a.t, a.send(key, text))
}

func receive[T any](t testing.TB, c <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-c:
	case <-time.After(patience):
		t.Fatal("gave up waiting")
	}
	return value
}

func (a *app) lastTurn(key string) *model.Turn {
	if turns := a.Get(key).Timeline.Turns; len(turns) > 0 {
		return turns[len(turns)-1]
	}
	return &model.Turn{}
}

// sees waits until the last turn has this line.
func (a *app) sees(key, line string) {
	a.t.Helper()
	a.until(line, func() bool { return slices.Contains(story(a.lastTurn(key)), line) })
}

// request waits for a request in a chat.
func (a *app) request(key string) (request *model.Permission) {
	a.t.Helper()
	a.until("a request", func() bool {
		for _, item := range a.lastTurn(key).Items {
			if item.Permission != nil && item.Permission.State == model.PermissionPending {
				request = item.Permission
			}
		}
		return request != nil
	})
	return request
}

func (a *app) row(key string) api.Chat { return a.list.List().Chat(key) }

// reopen leaves a chat, waits until nothing of it is in memory, and loads it afresh.
func (a *app) reopen(key string) api.Conversation {
	a.t.Helper()
	a.Open("")
	a.until("the chat to be freed", func() bool { return !a.row(key).Busy && len(a.Get(key).Timeline.Turns) == 0 })
	return a.open(key)
}

// replays checks that the last turn of a chat, loaded afresh, is the one that was seen live.
func (a *app) replays(key string, live *model.Turn) {
	a.t.Helper()
	if c := a.reopen(key); c.Err != nil {
		a.t.Fatal(c.Err)
	}
	a.until("the replayed turn to be over", func() bool { return !a.lastTurn(key).State.Active() })
	expect(a.t, a.lastTurn(key), slices.DeleteFunc(story(live), func(line string) bool { return strings.HasPrefix(line, "request") })...)
}

var stateNames = map[model.TurnState]string{
	model.TurnDone: "done", model.TurnWaiting: "waiting", model.TurnRunning: "running", model.TurnReconnecting: "reconnecting",
	model.TurnStopped: "stopped", model.TurnTruncated: "truncated", model.TurnInterrupted: "interrupted", model.TurnFailed: "failed",
}

// story is a turn as lines to compare.
func story(turn *model.Turn) []string {
	var lines []string
	if turn.User != nil {
		lines = append(lines, "user: "+turn.User.Text)
	}
	for _, item := range turn.Items {
		switch item.Kind {
		case model.ItemText:
			lines = append(lines, "text: "+item.Text)
		case model.ItemThought:
			lines = append(lines, "thought: "+item.Text)
		case model.ItemTool:
			name, _, _ := strings.Cut(item.Tool.Title, ":")
			lines = append(lines, fmt.Sprintf("%s: %s", name, item.Tool.Status))
		case model.ItemPermission:
			answer := item.Permission.Answer
			lines = append(lines, "request: "+[]string{"pending", answer.OptionID + answer.Text, "cancelled"}[item.Permission.State])
		case model.ItemPlan:
			lines = append(lines, fmt.Sprint("plan: ", item.Plan))
		case model.ItemCompaction:
			lines = append(lines, "compaction")
		default:
			lines = append(lines, fmt.Sprint("item of kind ", item.Kind))
		}
	}
	end := stateNames[turn.State]
	if turn.Retry != nil {
		end += fmt.Sprintf(": %s, attempt %d", turn.Retry.Cause, turn.Retry.Attempt)
	}
	if turn.Failure != nil {
		end += ": " + string(turn.Failure.Cause)
	}
	return append(lines, end)
}

func expect(t testing.TB, turn *model.Turn, want ...string) {
	t.Helper()
	if got := story(turn); !slices.Equal(got, want) {
		t.Errorf("the turn is\n\t%q\nand should be\n\t%q\n%+v", got, want, turn.Failure)
	}
}

// Scripts read better without the package's name.
var (
	think, say, call = harness.Think, harness.Say, harness.Call
	hold, once, echo = harness.Hold, harness.Once, harness.Echo
	slowly           = harness.Pace(6, 30*time.Millisecond)
)

type args = harness.Args

func command(line string) harness.Step {
	return call("exec", args{"command": line, "yieldMs": 120_000})
}

var allow, deny = model.Answer{OptionID: "allow-once"}, model.Answer{OptionID: "deny"}

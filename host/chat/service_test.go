package chat

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/hashicorp/go-hclog"
	"go.uber.org/goleak"

	"clawx/acp/jsonrpc"
	"clawx/acp/model"
	"clawx/acp/wire"
	"clawx/config/store"
	"clawx/gateway"
	"clawx/host/api"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "agent" {
		faultyAgent(os.Args[2])
		return
	}
	goleak.VerifyTestMain(m)
}

// faultyAgent is a plain ACP agent with one fault.
func faultyAgent(fault string) {
	if fmt.Println("a banner that is not JSON"); fault == "exits" {
		fmt.Fprintln(os.Stderr, "no licence for this machine")
		return
	}
	peer, loads := jsonrpc.NewPeer(os.Stdout, hclog.NewNullLogger()), 0
	say := func(kind, text string) {
		peer.Notify(sdk.ClientMethodSessionUpdate, wire.Notification{SessionID: chatKey, Update: wire.Chunk(kind, "", wire.Text(text))})
	}
	peer.Serve(os.Stdin, func(r *jsonrpc.Request) {
		switch r.Method {
		case sdk.AgentMethodInitialize:
			r.Reply(sdk.InitializeResponse{ProtocolVersion: 1, AgentCapabilities: sdk.AgentCapabilities{LoadSession: fault != "has no history"}}, nil)
		case sdk.AgentMethodSessionLoad:
			say(wire.UserChunk, "Earlier")
			if loads++; fault == "fails to reload" && loads > 1 {
				r.Reply(nil, &jsonrpc.Error{Code: jsonrpc.CodeInternal, Message: "Internal error", Data: []byte(`{"details":"the disk is on fire"}`)})
				return
			}
			say(wire.AgentChunk, "Indeed")
			r.Reply(struct{}{}, nil)
		case sdk.AgentMethodSessionPrompt:
			if say(wire.AgentChunk, "Partly"); fault == "dies" && strings.Contains(string(r.Params), "Fatal") {
				os.Exit(1)
			}
			if fault != "ignores stop" {
				r.Reply(sdk.PromptResponse{StopReason: sdk.StopReasonEndTurn}, nil)
			}
		}
	})
}

const chatKey = "agent:main:chat"

// readyRuntime has a Gateway that is always ready, and that answers no call.
type readyRuntime struct {
	Runtime
	status api.GatewayStatus
}

func (r readyRuntime) Status() api.RuntimeStatus { return api.RuntimeStatus{Gateway: r.status} }
func (readyRuntime) Endpoint(context.Context) (string, string, error) {
	return "ws://127.0.0.1:1", "", nil
}
func (readyRuntime) Call(context.Context, string, any, any) error { return errors.ErrUnsupported }
func (readyRuntime) OnEvent(func(gateway.Event)) func()           { return func() {} }
func (readyRuntime) OnReady(func(context.Context)) func()         { return func() {} }
func (readyRuntime) DefaultWorkspace() string                     { return "/default" }

type fixture struct {
	*Service
	t       testing.TB
	changed chan struct{}
}

func start(t testing.TB, fault string, status api.GatewayStatus, rows ...store.Chat) *fixture {
	db, err := store.Open(filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if err := db.SaveChats(t.Context(), rows, nil); err != nil {
		t.Fatal(err)
	}
	f := &fixture{t: t, changed: make(chan struct{}, 1)}
	f.Service, err = New(Options{
		Runtime: readyRuntime{status: status}, Store: db, Log: hclog.NewNullLogger(), OtherBridge: func() []string { return []string{os.Args[0], "agent", fault} },
		Publish: func(api.Event) {
			select {
			case f.changed <- struct{}{}:
			default:
			}
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

func (f *fixture) until(holds func(api.Conversation) bool) api.Conversation {
	f.t.Helper()
	for deadline := time.After(2 * time.Minute); !holds(f.Conversations.Get(chatKey)); {
		select {
		case <-f.changed:
		case <-deadline:
			f.t.Fatalf("stuck at %+v", f.Conversations.Get(chatKey))
		}
	}
	return f.Conversations.Get(chatKey)
}

func (f *fixture) send(text string) <-chan *model.Turn {
	f.t.Helper()
	ended, err := f.Conversations.Send(chatKey, text)
	if err != nil {
		f.t.Fatal(err)
	}
	return ended
}

func settled(c api.Conversation) bool { return !c.Loading }

func TestABridgeThatCannotStartSaysWhyAndLosesNoMessage(t *testing.T) {
	for fault, words := range map[string]string{"exits": "no licence", "has no history": "session/load"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			f := start(t, fault, api.GatewayStatus{})
			f.Conversations.Open(chatKey)
			turn, c := <-f.send("Hello"), f.until(settled)
			if turn.State != model.TurnFailed || c.Err == nil || c.Err.Code != api.CodeBridgeFailed || !strings.Contains(c.Err.Detail, words) || f.Conversations.Draft(chatKey) != "Hello" {
				t.Errorf("the turn is %+v, the error %v and the draft %q", turn, c.Err, f.Conversations.Draft(chatKey))
			}
		})
	}
}

func TestAPlainBridgeThatDiesEndsItsTurnVisiblyAndIsReplaced(t *testing.T) {
	t.Parallel()
	f := start(t, "dies", api.GatewayStatus{})
	if turn := <-f.send("Fatal"); turn.State != model.TurnInterrupted || turn.Items[0].Text != "Partly" {
		t.Errorf("the first turn is %+v", turn)
	}
	if turn := <-f.send("Again"); turn.State != model.TurnDone {
		t.Errorf("the second turn is %+v", turn)
	}
}

func TestStopFreesTheComposerEvenIfTheBridgeIgnoresIt(t *testing.T) {
	t.Parallel()
	f := start(t, "ignores stop", api.GatewayStatus{})
	ended := f.send("Hello")
	f.until(func(c api.Conversation) bool { return c.Timeline.Active() != nil && len(c.Timeline.Active().Items) > 0 })
	f.Conversations.Stop(chatKey)
	if turn := <-ended; turn.State != model.TurnStopped || f.Conversations.Running() != 0 {
		t.Errorf("the turn is %+v", turn)
	}
}

func TestAFailedReloadKeepsWhatIsOnScreen(t *testing.T) {
	t.Parallel()
	f := start(t, "fails to reload", api.GatewayStatus{})
	f.Conversations.Open(chatKey)
	before := f.until(settled).Timeline
	f.Conversations.Reload(chatKey)
	if c := f.until(settled); len(before.Turns) != 1 || c.Timeline != before || c.Err == nil || c.Err.Detail != "the disk is on fire" {
		t.Errorf("the chat is %+v", c)
	}
}

func TestBadMessagesAreRefusedAndTheDraftKept(t *testing.T) {
	f := start(t, "", api.GatewayStatus{})
	f.Conversations.SetDraft(chatKey, "x")
	for _, c := range []struct {
		key, text string
		code      api.Code
	}{{chatKey, "\ufeff \r\n", api.CodeMessageEmpty}, {chatKey, strings.Repeat("x", wire.MaxTextBytes+1), api.CodeMessageTooLong}, {"Chat", "x", api.CodeChatKey}} {
		if _, err := f.Conversations.Send(c.key, c.text); !api.HasCode(err, c.code) || f.Conversations.Draft(chatKey) != "x" {
			t.Errorf("%s: got %v", c.code, err)
		}
	}
}

func TestARemoteGatewaysFoldersAreNotLookedForHere(t *testing.T) {
	for name, remote := range map[string]bool{"remote": true, "through a tunnel": false} {
		f := start(t, "", api.GatewayStatus{Attached: true, Remote: remote})
		key := f.Conversations.New("", "")
		if err := f.Conversations.SetWorkspace(t.Context(), key, `D:\Work\App\`); err != nil || f.List.List().Workspaces[1] != (api.Workspace{Path: `D:\Work\App\`, Name: "App"}) {
			t.Errorf("%s: %v, %+v", name, err, f.List.List().Workspaces)
		}
	}
}

func TestTheStoredListShowsAtOnceInItsOrder(t *testing.T) {
	list := start(t, "", api.GatewayStatus{},
		store.Chat{Key: "agent:main:old", Name: "Old", Updated: 1, Workspace: "/p/item10"},
		store.Chat{Key: "agent:main:new", Opening: "New", Updated: 3, Workspace: "/p/Item2", Unread: true},
		store.Chat{Key: "agent:main:pinned", HasMessages: true, Updated: 2, Pinned: true},
		store.Chat{Key: "agent:main:empty", Updated: 4},
	).List.List()
	var got []string
	for _, c := range list.Chats {
		got = append(got, fmt.Sprint(c.Title, " ", c.Unread))
	}
	for _, w := range list.Workspaces {
		got = append(got, w.Name)
	}
	if want := []string{"agent:main:pinned false", "New true", "Old false", "default", "Item2", "item10"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func BenchmarkListOf5000Chats(b *testing.B) {
	rows := make([]store.Chat, 5000)
	for i := range rows {
		rows[i] = store.Chat{Key: fmt.Sprint("agent:main:", i), Name: "A chat", Updated: int64(i), Workspace: fmt.Sprint("/p/", i%50)}
	}
	f := start(b, "", api.GatewayStatus{}, rows...)
	b.Run("read at launch", func(b *testing.B) {
		for b.Loop() {
			if _, err := newList(f.shared); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("after a change", func(b *testing.B) {
		for b.Loop() {
			f.List.snapshot = nil
			f.List.List()
		}
	})
}

func TestAnUnsentDraftIsFoundFromAnyWorkspaceAndNeverTakenOver(t *testing.T) {
	chats := start(t, "", api.GatewayStatus{}).Conversations
	drafted := chats.New("", "/one")
	chats.SetDraft(drafted, "Half a thought")
	if got := chats.Compose("", "/another"); got != drafted {
		t.Errorf("New Chat leads to %s, and the draft is in %s", got, drafted)
	}
	if chats.New("", "") == drafted || chats.Compose("scout", "") == drafted {
		t.Error("the draft's chat was handed out for another message")
	}
}

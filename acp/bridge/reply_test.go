package bridge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/acp/jsonrpc"
	"clawx/acp/model"
	"clawx/acp/timeline"
	"clawx/acp/wire"
	"clawx/gateway/transcript"
)

// screen is a session without a Gateway, and what its client has been sent.
type screen struct {
	*session
	sent bytes.Buffer
}

func newScreen() *screen {
	s := &screen{}
	b := &bridge{peer: jsonrpc.NewPeer(&s.sent, hclog.NewNullLogger()), link: newLink(Options{})}
	b.extras.Store(true)
	s.session = &session{bridge: b, open: true, turn: newTurn(""), over: map[string]bool{}}
	return s
}

func (s *screen) lines(t *testing.T) (lines []string) {
	s.watch(0)
	tl := &model.Timeline{}
	for line := range bytes.Lines(s.sent.Bytes()) {
		var m struct{ Params wire.Notification }
		if err := json.Unmarshal(line, &m); err != nil {
			t.Fatal(err)
		}
		tl = timeline.Apply(tl, time.Time{}, m.Params.Update)
	}
	for _, turn := range tl.Turns {
		if turn.User != nil {
			lines = append(lines, "user "+turn.User.Text)
		}
		for _, item := range turn.Items {
			if item.Tool != nil {
				lines = append(lines, fmt.Sprint(item.Tool.Title, " ", item.Tool.Status, " ", item.Tool.Output))
			} else {
				lines = append(lines, fmt.Sprint(item.Kind, " ", item.Text))
			}
		}
	}
	return lines
}

func replay(t *testing.T, rows transcript.Rows) []string {
	s := newScreen()
	s.play(transcript.Page{}, rows, readTurns(rows))
	return s.lines(t)
}

// improviser plays a random run as the Gateway's events, and stores it as the Gateway's rows.
type improviser struct {
	*rand.Rand
	live  *screen
	rows  transcript.Rows
	count int
}

func (m *improviser) emit(stream string, d streamData) {
	m.live.onStream(&event{RunID: "run", Time: 1, Stream: stream, Data: d})
}

// stream sends ever longer starts of a new text, some of them twice.
func (m *improviser) stream(name string) string {
	m.count++
	text := []rune(fmt.Sprintf("%s%d %s", []string{"", "OK ", "語"}[m.IntN(3)], m.count, strings.Repeat("and so\n\non ", m.IntN(3))) + "end.")
	for at := 0; at < len(text); {
		at = min(len(text), at+m.IntN(9))
		m.emit(name, streamData{ItemID: fmt.Sprint("item", m.count), Text: string(text[:at])})
	}
	return string(text)
}

func (m *improviser) message() (blocks transcript.Content) {
	if m.IntN(2) == 0 {
		blocks = append(blocks, transcript.Block{Type: "thinking", Thinking: m.stream("thinking")})
	}
	if m.IntN(4) > 0 {
		blocks = append(blocks, transcript.Block{Type: "text", Text: m.stream("assistant")})
	}
	return blocks
}

func (m *improviser) round() {
	for m.IntN(4) == 0 {
		m.message()
		m.emit("lifecycle", streamData{Phase: "finishing", Error: "cut"})
		m.emit("assistant", streamData{ItemID: fmt.Sprint("item", m.count)})
		m.emit("lifecycle", streamData{Phase: "start"})
	}
	row := transcript.Message{Role: transcript.RoleAssistant, Content: m.message()}
	if text := row.Content.Text(); text != "" {
		m.emit("item", streamData{Kind: "preamble", ProgressText: flatten(text)})
	}
	// Some providers number the calls of each message from the start.
	calls := m.Perm(1 + m.IntN(3))
	for i := range calls {
		block := transcript.Block{Type: "toolCall", ID: fmt.Sprint("call", i), Name: "read", Arguments: fmt.Appendf(nil, `{"path":"%d"}`, m.IntN(100))}
		row.Content = append(row.Content, block)
		m.emit("tool", streamData{Phase: "start", ToolCallID: block.ID, Name: block.Name, Args: block.Arguments})
	}
	m.rows = append(m.rows, row)
	for _, i := range calls {
		result := transcript.Message{Role: transcript.RoleToolResult, ToolCallID: fmt.Sprint("call", i), IsError: m.IntN(3) == 0}
		result.Content = transcript.Content{{Type: "text", Text: fmt.Sprint(m.IntN(100))}}
		m.rows = append(m.rows, result)
		m.emit("tool", streamData{Phase: "result", ToolCallID: result.ToolCallID, IsError: result.IsError, Result: toolResult{Content: result.Content}})
	}
}

func TestAnyRunReplaysAsItLookedLive(t *testing.T) {
	for seed := range uint64(500) {
		m := &improviser{Rand: rand.New(rand.NewPCG(seed, 0)), live: newScreen()}
		for range 1 + m.IntN(4) {
			m.round()
			if m.IntN(3) == 0 { // as after a reconnect
				m.live.turn.reply = readTurns(m.rows)[0].reply
			}
		}
		if live, replayed := m.live.lines(t), replay(t, m.rows); len(live) == 0 || !slices.Equal(live, replayed) {
			t.Fatalf("seed %d: live\n%q\nreplayed\n%q", seed, live, replayed)
		}
	}
}

func TestAReplayLeavesOutWhatTheRuntimeSaidToItself(t *testing.T) {
	var rows transcript.Rows
	if err := json.Unmarshal([]byte(`[
		{"role":"user","content":"[OpenClaw heartbeat poll]"},
		{"role":"assistant","content":"HEARTBEAT_OK"},
		{"role":"user","content":"[Working directory: /w]\n\nHello","__openclaw":{"id":"1"}},
		{"role":"assistant","content":"NO_REPLY"},
		{"role":"assistant","content":7},
		{"role":"user","content":"[System] Go on","provenance":{"kind":"internal_system"}},
		{"role":"assistant","content":"Hi"}]`), &rows); err != nil {
		t.Fatal(err)
	}
	if got, want := replay(t, rows), []string{"user Hello", "0 " + noteDamaged, "0 Hi"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnOversizedPromptIsRefusedWithItsLimit(t *testing.T) {
	for limit, block := range map[string]wire.Block{
		"2 MB": wire.Text(strings.Repeat("x", wire.MaxTextBytes+1)),
		"6 MB": {Type: wire.BlockImage, Data: make([]byte, maxImageBytes+1)},
	} {
		if _, _, err := compose([]wire.Block{block}); err == nil || !strings.Contains(err.Error(), limit) {
			t.Errorf("%s: got %v", limit, err)
		}
	}
}

package bridge

import (
	"cmp"
	"crypto/rand"
	"errors"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/jsonrpc"
	"clawx/acp/sessionkey"
	"clawx/acp/wire"
	"clawx/gateway"
	"clawx/gateway/transcript"
)

var stopReasons = map[wire.State]sdk.StopReason{
	wire.Done: sdk.StopReasonEndTurn, wire.Stopped: sdk.StopReasonCancelled, wire.Truncated: sdk.StopReasonMaxTokens,
}

type createParams struct {
	Key           string `json:"key"`
	Cwd           string `json:"cwd,omitempty"`
	DisplayName   string `json:"displayName,omitempty"`
	Model         string `json:"model,omitempty"`
	ThinkingLevel string `json:"thinkingLevel,omitempty"`
}

type sendParams struct {
	SessionKey  string       `json:"sessionKey"`
	Message     string       `json:"message"`
	Attachments []attachment `json:"attachments,omitempty"`
	// IdempotencyKey becomes the id of the run.
	IdempotencyKey string `json:"idempotencyKey"`
}

type abortParams struct {
	Key   string `json:"key"`
	RunID string `json:"runId,omitempty"`
}

func (s *session) prompt(r *jsonrpc.Request, p *wire.Prompt) {
	if s.turn.prompt != nil {
		r.Reply(nil, refusal(errBusy))
		return
	}
	t := newTurn(cmp.Or(p.Meta.MessageID, rand.Text()))
	t.run, t.prompt, t.previous, t.state = t.id, r, s.turn, wire.Turn{State: wire.Running}
	t.view.state = t.state
	if t.rejoined = p.Meta.Extras.Rejoin; t.rejoined {
		s.open, s.turn = true, t
		s.await()
		s.onConnect()
		return
	}
	certain, err := s.deliver(t.id, p.Blocks)
	if err != nil && certain {
		r.Reply(nil, refusal(err))
		return
	}
	s.turn = t
	s.watch(watchInterval)
	if err != nil {
		s.await()
	}
}

// deliver sends a message. An error is not certain if the Gateway may have taken the message anyway.
func (s *session) deliver(id string, blocks []wire.Block) (certain bool, err error) {
	text, files, err := compose(blocks)
	if err != nil {
		return true, err
	}
	conn, err := s.link.await(s.ctx)
	if err == nil && s.unsent {
		opening := cmp.Or(blocks[0].String(), text)
		if opening == "" { // the message is only files
			opening = files[0].FileName
		}
		err = s.create(conn, opening)
	}
	if err != nil {
		return true, err
	}
	err = conn.Call(s.ctx, "chat.send", sendParams{SessionKey: s.key, Message: text, Attachments: files, IdempotencyKey: id}, nil)
	return errors.As(err, new(*gateway.Error)) || errors.Is(err, gateway.ErrTooLarge), err
}

// create makes the session with the folder and options chosen so far, named after its first message.
func (s *session) create(conn *gateway.Conn, text string) error {
	params := createParams{Key: s.key, Model: modelRef(s.row.ModelProvider, s.row.Model), ThinkingLevel: s.row.ThinkingLevel}
	if s.row.Cwd != s.agent().Workspace {
		params.Cwd = s.row.Cwd
	}
	// A main session is cleared and used again, and would keep the name.
	if !strings.HasPrefix(text, "/") && s.key != sessionkey.Main(s.agentID()) {
		params.DisplayName = transcript.Title(text)
	}
	err := conn.Call(s.ctx, "sessions.create", params, nil)
	s.unsent = err != nil
	return err
}

// cancel stops the turn. If there is no run to abort now, the turn ends all the same, and the run
// is aborted when it shows itself.
func (s *session) cancel() {
	t := s.turn
	if !t.active() {
		return
	}
	t.stopping = true
	if s.abort(t.run) || t.run != "" && t.stored() && t.state.State == wire.Running && s.abort("") {
		s.watch(recheck)
		return
	}
	s.doomed = true
	s.finish(wire.Turn{State: wire.Stopped})
	s.bury()
}

// abort reports whether it found the run, or with "" any run, to abort.
func (s *session) abort(run string) bool {
	conn := s.link.current()
	if conn == nil {
		return false
	}
	var outcome struct {
		Status string `json:"status"`
	}
	if err := conn.Call(s.ctx, "sessions.abort", abortParams{Key: s.key, RunID: run}, &outcome); err != nil {
		s.log.Warn("a run was not aborted", "error", err)
	}
	return outcome.Status == "aborted"
}

// finish ends the turn, and answers the prompt that began it.
func (s *session) finish(state wire.Turn) {
	t := s.turn
	if t.stopping && (state.State == wire.Failed || state.State == wire.Interrupted) {
		state = wire.Turn{State: wire.Stopped}
	}
	t.state = state
	t.failOpenTools()
	s.show(t)
	s.watch(0)
	if t.run != "" {
		s.over[t.run] = true
	}
	if t.prompt != nil {
		reason, ok := stopReasons[state.State]
		if t.stopping {
			reason = sdk.StopReasonCancelled
		}
		if ok {
			t.prompt.Reply(sdk.PromptResponse{StopReason: reason}, nil)
		} else {
			t.prompt.Reply(nil, turnError(state))
		}
	}
	t.prompt, t.previous, t.run, t.stopping, t.doubted, t.attempts = nil, nil, "", false, false, attempts{}
}

// giveBack ends a turn whose message the Gateway never took.
func (s *session) giveBack() {
	t := s.turn
	s.turn = t.previous
	s.watch(0)
	t.prompt.Reply(nil, refusal(errNeverArrived))
}

var errNeverArrived = errors.New("the Gateway went away before it had the message")

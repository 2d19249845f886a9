package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/jsonrpc"
	"clawx/acp/serial"
	"clawx/acp/sessionkey"
	"clawx/acp/wire"
	"clawx/gateway"
	"clawx/gateway/transcript"
)

var errBusy = errors.New("the session is still answering a prompt")

// session is one session as the client knows it. Only jobs on its queue touch it.
type session struct {
	*bridge
	key   string
	queue serial.Queue
	jobs  int // guarded by bridge.mu

	// open is true between the client's opening and closing it.
	open bool
	// unsent is true while the Gateway has no such session. row then holds the client's choices.
	unsent    bool
	row       gateway.Session
	announced announcement
	// lookingAgain is true while another look at the catalog is due.
	lookingAgain atomic.Bool

	// turn is the last turn, under way or not. It is never nil.
	turn *turn
	// over holds the runs that have ended, whose late events mean nothing.
	over map[string]bool
	// readUpTo is the Gateway's time for the newest row read. Older events are covered by the rows.
	readUpTo int64
	// doomed says that a stopped turn may still be running, or be resumed, and must be aborted then.
	doomed   bool
	watchdog *time.Timer
}

// turn is one user's message and all that follows until the next.
type turn struct {
	// id is the message's id, and so that of the first run. Later runs of the turn keep it.
	id    string
	user  *transcript.Message
	state wire.Turn
	reply
	view view
	// unfinished says that the rows it was read from stop short of an ending.
	unfinished bool

	// run is the run that is answering, or "" if the next one will be.
	run      string
	attempts attempts
	// giveUp is when a turn that is reconnecting stops waiting.
	giveUp time.Time
	// doubted says that the Gateway was seen to be idle once, without an ending to show for it.
	doubted bool

	// prompt is the client's call, if it began the turn and awaits its end.
	prompt *jsonrpc.Request
	// previous is the turn before. It is set only until the Gateway has stored this one's message.
	previous *turn
	// rejoined says that the client has seen some of the turn from another bridge.
	rejoined bool
	stopping bool
}

func newTurn(id string) *turn {
	done := wire.Turn{State: wire.Done}
	return &turn{id: id, state: done, view: view{state: done}}
}

func (t *turn) active() bool { return t.state.State.Active() }

func (t *turn) stored() bool { return t.previous == nil }

// load answers session/new, session/load and session/resume. Only the second replays.
func (s *session) load(r *jsonrpc.Request, cwd string, older int) {
	replays := r.Method == sdk.AgentMethodSessionLoad
	page, rows, err := s.read(replays, older)
	if err == nil && page.Session.ID == "" && r.Method == sdk.AgentMethodSessionResume {
		err = fmt.Errorf("there is no session %s", s.key)
	}
	if err != nil {
		r.Reply(nil, refusal(err))
		return
	}
	if page.Session.ID != "" {
		s.row, s.unsent = page.Session, false
	} else if !s.unsent {
		s.row, s.unsent = gateway.Session{}, true
	}
	if s.unsent {
		s.row.Cwd = cwd
	}

	s.open = replays
	s.mark(wire.UpdateExtras{Replay: &wire.Replay{HasOlder: rows.HasOlder()}})
	s.turn = newTurn("")
	s.play(page, rows, readTurns(rows))
	s.open, s.announced = true, announcement{options: s.options()}

	meta := wire.With(wire.SessionExtras{Cwd: cmp.Or(s.row.Cwd, s.agent().Workspace), Unsent: s.unsent})
	if r.Method == sdk.AgentMethodSessionNew {
		r.Reply(sdk.NewSessionResponse{SessionId: sdk.SessionId(s.key), ConfigOptions: s.announced.options, Meta: meta}, nil)
	} else {
		r.Reply(sdk.LoadSessionResponse{ConfigOptions: s.announced.options, Meta: meta}, nil)
	}
	s.announce()
	s.subscribe("sessions.messages.subscribe")
	if conn := s.link.current(); conn != nil && !s.extras.Load() {
		s.requests.list(conn)
	}
	// An idle process would hold a long replay's garbage for minutes.
	if len(rows) > tailRows {
		s.spawn(debug.FreeOSMemory)
	}
}

// read returns a session's state and then its rows, so that the rows are never the older of the two.
func (s *session) read(whole bool, older int) (transcript.Page, transcript.Rows, error) {
	if s.turn.prompt != nil {
		return transcript.Page{}, nil, errBusy
	}
	conn, err := s.link.await(s.ctx)
	if err != nil {
		return transcript.Page{}, nil, err
	}
	var warming sync.WaitGroup
	defer warming.Wait()
	warming.Go(func() { s.models() })
	page, err := transcript.ReadPage(s.ctx, conn, s.key, 0, 1)
	if err != nil {
		return page, nil, err
	}
	limit := tailRows
	if whole {
		limit = transcript.MaxRows
	}
	rows, err := transcript.Newest(s.ctx, conn, s.key, limit)
	if err == nil {
		rows, err = transcript.Extend(s.ctx, conn, s.key, rows, older)
	}
	return page, rows, err
}

// play shows turns that the client has not seen. The last may still be under way.
func (s *session) play(page transcript.Page, rows transcript.Rows, turns []*turn) {
	s.noteRead(rows)
	files := s.fetchFiles(turns)
	for i, t := range turns {
		s.begin(t, files)
		if i < len(turns)-1 {
			t.failOpenTools()
			s.show(t)
		} else {
			s.resume(t.standing(page.Session), page)
		}
	}
}

// begin makes t the last turn, and shows its user's message.
func (s *session) begin(t *turn, files map[string][]byte) {
	s.turn = t
	if t.user == nil {
		return
	}
	for _, block := range userBlocks(t.user, files) {
		u := wire.Chunk(wire.UserChunk, t.id, block)
		u.Meta.Extras.EntryID = t.user.Record.ID
		s.send(u)
	}
	t.user = nil // it would keep the whole transcript in memory
}

func (s *session) noteRead(rows transcript.Rows) {
	if len(rows) > 0 {
		s.readUpTo = rows[len(rows)-1].Record.Time
	}
}

// close stops a turn that the client began, and leaves any other running.
func (s *session) close() {
	if s.turn.prompt != nil {
		s.cancel()
	}
	if s.turn.prompt != nil {
		s.finish(wire.Turn{State: wire.Stopped})
	}
	s.subscribe("sessions.messages.unsubscribe")
	s.open, s.turn = false, newTurn("")
	s.watch(0)
}

// subscribe asks for, or gives up, the events of runs that the Gateway does not tell everyone about.
func (s *session) subscribe(method string) {
	conn := s.link.current()
	if conn == nil || !s.open {
		return
	}
	if err := conn.Call(s.ctx, method, gateway.SessionRef{Key: s.key}, nil); err != nil {
		s.log.Debug("subscription", "error", err)
	}
}

func (s *session) agentID() string { return sessionkey.Agent(s.key) }

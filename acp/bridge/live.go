package bridge

import (
	"cmp"

	"clawx/acp/wire"
)

// attempts is what is known of a run's tries at the model.
type attempts struct {
	// begun says that the run has reached the agent, and is not just a message handed to another run.
	begun bool
	// failures counts the tries that have failed in a row, and failed says that the last one did.
	failures       int
	failed         bool
	reason, detail string
}

// follow returns the turn that a run's event belongs to, or nil. Content from a run that nobody
// asked for here goes on in the last turn, as it does in the transcript.
func (s *session) follow(run string, content bool) *turn {
	t := s.turn
	switch {
	case !s.open || s.over[run]:
		return nil
	case t.active() && (t.run == run || t.run == "" && t.stored()):
	case t.active() || !content || s.doomed:
		return nil
	default:
		t.nextMessage()
		s.watch(watchInterval)
	}
	if t.run, t.doubted = run, false; content || t.state.State == wire.Reconnecting {
		t.state = wire.Turn{State: wire.Running}
	}
	if content {
		t.attempts = attempts{begun: true}
	}
	return t
}

func (s *session) onStream(e *event) {
	d := &e.Data
	if e.Time <= s.readUpTo && (d.Phase != "result" || !s.turn.active()) {
		return
	}
	preamble := e.Stream == "item" && d.Kind == "preamble"
	content := preamble || d.Text != "" && (e.Stream == "assistant" || e.Stream == "thinking") || e.Stream == "tool" && d.Phase == "start"
	t := s.follow(e.RunID, content)
	if t == nil {
		return
	}
	switch {
	case e.Stream == "assistant":
		t.say(d.ItemID, d.Text)
	case e.Stream == "thinking":
		t.think(d.Text)
	case preamble:
		t.preamble(d.ProgressText)
	case e.Stream == "tool":
		s.onTool(t, d)
	case e.Stream == "plan":
		t.plan = d.Steps
	case e.Stream == "compaction" && d.Phase == "end" && d.Completed:
		t.add(&part{kind: kindCompaction})
		t.nextMessage()
	case e.Stream == "lifecycle":
		t.onLifecycle(d)
	}
	s.show(t)
}

func (s *session) onTool(t *turn, d *streamData) {
	switch d.Phase {
	case "start":
		t.start(d.ToolCallID, d.ParentID, d.Name, d.Args)
	case "update":
		t.progress(d.ToolCallID, d.ParentID, d.PartialResult)
		return
	case "result":
		t.end(d.ToolCallID, d.ParentID, d.Name, d.Result, d.IsError)
	default:
		return
	}
	if t.stale {
		s.correct(func(stored *turn) bool { return stored.hasCall(d.ToolCallID) })
	}
}

func (t *turn) onLifecycle(d *streamData) {
	a := &t.attempts
	switch d.Phase {
	case "start":
		a.begun = true
		t.retry(0, 0, "")
		t.nextMessage()
	case "finishing":
		if a.failed = d.Error != ""; a.failed {
			a.failures++
			a.reason, a.detail = d.Observation.Reason, cmp.Or(d.Observation.Preview, d.Error)
		}
	case "fallback_step":
		a.detail = cmp.Or(d.FailureDetail, a.detail)
	}
}

// retry notes that the run goes on. If its last try failed, what that try wrote is void.
func (t *turn) retry(attempt, maxAttempts int, reason string) {
	a := &t.attempts
	if !a.failed && attempt == 0 {
		return
	}
	a.failed = false
	t.retract()
	t.state = wire.Turn{State: wire.Running, Cause: classify(cmp.Or(reason, a.reason), a.detail), Attempt: cmp.Or(attempt, a.failures+1), MaxAttempts: maxAttempts}
}

func (s *session) onChat(e *event) {
	if e.State == "delta" {
		return // the streams have the same text, message by message
	}
	text := e.row().Content.Text()
	if t := s.turn; e.State == "final" && text == "" && !t.attempts.begun && len(t.parts) == 0 && !t.stopping {
		// The session was busy, and the message has been handed to another run.
		if t.active() && (t.run == e.RunID || t.run == "") {
			t.run, s.over[e.RunID] = "", true
			s.watch(recheck)
		}
		return
	}
	t := s.follow(e.RunID, e.State == "final" && s.turn.unsaid(text) != "")
	switch {
	case t == nil:
	case e.State == "status":
		t.retry(e.Retry.Attempt, e.Retry.MaxAttempts, e.Retry.Reason)
		s.show(t)
	case e.State == "final":
		s.onFinal(t, text, e.StopReason)
	case e.StopReason == "restart" && !t.stopping:
		s.over[e.RunID] = true
		s.await()
	case e.State == "aborted" && e.StopReason != "timeout":
		t.conclude(text)
		s.finish(wire.Turn{State: wire.Stopped})
	case e.State == "aborted" || e.State == "error":
		reason := cmp.Or(e.ErrorDetail.Reason, e.ErrorKind, t.attempts.reason)
		s.finish(failure(reason, cmp.Or(e.ErrorDetail.Preview, t.attempts.detail, e.ErrorMessage, e.StopReason)))
	}
}

func (s *session) onFinal(t *turn, text, stopReason string) {
	if t.conclude(text); t.stale || t.hasCutOutput() {
		s.correct(func(stored *turn) bool { return !stored.unfinished })
	}
	state := wire.Turn{State: wire.Done}
	if stopReason == "length" {
		state.State = wire.Truncated
	}
	s.finish(state)
}

// onRow handles a row that was just stored. Only users' rows say what the streams do not.
func (s *session) onRow(e *event) {
	row, t := e.row(), s.turn
	switch {
	case row.Resumes() && s.doomed:
		s.over[row.MessageID()] = true
		s.abort(row.MessageID())
	case row.Resumes() && t.stored() && s.open && !s.over[row.MessageID()] && t.run != row.MessageID():
		t.failOpenTools()
		t.retract()
		t.run, t.state, t.attempts, t.doubted = row.MessageID(), wire.Turn{State: wire.Running}, attempts{begun: true}, false
		s.show(t)
		s.watch(watchInterval)
	case !row.StartsTurn() || !s.open:
	case row.MessageID() == t.id:
		s.acknowledge(row.Record.ID)
	case t.stored() && row.Record.Time > s.readUpTo:
		s.yield(wire.Turn{State: wire.Done})
		next := newTurn(row.MessageID())
		next.user, next.state = row, wire.Turn{State: wire.Running}
		s.doomed, s.unsent = false, false
		s.begin(next, s.fetchFiles([]*turn{next}))
		s.show(next)
		s.watch(watchInterval)
	}
}

// yield ends the turn, if it is active, because another has begun. Its run may go on in that one.
func (s *session) yield(state wire.Turn) {
	t := s.turn
	if !t.active() {
		return
	}
	if t.state.State == wire.Reconnecting && state.State == wire.Done && t.unfinished {
		state.State = wire.Interrupted
	}
	t.run = ""
	s.finish(state)
}

// acknowledge notes that the Gateway has stored the turn's message.
func (s *session) acknowledge(entryID string) {
	// Whatever was stopped before it is behind this message now, and will not be resumed.
	if !s.turn.stored() {
		s.turn.previous, s.doomed = nil, false
	}
	s.mark(wire.UpdateExtras{EntryID: entryID})
}

func (s *session) onChange(e *event) {
	if e.Session == nil || e.SessionKey != s.key {
		return
	}
	s.row, s.unsent = *e.Session, false
	s.doomed = s.doomed && (s.row.Active() || s.row.AwaitsRecovery())
	s.announce()
	if s.turn.active() && !s.row.Active() {
		s.watch(recheck)
	}
}

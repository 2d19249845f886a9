package bridge

import (
	"cmp"
	"slices"
	"time"

	"clawx/acp/wire"
	"clawx/gateway"
	"clawx/gateway/transcript"
)

const (
	// patience is how long a turn waits for the Gateway to come back and resume it.
	patience = 10 * time.Minute
	// watchInterval is how often an active turn is checked, in case its last event was lost.
	watchInterval = 15 * time.Second
	// recheck is the wait before a check when something suggests that the turn is over.
	recheck = 2 * time.Second
	// tailRows is enough for most turns.
	tailRows = 40
)

// watch sets the time of the next check. 0 means none.
func (s *session) watch(after time.Duration) {
	if s.watchdog != nil {
		s.watchdog.Stop()
	}
	if after > 0 {
		s.watchdog = time.AfterFunc(after, func() { s.with(s.key, false, (*session).check) })
	}
}

// await shows that the turn is waiting for the Gateway.
func (s *session) await() {
	t := s.turn
	if t.state.State != wire.Reconnecting || t.giveUp.IsZero() {
		t.giveUp = time.Now().Add(patience)
	}
	t.state, t.unfinished = wire.Turn{State: wire.Reconnecting}, true
	s.show(t)
	s.watch(min(watchInterval, max(time.Until(t.giveUp), recheck)))
}

func (s *session) onDisconnect() {
	if s.turn.active() {
		s.await()
	}
}

func (s *session) onConnect() {
	s.bury()
	if s.open && !s.unsent {
		s.subscribe("sessions.messages.subscribe")
		s.catchUp(true)
		s.announce()
	}
}

func (s *session) check() {
	if !s.turn.active() {
		return
	}
	s.watch(watchInterval)
	s.catchUp(false)
	if t := s.turn; t.state.State == wire.Reconnecting && !time.Now().Before(t.giveUp) {
		s.finish(wire.Turn{State: wire.Interrupted})
	}
}

// bury aborts the run of a turn that was stopped while the Gateway could not be told. The session
// stays doomed until it is at rest.
func (s *session) bury() {
	conn := s.link.current()
	if !s.doomed || conn == nil {
		return
	}
	page, err := transcript.ReadPage(s.ctx, conn, s.key, 0, 1)
	switch {
	case err != nil || page.Session.AwaitsRecovery():
	case page.Session.Active() && !s.turn.active():
		if run := page.InFlight.RunID; s.over[run] || s.hasResumed(conn, run) {
			s.over[run] = true
			s.abort(run)
		}
	default:
		s.doomed = false
	}
}

// hasResumed reports whether a run has stored the row with which it resumes a turn. Aborted before
// that, it can leave its session waiting for a recovery that never comes.
func (s *session) hasResumed(conn *gateway.Conn, run string) bool {
	rows, _ := s.readTail(conn) // if this fails, the row's event or the next connection will do
	return slices.ContainsFunc(rows, func(row transcript.Message) bool { return row.Resumes() && row.MessageID() == run })
}

// catchUp brings the session up to date from the transcript. Unless events were missed, it leaves
// a turn alone that is running as it should.
func (s *session) catchUp(missed bool) {
	conn, t := s.link.current(), s.turn
	if conn == nil {
		return
	}
	page, err := transcript.ReadPage(s.ctx, conn, s.key, 0, 1)
	if err == nil && !missed && page.Session.Active() && t.state.State == wire.Running && t.run != "" {
		return
	}
	var rows transcript.Rows
	if err == nil {
		rows, err = s.readTail(conn)
	}
	if err != nil {
		s.log.Warn("a session could not be brought up to date", "error", err)
		return
	}
	if page.Session.ID != "" {
		s.row = page.Session
	}
	turns := readTurns(rows)
	switch at := indexOf(turns, t.id); {
	case at >= 0:
		s.rejoin(turns[at], page, rows, turns[at+1:])
	case t.active() && page.Session.Active():
		t.state = wire.Turn{State: wire.Running}
		s.show(t)
	case t.active() && page.Session.AwaitsRecovery():
		s.await()
	case t.active() && s.doubt():
	case t.stopping:
		s.finish(wire.Turn{State: wire.Stopped})
	case !t.stored():
		s.giveBack()
	case t.id == "":
		s.yield(wire.Turn{State: wire.Done})
		s.play(page, rows, turns)
	default: // the transcript was replaced, or the message was one that is not kept
		s.yield(wire.Turn{State: wire.Interrupted})
	}
}

// rejoin replaces the last turn's reply with the stored one, and plays the turns after it.
func (s *session) rejoin(stored *turn, page transcript.Page, rows transcript.Rows, later []*turn) {
	t := s.turn
	state := stored.state
	if len(later) == 0 {
		state = stored.standing(page.Session)
		if t.active() && page.Session.Active() {
			state = wire.Turn{State: wire.Running}
		}
	}
	if t.active() && !state.State.Active() && stored.unfinished && len(later) == 0 && s.doubt() {
		return
	}
	if !t.stored() && stored.user != nil {
		s.acknowledge(stored.user.Record.ID)
	}
	if t.rejoined {
		t.rejoined = false
		s.mark(wire.UpdateExtras{Retell: true})
	}
	t.reply, t.unfinished, t.run = stored.reply, stored.unfinished, cmp.Or(stored.run, t.run)
	s.noteRead(rows)
	if len(later) == 0 {
		s.resume(state, page)
		return
	}
	s.yield(state)
	t.failOpenTools()
	s.show(t)
	s.play(page, rows, later)
}

// resume gives the last turn, fresh from the transcript, the state that the Gateway reports.
func (s *session) resume(state wire.Turn, page transcript.Page) {
	t := s.turn
	if s.doomed && t.prompt == nil && state.State.Active() {
		state = wire.Turn{State: wire.Stopped}
	}
	switch state.State {
	case wire.Running:
		t.run, t.state, t.attempts.begun, t.doubted = cmp.Or(page.InFlight.RunID, t.run), state, true, false
		if text := t.unsaid(page.InFlight.Text); text != "" {
			t.nextMessage()
			t.say("", text)
		}
		t.stale = true // what the model has thought so far is in no record yet
		s.show(t)
		s.watch(watchInterval)
	case wire.Reconnecting:
		t.failOpenTools()
		s.await()
	default:
		s.finish(state)
	}
}

// doubt reports whether to look once more before ending a turn that the Gateway shows no sign of.
// A message that has just been sent, or queued, takes a moment to show.
func (s *session) doubt() bool {
	if s.turn.doubted {
		return false
	}
	s.turn.doubted = true
	s.watch(recheck)
	return true
}

// correct replaces the reply with the stored one, if that has got as far as it should.
func (s *session) correct(farEnough func(stored *turn) bool) {
	conn := s.link.current()
	if conn == nil {
		return
	}
	rows, err := s.readTail(conn)
	turns := readTurns(rows)
	if at := indexOf(turns, s.turn.id); err == nil && at >= 0 && farEnough(turns[at]) {
		s.turn.reply = turns[at].reply
		if at == len(turns)-1 {
			s.noteRead(rows)
		}
	}
}

// readTail returns the newest rows, back to the last turn's message if the Gateway has it.
func (s *session) readTail(conn *gateway.Conn) (transcript.Rows, error) {
	for limit := tailRows; ; limit *= 16 {
		rows, err := transcript.Newest(s.ctx, conn, s.key, min(limit, transcript.MaxRows))
		found := slices.ContainsFunc(rows, func(row transcript.Message) bool { return row.MessageID() == s.turn.id })
		if err != nil || found || !rows.HasOlder() || limit >= transcript.MaxRows {
			return rows, err
		}
	}
}

func indexOf(turns []*turn, id string) int {
	return slices.IndexFunc(turns, func(t *turn) bool { return t.id == id })
}

package bridge

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/wire"
)

// What a client without the extras is told in words.
const (
	noteWithdrawn = "\n\n---\n*The text above was cut off and is withdrawn.*\n\n"
	noteCompacted = "*The conversation up to here was summarised to fit the model's context.*\n\n"
)

// view is what the client has seen of a turn.
type view struct {
	texts map[place]*shownText
	tools map[string]*tool
	plan  []planStep
	state wire.Turn
	// tail is the text that the client saw last, if nothing else has come since.
	tail *shownText
}

// place identifies a text across readings of a reply: the nth of its kind after a tool call.
type place struct {
	after, kind string
	nth         int
}

type shownText struct {
	id, text string
}

// show sends what it takes to bring the client's picture of a turn up to date.
func (s *session) show(t *turn) {
	v := &t.view
	if v.texts == nil {
		v.texts, v.tools = map[place]*shownText{}, map[string]*tool{}
	}
	places, present := make([]place, len(t.parts)), map[place]bool{}
	after := ""
	for i, p := range t.parts {
		if p.tool != nil {
			after = p.tool.id
		} else if p.kind == kindCompaction || strings.TrimSpace(p.text) != "" && (!p.flat || s.extras.Load() || !t.state.State.Active()) {
			at := place{after: after, kind: p.kind, nth: 1}
			for present[at] {
				at.nth++
			}
			places[i], present[at] = at, true
		}
	}
	for at, shown := range v.texts {
		if !present[at] {
			s.replaceText(v, at.kind, shown, "")
			delete(v.texts, at)
		}
	}
	for i, p := range t.parts {
		switch {
		case p.tool != nil:
			if s.showTool(v, p.tool); p.tool.name == planTool && p.tool.status == statusDone {
				s.showPlan(v, t.plan)
			}
		case present[places[i]]:
			s.showText(v, places[i], p)
		}
	}
	s.showPlan(v, t.plan)
	s.showState(t)
}

func (s *session) showText(v *view, at place, p *part) {
	text, shown := strings.TrimRight(strings.TrimLeft(p.text, "\r\n"), " \t\r\n"), v.texts[at]
	switch {
	case shown == nil && p.kind == kindCompaction:
		v.texts[at], v.tail = &shownText{}, nil
		s.tell(wire.UpdateExtras{Compacted: true}, wire.ThoughtChunk, noteCompacted)
	case shown == nil:
		shown = &shownText{id: rand.Text(), text: text}
		if v.tail != nil && !s.extras.Load() {
			text = "\n\n" + text // not every editor goes by message ids
		}
		v.texts[at], v.tail = shown, shown
		u := wire.Chunk(p.kind, shown.id, wire.Text(text))
		u.Meta.Extras.EntryID = p.entryID
		s.send(u)
	case shown.text == text:
	case shown == v.tail && strings.HasPrefix(text, shown.text):
		s.send(wire.Chunk(p.kind, shown.id, wire.Text(text[len(shown.text):])))
		shown.text = text
	default:
		s.replaceText(v, p.kind, shown, text)
	}
}

// replaceText takes back what was shown. Plain ACP cannot, so there a note sets the two apart.
func (s *session) replaceText(v *view, kind string, shown *shownText, text string) {
	switch {
	case kind == kindCompaction:
	case s.extras.Load():
		u := wire.Chunk(kind, shown.id, wire.Text(text))
		u.Meta.Extras.Replace = true
		s.send(u)
	case flatten(shown.text) != flatten(text):
		shown.id, v.tail = rand.Text(), shown
		s.send(wire.Chunk(kind, shown.id, wire.Text(noteWithdrawn+text)))
	}
	if shown.text = text; text == "" && v.tail == shown {
		v.tail = nil
	}
}

func (s *session) showTool(v *view, t *tool) {
	before := v.tools[t.id]
	if before == nil {
		v.tail = nil
	}
	if before != t && (before == nil || before.status != t.status || before.output() != t.output()) {
		s.send(t.update(before))
	}
	v.tools[t.id] = t
}

func (s *session) showPlan(v *view, plan []planStep) {
	if plan == nil || slices.Equal(plan, v.plan) {
		return
	}
	v.plan, v.tail = plan, nil
	u := wire.Update{Kind: wire.Plan, Entries: []sdk.PlanEntry{}}
	for _, step := range plan {
		u.Entries = append(u.Entries, sdk.PlanEntry{Content: step.Step, Status: step.Status, Priority: sdk.PlanEntryPriorityMedium})
	}
	s.send(u)
}

func (s *session) showState(t *turn) {
	state := t.state
	if state == t.view.state {
		return
	}
	t.view.state = state
	kind, note := wire.ThoughtChunk, ""
	switch {
	case state.State == wire.Running && state.MaxAttempts > 0:
		note = fmt.Sprintf("%s Attempt %d of %d.", explain(state.Cause), state.Attempt, state.MaxAttempts)
	case state.State == wire.Running && state.Attempt > 0:
		note = fmt.Sprintf("%s Attempt %d.", explain(state.Cause), state.Attempt)
	case state.State == wire.Reconnecting:
		note = "Waiting for the Gateway to come back and resume this reply."
	case t.prompt != nil: // its answer says how it ended
	case state.State == wire.Failed || state.State == wire.Interrupted:
		kind, note = wire.AgentChunk, turnError(state).Error()
	case state.State == wire.Truncated:
		kind, note = wire.AgentChunk, "The model reached its token limit here."
	}
	if note != "" {
		note = "\n\n*" + note + "*\n\n"
	}
	s.tell(wire.UpdateExtras{Turn: &state}, kind, note)
}

// tell sends extras, and to a client that does not understand them the note, if there is one.
func (s *session) tell(extras wire.UpdateExtras, kind, note string) {
	if s.extras.Load() {
		s.send(wire.Mark(extras))
	} else if note != "" {
		s.send(wire.Chunk(kind, rand.Text(), wire.Text(note)))
	}
}

func (s *session) mark(extras wire.UpdateExtras) { s.tell(extras, "", "") }

func (s *session) send(u wire.Update) {
	if s.open {
		s.peer.Notify(sdk.ClientMethodSessionUpdate, wire.Notification{SessionID: s.key, Update: u})
	}
}

// Package transcript is the widget that shows a conversation. Use it on the ui goroutine only.
package transcript

import (
	"maps"
	"slices"
	"time"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/text"
)

// Callbacks are the user's actions. All but ShowMenu, Edit, Fork and Redo must be set.
type Callbacks struct {
	doc.Callbacks
	FileActions
	// Answer gets the option chosen for a permission request.
	Answer func(permissionID string, answer model.Answer)
	// Retry gets the last turn, which failed or was interrupted, to send its message again.
	Retry func(*model.Turn)
	// Edit and Fork get a message to send again in other words, and Redo the last, to be answered anew.
	// Set all three or none.
	Edit, Fork, Redo func(*model.UserMessage)
	// LoadOlder asks for the messages before the first.
	LoadOlder func()
}

// Transcript shows a timeline. Scrolling, selection and Elements are those of the embedded view.
type Transcript struct {
	doc.View
	callbacks Callbacks
	session   api.FileSession

	turns   []*turnView
	older   *doc.Section // nil unless there are older messages
	folds   map[foldKey]bool
	search  search
	tickDue bool
}

// foldKey names something that the user can fold. Its value is whether they left it open.
type foldKey struct{ turn, item string }

// Place is what the reader has done to a chat's view: where they are, and what they have folded.
// The zero value is the end of a chat.
type Place struct {
	position doc.Bookmark
	folds    map[foldKey]bool
}

// New returns a transcript with no conversation.
func New(callbacks Callbacks) *Transcript {
	t := &Transcript{callbacks: callbacks, folds: map[foldKey]bool{}}
	t.Init(t, callbacks.Callbacks)
	return t
}

// Place returns the reader's place, for Open.
func (t *Transcript) Place() Place { return Place{t.Bookmark(), maps.Clone(t.folds)} }

// Open shows another chat at a place. If its timeline is still empty, the place waits for it.
func (t *Transcript) Open(timeline *model.Timeline, at Place) {
	t.Clear()
	t.turns, t.older, t.folds = nil, nil, map[foldKey]bool{}
	maps.Copy(t.folds, at.folds)
	t.GoTo(at.position)
	t.SetTimeline(timeline)
}

// SetTimeline shows a later state of the same chat, or the chat loaded again.
func (t *Transcript) SetTimeline(timeline *model.Timeline) {
	sameTurns := slices.EqualFunc(t.turns, timeline.Turns, func(v *turnView, turn *model.Turn) bool {
		return v.turn == turn || v.Key == keyOf(turn)
	})
	if !sameTurns || timeline.HasOlder != (t.older != nil) {
		t.replaceTurns(timeline)
		t.searchAgain()
		return
	}
	changed := false
	for i, turn := range timeline.Turns {
		changed = t.turns[i].set(turn, i == len(t.turns)-1) || changed
	}
	if changed {
		t.searchAgain()
		t.Refresh()
	}
}

func (t *Transcript) replaceTurns(timeline *model.Timeline) {
	known := make(map[string]*turnView, len(t.turns))
	for _, v := range t.turns {
		known[v.Key] = v
	}
	sections := make([]*doc.Section, 0, len(timeline.Turns)+1)
	if t.older = nil; timeline.HasOlder {
		t.older = &doc.Section{Key: "\x00older", Unanchored: true, Rows: func() []doc.Row {
			return []doc.Row{{Gap: turnGap, Content: olderButton{t}}}
		}}
		sections = append(sections, t.older)
	}
	t.turns = make([]*turnView, len(timeline.Turns))
	for i, turn := range timeline.Turns {
		v := known[keyOf(turn)]
		if v == nil {
			v = newTurnView(t, turn)
		}
		delete(known, v.Key)
		v.set(turn, i == len(t.turns)-1)
		t.turns[i], sections = v, append(sections, &v.Section)
	}
	t.SetSections(sections)
}

// keyOf prefers a replayed turn's entry to its ID, which changes when older turns are loaded.
func keyOf(turn *model.Turn) string {
	if turn.Started.IsZero() && turn.User != nil && turn.User.EntryID != "" {
		return turn.User.EntryID
	}
	return turn.ID
}

// ScrollToTurn puts the turn with an ID at the top.
func (t *Transcript) ScrollToTurn(id string) {
	if at := slices.IndexFunc(t.turns, func(v *turnView) bool { return v.turn.ID == id }); at >= 0 {
		t.ScrollToSection(t.turns[at].Key)
	}
}

// Draw implements text.Drawer. The clock of a running turn ticks only for as long as it is drawn.
func (t *Transcript) Draw(s *text.Surface) {
	if n := len(t.turns); n > 0 && t.turns[n-1].ticking() {
		v := t.turns[n-1]
		elapsed := time.Since(v.turn.Started)
		if seconds := int(elapsed.Seconds()); seconds != v.seconds {
			v.seconds = seconds
			v.Changed()
		}
		if !t.tickDue {
			t.tickDue = true
			loop.After(time.Second-elapsed%time.Second, func() {
				t.tickDue = false
				t.RefreshSoon()
			})
		}
	}
	t.View.Draw(s)
}

type olderButton struct{ t *Transcript }

func (o olderButton) Build(b *doc.Builder) {
	b.CenteredButton(doc.Button{Label: i18n.T("transcript.loadOlder"), Icon: "arrow-up", OnTap: o.t.callbacks.LoadOlder})
}

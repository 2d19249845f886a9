package chat

import (
	"slices"
	"testing"

	"clawx/acp/model"
	"clawx/host/api"
)

func (f *fixture) enqueue(texts ...string) {
	f.t.Helper()
	for _, text := range texts {
		if err := f.Conversations.Enqueue(chatKey, text); err != nil {
			f.t.Fatal(err)
		}
	}
}

func questions(c api.Conversation) (texts []string) {
	for _, turn := range c.Timeline.Turns {
		texts = append(texts, turn.User.Text)
	}
	return texts
}

func TestAQueuePausesAfterAFailureAndGoesOnWhenAsked(t *testing.T) {
	t.Parallel()
	f := start(t, "dies", api.GatewayStatus{})
	f.Conversations.Open(chatKey)
	f.Conversations.change(chatKey, func(c *conversation) {
		c.backlog.messages = []api.Queued{{ID: "a", Text: "Fatal"}, {ID: "b", Text: "One"}, {ID: "c", Text: "Two"}}
	})
	if c := f.until(func(c api.Conversation) bool { return c.QueuePaused }); len(c.Queue) != 2 {
		t.Fatalf("the queue holds %v", c.Queue)
	}
	if err := f.Conversations.EditQueued(chatKey, "b", " \n"); !api.HasCode(err, api.CodeMessageEmpty) {
		t.Errorf("an empty edit gave %v", err)
	}
	if err := f.Conversations.EditQueued(chatKey, "a", "Late"); !api.HasCode(err, api.CodeMessageGone) {
		t.Errorf("an edit of a sent message gave %v", err)
	}
	f.Conversations.MoveQueued(chatKey, "c", -5)
	f.Conversations.HoldQueued(chatKey, "b", true)
	f.Conversations.ResumeQueue(chatKey)
	f.until(func(c api.Conversation) bool { return len(c.Queue) == 1 && c.Timeline.Active() == nil })
	f.Conversations.HoldQueued(chatKey, "b", false)
	got := questions(f.until(func(c api.Conversation) bool { return len(c.Queue) == 0 && c.Timeline.Active() == nil }))
	if !slices.Equal(got[len(got)-2:], []string{"Two", "One"}) {
		t.Errorf("the chat holds %q", got)
	}
}

func TestAQueuedMessageThatCannotGoKeepsItsPlace(t *testing.T) {
	t.Parallel()
	f := start(t, "exits", api.GatewayStatus{})
	f.enqueue("One", "Two")
	c := f.until(func(c api.Conversation) bool { return c.QueuePaused })
	if len(c.Queue) != 2 || c.Queue[0].Text != "One" || f.Conversations.Draft(chatKey) != "" {
		t.Errorf("the queue holds %v and the draft %q", c.Queue, f.Conversations.Draft(chatKey))
	}
}

func TestAQueuedMessageThatArrivedDuringAQuitIsNotSentAgain(t *testing.T) {
	out := newOutgoing("One", nil)
	b := backlog{messages: []api.Queued{{ID: "b", Text: "Two"}}}
	b.messages = b.with(out)
	if b.dropArrived(&model.Timeline{Turns: []*model.Turn{out.turn}}); len(b.messages) != 1 || b.messages[0].Text != "Two" {
		t.Errorf("the queue holds %v", b.messages)
	}
}

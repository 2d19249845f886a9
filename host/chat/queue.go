package chat

import (
	"crypto/rand"
	"encoding/json"
	"path/filepath"
	"slices"

	"clawx/acp/model"
	"clawx/host/api"
)

// backlog is a chat's queue of messages. Its slice is replaced, never changed, since Get hands it out.
type backlog struct {
	messages []api.Queued
	// held is the ID of the message that is being edited.
	held string
	// rushed sends the first message whatever paused says, and whatever ends the reply before it.
	paused, rushed bool
}

func (b *backlog) due() bool {
	return len(b.messages) > 0 && (!b.paused || b.rushed) && b.messages[0].ID != b.held
}

func (b *backlog) index(id string) int {
	return slices.IndexFunc(b.messages, func(m api.Queued) bool { return m.ID == id })
}

func (b *backlog) move(from, to int) {
	moved := b.messages[from]
	b.messages = slices.Insert(slices.Delete(slices.Clone(b.messages), from, from+1), to, moved)
}

// dropArrived forgets a message that the Gateway stored just as the app last ended.
func (b *backlog) dropArrived(t *model.Timeline) {
	b.messages = slices.DeleteFunc(slices.Clone(b.messages), func(m api.Queued) bool {
		return slices.ContainsFunc(t.Turns, func(turn *model.Turn) bool { return turn.ID == m.ID })
	})
}

// with returns the messages, led by one that has left the queue.
func (b *backlog) with(out *outgoing) []api.Queued {
	first := api.Queued{ID: out.turn.ID, Text: out.turn.User.Text, Files: withPaths(out.turn.User.Attachments, nil)}
	return append([]api.Queued{first}, b.messages...)
}

func encodeQueue(messages []api.Queued) string {
	if len(messages) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(messages) // it holds only strings
	return string(encoded)
}

// dequeue makes the first message the outgoing one, if its time has come. That is not before the
// chat is loaded, which shows whether the message has already arrived.
func (c *conversation) dequeue() {
	b := &c.backlog
	if len(b.messages) == 0 {
		*b = backlog{}
	}
	if !b.due() || c.outgoing != nil || c.client == nil || c.loading != nil || c.timeline.Active() != nil {
		return
	}
	var files []*model.Attachment
	for _, path := range b.messages[0].Files {
		files = append(files, &model.Attachment{Name: api.SafeName(filepath.Base(path)), URI: fileURL(path)})
	}
	c.outgoing, c.err = newOutgoing(b.messages[0].Text, files), nil
	c.outgoing.queued, b.messages, b.rushed = true, b.messages[1:], false
}

// filesOf returns a message's files ready to be staged. Those of a queued one are only paths so far.
func (cs *Conversations) filesOf(key string, out *outgoing) ([]*model.Attachment, error) {
	if !out.queued {
		return out.turn.User.Attachments, nil
	}
	var files []*model.Attachment
	for _, path := range withPaths(out.turn.User.Attachments, nil) {
		ready, err := cs.Prepare(cs.life, key, path)
		if err != nil {
			return nil, err
		}
		files = append(files, ready.File)
	}
	return files, checkTotal(files)
}

// Enqueue implements api.Queues.
func (cs *Conversations) Enqueue(key, text string, files ...*model.Attachment) error {
	text, err := cs.checkMessage(key, text, files)
	if err == nil {
		cs.change(key, func(c *conversation) {
			c.takeFromDraft(text, files)
			c.backlog.messages = append(slices.Clone(c.backlog.messages), api.Queued{ID: rand.Text(), Text: text, Files: withPaths(files, nil)})
		})
	}
	return err
}

// changeQueued runs fn with the place of a message, unless that has gone out.
func (cs *Conversations) changeQueued(key, id string, fn func(c *conversation, at int)) {
	cs.change(key, func(c *conversation) {
		if at := c.backlog.index(id); at >= 0 {
			fn(c, at)
		}
	})
}

// HoldQueued implements api.Queues.
func (cs *Conversations) HoldQueued(key, id string, held bool) {
	cs.changeQueued(key, id, func(c *conversation, _ int) {
		if c.backlog.held = ""; held {
			c.backlog.held = id
		}
	})
}

// EditQueued implements api.Queues.
func (cs *Conversations) EditQueued(key, id, text string) error {
	err := invalid(api.CodeMessageGone)
	cs.changeQueued(key, id, func(c *conversation, at int) {
		if text, err = cleanText(text, len(c.backlog.messages[at].Files) > 0); err == nil {
			c.backlog.messages = slices.Clone(c.backlog.messages)
			c.backlog.messages[at].Text = text
		}
	})
	return err
}

// RemoveQueued implements api.Queues.
func (cs *Conversations) RemoveQueued(key, id string) {
	cs.changeQueued(key, id, func(c *conversation, at int) {
		c.backlog.messages = slices.Delete(slices.Clone(c.backlog.messages), at, at+1)
	})
}

// MoveQueued implements api.Queues.
func (cs *Conversations) MoveQueued(key, id string, places int) {
	cs.changeQueued(key, id, func(c *conversation, at int) {
		c.backlog.move(at, max(0, min(at+places, len(c.backlog.messages)-1)))
	})
}

// SendQueuedNow implements api.Queues.
func (cs *Conversations) SendQueuedNow(key, id string) {
	cs.changeQueued(key, id, func(c *conversation, at int) {
		c.backlog.move(at, 0)
		c.backlog.rushed, c.err = true, nil
		cs.stopReply(c)
	})
}

// ResumeQueue implements api.Queues.
func (cs *Conversations) ResumeQueue(key string) {
	cs.change(key, func(c *conversation) { c.backlog.paused, c.err = false, nil })
}

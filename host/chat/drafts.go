package chat

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"clawx/config/store"
)

const lastChatSetting store.Setting[string] = "chat.last"

// newConversations restores the drafts. A message that was on its way is a draft again.
// A queue starts paused, since the reply that it waited for was cut short.
func newConversations(s *shared, list *List) (*Conversations, error) {
	cs := &Conversations{shared: s, list: list, all: map[string]*conversation{}}
	drafts, err := s.Store.Drafts(s.life)
	var lastErr error
	cs.last, lastErr = lastChatSetting.Get(s.life, s.Store)
	for _, d := range drafts {
		c := cs.find(d.Key)
		c.saved, c.draft, c.unsent, c.workspace = d, joinDrafts(d.Sending, d.Text), d.Unsent, d.Workspace
		c.options, _ = url.ParseQuery(d.Options) // it was written by Encode
		c.files = strings.FieldsFunc(d.Files, func(r rune) bool { return r == 0 })
		if c.backlog.paused = d.Queue != ""; c.backlog.paused {
			err = errors.Join(err, json.Unmarshal([]byte(d.Queue), &c.backlog.messages))
		}
	}
	stops, stopsErr := owedStopsSetting.Get(s.life, s.Store)
	for key, turn := range stops {
		cs.find(key).owed.turn = turn
	}
	return cs, errors.Join(err, lastErr, stopsErr)
}

func joinDrafts(returned, typed string) string {
	if returned == "" || strings.TrimSpace(typed) == "" {
		return returned + typed
	}
	return returned + "\n\n" + typed
}

// Draft implements api.Conversations.
func (cs *Conversations) Draft(key string) string {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return cs.find(key).draft
}

// SetDraft implements api.Conversations.
func (cs *Conversations) SetDraft(key, text string) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if !cs.hasClosed {
		c := cs.find(key)
		c.draft = text
		cs.saveDraft(c)
	}
}

func (cs *Conversations) saveDraft(c *conversation) {
	d := store.Draft{Key: c.key, Text: c.draft}
	paths, queue := c.files, c.backlog.messages
	switch out := c.outgoing; {
	case out == nil || out.arrived:
	case out.queued:
		queue = c.backlog.with(out)
	default:
		d.Sending, paths = out.turn.User.Text, withPaths(out.turn.User.Attachments, paths)
	}
	d.Queue = encodeQueue(queue)
	for _, path := range paths {
		d.Files += path + "\x00"
	}
	if c.unsent && (d.Text != "" || d.Sending != "" || d.Files != "" || d.Queue != "" || c.key == cs.last) {
		d.Unsent, d.Workspace, d.Options = true, c.workspace, c.options.Encode()
	}
	if d != c.saved {
		c.saved = d
		cs.saver.save("draft "+c.key, func(ctx context.Context) error { return cs.Store.SaveDraft(ctx, d) })
	}
}

func (cs *Conversations) setLast(key string) {
	if key != cs.last {
		cs.last = key
		cs.saver.save("last chat", func(ctx context.Context) error { return lastChatSetting.Set(ctx, cs.Store, key) })
	}
}

// onDeleted forgets what is kept here of a chat that the user has deleted.
func (cs *Conversations) onDeleted(key string) {
	cs.change(key, func(c *conversation) {
		cs.setOwedStop(c, owedStop{})
		if c.draft, c.files, c.backlog, c.outdated = "", nil, (backlog{}), true; cs.last == key {
			cs.setLast("")
		}
	})
}

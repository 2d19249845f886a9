package chat

import (
	"context"
	"maps"
	"slices"
	"time"

	"clawx/acp"
	"clawx/acp/model"
	"clawx/acp/timeline"
	"clawx/acp/wire"
	"clawx/host/api"
)

// listener is Conversations as the bridge's client sees it.
type listener Conversations

// Update implements acp.Handler. It drops what is for no chat that is open on that bridge.
func (l *listener) Update(from *acp.Client, key string, update wire.Update) {
	cs := (*Conversations)(l)
	cs.mu.Lock()
	defer cs.mu.Unlock()
	switch c := cs.all[key]; {
	case c == nil || cs.hasClosed:
		cs.note(key, "update.not-open", 1)
	case c.loading != nil && c.loading.client == from:
		c.loading.replay = append(c.loading.replay, update)
	case c.client == from:
		extras := update.Meta.Extras
		// Another bridge does not say when a message is stored, but a reply proves it.
		if out := c.outgoing; out != nil && out.sent && (extras.EntryID != "" || update.Kind == wire.AgentChunk || update.Kind == wire.ToolCall) {
			out.arrived, c.unsent = true, false
		}
		next := timeline.Apply(c.timeline, time.Now(), update)
		if extras.Retell {
			next = withRequests(c, next)
		}
		cs.note(key, "update.applied", 1)
		cs.show(c, next)
		cs.advance(c)
	default:
		cs.note(key, "update.stale", 1)
	}
}

// show replaces the timeline, and settles the turn that was active if it no longer is.
func (cs *Conversations) show(c *conversation, next *model.Timeline) {
	turn := c.timeline.Active()
	c.timeline = next
	if now := next.Active(); turn == nil || now != nil && now.ID == turn.ID {
		return
	}
	at := slices.IndexFunc(next.Turns, func(t *model.Turn) bool { return t.ID == turn.ID })
	if at < 0 {
		return
	}
	turn = next.Turns[at]
	cs.cancelRequests(c)
	if turn.State != model.TurnDone && !c.backlog.rushed {
		c.backlog.paused = true
	}
	if turn.State == model.TurnDone || turn.State == model.TurnTruncated {
		cs.startReading(c, true)
	}
	cs.Publish(api.TurnEnded{Key: c.key, Title: cs.list.describe(c.key).Title, Turn: turn})
	if out := c.outgoing; out != nil && out.turn.ID == turn.ID {
		c.outgoing, c.unsent = nil, false
		out.ended <- turn
	}
}

// Request implements acp.Handler. A request waits in its chat whether or not that is loaded.
func (l *listener) Request(key string, r *acp.Request) {
	cs, id := (*Conversations)(l), r.Permission.ID
	cs.change(key, func(c *conversation) {
		if c.requests == nil {
			c.requests = map[string]*acp.Request{}
		}
		cs.note(key, "permission.asked", 1)
		c.requests[id], c.timeline = r, timeline.Ask(c.timeline, r.Permission)
		if id != c.ticking {
			cs.Publish(api.PermissionRequested{Key: key, Title: cs.list.describe(key).Title, Permission: r.Permission})
		}
	})
	context.AfterFunc(r.Context, func() {
		cs.change(key, func(c *conversation) {
			if c.requests[id] == r {
				cs.resolve(c, r, nil)
			}
		})
	})
}

// Answer implements api.Conversations. An answer that the request does not offer is ignored.
func (cs *Conversations) Answer(key, permissionID string, answer model.Answer) {
	cs.change(key, func(c *conversation) {
		if r := c.requests[permissionID]; r != nil && r.Accepts(answer) {
			if cs.resolve(c, r, &answer); r.Permission.Several {
				c.ticking = permissionID
			}
		}
	})
}

// resolve ends a request with an answer, or cancels it.
func (cs *Conversations) resolve(c *conversation, r *acp.Request, answer *model.Answer) {
	delete(c.requests, r.Permission.ID)
	shown := answer
	if answer == nil {
		c.queue.Add(r.Cancel)
	} else {
		c.queue.Add(func() { r.Answer(*answer) })
		if r.Secret && answer.Text != "" {
			shown = &model.Answer{Text: "••••••••"}
		}
	}
	c.timeline = timeline.Resolve(c.timeline, r.Permission.ID, shown)
}

func (cs *Conversations) cancelRequests(c *conversation) {
	for _, r := range c.requests {
		cs.resolve(c, r, nil)
	}
}

// withRequests adds the waiting requests to a timeline, since no replay has them.
func withRequests(c *conversation, t *model.Timeline) *model.Timeline {
	for _, id := range slices.Sorted(maps.Keys(c.requests)) {
		t = timeline.Ask(t, c.requests[id].Permission)
	}
	return t
}

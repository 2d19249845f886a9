package chat

import (
	"context"
	"time"

	"clawx/acp"
	"clawx/acp/model"
	"clawx/acp/timeline"
	"clawx/acp/wire"
	"clawx/config/store"
)

const (
	// stopGrace is how long a stopped turn waits for the bridge's last word before it ends without.
	stopGrace = 2 * time.Second
	// hangLimit is how long after that a bridge may stay silent before it is replaced.
	hangLimit = 2 * time.Minute
)

// owedStopsSetting holds the turn of each owedStop, by chat.
const owedStopsSetting store.Setting[map[string]string] = "chat.stops"

// owedStop is a Stop made while the Gateway was away, which would resume the turn on its return.
// The bridge that was told sees to it, but stores nothing, so each later bridge is told again.
type owedStop struct {
	turn string
	told *acp.Client
}

func (s owedStop) due() bool { return s.turn != "" && s.told == nil }

func (cs *Conversations) setOwedStop(c *conversation, stop owedStop) {
	if c.owed == stop {
		return
	}
	c.owed = stop
	turns := map[string]string{}
	for key, each := range cs.all {
		if each.owed.turn != "" {
			turns[key] = each.owed.turn
		}
	}
	cs.saver.save("stops", func(ctx context.Context) error { return owedStopsSetting.Set(ctx, cs.Store, turns) })
}

// oweStop remembers the stopping of the active turn, if the Gateway cannot hear of it now.
func (cs *Conversations) oweStop(c *conversation) {
	if active := c.timeline.Active(); active != nil && active.State == model.TurnReconnecting {
		cs.setOwedStop(c, owedStop{active.ID, c.client})
	}
}

// payStop follows a load. It stops the turn again if that is still under way.
func (cs *Conversations) payStop(c *conversation) {
	if !c.owed.due() {
		return
	}
	active, turn := c.timeline.Active(), c.owed.turn
	if cs.setOwedStop(c, owedStop{}); active != nil && active.ID == turn {
		cs.stopReply(c)
	}
}

// Stop implements api.Conversations. A message that is still waiting goes back to the draft.
func (cs *Conversations) Stop(key string) {
	cs.change(key, func(c *conversation) {
		if c.outgoing != nil && !c.outgoing.sent {
			cs.giveBack(c, nil)
		}
		c.backlog.paused, c.backlog.rushed = true, false
		cs.stopReply(c)
	})
}

func (cs *Conversations) stopReply(c *conversation) {
	active := c.timeline.Active()
	if active == nil {
		return
	}
	c.queue.Add(func() {
		cs.mu.Lock()
		client := c.client
		cs.mu.Unlock()
		if client != nil {
			client.Cancel(c.key)
		}
	})
	cs.oweStop(c)
	cs.cancelRequests(c)
	c.voidReading()
	time.AfterFunc(stopGrace, func() { cs.forceStop(c.key, active) })
}

// forceStop frees the composer when the Gateway or the bridge is too slow to confirm a stop.
func (cs *Conversations) forceStop(key string, stopped *model.Turn) {
	cs.change(key, func(c *conversation) {
		if active := c.timeline.Active(); active == nil || active.ID != stopped.ID || !active.Started.Equal(stopped.Started) {
			return
		}
		cs.show(c, timeline.SetState(c.timeline, time.Now(), wire.Turn{State: wire.Stopped}))
		out, client := c.prompting, c.client
		time.AfterFunc(hangLimit, func() {
			cs.change(key, func(c *conversation) {
				if out != nil && c.prompting == out && client != nil {
					cs.workers.Go(func() { _, _ = cs.bridges.replace(client) })
				}
			})
		})
	})
}

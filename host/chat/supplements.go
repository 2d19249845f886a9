package chat

import (
	"context"
	"reflect"
	"time"

	"clawx/acp/model"
	"clawx/gateway"
	"clawx/history"
	"clawx/host/files"
)

// secondRead follows a first read, since the Gateway rewrites a reply's media just after storing it.
const secondRead = 1500 * time.Millisecond

// reading is one round of reads. It counts only while it is its conversation's: a load, a prompt,
// a Stop, a newer round or leaving the chat voids it.
type reading struct{ cancel context.CancelFunc }

func (c *conversation) voidReading() {
	if c.reading != nil {
		c.reading.cancel()
		c.reading = nil
	}
}

// startReading reads what the transcript adds to the timeline: at once, and with twice again soon after.
func (cs *Conversations) startReading(c *conversation, twice bool) {
	c.voidReading()
	ctx, cancel := context.WithCancel(cs.life)
	round, key := &reading{cancel}, c.key
	c.reading = round
	cs.workers.Go(func() {
		defer cancel()
		second := time.After(secondRead)
		if cs.read(ctx, key, round); twice {
			select {
			case <-second:
				cs.read(ctx, key, round)
			case <-ctx.Done():
			}
		}
	})
}

// read leaves the timeline alone if it fails.
func (cs *Conversations) read(ctx context.Context, key string, round *reading) {
	cs.mu.Lock()
	timeline, current := cs.find(key).timeline, cs.find(key).reading == round
	cs.mu.Unlock()
	if !current {
		return
	}
	var supplements map[string]*model.Supplement
	var scheduled []*model.Turn
	var err error
	if len(timeline.Turns) > 0 {
		supplements, err = history.Read(ctx, cs.Runtime, key, timeline)
	} else if history.IsSchedule(key) {
		scheduled, err = history.ScheduledRuns(ctx, cs.Runtime, key)
	}
	if err != nil {
		cs.note(key, "supplement.failed", 1)
		cs.Log.Debug("reading a transcript", "error", err)
		return
	}
	cs.change(key, func(c *conversation) {
		if c.reading == round {
			cs.note(key, "supplement.applied", len(supplements)+len(scheduled))
			c.view.supplement(supplements, scheduled)
		} else {
			cs.note(key, "supplement.stale", len(supplements)+len(scheduled))
		}
	})
}

// supplement takes in a read. Turns that have dropped out of its reach keep what they had.
func (v *view) supplement(supplements map[string]*model.Supplement, scheduled []*model.Turn) {
	if v.supplements == nil {
		v.supplements = map[string]*model.Supplement{}
	}
	for id, supplement := range supplements {
		if !reflect.DeepEqual(supplement, v.supplements[id]) {
			v.supplements[id], v.source = supplement, nil
		}
	}
	if scheduled != nil {
		v.scheduled, v.source = scheduled, nil
	}
}

func (cs *Conversations) onGatewayEvent(event gateway.Event) {
	if key, ok := history.ImageTaskEnded(event); ok {
		cs.changeEach(func(c *conversation) bool { return c.key == key && c.generation != 0 }, func(c *conversation) { cs.startReading(c, true) })
	}
}

// FileContext implements files.Sessions.
func (cs *Conversations) FileContext(key string) (files.Context, bool) {
	remote := cs.Runtime.Status().Gateway.Remote
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c := cs.all[key]
	if c == nil || c.generation == 0 {
		return files.Context{}, false
	}
	return files.Context{Generation: c.generation, Root: c.root, Cwd: c.root, Remote: remote}, true
}

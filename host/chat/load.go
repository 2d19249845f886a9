package chat

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"path/filepath"
	"time"

	"clawx/acp"
	"clawx/acp/model"
	"clawx/acp/timeline"
	"clawx/acp/wire"
	"clawx/gateway"
	"clawx/history"
	"clawx/host/api"
)

const (
	loadTimeout = 2 * time.Minute
	// olderStep is how many more messages each LoadOlder brings.
	olderStep = 5000
)

// load is one attempt to open a chat on the bridge. It counts only while it is its conversation's.
type load struct {
	// abandon ends its wait for the Gateway.
	abandon context.CancelFunc
	client  *acp.Client
	// replay is shown in one step, once it is complete.
	replay []wire.Update
	root   string
}

// Reload implements api.Conversations.
func (cs *Conversations) Reload(key string) {
	cs.change(key, func(c *conversation) { c.err, c.outdated = nil, c.loading == nil })
}

// LoadOlder implements api.Conversations.
func (cs *Conversations) LoadOlder(key string) {
	cs.change(key, func(c *conversation) {
		if c.timeline.HasOlder && c.loading == nil && !c.outdated {
			c.err, c.outdated, c.older = nil, true, c.older+olderStep
		}
	})
}

// retryLoads repeats the loads that failed for want of a Gateway or a bridge, and loads the chats
// that are owed a Stop.
func (cs *Conversations) retryLoads() {
	cs.changeEach(func(c *conversation) bool {
		return c.owed.due() || c.err != nil && (c.err.Code == api.CodeGatewayDown || c.err.Code == api.CodeBridgeFailed)
	}, func(c *conversation) { c.err = nil })
}

// onReplaced reloads a chat that was cleared or deleted.
func (cs *Conversations) onReplaced(key string) {
	cs.change(key, func(c *conversation) { c.outdated = true })
}

func (cs *Conversations) onAgentsChanged() {
	cs.changeEach(func(c *conversation) bool { return c.key == cs.open }, func(*conversation) {})
}

func (cs *Conversations) onBridgeGone(client *acp.Client) {
	cs.changeEach(func(c *conversation) bool { return c.client == client }, func(c *conversation) { c.client = nil })
	cs.changeEach(func(c *conversation) bool { return c.owed.told == client }, func(c *conversation) { c.owed.told = nil })
}

func (cs *Conversations) startLoad(c *conversation) {
	l := &load{}
	var waiting context.Context
	waiting, l.abandon = context.WithCancel(cs.life)
	c.loading, c.outdated = l, false
	c.voidReading()
	c.queue.Add(func() {
		defer l.abandon()
		session, err := cs.fetch(waiting, c.key, l)
		l.root = realFolder(cmp.Or(session.Cwd, cs.Get(c.key).Workspace))
		kept := false
		cs.change(c.key, func(c *conversation) {
			if c.loading == l {
				c.loading, kept = nil, err == nil
				cs.loaded(c, l, session, err)
			} else {
				cs.note(c.key, "load.stale", len(l.replay))
			}
		})
		if !kept && l.client != nil {
			cs.closeSession(l.client, c.key)
		}
	})
}

// fetch has the bridge start or replay a chat. A missing folder ends it, and none is put in its place.
func (cs *Conversations) fetch(waiting context.Context, key string, l *load) (session acp.Session, err error) {
	client, err := cs.bridges.ready(waiting)
	if err != nil {
		return session, err
	}
	cs.mu.Lock()
	c := cs.find(key)
	l.client = client
	workspace, chosen, unsent, older := cs.workspace(c), c.workspace != "", c.unsent, c.older
	options := maps.Clone(c.options)
	cs.mu.Unlock()
	if err := cs.list.checkFolder(workspace, unsent); err != nil {
		return session, err
	}
	cwd := workspace
	if client.HasExtras() && !chosen {
		cwd = "" // the bridge knows better than a list that may be stale
	}
	ctx, cancel := context.WithTimeout(cs.life, loadTimeout)
	defer cancel()
	if unsent {
		if session, err = client.New(ctx, key, cwd); err != nil || session.Unsent || !client.HasExtras() {
			session.Unsent = true
			for _, id := range []string{model.OptionModel, model.OptionThinking} {
				if err != nil || !options.Has(id) {
					continue
				}
				if restored, refusal := client.SetOption(ctx, key, id, options.Get(id)); refusal == nil { // a model may have been removed
					session.Options = restored
				}
			}
			return session, err
		}
		// It was sent after all, just before the app last ended.
	}
	if session, err = client.Load(ctx, key, cwd, older); err == nil && session.Cwd != "" && !session.Unsent {
		err = cs.list.checkFolder(session.Cwd, false)
	}
	return session, err
}

func (cs *Conversations) loaded(c *conversation, l *load, session acp.Session, err error) {
	now := time.Now()
	if err != nil {
		cs.note(c.key, "load.failed", 1)
		c.client, c.err = nil, api.AsError(explain(err))
		c.backlog.paused, c.backlog.rushed = true, false
		if c.timeline.Active() != nil {
			cs.show(c, timeline.SetState(c.timeline, now, wire.Turn{State: wire.Interrupted}))
		}
		if c.outgoing != nil {
			cs.giveBack(c, c.err)
		}
		return
	}
	if c.client, c.unsent = l.client, session.Unsent; !c.unsent && session.Cwd != "" {
		c.workspace = session.Cwd
	}
	fresh := timeline.Apply(&model.Timeline{Commands: c.timeline.Commands}, now, optionsUpdate(session))
	cs.show(c, withRequests(c, keepTimes(timeline.Apply(fresh, now, l.replay...), c.timeline, now)))
	c.backlog.dropArrived(c.timeline)
	cs.payStop(c)
	cs.note(c.key, "load.shown", len(l.replay))
	cs.generations++
	c.generation, c.root, c.view = cs.generations, l.root, view{}
	c.view.of(c.timeline, cs.workspace(c)) // here, rather than when the window asks
	if !c.unsent || history.IsSchedule(c.key) {
		cs.startReading(c, false)
	}
}

// realFolder resolves links as far as the path exists: an agent's workspace is made at its first turn.
func realFolder(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); filepath.IsAbs(path) && parent != path {
		return filepath.Join(realFolder(parent), filepath.Base(path))
	}
	return path
}

func optionsUpdate(session acp.Session) wire.Update {
	return wire.Update{Kind: wire.Options, Options: session.Options}
}

// keepTimes carries the durations measured here over to a timeline that nobody has seen yet.
func keepTimes(fresh, old *model.Timeline, now time.Time) *model.Timeline {
	timed := map[string]*model.Turn{}
	for _, turn := range old.Turns {
		if !turn.Started.IsZero() {
			timed[turn.ID] = turn
		}
	}
	for _, turn := range fresh.Turns {
		if before := timed[turn.ID]; before != nil && !turn.State.Active() {
			if turn.Started, turn.Took = before.Started, before.Took; before.State.Active() {
				turn.Took = now.Sub(before.Started)
			}
		} else if before != nil && before.State.Active() {
			turn.Started = before.Started
		}
	}
	return fresh
}

// release frees a chat that is neither on screen nor at work. The next visit replays it.
func (cs *Conversations) release(c *conversation) {
	if c.loading != nil {
		c.loading.abandon()
	}
	// An unsent chat stays open on the bridge while it has a draft, which is then ready to go.
	if client := c.client; client != nil && (!c.unsent || !c.hasDraft()) {
		c.client = nil
		c.queue.Add(func() { cs.closeSession(client, c.key) })
	}
	c.voidReading()
	if c.loading, c.err, c.older = nil, nil, 0; c.client == nil {
		c.timeline, c.view, c.generation = withRequests(c, emptyTimeline), view{}, 0
	}
}

func (cs *Conversations) closeSession(client *acp.Client, key string) {
	ctx, cancel := context.WithTimeout(cs.life, gateway.CallTimeout)
	defer cancel()
	if err := client.Close(ctx, key); err != nil {
		cs.Log.Debug("closing a session", "error", err)
	}
}

// SetOption implements api.Conversations.
func (cs *Conversations) SetOption(ctx context.Context, key, optionID, value string) error {
	ctx, cancel := context.WithTimeout(ctx, gateway.CallTimeout)
	defer cancel()
	cs.mu.Lock()
	client := cs.find(key).client
	cs.mu.Unlock()
	if client == nil {
		return &api.Error{Kind: api.Unsupported, Code: api.CodeGatewayDown}
	}
	options, err := client.SetOption(ctx, key, optionID, value)
	if err == nil {
		(*listener)(cs).Update(client, key, optionsUpdate(acp.Session{Options: options}))
		cs.change(key, func(c *conversation) {
			if c.options == nil {
				c.options = url.Values{}
			}
			c.options.Set(optionID, value)
		})
	}
	return explain(err)
}

package mcp

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"

	"clawx/config/store"
	"clawx/host/api"
)

// parallelChecks keeps a pasted list of servers from starting all at once.
const parallelChecks = 2

// outcome is how a check ended. Code is "" for a server that works.
type outcome struct {
	Tools  []api.MCPTool
	Code   api.Code
	Detail string
}

// outcomes are stored so that the page shows them without running anything.
const outcomes store.Setting[map[string]outcome] = "mcp-checks"

// checks runs checks in the background, and remembers each for as long as its definition is unchanged.
type checks struct {
	store   *store.Store
	publish func(api.Event)
	probe   func(context.Context, definition) outcome
	life    context.Context
	end     context.CancelFunc
	work    sync.WaitGroup
	slots   chan struct{}

	// mu also guards the stored outcomes.
	mu      sync.Mutex
	running map[string]bool
}

func newChecks(db *store.Store, publish func(api.Event), probe func(context.Context, definition) outcome) *checks {
	c := &checks{store: db, publish: publish, probe: probe, slots: make(chan struct{}, parallelChecks), running: map[string]bool{}}
	c.life, c.end = context.WithCancel(context.Background())
	return c
}

func (c *checks) close() {
	c.mu.Lock()
	c.end()
	c.mu.Unlock()
	c.work.Wait()
}

// key is the same for definitions that run the same thing. d must be concealed.
func (d definition) key() string {
	d.options = options{}
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(d.text())))
}

func (c *checks) fill(ctx context.Context, server *api.MCPServer, d definition) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	all, err := outcomes.Get(ctx, c.store)
	switch last, checked := all[d.key()]; {
	case c.running[d.key()]:
		server.State = api.MCPChecking
	case !checked:
		server.State = api.MCPUnchecked
	case last.Code != "":
		server.State, server.Problem = api.MCPFailed, &api.Error{Kind: api.Internal, Code: last.Code, Detail: last.Detail}
	default:
		server.State, server.Tools = api.MCPReady, last.Tools
	}
	return err
}

// start checks d, and files the outcome under its concealed form.
func (c *checks) start(concealed, d definition) {
	defer c.publish(api.MCPChanged{})
	c.mu.Lock()
	defer c.mu.Unlock()
	key := concealed.key()
	if c.running[key] || c.life.Err() != nil {
		return
	}
	c.running[key] = true
	c.work.Go(func() {
		c.slots <- struct{}{}
		result := c.probe(c.life, d)
		<-c.slots
		err := c.update(c.life, func(all map[string]outcome) { all[key] = result })
		c.mu.Lock()
		delete(c.running, key)
		c.mu.Unlock()
		if err != nil && c.life.Err() == nil {
			c.publish(api.StoreFailed{Err: api.AsError(err)})
		}
		c.publish(api.MCPChanged{})
	})
}

func (c *checks) keepOnly(ctx context.Context, current []definition) error {
	return c.update(ctx, func(all map[string]outcome) {
		maps.DeleteFunc(all, func(key string, _ outcome) bool {
			return !slices.ContainsFunc(current, func(d definition) bool { return d.key() == key })
		})
	})
}

func (c *checks) update(ctx context.Context, change func(map[string]outcome)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	all, err := outcomes.Get(ctx, c.store)
	if err != nil {
		return err
	} else if all == nil {
		all = map[string]outcome{}
	}
	change(all)
	return outcomes.Set(ctx, c.store, all)
}

// Package bridge is an ACP agent in front of an OpenClaw Gateway. It stores nothing.
//
// Each session has a queue on which all its calls and events run, one at a time. A turn is kept
// as a reply, which events change and the transcript can replace, and a view, which tells the
// client how the reply differs from what it has seen.
package bridge

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/hashicorp/go-hclog"

	"clawx/acp/jsonrpc"
	"clawx/acp/serial"
	"clawx/acp/sessionkey"
	"clawx/acp/wire"
	"clawx/gateway"
)

// farewell is how long the turns of a client that has left get to stop.
const farewell = 2 * time.Second

// Options configure a bridge.
type Options struct {
	// Endpoint is asked before each attempt to connect.
	Endpoint func(context.Context) (gateway.Endpoint, error)
	// Dial holds the network settings. The bridge fills in the rest.
	Dial    gateway.Options
	Version string
	// Log may be nil. It must not write to the bridge's output.
	Log hclog.Logger
}

type bridge struct {
	ctx      context.Context
	version  string
	log      hclog.Logger
	peer     *jsonrpc.Peer
	link     *link
	catalog  *catalog
	requests *requests
	workers  sync.WaitGroup
	// extras is true if the client understands package wire's extras.
	extras atomic.Bool

	mu       sync.Mutex
	sessions map[string]*session
	closed   bool
}

// Run serves one client until in or ctx ends. The end of in stops the turns that the client began;
// the end of ctx leaves them running in the Gateway, for another bridge to pick up.
func Run(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if options.Log == nil {
		options.Log = hclog.NewNullLogger()
	}
	b := &bridge{ctx: ctx, version: options.Version, log: options.Log, peer: jsonrpc.NewPeer(out, options.Log), sessions: map[string]*session{}}
	b.link, b.catalog, b.requests = newLink(options), &catalog{}, &requests{bridge: b, open: map[string]*request{}}

	var connecting sync.Once
	left := make(chan struct{})
	go func() {
		defer close(left)
		b.peer.Serve(in, func(r *jsonrpc.Request) {
			b.handle(r)
			// Not before the client has said what it understands.
			connecting.Do(func() { b.spawn(func() { b.link.run(ctx, b.serve) }) })
		})
	}()
	select {
	case <-left:
		b.stopPrompts()
	case <-ctx.Done():
	}
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	cancel()
	b.workers.Wait()
	return nil
}

func (b *bridge) stopPrompts() {
	var stopping sync.WaitGroup
	for _, key := range b.keys() {
		stopping.Add(1)
		if !b.with(key, false, func(s *session) { s.close(); stopping.Done() }) {
			stopping.Done()
		}
	}
	stopped := make(chan struct{})
	b.spawn(func() { stopping.Wait(); close(stopped) })
	select {
	case <-stopped:
	case <-time.After(farewell):
	}
}

func (b *bridge) handle(r *jsonrpc.Request) {
	switch r.Method {
	case sdk.AgentMethodInitialize:
		b.initialize(r)
	case sdk.AgentMethodSessionNew:
		if p := new(sdk.NewSessionRequest); r.Decode(p) {
			b.spawn(func() { b.newSession(r, p) })
		}
	case sdk.AgentMethodSessionLoad, sdk.AgentMethodSessionResume:
		if p := new(sdk.ResumeSessionRequest); r.Decode(p) {
			extras, _ := wire.From[wire.LoadExtras](p.Meta)
			b.inSession(r, p.SessionId, true, func(s *session) { s.load(r, p.Cwd, extras.Older) })
		}
	case sdk.AgentMethodSessionList:
		if p := new(sdk.ListSessionsRequest); r.Decode(p) {
			b.spawn(func() { answer(r)(b.list(p)) })
		}
	case sdk.AgentMethodSessionPrompt:
		if p := new(wire.Prompt); r.Decode(p) {
			b.inSession(r, sdk.SessionId(p.SessionID), p.Meta.Extras.Rejoin, func(s *session) { s.prompt(r, p) })
		}
	case sdk.AgentMethodSessionCancel:
		if p := new(sdk.CancelNotification); r.Decode(p) {
			b.inSession(r, p.SessionId, false, (*session).cancel)
		}
	case sdk.AgentMethodSessionClose:
		if p := new(sdk.CloseSessionRequest); r.Decode(p) {
			b.inSession(r, p.SessionId, false, func(s *session) { s.close(); r.Reply(struct{}{}, nil) })
		}
	case sdk.AgentMethodSessionSetConfigOption:
		if p := new(sdk.SetSessionConfigOptionValueId); r.Decode(p) {
			b.inSession(r, p.SessionId, false, func(s *session) { answer(r)(s.setOption(string(p.ConfigId), string(p.Value))) })
		}
	default:
		r.Unknown()
	}
}

func (b *bridge) initialize(r *jsonrpc.Request) {
	var params sdk.InitializeRequest
	if !r.Decode(&params) {
		return
	}
	_, understood := wire.From[struct{}](params.ClientCapabilities.Meta)
	b.extras.Store(understood)
	r.Reply(sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "clawx", Title: new("OpenClaw through ClawX"), Version: b.version},
		AuthMethods:     []sdk.AuthMethod{},
		AgentCapabilities: sdk.AgentCapabilities{
			Meta:               wire.With(struct{}{}),
			LoadSession:        true,
			PromptCapabilities: sdk.PromptCapabilities{Image: true, EmbeddedContext: true},
			SessionCapabilities: sdk.SessionCapabilities{
				List: &sdk.SessionListCapabilities{}, Resume: &sdk.SessionResumeCapabilities{}, Close: &sdk.SessionCloseCapabilities{},
			},
		},
	}, nil)
}

// newSession names a session. The Gateway hears of it with its first prompt.
func (b *bridge) newSession(r *jsonrpc.Request, params *sdk.NewSessionRequest) {
	name := "acp-" + strings.ToLower(rand.Text())
	_ = params.Meta.Get(wire.SessionKeyMeta, &name) // most clients name none
	conn, err := b.link.await(b.ctx)
	var agents gateway.Agents
	if err == nil {
		agents, err = b.catalog.agents(b.ctx, conn)
	}
	if err == nil {
		name, err = sessionkey.Normalize(name, agents.DefaultID)
	}
	if err != nil {
		r.Reply(nil, refusal(err))
		return
	}
	b.with(name, true, func(s *session) { s.load(r, params.Cwd, 0) })
}

// inSession runs a call on its session's queue. Unless the call opens it, the session must be open.
func (b *bridge) inSession(r *jsonrpc.Request, id sdk.SessionId, opens bool, job func(*session)) {
	refuse := func() {
		r.Reply(nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("no session %q is open; use an id from session/new or session/list", id)})
	}
	if key, err := sessionkey.Normalize(string(id), ""); err != nil || key != string(id) {
		refuse()
		return
	}
	queued := b.with(string(id), opens, func(s *session) {
		if opens || s.open {
			job(s)
		} else {
			refuse()
		}
	})
	if !queued {
		refuse()
	}
}

// with queues a job for a session, and reports whether there is one or it was to create it.
// A session is forgotten once it has nothing left to do.
func (b *bridge) with(key string, create bool, job func(*session)) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.sessions[key]
	if b.closed || s == nil && !create {
		return false
	}
	if s == nil {
		s = &session{bridge: b, key: key, queue: serial.Queue{Workers: &b.workers}, turn: newTurn(""), over: map[string]bool{}}
		b.sessions[key] = s
	}
	s.jobs++
	s.queue.Add(func() {
		job(s)
		b.mu.Lock()
		defer b.mu.Unlock()
		if s.jobs--; s.jobs == 0 && !s.open && !s.doomed {
			delete(b.sessions, key)
		}
	})
	return true
}

func (b *bridge) keys() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Keys(b.sessions))
}

func (b *bridge) withEach(job func(*session)) {
	for _, key := range b.keys() {
		b.with(key, false, job)
	}
}

func (b *bridge) spawn(job func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.closed {
		b.workers.Go(job)
	}
}

// answer returns a function that replies to r with the two results of a call.
func answer(r *jsonrpc.Request) func(any, error) {
	return func(result any, err error) { r.Reply(result, refusal(err)) }
}

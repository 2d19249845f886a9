// Package gateway is one WebSocket connection to an OpenClaw Gateway.
//
// A Conn never reconnects: when and how often to dial again is its owner's policy.
package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"nhooyr.io/websocket"
)

// CallTimeout is the deadline of a call whose context has none.
const CallTimeout = 30 * time.Second

// Caller makes RPCs. A *Conn is one, and so is anything that forwards to the current Conn.
type Caller interface {
	Call(ctx context.Context, method string, params, result any) error
}

// Event is something that the Gateway announced.
type Event struct {
	Name    string
	Payload json.RawMessage
}

// frame is any message on the wire.
type frame struct {
	Type    string          `json:"type"`
	ID      string          `json:"id"`
	OK      bool            `json:"ok"`
	Event   string          `json:"event"`
	Payload json.RawMessage `json:"payload"`
	Error   *Error          `json:"error"`
}

type request struct {
	Type   string `json:"type"`
	ID     string `json:"id"`
	Method string `json:"method"`
	Params any    `json:"params,omitempty"`
}

// Conn is an authenticated connection. It is safe for concurrent use, and must be closed.
type Conn struct {
	ws     *websocket.Conn
	opts   Options
	hello  Hello
	events *eventQueue
	// life ends when the socket does, with a *ClosedError as its cause.
	life    context.Context
	end     context.CancelCauseFunc
	workers sync.WaitGroup

	mu          sync.Mutex
	lastID      int
	pending     map[string]chan<- *frame
	lastInbound time.Time
}

func newConn(ws *websocket.Conn, opts Options, hello Hello) *Conn {
	c := &Conn{ws: ws, opts: opts, hello: hello, events: newEventQueue(), pending: map[string]chan<- *frame{}, lastInbound: time.Now()}
	c.life, c.end = context.WithCancelCause(context.Background())
	c.workers.Go(c.read)
	c.workers.Go(c.events.deliver)
	return c
}

// Hello returns what the Gateway said about itself in the handshake.
func (c *Conn) Hello() Hello { return c.hello }

// Events delivers events in order. They queue while unread, so the receiver may make calls. The
// channel is closed after the last event of a connection that has ended.
func (c *Conn) Events() <-chan Event { return c.events.out }

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.life.Done() }

// Err returns why the connection ended, as a *ClosedError, or nil while it lasts.
func (c *Conn) Err() error { return context.Cause(c.life) }

// LastInbound returns when the last message or pong arrived.
func (c *Conn) LastInbound() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lastInbound
}

// Close drops the socket at once, fails pending calls and discards unread events.
func (c *Conn) Close() {
	c.end(&ClosedError{Err: errors.New("closed by this side")})
	_ = c.ws.CloseNow() // fails only if the socket is closed already
	c.events.discard()
	c.workers.Wait()
}

// Ping waits for a pong until ctx ends. A missed pong leaves the connection open.
func (c *Conn) Ping(ctx context.Context) error {
	return c.detached(ctx, func() error {
		if err := c.ws.Ping(c.life); err != nil {
			return err
		}
		c.heard()
		return nil
	})
}

// Call sends params, which may be nil, and decodes the answer into result unless that is nil.
// A refusal is an *Error and a lost connection a *ClosedError. A passing refusal is waited out.
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	if _, ok := ctx.Deadline(); !ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, CallTimeout)
		defer cancel()
	}
	for {
		answer, err := c.exchange(ctx, method, params)
		if err == nil {
			err = answer.decode(result)
		}
		if err == nil {
			return nil
		}
		if !passing(err) {
			return fmt.Errorf("%s: %w", method, err)
		}
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
			return fmt.Errorf("%s: %w", method, err)
		}
	}
}

const retryPause = 250 * time.Millisecond

// passing reports a refusal by which the Gateway, having done nothing, asks to be called again: as
// while it rebuilds a long transcript after an edit. Such refusals have no code of their own.
func passing(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(refusal.Message, "retry shortly")
}

func (c *Conn) exchange(ctx context.Context, method string, params any) (*frame, error) {
	answered := make(chan *frame, 1)
	c.mu.Lock()
	c.lastID++
	id := strconv.Itoa(c.lastID)
	c.pending[id] = answered
	c.mu.Unlock()
	defer c.claim(id)

	data, err := json.Marshal(request{Type: "req", ID: id, Method: method, Params: params})
	if err != nil {
		return nil, err
	}
	if limit := c.hello.Policy.MaxPayload; limit > 0 && len(data) > limit {
		return nil, fmt.Errorf("%w: %d bytes, where the limit is %d", ErrTooLarge, len(data), limit)
	}
	if err := c.detached(ctx, func() error { return c.ws.Write(c.life, websocket.MessageText, data) }); err != nil {
		return nil, err
	}
	select {
	case answer := <-answered:
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-c.Done():
		if len(answered) > 0 {
			return <-answered, nil
		}
		return nil, c.Err()
	}
}

// detached waits for op until ctx ends, and lets it run on. The WebSocket library closes the
// socket when an operation's context ends, and one impatient caller must not do that to the rest.
func (c *Conn) detached(ctx context.Context, op func() error) error {
	if err := errors.Join(ctx.Err(), c.Err()); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- op() }()
	select {
	case err := <-done:
		if err != nil {
			return &ClosedError{Err: err}
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// claim removes a pending call and returns its channel, or nil.
func (c *Conn) claim(id string) chan<- *frame {
	c.mu.Lock()
	defer c.mu.Unlock()
	answered := c.pending[id]
	delete(c.pending, id)
	return answered
}

func (c *Conn) heard() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastInbound = time.Now()
}

func (c *Conn) read() {
	closed := &ClosedError{}
	for closed.Err == nil {
		var f *frame
		if f, closed.Err = readFrame(c.life, c.ws); closed.Err != nil {
			break
		}
		c.heard()
		switch f.Type {
		case "res":
			if answered := c.claim(f.ID); answered != nil {
				answered <- f
			}
		case "event":
			if f.Event == "shutdown" {
				closed.Shutdown = &Shutdown{}
				_ = json.Unmarshal(f.Payload, closed.Shutdown) // that it came is what matters most
			}
			closed.Err = c.events.push(Event{Name: f.Event, Payload: f.Payload})
		}
	}
	c.end(closed)
	_ = c.ws.CloseNow()
	c.events.finish()
}

func readFrame(ctx context.Context, ws *websocket.Conn) (*frame, error) {
	_, data, err := ws.Read(ctx)
	if err != nil {
		return nil, err
	}
	var f frame
	if err := json.Unmarshal(data, &f); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotGateway, err)
	}
	return &f, nil
}

func (f *frame) decode(result any) error {
	switch {
	case !f.OK && f.Error != nil:
		return f.Error
	case !f.OK:
		return &Error{Message: "refused without a reason"}
	case result == nil || len(f.Payload) == 0:
		return nil
	}
	return json.Unmarshal(f.Payload, result)
}

// Package jsonrpc is one end of a JSON-RPC connection that carries a message on each line.
//
// It stands in for the ACP SDK's connection, which closes on a long line or a long replay. Here a
// slow reader holds up the writer instead, and everything is handled in the order of its arrival.
package jsonrpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/hashicorp/go-hclog"
)

// MaxLineBytes is the longest line that is read. A longer one is skipped.
const MaxLineBytes = 64 << 20

// ErrClosed fails the calls that a connection leaves unanswered.
var ErrClosed = errors.New("the connection has closed")

// Codes of an Error.
const (
	CodeMethodNotFound = -32601
	CodeInvalidParams  = -32602
	CodeInternal       = -32603
)

const methodCancel = "$/cancel_request"

// Error is the other side's refusal of a call.
type Error struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// message is any message. Params and Result are raw when read, and values when written.
type message[T any] struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  T               `json:"params,omitempty"`
	Result  T               `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

type cancelParams struct {
	ID json.RawMessage `json:"requestId"`
}

// Request is a call or a notification from the other side.
type Request struct {
	Method string
	Params json.RawMessage
	// Context ends when the call is answered or withdrawn, or the connection ends.
	Context context.Context

	peer *Peer
	id   json.RawMessage
}

// Peer is safe for concurrent use.
type Peer struct {
	log hclog.Logger

	writing sync.Mutex
	out     io.Writer

	mu       sync.Mutex
	lastID   int
	closed   bool
	outgoing map[string]func(json.RawMessage, error)
	incoming map[string]context.CancelFunc
}

// NewPeer returns a peer that writes to out. Nothing is answered until it serves.
func NewPeer(out io.Writer, log hclog.Logger) *Peer {
	return &Peer{log: log, out: out, outgoing: map[string]func(json.RawMessage, error){}, incoming: map[string]context.CancelFunc{}}
}

// Serve reads until in ends. It calls handle on this goroutine, so handle must not wait for an answer.
func (p *Peer) Serve(in io.Reader, handle func(*Request)) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer p.close()
	reader := bufio.NewReaderSize(in, 64<<10)
	for {
		line, err := readLine(reader)
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		var m message[json.RawMessage]
		switch {
		case errors.Is(err, bufio.ErrTooLong):
			p.log.Warn("skipped a line that is too long", "limit", MaxLineBytes)
			continue
		case len(line) == 0:
		case json.Unmarshal(line, &m) != nil:
			p.log.Warn("skipped a line that is not JSON", "start", string(line[:min(len(line), 80)]))
		case m.Method == "":
			p.answered(m)
		case m.Method == methodCancel:
			var withdrawn cancelParams
			_ = json.Unmarshal(m.Params, &withdrawn) // an unreadable id matches nothing
			p.endIncoming(withdrawn.ID)
		default:
			handle(p.admit(ctx, m))
		}
		if err != nil {
			return
		}
	}
}

func readLine(reader *bufio.Reader) ([]byte, error) {
	var line []byte
	for size := 0; ; {
		piece, err := reader.ReadSlice('\n')
		if size += len(piece); size <= MaxLineBytes {
			line = append(line, piece...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case size > MaxLineBytes:
			return nil, bufio.ErrTooLong
		default:
			return line, err
		}
	}
}

func (p *Peer) admit(ctx context.Context, m message[json.RawMessage]) *Request {
	r := &Request{Method: m.Method, Params: m.Params, Context: ctx, peer: p, id: m.ID}
	if m.ID != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		r.Context, p.incoming[string(m.ID)] = context.WithCancel(ctx)
	}
	return r
}

func (p *Peer) endIncoming(id json.RawMessage) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if cancel, ok := p.incoming[string(id)]; ok {
		delete(p.incoming, string(id))
		cancel()
	}
}

// claim removes the callback of an unanswered call and returns it, or nil.
func (p *Peer) claim(id json.RawMessage) func(json.RawMessage, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	done := p.outgoing[string(id)]
	delete(p.outgoing, string(id))
	return done
}

func (p *Peer) answered(m message[json.RawMessage]) {
	switch done := p.claim(m.ID); {
	case done == nil:
	case m.Error != nil:
		done(nil, m.Error)
	default:
		done(m.Result, nil)
	}
}

func (p *Peer) close() {
	p.mu.Lock()
	unanswered := p.outgoing
	p.outgoing, p.closed = nil, true
	p.mu.Unlock()
	for _, done := range unanswered {
		done(nil, ErrClosed)
	}
}

func (p *Peer) write(m message[any]) error {
	m.Version = "2.0"
	line, err := json.Marshal(m)
	if err != nil {
		return err
	}
	p.writing.Lock()
	defer p.writing.Unlock()
	if _, err := p.out.Write(append(line, '\n')); err != nil {
		return fmt.Errorf("%w: %w", ErrClosed, err)
	}
	return nil
}

// Notify sends a notification. If the other side has gone, Serve is what finds out.
func (p *Peer) Notify(method string, params any) {
	if err := p.write(message[any]{Method: method, Params: params}); err != nil {
		p.log.Debug("a notification was not sent", "method", method, "error", err)
	}
}

// Start sends a call. Unless the call is withdrawn first, done gets the outcome once: an answer
// on Serve's goroutine, before anything that arrived after it.
func Start[T any](p *Peer, method string, params any, done func(T, error)) (withdraw func()) {
	decode := func(raw json.RawMessage, err error) {
		var result T
		if err == nil && len(raw) > 0 {
			err = json.Unmarshal(raw, &result)
		}
		done(result, err)
	}
	p.mu.Lock()
	p.lastID++
	id, closed := json.RawMessage(strconv.Itoa(p.lastID)), p.closed
	if !closed {
		p.outgoing[string(id)] = decode
	}
	p.mu.Unlock()
	if closed {
		decode(nil, ErrClosed)
	} else if err := p.write(message[any]{ID: id, Method: method, Params: params}); err != nil && p.claim(id) != nil {
		decode(nil, err)
	}
	return func() {
		if p.claim(id) != nil {
			p.Notify(methodCancel, cancelParams{ID: id})
		}
	}
}

// Call sends a call and waits for its outcome. If it succeeds, first runs as Start's done would.
func Call[T any](ctx context.Context, p *Peer, method string, params any, first ...func(T)) (T, error) {
	var result, none T
	outcome := make(chan error, 1)
	withdraw := Start(p, method, params, func(answer T, err error) {
		for _, fn := range first {
			if err == nil {
				fn(answer)
			}
		}
		result = answer
		outcome <- err
	})
	select {
	case err := <-outcome:
		return result, err
	case <-ctx.Done():
		withdraw()
		return none, fmt.Errorf("%s: %w", method, ctx.Err())
	}
}

// Reply answers a call with result, or with err if that is not nil. A notification takes no answer.
func (r *Request) Reply(result any, err error) {
	if r.id == nil {
		return
	}
	m := message[any]{ID: r.id, Result: result}
	if err != nil {
		if m.Result = nil; !errors.As(err, &m.Error) {
			m.Error = &Error{Code: CodeInternal, Message: err.Error()}
		}
	}
	if err := r.peer.write(m); err != nil {
		r.peer.log.Debug("an answer was not sent", "method", r.Method, "error", err)
	}
	r.peer.endIncoming(r.id)
}

// Decode reads the params into v. If they do not fit, it refuses the call and returns false.
func (r *Request) Decode(v any) bool {
	if len(r.Params) == 0 {
		r.Params = json.RawMessage("{}")
	}
	err := json.Unmarshal(r.Params, v)
	if err != nil {
		r.Reply(nil, &Error{Code: CodeInvalidParams, Message: r.Method + ": " + err.Error()})
	}
	return err == nil
}

// Unknown refuses a call as one that this side does not offer.
func (r *Request) Unknown() {
	r.Reply(nil, &Error{Code: CodeMethodNotFound, Message: "method not found: " + r.Method})
}

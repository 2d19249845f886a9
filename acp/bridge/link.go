package bridge

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"clawx/gateway"
)

const (
	firstRedial = 250 * time.Millisecond
	lastRedial  = 2 * time.Second
	// refusedRedial keeps a wrong token from tripping the Gateway's guard against guessing.
	refusedRedial = 30 * time.Second
)

var errOffline = errors.New("cannot reach the Gateway")

// link keeps a connection to the Gateway, dialling again whenever it is lost.
type link struct {
	options Options
	hurry   chan struct{}

	mu      sync.Mutex
	conn    *gateway.Conn
	waiting []chan<- error
}

func newLink(options Options) *link { return &link{options: options, hurry: make(chan struct{}, 1)} }

// current returns the connection, or nil.
func (l *link) current() *gateway.Conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil || l.conn.Err() != nil {
		return nil
	}
	return l.conn
}

// await returns the connection. Without one it dials at once, and fails if that attempt does.
func (l *link) await(ctx context.Context) (*gateway.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, gateway.CallTimeout)
	defer cancel()
	for {
		outcome := make(chan error, 1)
		l.mu.Lock()
		if conn := l.conn; conn != nil && conn.Err() == nil {
			l.mu.Unlock()
			return conn, nil
		}
		l.waiting = append(l.waiting, outcome)
		l.mu.Unlock()
		select {
		case l.hurry <- struct{}{}:
		default:
		}
		var err error
		select {
		case err = <-outcome:
		case <-ctx.Done():
			err = ctx.Err()
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errOffline, err)
		}
	}
}

// run hands each connection to serve, which returns when it has ended.
func (l *link) run(ctx context.Context, serve func(*gateway.Conn)) {
	for pause := firstRedial; ctx.Err() == nil; pause = min(2*pause, lastRedial) {
		conn, err := l.attempt(ctx)
		if err == nil {
			stop := context.AfterFunc(ctx, conn.Close)
			serve(conn)
			stop()
			conn.Close()
			err, pause = conn.Err(), firstRedial
		}
		l.options.Log.Debug("no connection to the Gateway", "error", err)
		if refused, ok := errors.AsType[*gateway.Error](err); ok && refused.Code == gateway.CodeInvalidRequest {
			pause = refusedRedial
		}
		select {
		case <-time.After(pause):
		case <-l.hurry:
		case <-ctx.Done():
		}
	}
}

// attempt dials once. A failure answers only those who were waiting before it began.
func (l *link) attempt(ctx context.Context) (*gateway.Conn, error) {
	l.mu.Lock()
	answered := len(l.waiting)
	l.mu.Unlock()
	conn, err := l.dial(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn = conn; err == nil {
		answered = len(l.waiting)
	}
	for _, outcome := range l.waiting[:answered] {
		outcome <- err
	}
	l.waiting = l.waiting[answered:]
	return conn, err
}

func (l *link) dial(ctx context.Context) (*gateway.Conn, error) {
	options := l.options.Dial
	var err error
	if options.Endpoint, err = l.options.Endpoint(ctx); err != nil {
		return nil, err
	}
	options.Backend, options.Name, options.Version = true, "ClawX", l.options.Version
	options.Caps = []string{gateway.CapToolEvents, gateway.CapExecApprovals, gateway.CapPluginApprovals}
	conn, err := gateway.Dial(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := conn.Call(ctx, "sessions.subscribe", struct{}{}, nil); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

package supervisor

import (
	"context"
	"errors"
	"sync"
	"time"

	"clawx/gateway"
)

const (
	// probeAtMiss is the miss at which the Gateway is asked directly, and recoverAtMiss the one at
	// which it is given up.
	probeAtMiss   = 3
	recoverAtMiss = 4
	probeTimeout  = 5 * time.Second
	// farewellTimeout bounds the last calls before a deliberate stop.
	farewellTimeout = 5 * time.Second
)

// serve uses a connection for as long as it lasts, and returns why it ended.
func (r *run) serve(ctx context.Context, conn *gateway.Conn) (err error) {
	linkCtx, endLink := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer func() {
		endLink()
		r.disconnected(ctx, conn, err)
		conn.Close()
		workers.Wait()
	}()
	heard, misses := make(chan struct{}, 1), make(chan int)
	workers.Go(func() {
		defer endLink()
		for event := range conn.Events() {
			select {
			case heard <- struct{}{}:
			default:
			}
			r.OnEvent(event)
		}
	})
	workers.Go(func() { heartbeat(linkCtx, conn, r.Heartbeat, heard, misses) })
	r.becomeReady(&Link{conn, linkCtx})

	// A restart waits here until the last one is far enough behind.
	var restarts <-chan struct{}
	gap := time.After(time.Until(r.restartedAt.Add(restartGap)))
	stable := time.After(stableAfter)
	for {
		select {
		case <-linkCtx.Done():
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return conn.Err()
		case <-r.exited():
			return r.reap(ctx)
		case <-gap:
			restarts = r.restarts
		case <-restarts:
			return errRestart
		case <-stable:
			if r.status.Attempt > 0 {
				r.status.Attempt = 0
				r.report()
			}
		case r.status.Misses = <-misses:
			r.Log.Warn("heartbeat", "missed", r.status.Misses)
			r.report()
			if r.status.Misses == recoverAtMiss {
				sleep(ctx, time.Until(r.restartedAt.Add(restartGap)), nil)
				return ErrUnresponsive
			}
		}
	}
}

func (r *run) becomeReady(link *Link) {
	r.link = link
	r.status.State, r.status.ConnectedAt, r.status.Pairing = Running, time.Now(), ""
	r.report()
	if r.Prepare(link); link.Ctx.Err() != nil {
		return
	}
	if r.restarting {
		select {
		case <-r.restarts: // it has joined this restart
		default:
		}
		r.restarting, r.restartedAt = false, time.Now()
	}
	r.wasReady = true
	r.status.Ready, r.status.Recovering, r.status.Err = true, false, nil
	r.report()
}

func (r *run) disconnected(ctx context.Context, conn *gateway.Conn, cause error) {
	r.link = nil
	r.status.Ready, r.status.ConnectedAt, r.status.Misses = false, time.Time{}, 0
	if ctx.Err() == nil && !errors.Is(cause, errRestart) {
		return
	}
	r.report()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellTimeout)
	defer cancel()
	var aborting sync.WaitGroup
	if r.process != nil {
		aborting.Go(func() { r.abortRuns(ctx, conn) })
	}
	r.Finish(ctx)
	aborting.Wait()
}

// abortRuns ends the agents' work, for which a Gateway that is told to stop would wait minutes.
func (r *run) abortRuns(ctx context.Context, conn *gateway.Conn) {
	var list struct {
		Sessions []struct {
			Key          string
			HasActiveRun bool
		}
	}
	if err := conn.Call(ctx, "sessions.list", map[string]int{"limit": 500}, &list); err != nil {
		r.Log.Warn("could not list the active runs", "cause", err)
	}
	for _, session := range list.Sessions {
		if !session.HasActiveRun {
			continue
		}
		if err := conn.Call(ctx, "sessions.abort", map[string]string{"key": session.Key}, nil); err != nil {
			r.Log.Warn("could not abort a run", "cause", err)
		}
	}
}

// heartbeat pings until ctx ends, and sends each change in the count of pings missed in a row.
// Any traffic from the Gateway is as good as a pong.
func heartbeat(ctx context.Context, conn *gateway.Conn, interval time.Duration, heard <-chan struct{}, changes chan<- int) {
	misses, lastHeard := 0, conn.LastInbound()
	count := func(missed bool) {
		now := misses
		if missed {
			now++
		}
		if inbound := conn.LastInbound(); inbound.After(lastHeard) {
			now, lastHeard = 0, inbound
		}
		if now != misses {
			misses = now
			select {
			case changes <- misses:
			case <-ctx.Done():
			}
		}
	}
	within := func(limit time.Duration, ask func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		return ask(ctx)
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-heard:
			count(false)
		case <-ticker.C:
			count(false)
			count(within(interval/2, conn.Ping) != nil)
			if misses == probeAtMiss {
				_ = within(min(probeTimeout, interval/2), func(ctx context.Context) error { return conn.Call(ctx, "system-presence", struct{}{}, nil) })
				count(false)
			}
		}
	}
}

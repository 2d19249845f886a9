package supervisor

import (
	"context"
	"errors"
	"time"

	"clawx/gateway"
)

const (
	startTries     = 3
	reconnectTries = 10
	firstWait      = time.Second
	longestWait    = 30 * time.Second
	// stableAfter is how long a Gateway must be ready for its past failures to be forgotten.
	stableAfter = 5 * time.Minute
	restartGap  = 2500 * time.Millisecond
	stopGrace   = 15 * time.Second
	// hungGrace is for a process that has stopped answering, and is unlikely to heed a request.
	hungGrace = 2 * time.Second
)

// ErrUnresponsive means that the Gateway has stopped answering.
var ErrUnresponsive = errors.New("the Gateway does not answer")

var errRestart = errors.New("a restart was asked for")

// run is the state of one Run. Only the loop's goroutine touches it.
type run struct {
	Options
	target   Target
	restarts chan struct{}

	status  Status
	link    *Link
	process Process
	// wasReady tells a Gateway that has failed from one that has never worked.
	wasReady bool
	// restarting lasts from the start of a restart until the Gateway is ready again.
	restarting bool
	// restartedAt is when the last restart ended.
	restartedAt time.Time
}

func (r *run) loop(ctx context.Context) error {
	r.status.State = Starting
	patience := bootPatience
	for {
		r.report()
		conn, err := r.connect(ctx, patience)
		if err == nil {
			err = r.serve(ctx, conn)
		}
		patience = socketPatience
		closed, _ := errors.AsType[*gateway.ClosedError](err)
		switch {
		case ctx.Err() != nil || isPermanent(err):
			return err
		case errors.Is(err, errRestart):
			r.Log.Info("restarting the Gateway")
			r.status = Status{State: Starting, PID: r.status.PID}
			r.restarting = true
			r.report()
			r.stopProcess(stopGrace)
		case closed != nil && closed.Reloading():
			r.Log.Info("the Gateway is reloading in place")
			r.status.State, patience = Reconnecting, bootPatience
		case !r.backOff(ctx, err):
			return err
		}
	}
}

// backOff charges a failure to the budget and waits. It returns false if there is no next try.
func (r *run) backOff(ctx context.Context, cause error) bool {
	r.Log.Warn("the Gateway failed", "cause", cause, "attempt", r.status.Attempt+1)
	limit, wait := startTries-1, firstWait
	if r.wasReady || r.target.Launch == nil {
		r.status.State = Reconnecting
		limit, wait = reconnectTries, min(firstWait<<r.status.Attempt, longestWait)
	}
	if r.status.Attempt >= limit {
		return false
	}
	r.status.Attempt++
	r.status.Err = cause
	if errors.Is(cause, ErrUnresponsive) {
		r.status.Recovering, r.restarting = true, true
		r.report()
		r.stopProcess(hungGrace)
	}
	r.report()
	return sleep(ctx, wait, nil)
}

func (r *run) report() { r.OnStatus(r.status, r.link) }

func (r *run) stopProcess(grace time.Duration) {
	if r.process != nil {
		r.process.Stop(grace)
	}
	r.process, r.status.PID = nil, 0
}

// exited is closed once the process has gone. Without a process it never is.
func (r *run) exited() <-chan struct{} {
	if r.process == nil {
		return nil
	}
	return r.process.Done()
}

// reap forgets a process that has exited, and returns why it did.
func (r *run) reap(ctx context.Context) error {
	defer r.stopProcess(0)
	return r.process.Cause(ctx)
}

// sleep waits for d or for interrupt, and reports whether ctx still lasts.
func sleep(ctx context.Context, d time.Duration, interrupt <-chan struct{}) bool {
	select {
	case <-time.After(d):
	case <-interrupt:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// Package supervisor keeps a Gateway running and connected.
//
// One loop makes every decision to start, replace or give up, and all causes draw on one budget:
//
//   - A Gateway that has never been ready gets 3 tries, 1 s apart.
//   - After that, an exit, a closed socket or a fourth missed heartbeat is followed by up to 10
//     attempts, with waits of 1 s doubling to 30 s. Five minutes of readiness clear the count.
//   - A Gateway that says it is booting, draining or reloading is alive, and costs nothing.
//   - A failure that another try cannot mend ends the run at once.
//
// An attached Gateway has no process here, so only its socket is ever replaced.
package supervisor

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/gateway"
)

// State is where the Gateway is during a Run.
type State string

// The states.
const (
	Starting     State = "starting"
	Running      State = "running"
	Reconnecting State = "reconnecting"
)

// Status describes the Gateway. Running is not yet Ready.
type Status struct {
	State       State
	Ready       bool
	PID         int
	ConnectedAt time.Time
	// Attempt counts the failures that the budget remembers, and Err is the last of them.
	Attempt int
	Err     error
	// Misses counts heartbeats missed in a row. Recovering lasts from the fourth until Ready.
	Misses     int
	Recovering bool
	// Pairing is the id of our request while an attached Gateway's owner has yet to approve it.
	Pairing string
}

// Process is a Gateway that this app started.
type Process interface {
	PID() int
	Done() <-chan struct{}
	// Cause explains the exit once Done is closed.
	Cause(ctx context.Context) error
	// Stop asks the process to exit, kills its tree after grace, and waits.
	Stop(grace time.Duration)
}

// Target is a Gateway to supervise.
type Target struct {
	// Launch starts the process. It is nil for an attached Gateway.
	Launch func(ctx context.Context) (Process, error)
	// Dial says how to connect. It is asked before each try.
	Dial func(ctx context.Context) (gateway.Options, error)
}

// Link is one connection. Its context ends with it, and at once when a stop is asked for.
type Link struct {
	Conn *gateway.Conn
	Ctx  context.Context
}

// Options configure a Supervisor. Its functions are called one at a time, except OnEvent.
type Options struct {
	Log hclog.Logger
	// Heartbeat is the time between pings, 60 s if zero. A ping is missed after half of it.
	Heartbeat time.Duration
	// OnStatus is told each change, with the connection if there is one.
	OnStatus func(Status, *Link)
	// Prepare runs between Running and Ready.
	Prepare func(*Link)
	// Finish runs before a deliberate stop closes the connection, for calls that must not be cut.
	Finish  func(context.Context)
	OnEvent func(gateway.Event)
}

// Permanent marks err as one that another try cannot mend.
func Permanent(err error) error { return permanentError{err} }

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

func isPermanent(err error) bool {
	_, ok := errors.AsType[permanentError](err)
	return ok
}

// Supervisor supervises one Gateway at a time.
type Supervisor struct {
	options Options

	mu       sync.Mutex
	restarts chan struct{}
}

// New returns a Supervisor that does nothing until Run.
func New(options Options) *Supervisor {
	if options.Heartbeat == 0 {
		options.Heartbeat = time.Minute
	}
	return &Supervisor{options: options}
}

// Run supervises target with a fresh budget, until ctx ends or the budget is spent. By the time it
// returns the process has gone. It returns nil after a stop, and otherwise the last failure.
func (s *Supervisor) Run(ctx context.Context, target Target) error {
	r := &run{Options: s.options, target: target, restarts: make(chan struct{}, 1)}
	s.mu.Lock()
	s.restarts = r.restarts
	s.mu.Unlock()
	err := r.loop(ctx)
	r.stopProcess(stopGrace)
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// Restart asks the current Run to replace the Gateway. Requests made during a restart join it,
// one made while the Gateway is starting waits for it to be ready, and a stop drops them.
func (s *Supervisor) Restart() {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.restarts <- struct{}{}:
	default:
	}
}

package chat

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"clawx/acp"
	"clawx/acp/bridge"
	"clawx/gateway"
	"clawx/gateway/install"
	"clawx/gateway/proc"
	"clawx/host/api"
)

const (
	startTries = 2
	// initializeTimeout leaves room for `openclaw acp` on a busy machine.
	initializeTimeout = time.Minute
	// startSpacing is the least time between two starts.
	startSpacing = time.Second
	// A bridge that dies young is replaced unasked only so many times in a row.
	youth          = 10 * time.Second
	maxYoungDeaths = 5
	// exitGrace is how long a bridge gets to stop its turns at the app's end.
	exitGrace = 3 * time.Second
)

// bridges keeps one bridge running, for the Gateway that is in use.
type bridges struct {
	*shared
	conversations *Conversations
	current       atomic.Pointer[process]

	starting    sync.Mutex
	lastStart   time.Time
	youngDeaths atomic.Int32
}

// launch is all that goes into starting a bridge. When it changes, the bridge is replaced.
type launch struct{ command, env []string }

type process struct {
	launch
	client *acp.Client
	child  *proc.Child
	stdin  *os.File
}

func (p *process) alive() bool {
	select {
	case <-p.client.Done():
		return false
	default:
		return true
	}
}

// kill leaves the bridge's runs going in the Gateway, for the next bridge to pick up.
func (p *process) kill() {
	p.child.Stop(0)
	<-p.client.Done()
}

func (b *bridges) pid() int {
	if p := b.current.Load(); p != nil && p.alive() {
		return p.child.ID().PID
	}
	return 0
}

// ready waits for the Gateway, and returns a bridge to it.
func (b *bridges) ready(ctx context.Context) (*acp.Client, error) {
	var endpoint gateway.Endpoint
	var err error
	if endpoint.URL, endpoint.Token, err = b.Runtime.Endpoint(ctx); err != nil {
		return nil, err
	}
	if command := b.OtherBridge(); len(command) > 0 {
		return b.ensure(&launch{command: command, env: append(bridge.Env(endpoint), "OPENCLAW_STATE_DIR="+b.OtherBridgeDir)})
	}
	endpoint.Device = b.Runtime.DeviceKey() // for our own bridge alone
	return b.ensure(&launch{command: b.Bridge, env: bridge.Env(endpoint)})
}

// replace returns a bridge in place of one that has died or hangs, even with the Gateway away.
func (b *bridges) replace(old *acp.Client) (*acp.Client, error) {
	if p := b.current.Load(); p.client == old {
		p.kill()
	}
	return b.ensure(nil)
}

// ensure returns a bridge that was started as wanted, or with nil as the last one was.
func (b *bridges) ensure(want *launch) (*acp.Client, error) {
	b.starting.Lock()
	defer b.starting.Unlock()
	p := b.current.Load()
	if want == nil {
		want = &p.launch
	}
	if p != nil && p.alive() && slices.Equal(p.command, want.command) && slices.Equal(p.env, want.env) {
		return p.client, nil
	}
	err := b.life.Err()
	if p != nil && err == nil {
		p.kill()
	}
	for try := 0; try < startTries && b.life.Err() == nil; try++ {
		if p, err = b.start(*want); err == nil {
			b.current.Store(p)
			b.workers.Go(func() { b.mourn(p) })
			return p.client, nil
		}
	}
	return nil, &api.Error{Kind: api.Internal, Code: api.CodeBridgeFailed, Detail: errors.Join(err, b.life.Err()).Error(), Err: err}
}

func (b *bridges) start(l launch) (*process, error) {
	select {
	case <-time.After(time.Until(b.lastStart.Add(startSpacing))):
	case <-b.life.Done():
		return nil, b.life.Err()
	}
	b.lastStart = time.Now()
	log := b.Log.Named("bridge")
	stderr := proc.NewOutput(3, func(line string) { log.Info(line) })
	p, stdout, err := spawn(l, stderr)
	if err != nil {
		return nil, err
	}
	p.client = acp.NewClient(stdout, p.stdin, (*listener)(b.conversations), log)
	b.workers.Go(func() {
		<-p.client.Done()
		p.child.Stop(exitGrace)
		stdout.Close()
		p.stdin.Close()
	})
	ctx, cancel := context.WithTimeout(b.life, initializeTimeout)
	defer cancel()
	if err := p.client.Initialize(ctx, b.Version); err != nil {
		p.kill()
		return nil, errors.New(strings.Join(append([]string{err.Error()}, stderr.Lines()...), "\n"))
	}
	return p, nil
}

func spawn(l launch, stderr *proc.Output) (p *process, stdout *os.File, err error) {
	p = &process{launch: l}
	cmd := exec.Command(l.command[0], l.command[1:]...)
	cmd.Env, cmd.Stderr = append(install.CleanEnv(), l.env...), stderr
	var childIn, childOut *os.File
	if childIn, p.stdin, err = os.Pipe(); err != nil {
		return nil, nil, err
	}
	defer childIn.Close()
	if stdout, childOut, err = os.Pipe(); err == nil {
		defer childOut.Close()
		cmd.Stdin, cmd.Stdout = childIn, childOut
		p.child, err = proc.Start(cmd)
	}
	if err != nil {
		p.stdin.Close()
		stdout.Close()
	}
	return p, stdout, err
}

// mourn waits for a bridge's end, and starts the next.
func (b *bridges) mourn(p *process) {
	born := time.Now()
	<-p.client.Done()
	if b.life.Err() != nil {
		return
	}
	b.conversations.onBridgeGone(p.client)
	if time.Since(born) > youth {
		b.youngDeaths.Store(0)
	}
	if b.youngDeaths.Add(1) <= maxYoungDeaths {
		if _, err := b.ensure(nil); err != nil {
			b.Log.Error("the bridge ended and was not replaced", "error", err)
		}
	}
}

// close ends the bridge's input, upon which it stops its turns and exits.
func (b *bridges) close() {
	b.starting.Lock()
	defer b.starting.Unlock()
	p := b.current.Load()
	if p == nil {
		return
	}
	p.stdin.Close()
	select {
	case <-p.child.Done():
	case <-time.After(exitGrace):
	}
	p.kill()
}

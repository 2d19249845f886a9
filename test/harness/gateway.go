package harness

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"clawx/gateway"
	"clawx/gateway/proc"
)

const (
	bootTimeout  = 8 * time.Minute
	pollInterval = 200 * time.Millisecond
)

// Gateway is a real Gateway with its own temporary folder and port.
type Gateway struct {
	gateway.Endpoint
	// StateDir and Workspace are inside Dir, which also serves as the Gateway's home folder.
	Dir, StateDir, Workspace string

	mu     sync.Mutex
	child  *proc.Child
	output *proc.Output
}

// NewGateway prepares a Gateway without starting it. Its config is that of SeedConfig with config
// merged in, such as a Model's. As in the app, commands ask and file tools stay in the workspace.
func NewGateway(config ...string) (*Gateway, error) {
	dir, err := os.MkdirTemp("", "clawx-gateway-")
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	g := &Gateway{Dir: dir, StateDir: filepath.Join(dir, "state"), Workspace: filepath.Join(dir, "workspace")}
	g.Token = rand.Text()
	own, _ := json.Marshal(object{
		"gateway": object{"auth": object{"mode": "token", "token": g.Token}},
		"logging": object{"file": filepath.Join(dir, "gateway.log")},
		"agents":  object{"defaults": object{"workspace": g.Workspace}},
		"tools":   object{"exec": object{"mode": "ask"}, "fs": object{"workspaceOnly": true}},
	})
	port, err := SeedConfig(g.StateDir, append([]string{string(own)}, config...)...)
	if err == nil {
		err = os.Mkdir(g.Workspace, 0o700)
	}
	if err != nil {
		g.Close()
		return nil, err
	}
	g.URL = fmt.Sprintf("ws://127.0.0.1:%d", port)
	return g, nil
}

// StartGateway is NewGateway and Start.
func StartGateway(ctx context.Context, config ...string) (*Gateway, error) {
	g, err := NewGateway(config...)
	if err != nil {
		return nil, err
	}
	if err := g.Start(ctx); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

// Start launches the Gateway, for the first time or after Kill, and waits until it is ready.
func (g *Gateway) Start(ctx context.Context) error {
	cmd, err := OpenClaw(g.StateDir, "gateway")
	if err != nil {
		return err
	}
	cmd.Env = append(cmd.Env, "HOME="+g.Dir, "USERPROFILE="+g.Dir)
	output := capture(cmd)
	child, err := proc.Start(cmd)
	if err != nil {
		return err
	}
	g.mu.Lock()
	g.child, g.output = child, output
	g.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, bootTimeout)
	defer cancel()
	for {
		conn, err := g.Dial(ctx)
		if err == nil {
			conn.Close()
			return nil
		}
		select {
		case <-time.After(pollInterval):
		case <-child.Done():
			return fmt.Errorf("the Gateway exited with status %d:\n%s", child.ExitCode(), g.Log())
		case <-ctx.Done():
			return fmt.Errorf("the Gateway is not ready: %w\n%s", err, g.Log())
		}
	}
}

// Dial opens a connection with full access.
func (g *Gateway) Dial(ctx context.Context, caps ...string) (*gateway.Conn, error) {
	return gateway.Dial(ctx, gateway.Options{Endpoint: g.Endpoint, Backend: true, Name: "harness", Caps: caps})
}

// Call makes one call on a connection of its own.
func (g *Gateway) Call(ctx context.Context, method string, params, result any) error {
	conn, err := g.Dial(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Call(ctx, method, params, result)
}

// AttachEnv returns the variables that make the app attach to this Gateway.
func (g *Gateway) AttachEnv() []string {
	return []string{"CLAWX_GATEWAY_URL=" + g.URL, "CLAWX_GATEWAY_TOKEN=" + g.Token}
}

// Process identifies the process of the last Start.
func (g *Gateway) Process() proc.ID {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.child.ID()
}

// Log returns the last lines that the Gateway printed since the last Start.
func (g *Gateway) Log() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return strings.Join(g.output.Lines(), "\n")
}

// Kill ends the Gateway as a crash would, and waits until it has gone.
func (g *Gateway) Kill() {
	g.mu.Lock()
	child := g.child
	g.mu.Unlock()
	if child == nil {
		return
	}
	tree := child.ID().Tree()
	for _, id := range tree {
		if process, err := os.FindProcess(id.PID); err == nil && id.Alive() {
			_ = process.Kill() // it may have gone with its parent
		}
	}
	<-child.Done()
}

// Close kills the Gateway and removes its folder.
func (g *Gateway) Close() {
	g.Kill()
	_ = os.RemoveAll(g.Dir)
}

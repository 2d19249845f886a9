package mcp

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/acp/jsonrpc"
	"clawx/gateway/install"
	"clawx/gateway/proc"
	"clawx/gateway/proxy"
	"clawx/host/api"
	"clawx/host/logging"
)

const (
	protocolVersion = "2025-06-18"
	// probeTimeout leaves npx or uvx the time to download a server.
	probeTimeout   = 3 * time.Minute
	stopGrace      = 2 * time.Second
	maxTools       = 1000
	maxDescription = 300
)

// inherited is all that OpenClaw passes on to a server, on any system.
var inherited = []string{
	"HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER", "APPDATA", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA",
	"PROCESSOR_ARCHITECTURE", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE", "PROGRAMFILES",
}

// shared is what a server needs besides to reach the network, a package registry and the screen.
var shared = []string{
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR",
	"NPM_CONFIG_REGISTRY", "NPM_CONFIG_USERCONFIG", "NPM_CONFIG_CACHE", "UV_DEFAULT_INDEX", "UV_INDEX_URL",
	"LANG", "TMPDIR", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "PATHEXT", "COMSPEC",
}

func only(names, env []string) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(names, strings.ToUpper(name))
	})
}

// SharedEnvironment returns the variables that the launcher adds for every server.
func SharedEnvironment() []string { return append(only(shared, os.Environ()), proxy.Env()...) }

// command starts a server as the Gateway would.
func (s *Service) command(ctx context.Context, d definition) *exec.Cmd {
	variable := regexp.MustCompile(`\$\{[A-Z_][A-Z0-9_]*\}`)
	expand := func(_, text string) string {
		return variable.ReplaceAllStringFunc(text, func(found string) string { return cmp.Or(os.ExpandEnv(found), found) })
	}
	d = s.launcher.wrap(d.rewrite(expand, expand))
	cmd := exec.Command(d.Command, d.Args...)
	path := install.LoginPath(ctx)
	cmd.Dir, cmd.Env = cmp.Or(d.Cwd, s.Runtime.StateDir()), append(os.Environ(), "PATH="+path)
	if node := s.Runtime.Status().Node.Path; node != "" {
		cmd.Env = install.Node{Path: node}.Env(path)
	}
	cmd.Env = only(inherited, cmd.Env)
	for name, value := range d.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// probe starts a server, asks for its tools and stops it. The Gateway cannot be asked instead: it
// connects only during a turn, and keeps a server's own complaints to its debug log.
func (s *Service) probe(ctx context.Context, d definition) outcome {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	complaints := proc.NewOutput(6, nil)
	cmd := s.command(ctx, d)
	cmd.Stderr = complaints
	tools, err := converse(ctx, cmd, s.Version)
	if err == nil {
		return outcome{Tools: tools}
	}
	failure, lines := outcome{Code: api.CodeMCPFailed}, complaints.Lines()
	if errors.Is(err, context.DeadlineExceeded) {
		failure.Code = api.CodeMCPSilent
	} else if !errors.Is(err, jsonrpc.ErrClosed) {
		lines = append(lines, err.Error())
	} else if len(lines) == 0 {
		lines = []string{cmd.ProcessState.String()}
	}
	failure.Detail = logging.Redact(strings.TrimPrefix(strings.Join(lines, "\n"), "clawx: "))
	return failure
}

func converse(ctx context.Context, cmd *exec.Cmd, version string) ([]api.MCPTool, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	answers, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer answers.Close()
	cmd.Stdout = stdout
	stdin, err := cmd.StdinPipe()
	var child *proc.Child
	if err == nil {
		child, err = proc.Start(cmd)
	}
	if stdout.Close(); err != nil {
		return nil, err
	}
	defer child.Stop(stopGrace)
	defer stdin.Close()
	peer := jsonrpc.NewPeer(stdin, hclog.NewNullLogger())
	go peer.Serve(answers, (*jsonrpc.Request).Unknown)
	return listTools(ctx, peer, version)
}

func listTools(ctx context.Context, peer *jsonrpc.Peer, version string) (tools []api.MCPTool, err error) {
	type client struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}
	hello, err := jsonrpc.Call[struct{ Capabilities struct{ Tools *struct{} } }](ctx, peer, "initialize", struct {
		ProtocolVersion string   `json:"protocolVersion"`
		Capabilities    struct{} `json:"capabilities"`
		ClientInfo      client   `json:"clientInfo"`
	}{ProtocolVersion: protocolVersion, ClientInfo: client{"ClawX", version}})
	if err != nil || hello.Capabilities.Tools == nil {
		return nil, err
	}
	peer.Notify("notifications/initialized", struct{}{})
	var next struct {
		Cursor string `json:"cursor,omitempty"`
	}
	for more := true; more; more = next.Cursor != "" && len(tools) < maxTools {
		page, err := jsonrpc.Call[struct {
			Tools      []api.MCPTool
			NextCursor string
		}](ctx, peer, "tools/list", next)
		if err != nil {
			return nil, err
		}
		for _, tool := range page.Tools {
			tool.Description = logging.Redact(tool.Description)
			if letters := []rune(tool.Description); len(letters) > maxDescription {
				tool.Description = string(letters[:maxDescription]) + "…"
			}
			tools = append(tools, tool)
		}
		next.Cursor = page.NextCursor
	}
	return tools[:min(len(tools), maxTools)], nil
}

package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	goruntime "runtime"

	"clawx/config"
	"clawx/gateway"
	"clawx/gateway/install"
	"clawx/gateway/supervisor"
	"clawx/host/api"
	"clawx/host/logging"
)

const defaultPort = 18789

// The causes that the history shows for this package's changes.
const (
	causeSeed config.Cause = "seed"
	causePort config.Cause = "port"
)

// managed is the app's own Gateway for the length of one run.
type managed struct {
	*Service
	launcher supervisor.Launcher
	upgrade  upgrade
	target   gateway.Endpoint
	port     int
}

func (s *Service) runManaged(ctx context.Context) error {
	report := func(node, openClaw api.Component) {
		s.update(func() { s.status.Node, s.status.OpenClaw = node, openClaw })
	}
	installed, err := installWith(ctx, s.Node(), report, s.logLine)
	if err != nil {
		return err
	}
	m := &managed{
		Service: s, port: s.Status().Gateway.Port,
		upgrade: upgrade{state: s.StateDir(), version: installed.Version},
		launcher: supervisor.Launcher{
			Runtime: installed, StateDir: s.StateDir(), Record: s.path("gateway.pid"),
			Path: install.LoginPath(ctx), Output: s.logLine,
		},
	}
	defer s.OnReady(func(context.Context) {
		if err := m.upgrade.commit(); err != nil {
			s.options.Log.Warn("the state folder's version was not recorded", "cause", err)
		}
	})()
	err = s.supervisor.Run(ctx, supervisor.Target{
		Launch: m.launch,
		Dial:   func(context.Context) (gateway.Options, error) { return s.dialOptions(m.target), nil },
	})
	if err := s.config.Exited(context.WithoutCancel(ctx)); err != nil {
		s.options.Log.Warn("a change of the config is still waiting", "cause", err)
	}
	if err == nil || errors.Is(err, supervisor.ErrStateHeld) || !m.upgrade.pending() {
		return err
	}
	if undoErr := s.config.Exclusive(ctx, func(context.Context) error { return m.upgrade.undo() }); undoErr != nil {
		return errors.Join(err, undoErr)
	}
	if blamesConfig(Explain(err)) {
		return err // which the user can mend
	}
	return &api.Error{Kind: api.Internal, Code: api.CodeUpgradeUndone, Detail: Explain(err).Detail, Err: err}
}

func (m *managed) launch(ctx context.Context) (supervisor.Process, error) {
	doc, err := m.prepareState(ctx)
	if err != nil {
		return nil, supervisor.Permanent(err)
	}
	port, err := supervisor.ChoosePort(ctx, configuredPort(doc), m.port)
	if err != nil {
		return nil, err
	}
	m.port = port.Number
	m.target = gateway.Endpoint{URL: supervisor.URL(port.Number), Token: m.ownToken(ctx)}
	if written := doc.String("gateway", "auth", "token"); written != "" {
		m.target.Token = expandVariables(written)
	}
	m.update(func() {
		m.endpoint, m.resolved = m.target, m.vault.Revision()
		g := &m.status.Gateway
		g.URL, g.Port, g.MovedFrom, g.OtherGateway, g.PortCheck = m.target.URL, port.Number, port.MovedFrom, "", ""
		if port.MovedFrom != 0 {
			g.PortCheck = portCheck(port.MovedFrom)
		}
		if port.HeldByGateway {
			g.OtherGateway = supervisor.URL(port.MovedFrom)
		}
	})
	if port.MovedFrom != 0 {
		m.logLine(fmt.Sprintf("Another program has port %d, so the Gateway takes %d", port.MovedFrom, port.Number))
	}
	text, _ := json.Marshal(doc)
	m.launcher.Config, m.launcher.Env = string(text), m.variables(ctx, string(text))
	return m.launcher.Launch(port.Number)
}

// prepareState makes the state folder fit for a launch, and returns its config.
func (m *managed) prepareState(ctx context.Context) (config.Doc, error) {
	if err := m.launcher.Reclaim(); err != nil {
		return nil, err
	}
	if err := m.config.Exclusive(ctx, func(context.Context) error { return m.upgrade.begin() }); err != nil {
		return nil, fmt.Errorf("backing up the state folder: %w", err)
	}
	for _, dir := range []string{m.StateDir(), m.DefaultWorkspace(), logging.Dir(m.options.Home)} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
	}
	seed, err := m.seed()
	if err != nil {
		return nil, err
	}
	return m.config.Launching(ctx, causeSeed, seed.Apply)
}

func (s *Service) seed() (config.Seed, error) {
	resolver, err := s.trustedResolver()
	return config.Seed{
		Workspace: s.DefaultWorkspace(),
		LogFile:   filepath.Join(logging.Dir(s.options.Home), "openclaw.log"),
		Resolver:  []string{resolver, "secret", "--home", s.options.Home},
	}, err
}

// configuredPort leaves a port that is none for the Gateway to refuse, in its own words.
func configuredPort(doc config.Doc) int {
	if port, _ := doc.Get("gateway", "port").(float64); isPort(int(port)) {
		return int(port)
	}
	return defaultPort
}

func isPort(port int) bool { return port >= 1 && port <= 65535 }

// expandVariables replaces ${NAME} as OpenClaw does, and leaves any other $ alone.
func expandVariables(text string) string {
	return regexp.MustCompile(`\$\{[A-Z_][A-Z0-9_]*\}`).ReplaceAllStringFunc(text, os.ExpandEnv)
}

func portCheck(port int) string {
	if goruntime.GOOS == "windows" {
		return fmt.Sprintf("Get-NetTCPConnection -LocalPort %d -State Listen", port)
	}
	return fmt.Sprintf("lsof -nP -iTCP:%d -sTCP:LISTEN", port)
}

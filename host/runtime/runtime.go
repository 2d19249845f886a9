// Package runtime gives the host its Gateway: it installs, configures and supervises the app's
// own, or attaches to another, and lends the connection to the other services.
package runtime

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/config"
	"clawx/config/secrets"
	"clawx/config/store"
	"clawx/gateway"
	"clawx/gateway/install"
	"clawx/gateway/proc"
	"clawx/gateway/proxy"
	"clawx/gateway/supervisor"
	"clawx/host/api"
	"clawx/host/logging"
)

const (
	logLines    = 100
	stateFolder = "openclaw"
)

// Options configure a Service.
type Options struct {
	// Home is the profile's folder.
	Home    string
	Store   *store.Store
	Log     hclog.Logger
	Publish func(api.Event)
	// Resolver is the program that the Gateway runs as "<Resolver> secret --home <Home>".
	Resolver string
	// Version is the app's, for the Gateway's list of clients.
	Version string
	// Heartbeat is the time between pings, 60 s if zero.
	Heartbeat time.Duration
}

// Service implements api.Runtime, api.Gateways and api.ConfigHistory.
type Service struct {
	options    Options
	runtimeDir string
	vault      *secrets.Vault
	config     *config.Coordinator
	supervisor *supervisor.Supervisor
	output     *proc.Output
	life       context.Context
	end        context.CancelFunc
	workers    sync.WaitGroup
	// chores wakes the watcher of the current connection.
	chores chores
	// choosing makes changes of the saved settings one at a time.
	choosing  sync.Mutex
	doctoring sync.Mutex
	// publishing keeps status events in order. Take it before mu.
	publishing sync.Mutex

	mu       sync.Mutex
	settings settings
	// override is the Gateway named by the environment, for this run.
	override gateway.Endpoint
	run      *run
	status   api.RuntimeStatus
	symptoms symptoms
	link     *supervisor.Link
	endpoint gateway.Endpoint
	// nextReady is closed and replaced each time that the Gateway turns ready.
	nextReady chan struct{}
	// token opens the managed Gateway. It holds for the whole run, whatever a late keychain has.
	token string
	// resolved is the revision of the vault that the Gateway has seen.
	resolved int
	onEvent  map[*func(gateway.Event)]struct{}
	onReady  map[*func(context.Context)]struct{}
}

var (
	_ api.Runtime       = (*Service)(nil)
	_ api.Gateways      = (*Service)(nil)
	_ api.ConfigHistory = (*Service)(nil)
)

// New returns at once, with nothing started. Serve Secrets on the local socket, then call Begin.
func New(options Options) (_ *Service, err error) {
	if options.Home, err = filepath.Abs(options.Home); err != nil {
		return nil, err
	}
	s := &Service{
		options: options, chores: newChores(), nextReady: make(chan struct{}),
		onEvent: map[*func(gateway.Event)]struct{}{}, onReady: map[*func(context.Context)]struct{}{},
		override: gateway.Endpoint{URL: strings.TrimSpace(os.Getenv("CLAWX_GATEWAY_URL")), Token: strings.TrimSpace(os.Getenv("CLAWX_GATEWAY_TOKEN"))},
	}
	logging.Hide(s.override.Token)
	kind, err := secrets.KindFromEnv()
	if err != nil {
		return nil, err
	}
	if s.runtimeDir, err = install.DefaultDir(); err != nil {
		return nil, fmt.Errorf("finding a place for the runtime: %w", err)
	}
	if s.settings, err = settingsKey.Get(context.Background(), options.Store); err != nil {
		return nil, err
	}
	proxy.Use(routeOf(s.settings.Proxy))
	s.vault, err = secrets.Open(secrets.Options{
		Store: options.Store, File: s.path("secrets.json"), Kind: kind, Log: options.Log.Named("secrets"),
		Seen: logging.Hide, Loaded: s.chores.secrets.raise,
	})
	if err != nil {
		return nil, err
	}
	s.config = config.New(config.Options{
		Path: s.configPath(), Store: options.Store, Vault: s.vault, Log: options.Log.Named("config"), Link: s.configLink,
		DroppingComments: func(id int64) { s.update(func() { s.status.CommentsKeptIn = id }) },
	})
	s.supervisor = supervisor.New(supervisor.Options{
		Log: options.Log.Named("supervisor"), Heartbeat: options.Heartbeat,
		OnStatus: s.supervised, Prepare: s.prepare, Finish: s.finish, OnEvent: s.dispatch,
	})
	s.output = proc.NewOutput(logLines, nil)
	s.life, s.end = context.WithCancel(context.Background())
	s.status.Node.State, s.status.OpenClaw.State = api.ComponentWaiting, api.ComponentWaiting
	s.status.Gateway.State, s.status.Gateway.Attached = api.GatewayStopped, s.attachment().URL != ""
	s.status.Gateway.Health = s.health()
	return s, nil
}

// Begin starts the Gateway in the background, unless the user has switched that off.
func (s *Service) Begin() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spawn(func() {
		select {
		case <-s.vault.Settled():
			s.options.Publish(api.ProvidersChanged{})
		case <-s.life.Done():
		}
	})
	if !s.settings.NoAutoStart || s.attachment().URL != "" {
		s.startRun(nil)
	}
}

// Close aborts the runs of the managed Gateway, stops it, and waits for all of that.
func (s *Service) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.workers.Wait()
	s.vault.Close()
}

// Status implements api.Runtime.
func (s *Service) Status() api.RuntimeStatus {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

// Log implements api.Runtime.
func (s *Service) Log() []string {
	if s.config.Attached() {
		return nil // what there is came from another Gateway
	}
	return s.output.Lines()
}

// Config returns the one coordinator of OpenClaw's config.
func (s *Service) Config() *config.Coordinator { return s.config }

// Vault returns the profile's secrets. Call ReloadSecrets after changing them.
func (s *Service) Vault() *secrets.Vault { return s.vault }

// colour matches the escape sequences with which OpenClaw colours its output.
var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

func (s *Service) logLine(line string) {
	line = logging.Redact(colour.ReplaceAllString(line, ""))
	fmt.Fprintln(s.output, line)
	s.options.Log.Info("runtime: " + line)
}

func (s *Service) path(name string) string { return filepath.Join(s.options.Home, name) }

// StateDir returns the state folder of the managed Gateway.
func (s *Service) StateDir() string { return s.path(stateFolder) }

func (s *Service) configPath() string { return filepath.Join(s.StateDir(), "openclaw.json") }

// spawn runs fn in the background unless the service is closed. The caller holds mu.
func (s *Service) spawn(fn func()) {
	if s.life.Err() == nil {
		s.workers.Go(fn)
	}
}

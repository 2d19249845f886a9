// Package settings holds the choices about what agents may do, and the developer's tools.
package settings

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/runtime"
)

const cause config.Cause = "settings"

// Service implements api.Settings, in part through the runtime.
type Service struct {
	*runtime.Service
	Prefs   api.Preferences
	Publish func(api.Event)
	// Program is what a login starts.
	Program string
}

// switches has the place of each switch in the config, its two values, and whether OpenClaw has it
// on where nothing is written.
var switches = map[api.Switch]struct {
	path    string
	off, on any
	usual   bool
}{
	api.Heartbeat:      {"agents.defaults.heartbeat.every", "0m", "30m", true},
	api.NightlyMemory:  {"plugins.entries.memory-core.config.dreaming.enabled", false, true, true},
	api.SkillReview:    {"skills.workshop.autonomous.mode", "off", "auto", true},
	api.PrivateNetwork: {"browser.ssrfPolicy.dangerouslyAllowPrivateNetwork", false, true, false},
}

// Get implements api.Settings. With an error, it still has what is not in the config.
func (s *Service) Get(ctx context.Context) (api.Choices, error) {
	choices := api.Choices{
		Switches: map[api.Switch]bool{api.LaunchAtLogin: launchesAtLogin(s.Program)},
		Proxy:    s.Proxy(), Node: s.Node(), Bridge: shellquote.Join(s.Prefs.Get().BridgeCommand...), CLI: s.CLI(),
	}
	doc, err := s.ReadConfig(ctx)
	if err != nil {
		return choices, err
	}
	if !s.Config().Attached() {
		_ = config.Seed{Resolver: []string{""}}.Apply(doc) // as the next launch will
	}
	for name, place := range switches {
		value := doc.Get(strings.Split(place.path, ".")...)
		choices.Switches[name] = value != place.off && (value != nil || place.usual)
	}
	choices.Approval = approval(doc.Object("tools", "exec"))
	return choices, nil
}

// approval reads the mode, or the two older keys that it sums up.
func approval(exec config.Doc) api.Approval {
	security := cmp.Or(exec.String("security"), "full")
	if ask := exec.String("ask"); security != "deny" && (ask == "always" || ask == "on-miss" && security == "allowlist") {
		security = "ask"
	}
	return api.Approval(cmp.Or(exec.String("mode"), security))
}

// Switch implements api.Settings.
func (s *Service) Switch(ctx context.Context, which api.Switch, on bool) error {
	if which == api.LaunchAtLogin {
		defer s.Publish(api.ConfigChanged{})
		return runtime.Failure(launchAtLogin(s.Program, on))
	}
	place := switches[which]
	return s.Change(ctx, cause, func(doc config.Doc) error {
		doc.Set(map[bool]any{true: place.on, false: place.off}[on], strings.Split(place.path, ".")...)
		return nil
	})
}

// SetApproval implements api.Settings.
func (s *Service) SetApproval(ctx context.Context, mode api.Approval) error {
	return s.Change(ctx, cause, func(doc config.Doc) error {
		doc.Set(mode, "tools", "exec", "mode")
		doc.Delete("tools", "exec", "security")
		doc.Delete("tools", "exec", "ask")
		return nil
	})
}

// SetBridge implements api.Settings.
func (s *Service) SetBridge(_ context.Context, command string) error {
	// On Windows a backslash is part of a path, and escapes nothing.
	words, err := shellquote.Split(filepath.ToSlash(command))
	if err == nil && len(words) > 0 {
		_, err = exec.LookPath(words[0])
	}
	if err != nil {
		return &api.Error{Kind: api.Validation, Code: api.CodeNoProgram, Field: api.FieldValue, Detail: err.Error()}
	}
	s.Prefs.Update(func(p *api.Prefs) { p.BridgeCommand = words })
	s.Publish(api.ConfigChanged{})
	return nil
}

// endpoint is Endpoint that does not wait for a Gateway that is away.
func (s *Service) endpoint(ctx context.Context) (address, token string, err error) {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	return s.Endpoint(ctx)
}

// Token implements api.Settings.
func (s *Service) Token(ctx context.Context) (string, error) {
	_, token, err := s.endpoint(ctx)
	return token, err
}

// ControlUI implements api.Settings.
func (s *Service) ControlUI(ctx context.Context) (string, error) {
	address, token, err := s.endpoint(ctx)
	if err != nil {
		return "", err
	}
	var base string
	err = s.Change(ctx, cause, func(doc config.Doc) error {
		if base = doc.String("gateway", "controlUi", "basePath"); doc.Get("gateway", "controlUi", "enabled") == false {
			doc.Set(true, "gateway", "controlUi", "enabled")
		}
		return nil
	})
	return strings.TrimRight(strings.Replace(address, "ws", "http", 1), "/") + strings.TrimRight(base, "/") + "/#token=" + url.QueryEscape(token), err
}

// RawConfig implements api.Settings. Only a running Gateway hides secrets, and can judge a change.
func (s *Service) RawConfig(ctx context.Context) (string, error) {
	if _, _, err := s.endpoint(ctx); err != nil {
		return "", err
	}
	doc, err := s.ReadConfig(ctx)
	text, _ := json.MarshalIndent(doc, "", "  ")
	return string(text), err
}

// SaveRawConfig implements api.Settings.
func (s *Service) SaveRawConfig(ctx context.Context, was, now string) error {
	change, err := config.Edited(was, now)
	if err == nil {
		_, _, err = s.endpoint(ctx)
	}
	if err != nil {
		return runtime.Failure(err)
	}
	return s.Change(ctx, cause, change)
}

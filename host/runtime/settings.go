package runtime

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"clawx/config"
	"clawx/config/secrets"
	"clawx/config/store"
	"clawx/host/api"
)

// settings are the user's choices about the Gateway. The port is in OpenClaw's config instead.
type settings struct {
	NoAutoStart bool      `json:"noAutoStart,omitempty"`
	Profiles    []profile `json:"profiles,omitempty"`
	InUse       string    `json:"inUse,omitempty"`
	Node        string    `json:"node,omitempty"`
	// Proxy is nil until the user first saves one, and the environment's applies.
	Proxy *api.Proxy `json:"proxy,omitempty"`
}

const settingsKey store.Setting[settings] = "gateway"

// choose stores a change of the settings, and only then makes it.
func (s *Service) choose(ctx context.Context, change func(*settings)) error {
	s.choosing.Lock()
	defer s.choosing.Unlock()
	chosen := s.currentSettings()
	chosen.Profiles = slices.Clone(chosen.Profiles)
	change(&chosen)
	if err := settingsKey.Set(ctx, s.options.Store, chosen); err != nil {
		return Failure(err)
	}
	s.mu.Lock()
	s.settings = chosen
	s.mu.Unlock()
	s.options.Publish(api.ConfigChanged{})
	return nil
}

func (s *Service) currentSettings() settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings
}

// Settings implements api.Gateways.
func (s *Service) Settings(ctx context.Context) (api.GatewaySettings, error) {
	// A broken config must not close the page on which it is mended.
	doc, _ := s.config.ReadManaged(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	shown := api.GatewaySettings{
		Port: configuredPort(doc), AutoStart: !s.settings.NoAutoStart,
		InUse: s.settings.InUse, FromEnvironment: s.override.URL != "",
	}
	for _, saved := range s.settings.Profiles {
		shown.Profiles = append(shown.Profiles, s.showProfile(saved))
	}
	return shown, Failure(ctx.Err())
}

func (s *Service) showProfile(saved profile) api.GatewayProfile {
	shown := api.GatewayProfile{ID: saved.ID, Name: saved.Name, URL: saved.URL}
	if token := s.vault.Get(tokenID(saved.ID)); token != "" {
		shown.MaskedToken = secrets.Mask(token)
	}
	return shown
}

// SetAutoStart implements api.Gateways.
func (s *Service) SetAutoStart(ctx context.Context, on bool) error {
	return s.choose(ctx, func(chosen *settings) { chosen.NoAutoStart = !on })
}

// SetPort implements api.Gateways.
func (s *Service) SetPort(ctx context.Context, typed string) error {
	port, err := strconv.Atoi(strings.TrimSpace(width.Fold.String(typed)))
	if err != nil || !isPort(port) || port < 1024 {
		return &api.Error{Kind: api.Validation, Code: api.CodeBadPort, Field: api.FieldPort}
	}
	doc, err := s.config.ReadManaged(ctx)
	if err != nil || doc.Get("gateway", "port") == float64(port) {
		return Failure(err)
	}
	write := func() error {
		return s.config.UpdateManaged(ctx, causePort, func(doc config.Doc) error {
			doc.Set(port, "gateway", "port")
			return nil
		})
	}
	// A running Gateway would answer a new port with a restart of its own, on the old one.
	if g := s.Status().Gateway; g.Port != port || g.State == api.GatewayError {
		return s.whileStopped(write)
	}
	defer s.configChanged()
	return Failure(write())
}

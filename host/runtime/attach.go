package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strconv"
	"strings"

	"clawx/gateway"
	"clawx/gateway/supervisor"
	"clawx/host/api"
	"clawx/host/form"
)

// profile is a saved Gateway. Its token is in the vault.
type profile struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	URL  string `json:"url"`
}

func tokenID(profileID string) string { return "attached/" + profileID }

func (s settings) profileIndex(id string) int {
	return slices.IndexFunc(s.Profiles, func(p profile) bool { return p.ID == id })
}

// attachment returns the Gateway to attach to. Its URL is "" for the managed one. The caller holds mu.
func (s *Service) attachment() gateway.Endpoint {
	if i := s.settings.profileIndex(s.settings.InUse); i >= 0 && s.override.URL == "" {
		return gateway.Endpoint{URL: s.settings.Profiles[i].URL, Token: s.vault.Get(tokenID(s.settings.InUse))}
	}
	return s.override
}

func (s *Service) runAttached(ctx context.Context, endpoint gateway.Endpoint) error {
	address, err := gateway.ParseURL(endpoint.URL)
	if err != nil {
		return err
	}
	// A saved token is in the keychain, and so is the device key that the Gateway has approved.
	if endpoint.Token == "" || !endpoint.Local() {
		select {
		case <-s.vault.Settled():
		case <-ctx.Done():
			return nil
		}
	}
	s.update(func() {
		endpoint = s.attachment()
		endpoint.URL = address.String()
		s.endpoint, s.status.Gateway.URL = endpoint, address.Redacted()
		s.status.Gateway.Port, _ = strconv.Atoi(address.Port())
	})
	return s.supervisor.Run(ctx, supervisor.Target{
		Dial: func(context.Context) (gateway.Options, error) { return s.dialOptions(endpoint), nil },
	})
}

// Attach implements api.Gateways.
func (s *Service) Attach(ctx context.Context, typed api.GatewayForm) (api.GatewayProfile, error) {
	saved, token, err := s.readForm(typed)
	if err == nil {
		err = s.check(ctx, gateway.Endpoint{URL: saved.URL, Token: token})
	}
	if err == nil {
		err = s.vault.Set(ctx, tokenID(saved.ID), token)
	}
	if err == nil {
		err = s.switchTo(ctx, func(chosen *settings) {
			if i := chosen.profileIndex(saved.ID); i >= 0 {
				chosen.Profiles[i] = saved
			} else {
				chosen.Profiles = append(chosen.Profiles, saved)
			}
			chosen.InUse = saved.ID
		})
	}
	if err != nil {
		return api.GatewayProfile{}, Explain(err)
	}
	return s.showProfile(saved), nil
}

func (s *Service) readForm(typed api.GatewayForm) (saved profile, token string, err error) {
	text, err := form.Address(api.FieldURL, typed.URL)
	if err != nil {
		return saved, "", err
	}
	address, err := gateway.ParseURL(text)
	if err == nil && (address.User != nil || address.RawQuery != "") {
		err = gateway.ErrBadURL // either could hold a secret, and the address is stored in the open
	}
	if err != nil {
		return saved, "", atField(api.FieldURL, err)
	}
	name, nameErr := form.Line(api.FieldName, typed.Name)
	token, err = form.Secret(api.FieldToken, typed.Token)
	if err := cmp.Or(nameErr, err); err != nil {
		return saved, "", err
	}

	saved = profile{ID: strings.ToLower(rand.Text()[:8]), Name: cmp.Or(name, address.Host), URL: address.String()}
	for _, known := range s.currentSettings().Profiles {
		if known.ID == typed.ProfileID || typed.ProfileID == "" && known.URL == saved.URL {
			saved.ID = known.ID
		}
	}
	token = cmp.Or(token, s.vault.Get(tokenID(saved.ID)))
	return saved, token, form.Require(api.FieldToken, token)
}

// check shakes hands once. A Gateway that is busy, or wants the device approved, is the right one.
func (s *Service) check(ctx context.Context, endpoint gateway.Endpoint) error {
	conn, err := gateway.Dial(ctx, s.dialOptions(endpoint))
	if err == nil {
		conn.Close()
		return nil
	}
	if refusal, ok := errors.AsType[*gateway.Error](err); ok && (refusal.Code == gateway.CodeNotPaired || refusal.Details().Reason == gateway.ReasonBooting) {
		return nil
	}
	if Explain(err).Code == api.CodeGatewayToken {
		return atField(api.FieldToken, err)
	}
	return atField(api.FieldURL, err)
}

func atField(field api.Field, err error) error {
	explained := Explain(err)
	explained.Field, explained.Code = field, cmp.Or(explained.Code, api.CodeGatewayUnreachable)
	return explained
}

// Use implements api.Gateways.
func (s *Service) Use(ctx context.Context, profileID string) error {
	s.mu.Lock()
	known := profileID == "" || s.settings.profileIndex(profileID) >= 0
	already := s.settings.InUse == profileID && s.override.URL == "" && s.running()
	s.mu.Unlock()
	switch {
	case !known:
		return &api.Error{Kind: api.Validation, Detail: "no saved Gateway has the id " + profileID}
	case already:
		return nil
	}
	return s.switchTo(ctx, func(chosen *settings) { chosen.InUse = profileID })
}

// Forget implements api.Gateways.
func (s *Service) Forget(ctx context.Context, profileID string) error {
	s.mu.Lock()
	apply := s.choose
	if profileID != "" && s.settings.InUse == profileID && s.override.URL == "" {
		apply = s.switchTo
	}
	s.mu.Unlock()
	if err := s.vault.Delete(ctx, tokenID(profileID)); err != nil {
		return Failure(err)
	}
	return apply(ctx, func(chosen *settings) {
		chosen.Profiles = slices.DeleteFunc(chosen.Profiles, func(p profile) bool { return p.ID == profileID })
		if chosen.InUse == profileID {
			chosen.InUse = ""
		}
	})
}

// switchTo is choose, followed by a new run on the Gateway that is then in use. It waits until the
// old one has gone, which may take seconds, or the next change would still be made to that.
func (s *Service) switchTo(ctx context.Context, change func(*settings)) error {
	if err := s.choose(ctx, change); err != nil {
		return err
	}
	s.mu.Lock()
	s.override = gateway.Endpoint{}
	s.startRun(nil)
	next := s.run
	s.mu.Unlock()
	select {
	case <-next.begun:
	case <-next.ctx.Done():
	}
	s.configChanged()
	return nil
}

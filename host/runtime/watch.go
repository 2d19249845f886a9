package runtime

import (
	"context"
	"strings"
	"time"

	"clawx/gateway/supervisor"
	"clawx/host/api"
)

const probeInterval = time.Minute

// flag is a request that is made once however often it is raised.
type flag chan struct{}

func (f flag) raise() {
	select {
	case f <- struct{}{}:
	default:
	}
}

// chores are the reasons to look at the Gateway again.
type chores struct{ config, secrets, pairing flag }

func newChores() chores { return chores{make(flag, 1), make(flag, 1), make(flag, 1)} }

func (c chores) notice(event string) {
	switch {
	case event == "config.changed":
		c.config.raise()
	case strings.HasPrefix(event, "device.pair."):
		c.pairing.raise()
	}
}

// watch follows a ready Gateway until ctx ends.
func (s *Service) watch(ctx context.Context) {
	s.configChanged()
	s.chores.pairing.raise()
	probe := time.NewTimer(0)
	defer probe.Stop()
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-probe.C:
			s.probeChannels(ctx)
			s.probeMemory(ctx)
			probe.Reset(probeInterval)
		case <-s.chores.config:
			err = s.config.Settle(ctx)
			s.configChanged()
			probe.Reset(2 * time.Second) // a channel takes a moment to start
		case <-s.chores.secrets:
			err = s.ReloadSecrets(ctx)
			s.options.Publish(api.ProvidersChanged{})
		case <-s.chores.pairing:
			err = s.listPairings(ctx)
		}
		if err != nil && ctx.Err() == nil {
			s.options.Log.Warn("following the Gateway", "cause", err)
		}
	}
}

func (s *Service) configChanged() {
	s.options.Publish(api.ConfigChanged{})
	s.options.Publish(api.ProvidersChanged{})
}

// observe is update for a finding about the connection that ctx belongs to.
func (s *Service) observe(ctx context.Context, change func()) {
	s.update(func() {
		if ctx.Err() == nil {
			change()
		}
	})
}

func (s *Service) listPairings(ctx context.Context) error {
	pending, err := supervisor.PairingRequests(ctx, s)
	var requests []api.PairingRequest
	for _, p := range pending {
		requests = append(requests, api.PairingRequest{ID: p.RequestID, Name: p.DisplayName, Platform: p.Platform, Address: p.RemoteIP, Scopes: p.Scopes})
	}
	s.observe(ctx, func() { s.status.Gateway.PairingRequests = requests })
	return err
}

// AnswerPairing implements api.Gateways.
func (s *Service) AnswerPairing(ctx context.Context, requestID string, approve bool) error {
	defer s.chores.pairing.raise()
	return Failure(supervisor.AnswerPairing(ctx, s, requestID, approve))
}

package runtime

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"clawx/host/api"
	"clawx/host/logging"
)

// symptomLife is how long a failed call counts against the Gateway.
const symptomLife = 2 * time.Minute

// symptoms are what is known against the current connection. None of them restarts anything.
type symptoms struct {
	misses     int
	recovering bool
	timedOut   time.Time
	// channels and memory describe a fault, or are "".
	channels, memory string
	// channelsUnknown is when the state of the channels could last not be had.
	channelsUnknown time.Time
}

// health sums up the status. The caller holds mu.
func (s *Service) health() api.Health {
	g, found := s.status.Gateway, s.symptoms
	health := api.Health{State: api.Healthy}
	add := func(present bool, reason api.Reason, detail string) {
		if present {
			health.State = api.Degraded
			health.Problems = append(health.Problems, api.Problem{Reason: reason, Detail: logging.Redact(detail)})
		}
	}
	away := g.State != api.GatewayRunning
	add(away && g.Attached, api.ReasonUnavailable, "")
	add(away && !g.Attached && g.State != api.GatewayError, api.ReasonNotRunning, "")
	add(g.State == api.GatewayError, api.ReasonError, "")
	add(found.misses > 0, api.ReasonHeartbeats, strconv.Itoa(found.misses))
	add(time.Since(found.timedOut) < symptomLife, api.ReasonCallTimeouts, "")
	add(found.channels != "" || time.Since(found.channelsUnknown) < symptomLife, api.ReasonChannels, found.channels)
	add(found.memory != "", api.ReasonMemory, found.memory)
	if found.recovering {
		health.State = api.Unresponsive
	}
	return health
}

// channelAccount is one account of one channel.
type channelAccount struct {
	Channel   string `json:"channel"`
	AccountID string `json:"accountId"`
}

// channels returns the accounts that the Gateway held back after unclean boots, and the faults of
// all accounts.
func (s *Service) channels(ctx context.Context) (held []channelAccount, faults []string, err error) {
	var status struct {
		ChannelAccounts map[string][]struct {
			AccountID, LastError string
			Enabled              *bool
			Running, Connected   bool
		}
	}
	err = s.Call(ctx, "channels.status", struct{}{}, &status)
	for _, channel := range slices.Sorted(maps.Keys(status.ChannelAccounts)) {
		for _, account := range status.ChannelAccounts[channel] {
			if account.LastError == "" || account.Running && account.Connected || account.Enabled != nil && !*account.Enabled {
				continue
			}
			faults = append(faults, channel+": "+account.LastError)
			if !account.Running && strings.Contains(account.LastError, "loop breaker") {
				held = append(held, channelAccount{channel, account.AccountID})
			}
		}
	}
	return held, faults, err
}

func (s *Service) probeChannels(ctx context.Context) {
	held, faults, err := s.channels(ctx)
	var names []string
	for _, account := range held {
		names = append(names, account.Channel)
	}
	s.observe(ctx, func() {
		if err != nil {
			s.symptoms.channelsUnknown = time.Now()
			return
		}
		s.status.Gateway.HeldChannels, s.symptoms.channels = slices.Compact(names), strings.Join(faults, "\n")
	})
}

// StartChannels implements api.Runtime.
func (s *Service) StartChannels(ctx context.Context) error {
	held, _, err := s.channels(ctx)
	for _, account := range held {
		err = errors.Join(err, s.Call(ctx, "channels.start", account, nil))
	}
	s.probeChannels(ctx)
	return Failure(err)
}

// probeMemory reads what the Gateway already knows, and so calls no embedding model.
func (s *Service) probeMemory(ctx context.Context) {
	var fault string
	// Memory search that is switched off reports a failure too.
	if doc, err := s.config.Read(ctx); err == nil && doc.String("memory", "search", "provider") != "none" && doc.Get("memory", "search", "enabled") != false {
		var status struct {
			Embedding struct {
				OK      bool
				Checked *bool
				Error   string
			}
		}
		if err := s.Call(ctx, "doctor.memory.status", struct{}{}, &status); err != nil {
			fault = err.Error()
		} else if found := status.Embedding; !found.OK && (found.Checked == nil || *found.Checked) {
			fault = found.Error
		}
	}
	s.observe(ctx, func() { s.symptoms.memory = fault })
}

package runtime

import (
	"context"
	"reflect"

	"clawx/gateway"
	"clawx/gateway/supervisor"
	"clawx/host/api"
)

// A run lasts from a start until a stop or a final failure. Each waits for the one before.
type run struct {
	ctx  context.Context
	stop context.CancelFunc
	// begun is closed once the status and the config are those of this run's Gateway.
	begun, done chan struct{}
}

// Start implements api.Runtime.
func (s *Service) Start() {
	s.mu.Lock()
	defer s.mu.Unlock()
	// In the wait between two attempts, a start means "now, and with a fresh budget".
	if !s.running() || s.status.Gateway.State == api.GatewayReconnecting && s.status.Gateway.PID == 0 {
		s.startRun(nil)
	}
}

// Restart implements api.Runtime. It also starts a Gateway that is not running.
func (s *Service) Restart() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running() {
		s.supervisor.Restart()
	} else {
		s.startRun(nil)
	}
}

// Stop implements api.Gateways.
func (s *Service) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run != nil {
		s.run.stop()
	}
}

// CancelInstall implements api.Runtime.
func (s *Service) CancelInstall() {
	if status := s.Status(); status.Node.State == api.ComponentInstalling || status.OpenClaw.State == api.ComponentInstalling {
		s.Stop()
	}
}

// running reports whether a run is under way and has not been told to stop. The caller holds mu.
func (s *Service) running() bool { return s.run != nil && s.run.ctx.Err() == nil }

// startRun replaces the current run. between, if not nil, is called while no Gateway runs. The
// caller holds mu.
func (s *Service) startRun(between func()) {
	previous, next := s.run, &run{begun: make(chan struct{}), done: make(chan struct{})}
	next.ctx, next.stop = context.WithCancel(s.life)
	s.run = next
	if previous != nil {
		previous.stop()
	}
	s.spawn(func() {
		defer close(next.done)
		if previous != nil {
			<-previous.done
		}
		if between != nil {
			between()
		}
		if next.ctx.Err() == nil {
			s.perform(next)
		}
	})
}

func (s *Service) perform(r *run) {
	var attached gateway.Endpoint
	s.update(func() {
		attached = s.attachment()
		s.status.Gateway = api.GatewayStatus{State: api.GatewayStarting, Attached: attached.URL != ""}
	})
	close(r.begun)
	var err error
	if attached.URL != "" {
		err = s.runAttached(r.ctx, attached)
	} else {
		err = s.runManaged(r.ctx)
	}

	last := api.GatewayStatus{State: api.GatewayStopped, Attached: attached.URL != ""}
	if err != nil && r.ctx.Err() == nil {
		s.options.Log.Error("the Gateway has failed for good", "cause", err)
		last.State, last.Err = api.GatewayError, Explain(err)
		if blamesConfig(last.Err) {
			last.RestorableConfig = s.lastGoodConfig(r.ctx)
		}
	}
	s.update(func() {
		r.stop() // before anyone sees the error, so that their Start is not taken for a repeat
		s.setLink(nil, false)
		last.Port, last.URL = s.status.Gateway.Port, s.status.Gateway.URL
		s.status.Gateway, s.symptoms = last, symptoms{}
	})
}

// update makes a change under mu, and publishes the status if that differs afterwards.
func (s *Service) update(change func()) {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	s.mu.Lock()
	before := s.status
	change()
	s.status.Gateway.Health = s.health()
	s.status.Gateway.Remote = s.status.Gateway.Attached && !s.attachment().Local()
	after := s.status
	s.mu.Unlock()
	if !reflect.DeepEqual(before, after) {
		s.options.Publish(api.RuntimeChanged{Status: after})
	}
}

// supervised takes each change from the supervisor.
func (s *Service) supervised(status supervisor.Status, link *supervisor.Link) {
	s.update(func() {
		g := &s.status.Gateway
		g.State, g.PID, g.ConnectedAt, g.Attempt = api.GatewayState(status.State), status.PID, status.ConnectedAt, status.Attempt
		g.Err, g.AwaitingPairing = Explain(status.Err), status.Pairing
		if link == nil {
			g.HeldChannels, g.PairingRequests, s.symptoms = nil, nil, symptoms{}
		}
		s.symptoms.misses, s.symptoms.recovering = status.Misses, status.Recovering
		s.setLink(link, status.Ready)
	})
}

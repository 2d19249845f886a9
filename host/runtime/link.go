package runtime

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"clawx/gateway"
	"clawx/gateway/supervisor"
	"clawx/host/api"
)

// setLink records the connection, and announces it when it turns ready. The caller holds mu.
func (s *Service) setLink(link *supervisor.Link, ready bool) {
	was := s.status.Gateway.Ready
	s.link, s.status.Gateway.Ready = link, ready
	if ready && !was {
		close(s.nextReady)
		s.nextReady = make(chan struct{})
		s.spawn(func() { s.watch(link.Ctx) })
		for fn := range s.onReady {
			s.spawn(func() { (*fn)(link.Ctx) })
		}
	}
}

// readyLink returns the connection if it is ready and not being let go. The caller holds mu.
func (s *Service) readyLink() *supervisor.Link {
	if s.status.Gateway.Ready && s.link.Ctx.Err() == nil {
		return s.link
	}
	return nil
}

// Endpoint waits until the Gateway is ready, and returns its address and token. Both can differ
// after the next OnReady.
func (s *Service) Endpoint(ctx context.Context) (url, token string, err error) {
	for {
		s.mu.Lock()
		endpoint, link, ready := s.endpoint, s.readyLink(), s.nextReady
		s.mu.Unlock()
		if link != nil {
			return endpoint.URL, endpoint.Token, nil
		}
		select {
		case <-ready:
		case <-ctx.Done():
			return "", "", gatewayDown(ctx.Err())
		case <-s.life.Done():
			return "", "", gatewayDown(nil)
		}
	}
}

// Call makes an RPC, and fails at once with api.CodeGatewayDown while the Gateway is not ready.
// A refusal is a *gateway.Error.
func (s *Service) Call(ctx context.Context, method string, params, result any) error {
	s.mu.Lock()
	link := s.readyLink()
	s.mu.Unlock()
	if link == nil {
		return gatewayDown(nil)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(link.Ctx, cancel)()
	err := link.Conn.Call(ctx, method, params, result)
	if errors.Is(err, context.DeadlineExceeded) {
		s.update(func() { s.symptoms.timedOut = time.Now() })
	}
	if _, closed := errors.AsType[*gateway.ClosedError](err); closed || errors.Is(err, context.Canceled) && link.Ctx.Err() != nil {
		return gatewayDown(err)
	}
	return err
}

func gatewayDown(cause error) *api.Error {
	return &api.Error{Kind: api.Unsupported, Code: api.CodeGatewayDown, Err: cause}
}

// OnEvent calls fn with each event of the Gateway, in order, until cancel is called. fn may make
// calls, but later events wait for it.
func (s *Service) OnEvent(fn func(gateway.Event)) (cancel func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onEvent[&fn] = struct{}{}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.onEvent, &fn)
	}
}

// OnReady calls fn on a goroutine of its own for each ready connection, the current one included,
// until cancel is called. fn must return once its context ends, which it does with the connection.
func (s *Service) OnReady(fn func(context.Context)) (cancel func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onReady[&fn] = struct{}{}
	if link := s.readyLink(); link != nil {
		s.spawn(func() { fn(link.Ctx) })
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.onReady, &fn)
	}
}

func (s *Service) dispatch(event gateway.Event) {
	s.chores.notice(event.Name)
	s.mu.Lock()
	listeners := slices.Collect(maps.Keys(s.onEvent))
	s.mu.Unlock()
	for _, fn := range listeners {
		(*fn)(event)
	}
}

// configLink gives the coordinator the connection from the handshake on, ready or not.
func (s *Service) configLink() (gateway.Caller, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	attached := s.attachment().URL != ""
	// During a switch, the connection is still the one to the Gateway that is being left.
	if s.link == nil || s.link.Ctx.Err() != nil || attached != s.status.Gateway.Attached {
		return nil, attached
	}
	return s.link.Conn, attached
}

// prepare catches a Gateway up with what was saved while it booted, so that the first message works.
func (s *Service) prepare(link *supervisor.Link) {
	if err := errors.Join(s.config.Settle(link.Ctx), s.ReloadSecrets(link.Ctx)); err != nil && link.Ctx.Err() == nil {
		s.options.Log.Warn("the Gateway may be behind its config", "cause", err)
	}
}

// finish lets a change of the config that is under way get its answer.
func (s *Service) finish(ctx context.Context) {
	_ = s.config.Exclusive(ctx, func(context.Context) error { return nil })
}

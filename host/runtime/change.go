package runtime

import (
	"cmp"
	"context"
	"errors"

	"clawx/config"
	"clawx/gateway"
)

// ReadConfig returns the config of the Gateway in use. Like the rest of this file, it fails with
// an *api.Error.
func (s *Service) ReadConfig(ctx context.Context) (config.Doc, error) {
	doc, err := s.config.Read(ctx)
	return doc, Failure(err)
}

// Ask is Call for a page.
func (s *Service) Ask(ctx context.Context, method string, params, result any) error {
	return Failure(s.Call(ctx, method, params, result))
}

// Change edits the config, and announces that.
func (s *Service) Change(ctx context.Context, cause config.Cause, change config.Change) error {
	defer s.configChanged()
	return Failure(s.config.Update(ctx, cause, change))
}

// ChangeWithSecrets stores secrets by id, and makes the change that refers to them. If that fails,
// the secrets are as they were.
func (s *Service) ChangeWithSecrets(ctx context.Context, cause config.Cause, secrets map[string]string, change config.Change) (err error) {
	previous := map[string]string{}
	// Secrets come first, because the Gateway resolves a reference before it accepts one.
	for id, value := range secrets {
		was := s.vault.Get(id)
		if err = s.vault.Set(ctx, id, value); err != nil {
			break
		}
		previous[id] = was
	}
	if err == nil {
		err = s.Change(ctx, cause, change)
	}
	if err == nil || errors.Is(err, config.ErrNotApplied) {
		return Failure(cmp.Or(err, s.ReloadSecrets(ctx)))
	}
	for id, was := range previous {
		if was == "" {
			err = cmp.Or(err, s.vault.Delete(ctx, id))
		} else {
			err = cmp.Or(err, s.vault.Set(ctx, id, was))
		}
	}
	return Failure(err)
}

// CallWriting makes an RPC that has OpenClaw write its config, and waits until that is in effect.
func (s *Service) CallWriting(ctx context.Context, cause config.Cause, method string, params, result any) error {
	defer s.configChanged()
	return Failure(s.config.Delegate(ctx, cause, func(ctx context.Context, conn gateway.Caller) error {
		return conn.Call(ctx, method, params, result)
	}))
}

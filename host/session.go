package host

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/hashicorp/go-hclog"

	"clawx/config/secrets"
	"clawx/host/api"
	"clawx/host/local"
	"clawx/host/moving"
)

// A session lasts as long as the app. It has one Host at a time, and a new one after an import or a restore.
type session struct {
	options Options
	log     hclog.Logger
	logFile io.Closer

	mu       sync.Mutex
	current  *Host
	instance *local.Instance
	closed   bool
	// unstored has the keys of the profiles that were set aside, where the user keeps keys in memory only.
	unstored map[string]map[string]string
}

// openHost opens the profile, with keys that no store holds.
func (s *session) openHost(keys map[string]string) (*Host, error) {
	h := &Host{session: s}
	err := moving.Recover(s.options.Home)
	if err == nil {
		err = h.open(s.options)
	}
	if err == nil && keys != nil {
		vault := h.runtime.Vault()
		err = vault.Choose(context.Background(), secrets.Memory)
		for id, value := range keys {
			err = errors.Join(err, vault.Set(context.Background(), id, value))
		}
	}
	if err != nil {
		s.log.Error("the profile cannot be opened", "error", err)
		h.stop()
		return nil, err
	}
	s.current = h
	return h, nil
}

// stop undoes open, once.
func (h *Host) stop() {
	for _, closer := range slices.Backward(h.closers) {
		closer()
	}
	h.closers = nil
}

// reopen implements moving.Options.Reopen.
func (s *session) reopen(profileID string, keys map[string]string) (api.Host, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return api.Host{}, &api.Error{Kind: api.Unsupported, Code: api.CodeMoveCancelled}
	}
	old := s.current.keysInMemory()
	if s.current.stop(); keys == nil {
		keys = s.unstored[profileID]
	}
	earlierID, err := moving.Swap(s.options.Home, profileID)
	if err == nil {
		s.unstored[earlierID] = old
		if _, err = s.openHost(keys); err != nil {
			_, undone := moving.Swap(s.options.Home, earlierID)
			err = errors.Join(err, undone)
		}
	}
	if err != nil {
		err = &api.Error{Kind: api.Internal, Code: api.CodeSwitchFailed, Detail: err.Error(), Err: err}
		if _, lost := s.openHost(old); lost != nil {
			return api.Host{}, errors.Join(err, lost)
		}
	}
	if s.instance != nil {
		s.current.begin()
	}
	return s.current.Host, err
}

// keysInMemory returns nil unless the user keeps keys in memory only.
func (h *Host) keysInMemory() map[string]string {
	vault := h.runtime.Vault()
	if vault.Kind() != secrets.Memory {
		return nil
	}
	keys := map[string]string{}
	for _, id := range vault.IDs() {
		keys[id] = vault.Get(id)
	}
	return keys
}

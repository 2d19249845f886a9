package runtime

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"clawx/config"
	"clawx/gateway"
	"clawx/host/logging"
)

const (
	deviceKeyID = "gateway/device"
	// keychainGrace is how long a launch waits for the stored token before it makes one up.
	keychainGrace = time.Second
)

// Secrets answers the Gateway's resolver. It leaves out the ids that it does not know.
func (s *Service) Secrets(ids []string) map[string]string {
	s.mu.Lock()
	token := s.token
	s.mu.Unlock()
	found := map[string]string{}
	for _, id := range ids {
		value := s.vault.Get(id)
		if id == config.TokenID {
			value = token
		}
		if value != "" {
			found[id] = value
		}
	}
	return found
}

// ReloadSecrets makes the Gateway use the secrets as they are now: at once if it runs, and
// otherwise before it is next ready.
func (s *Service) ReloadSecrets(ctx context.Context) error {
	revision := s.vault.Revision()
	s.mu.Lock()
	behind := s.link != nil && s.resolved != revision
	s.mu.Unlock()
	if !behind {
		return nil
	}
	if reloaded, err := s.config.ReloadSecrets(ctx); !reloaded {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.resolved = revision
	return nil
}

// DeviceKey returns the key that signs this profile's handshakes.
func (s *Service) DeviceKey() ed25519.PrivateKey {
	seed := sha256.Sum256([]byte(s.vault.Keep(deviceKeyID, rand.Text()+rand.Text())))
	return ed25519.NewKeyFromSeed(seed[:])
}

// ownToken returns the token that the managed Gateway gets through its resolver.
func (s *Service) ownToken(ctx context.Context) string {
	select {
	case <-s.vault.Settled():
	case <-time.After(keychainGrace):
	case <-ctx.Done():
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.token == "" {
		s.token = s.vault.Keep(config.TokenID, rand.Text())
	}
	return s.token
}

func (s *Service) dialOptions(endpoint gateway.Endpoint) gateway.Options {
	logging.Hide(endpoint.Token)
	endpoint.Device = s.DeviceKey()
	return gateway.Options{Endpoint: endpoint, Name: "ClawX", Version: s.options.Version}
}

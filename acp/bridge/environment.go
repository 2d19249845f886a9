package bridge

import (
	"crypto/ed25519"
	"encoding/hex"
	"os"

	"clawx/gateway"
)

// The first two variables are also those of `openclaw acp`.
const (
	envURL    = "OPENCLAW_GATEWAY_URL"
	envToken  = "OPENCLAW_GATEWAY_TOKEN"
	envDevice = "CLAWX_DEVICE_KEY"
)

// Env returns the variables that give a bridge its Gateway.
func Env(e gateway.Endpoint) []string {
	env := []string{envURL + "=" + e.URL, envToken + "=" + e.Token}
	if e.Device != nil {
		env = append(env, envDevice+"="+hex.EncodeToString(e.Device.Seed()))
	}
	return env
}

// EndpointFromEnv returns the Gateway that the environment names, if it names one.
func EndpointFromEnv() (gateway.Endpoint, bool) {
	e := gateway.Endpoint{URL: os.Getenv(envURL), Token: os.Getenv(envToken)}
	if seed, err := hex.DecodeString(os.Getenv(envDevice)); err == nil && len(seed) == ed25519.SeedSize {
		e.Device = ed25519.NewKeyFromSeed(seed)
	}
	return e, e.URL != ""
}

//go:build long

package pages

import (
	"fmt"
	"strings"
	"testing"

	"clawx/host/api"
	"clawx/test/harness"
)

// Each vendor is reached through a relay on loopback, as a user can arrange in the config.
func TestVendorsThatOpenClawKnowsByNameAnswer(t *testing.T) {
	relay := harness.NewModel()
	defer relay.Close()
	// OpenRouter is left out: OpenClaw renames a model of it that has no slash, as the scripted one.
	vendors := map[string]string{
		"deepseek": "DeepSeek", "moonshot": "Moonshot CN", "siliconflow": "SiliconFlow",
		"minimax": "MiniMax Global", "zai": "Z.AI Global", "ark": "ByteDance Ark",
	}
	u := start(t)
	pid := u.awaitGateway()
	for id, name := range vendors {
		u.step(t, name, func(t *testing.T) {
			was, err := u.Host.Settings.RawConfig(t.Context())
			check(t, err)
			entry := fmt.Sprintf(`%q: {"baseUrl": %q, "models": []}, "mock": {`, id, relay.URL())
			check(t, u.Host.Settings.SaveRawConfig(t.Context(), was, strings.Replace(was, `"mock": {`, entry, 1)))
			u.open("models", "Add provider")
			u.Click("Add provider")
			u.choose("More providers", name)
			if u.Shows("Code Plan") {
				u.Fill("Base URL", relay.URL())
			}
			u.Fill("API key", providerKey+id)
			u.Fill("Model", harness.ModelID)
			u.Screenshot("vendor-" + id)
			u.submit("Save")
			check(t, u.Host.Providers.SetDefault(t.Context(), id))
			u.open("agent:main:"+id, "<Message")
			u.Send("hello " + id)
			u.See(harness.DefaultReply)
			u.AwaitReplies()
			if requests := relay.Requests("hello " + id); len(requests) == 0 || requests[0].Key != providerKey+id {
				t.Errorf("the relay got %d requests, or another key", len(requests))
			}
		})
	}
	if g := u.Host.Runtime.Status().Gateway; g.PID != pid || g.State != api.GatewayRunning {
		t.Errorf("the Gateway is now %+v", g)
	}
}

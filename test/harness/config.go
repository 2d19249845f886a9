package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// The providers in a Model's config, one for each protocol.
const (
	Provider          = "mock"
	ResponsesProvider = "mock-responses"
	AnthropicProvider = "mock-anthropic"
)

// Key is the API key in a Model's config.
const Key = "scripted-key"

// Unbuffered, merged after a Model's config, has every piece of a reply passed on at once. Over the
// default protocol OpenClaw holds back what follows a backtick until a piece ends in a blank line.
const Unbuffered = `{"agents":{"defaults":{"model":{"primary":"` + AnthropicProvider + "/" + ModelID + `"}}}}`

// offlineConfig turns off all that would reach outward or call the model unasked.
const offlineConfig = `{
	"gateway": {"mode": "local", "bind": "loopback", "controlUi": {"enabled": false}},
	"update": {"checkOnStart": false},
	"telemetry": {"enabled": false},
	"discovery": {"mdns": {"mode": "off"}},
	"models": {"catalogRefresh": {"enabled": false}},
	"memory": {"search": {"provider": "none"}},
	"agents": {"defaults": {"skipBootstrap": true, "heartbeat": {"every": "0m"}}},
	"skills": {"workshop": {"autonomous": {"mode": "off"}}},
	"plugins": {"entries": {"memory-core": {"config": {"dreaming": {"enabled": false}}}}}
}`

// Config returns the part of a config that makes m the default model, for SeedConfig.
func (m *Model) Config() string {
	provider := func(protocol string) object {
		var models []object
		for _, id := range []string{ModelID, OtherModelID} {
			models = append(models, object{
				"id": id, "name": id, "reasoning": true, "input": []string{"text", "image"}, "contextWindow": 1_000_000, "maxTokens": 32768,
			})
		}
		return object{"baseUrl": m.URL(), "apiKey": Key, "api": protocol, "models": models}
	}
	providers := object{Provider: provider(Completions), ResponsesProvider: provider(Responses), AnthropicProvider: provider(Anthropic)}
	config, _ := json.Marshal(object{
		"models": object{"providers": providers},
		"agents": object{"defaults": object{"model": object{"primary": Provider + "/" + ModelID}}},
	})
	return string(config)
}

// SeedConfig writes the first config of a state folder: the offline settings, a free port, which it
// returns, and then each of the JSON documents in more, merged in order.
func SeedConfig(stateDir string, more ...string) (port int, err error) {
	if port, err = FreePort(); err != nil {
		return 0, err
	}
	config := object{"gateway": object{"port": port}}
	for _, document := range append([]string{offlineConfig}, more...) {
		var patch object
		if err := json.Unmarshal([]byte(document), &patch); err != nil {
			return 0, fmt.Errorf("config %s: %w", document, err)
		}
		merge(config, patch)
	}
	return port, writeFile(filepath.Join(stateDir, "openclaw.json"), config)
}

// LimitRetries makes the main agent give up on a failing provider after n retries. Left alone, it
// keeps trying for over two minutes.
func LimitRetries(stateDir string, n int) error {
	return writeFile(filepath.Join(stateDir, "agents", "main", "agent", "settings.json"), object{"retry": object{"provider": object{"maxRetries": n}}})
}

func merge(into, patch object) {
	for key, value := range patch {
		inner, isObject := value.(object)
		if existing, ok := into[key].(object); ok && isObject {
			merge(existing, inner)
		} else {
			into[key] = value
		}
	}
}

// writeFile writes each value as a line of JSON.
func writeFile(path string, values ...object) error {
	var data []byte
	for _, value := range values {
		line, err := json.Marshal(value)
		if err != nil {
			return err
		}
		data = append(append(data, line...), '\n')
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

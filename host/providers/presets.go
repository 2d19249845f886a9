package providers

import (
	"crypto/rand"
	"regexp"
	"slices"
	"strings"

	"clawx/host/api"
)

const (
	ollamaID    = "ollama"
	customID    = "custom"
	anthropicID = "anthropic"
	openAIID    = "openai"
)

// presets are offered in this order. One that takes a URL can have many accounts; any other has
// one, under the preset's id, and OpenClaw knows its models.
var presets = []api.Preset{
	{
		ID: anthropicID, Name: "Anthropic", BaseURL: "https://api.anthropic.com/v1", Protocol: api.AnthropicMessages,
		Model: "claude-opus-4-8", KeyURL: "https://console.anthropic.com/settings/keys", TakesKey: true, NeedsKey: true,
	},
	{
		ID: openAIID, Name: "OpenAI", BaseURL: "https://api.openai.com/v1", Protocol: api.OpenAIResponses,
		Model: "gpt-5.6-sol", KeyURL: "https://platform.openai.com/api-keys", TakesKey: true, NeedsKey: true,
	},
	{ID: ollamaID, Name: "Ollama", BaseURL: "http://localhost:11434/v1", Protocol: api.OpenAICompletions, TakesURL: true},
	{ID: customID, Name: "Custom", Protocol: api.OpenAICompletions, TakesKey: true, TakesURL: true, TakesProtocol: true},
}

// Presets implements api.Providers.
func (s *Service) Presets() []api.Preset { return slices.Clone(presets) }

func findPreset(id string) (api.Preset, bool) {
	if i := slices.IndexFunc(presets, func(p api.Preset) bool { return p.ID == id }); i >= 0 {
		return presets[i], true
	}
	return api.Preset{}, false
}

// presetFor returns the preset that an account was made from. One that was written by hand is
// judged by its id.
func presetFor(accountID, remembered string) api.Preset {
	for _, id := range []string{remembered, accountID} {
		if preset, ok := findPreset(id); ok {
			return preset
		}
	}
	custom, _ := findPreset(customID)
	return custom
}

// newAccountID owes nothing to the account's name, which can be any text.
func newAccountID(preset api.Preset) string {
	if !preset.TakesURL {
		return preset.ID
	}
	return preset.ID + "-" + strings.ToLower(rand.Text()[:8])
}

const (
	unknownContext = 200_000
	// ollamaContext caps a local model, whose server runs out of memory long before its limit.
	ollamaContext = 131_072
	// anthropicMaxTokens is for a protocol that has no default.
	anthropicMaxTokens = 32_768
)

// families describes models by a pattern in their ids. The first match wins.
var families = []struct {
	pattern string
	context int
	vision  bool
}{
	{`gpt-4\.1`, 1_047_576, true},
	{`gpt-5`, 400_000, true},
	{`gpt-4o|gpt-4-turbo`, 128_000, true},
	{`gpt-oss`, 131_072, false},
	{`gpt-3\.5`, 16_385, false},
	{`\bo[13]-mini`, 200_000, false},
	{`\bo[134]\b|claude`, 200_000, true},
	{`gemini`, 1_048_576, true},
	{`gemma-?[34]|llama-?4|llama.*vision|pixtral|qwen.*vl|grok-4`, 131_072, true},
	{`glm-[\d.]+v`, 65_536, true},
	{`llava|minicpm-v`, 32_768, true},
	{`kimi-k2\.[5-9]`, 262_144, true},
	{`deepseek-v4`, 1_000_000, false},
	{`qwen-?2`, 32_768, false},
	{`deepseek|kimi|qwen|llama-?3\.[1-3]|glm-4`, 131_072, false},
	{`mistral|mixtral`, 32_768, false},
}

// traits guesses what a model can take from its id.
func traits(model string) (context int, vision bool) {
	for _, family := range families {
		if regexp.MustCompile(`(?i)` + family.pattern).MatchString(model) {
			return family.context, family.vision
		}
	}
	return unknownContext, false
}

// mayThink says whether to mark a model as one that reasons; OpenClaw drops the thoughts of any
// other. Over chat completions the mark is harmless, except for OpenAI's older models. Over the
// other protocols it asks for thinking, which a model that cannot think refuses.
func mayThink(model string, protocol api.Protocol) bool {
	if protocol == api.OpenAICompletions {
		return !regexp.MustCompile(`(?i)gpt-[34]`).MatchString(model)
	}
	return regexp.MustCompile(`(?i)gpt-(5|6|oss)|\bo[134]\b|claude-\w+-[4-9]|minimax-m`).MatchString(model)
}

package providers

import (
	"cmp"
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

// presets are offered in this order.
var presets = []api.Preset{
	vendor(api.Preset{
		ID: anthropicID, Name: "Anthropic", BaseURL: "https://api.anthropic.com/v1", Protocol: api.AnthropicMessages,
		Model: "claude-opus-4-8", KeyURL: "https://console.anthropic.com/settings/keys", Logo: "anthropic", BuiltIn: true, Featured: true,
	}),
	vendor(api.Preset{
		ID: openAIID, Name: "OpenAI", BaseURL: "https://api.openai.com/v1", Protocol: api.OpenAIResponses,
		Model: "gpt-5.6-sol", KeyURL: "https://platform.openai.com/api-keys", Featured: true,
	}),
	{ID: ollamaID, Name: "Ollama", BaseURL: "http://localhost:11434/v1", Protocol: api.OpenAICompletions, TakesURL: true, Logo: "ollama", Featured: true},
	{ID: customID, Name: "Custom", Protocol: api.OpenAICompletions, TakesKey: true, TakesURL: true, TakesProtocol: true, Featured: true},
	vendor(api.Preset{
		ID: "google", Name: "Google", BaseURL: "https://generativelanguage.googleapis.com/v1beta", Protocol: api.Gemini,
		Model: "gemini-3.1-pro-preview", KeyURL: "https://aistudio.google.com/apikey", Logo: "googlegemini", BuiltIn: true,
	}),
	vendor(api.Preset{
		ID: "openrouter", Name: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1",
		Model: "openai/gpt-5.6-sol", KeyURL: "https://openrouter.ai/keys", Logo: "openrouter",
	}),
	vendor(api.Preset{
		ID: "deepseek", Name: "DeepSeek", BaseURL: "https://api.deepseek.com/v1",
		Model: "deepseek-v4-pro", KeyURL: "https://platform.deepseek.com/api_keys", Logo: "deepseek",
	}),
	vendor(api.Preset{
		ID: "moonshot", Name: "Moonshot CN", BaseURL: "https://api.moonshot.cn/v1",
		Model: "kimi-k2.6", KeyURL: "https://platform.moonshot.cn/console/api-keys", Logo: "moonshotai",
	}),
	vendor(api.Preset{
		ID: "moonshot-global", Name: "Moonshot Global", BaseURL: "https://api.moonshot.ai/v1",
		Model: "kimi-k2.6", KeyURL: "https://platform.moonshot.ai/console/api-keys", Logo: "moonshotai",
	}),
	vendor(api.Preset{
		ID: "siliconflow", Name: "SiliconFlow", BaseURL: "https://api.siliconflow.cn/v1",
		Model: "deepseek-ai/DeepSeek-V3", KeyURL: "https://cloud.siliconflow.cn/account/ak",
	}),
	vendor(api.Preset{
		ID: "minimax", Name: "MiniMax Global", BaseURL: "https://api.minimax.io/anthropic",
		Protocol: api.AnthropicMessages, Model: "MiniMax-M3", KeyURL: "https://platform.minimax.io", Logo: "minimax",
	}),
	vendor(api.Preset{
		ID: "minimax-cn", Key: "minimax", Name: "MiniMax CN", BaseURL: "https://api.minimaxi.com/anthropic",
		Protocol: api.AnthropicMessages, Model: "MiniMax-M3", KeyURL: "https://platform.minimaxi.com", Logo: "minimax",
	}),
	vendor(api.Preset{
		ID: "zai", Name: "Z.AI Global", BaseURL: "https://api.z.ai/api/paas/v4",
		Model: "glm-5.2", KeyURL: "https://z.ai/manage-apikey/apikey-list", Logo: "zdotai",
		TakesURL: true, PlanURL: "https://api.z.ai/api/coding/paas/v4", PlanModel: "glm-5.2",
	}),
	vendor(api.Preset{
		ID: "zai-cn", Key: "zai", Name: "Z.AI CN", BaseURL: "https://open.bigmodel.cn/api/paas/v4",
		Model: "glm-5.2", KeyURL: "https://open.bigmodel.cn/usercenter/apikeys", Logo: "zdotai",
		TakesURL: true, PlanURL: "https://open.bigmodel.cn/api/coding/paas/v4", PlanModel: "glm-5.2",
	}),
	vendor(api.Preset{
		ID: "ark", Name: "ByteDance Ark", BaseURL: "https://ark.cn-beijing.volces.com/api/v3",
		KeyURL: "https://console.volcengine.com/ark", Logo: "bytedance",
		TakesURL: true, PlanURL: "https://ark.cn-beijing.volces.com/api/coding/v3", PlanModel: "ark-code-latest",
	}),
	vendor(api.Preset{
		ID: "modelstudio", Name: "Model Studio", BaseURL: "https://coding.dashscope.aliyuncs.com/v1",
		Model: "qwen3.6-plus", Logo: "alibabacloud", TakesURL: true, Retired: true,
	}),
}

// vendor completes the preset of a company, which has one account and needs a key.
func vendor(preset api.Preset) api.Preset {
	preset.Key, preset.Protocol = cmp.Or(preset.Key, preset.ID), cmp.Or(preset.Protocol, api.OpenAICompletions)
	preset.TakesKey, preset.NeedsKey = true, true
	return preset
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
	if preset.Key != "" {
		return preset.Key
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

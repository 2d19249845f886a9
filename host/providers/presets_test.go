package providers

import (
	"fmt"
	"net/http"
	"testing"

	"clawx/config"
	"clawx/host/api"
)

// Each vendor is reached through a relay on loopback, as a user can arrange in the config.
func TestEveryVendorIsCheckedAndStoredUnderItsKey(t *testing.T) {
	paths := map[api.Protocol]string{
		api.OpenAICompletions: "/v1/chat/completions", api.OpenAIResponses: "/v1/responses",
		api.AnthropicMessages: "/v1/messages", api.Gemini: "/v1/models/m:streamGenerateContent",
	}
	for _, preset := range presets {
		if preset.Key == "" {
			continue
		}
		d := newDesk(t, fmt.Sprintf(`{models: {providers: {%q: {baseUrl: "URL/v1"}}}}`, preset.Key))
		d.check(d.remember(t.Context(), preset.Key, &facts{Preset: preset.ID}))
		d.answer(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != paths[preset.Protocol] || d.lastKey+r.Header.Get("X-Goog-Api-Key") != "the-key" {
				t.Errorf("%s asked %s with %v", preset.ID, r.URL.Path, r.Header)
			}
			streams(w, r)
		})
		d.save(api.ProviderForm{PresetID: preset.ID, Key: "the-key", Model: "m"})
		d.want(fmt.Sprintf(`"%s/m"`, preset.Key), "agents", "defaults", "model", "primary")
		d.want(fmt.Sprintf(`"provider/%s"`, preset.Key), "models", "providers", preset.Key, "apiKey", "id")
	}
}

func TestOneRegionExcludesTheOther(t *testing.T) {
	d := newDesk(t, `{}`)
	d.save(api.ProviderForm{PresetID: "zai-cn", BaseURL: d.url + "/v1", Key: "the-key"})
	if _, err := d.Save(t.Context(), api.ProviderForm{PresetID: "zai", BaseURL: d.url + "/v1", Key: "another"}); !api.HasCode(err, api.CodeOtherRegion) {
		t.Errorf("got %v", err)
	}
}

func TestFallbacksFollowTheDefaultAccount(t *testing.T) {
	d := newDesk(t, `{models: {providers: {
		lab: {baseUrl: "URL/v1", apiKey: "k", models: [{id: "a", maxTokens: 777}, {id: "unwanted"}]},
		spare: {baseUrl: "URL/v1", apiKey: "k", models: [{id: "s"}]}}}, agents: {defaults: {model: "lab/a"}}}`)
	d.save(api.ProviderForm{AccountID: "lab", MoreModels: new(""), Fallbacks: new(" org/b \r\n\r\nspare")})
	const chain = `{"fallbacks":["lab/org/b","spare/s"],"primary":"lab/a"}`
	d.want(chain, "agents", "defaults", "model")
	doc, err := d.runtime.Config().Read(t.Context())
	if rows := entry(doc, "lab").Objects("models"); err != nil || len(rows) != 2 || fmt.Sprint(rows[0]) != fmt.Sprint(config.Doc{"id": "a", "maxTokens": 777}) {
		t.Errorf("the rows are %v (%v)", rows, err)
	}
	d.check(d.SetDefault(t.Context(), "spare"))
	d.want(`{"fallbacks":[],"primary":"spare/s"}`, "agents", "defaults", "model")
	d.check(d.SetDefault(t.Context(), "lab"))
	d.want(chain, "agents", "defaults", "model")
}

package providers

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/go-hclog"
	"go.uber.org/goleak"

	"clawx/config/store"
	"clawx/host/api"
	"clawx/host/runtime"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// desk is the service on a profile whose Gateway is not even installed, and a provider on loopback.
type desk struct {
	*Service
	t      *testing.T
	config string
	url    string

	mu      sync.Mutex
	respond http.HandlerFunc
	lastKey string
}

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

var streams = reply(http.StatusOK, ": keep-alive\n\nevent: start\ndata: {\"error\":null}\n\ndata: [DONE]\n\n")

func newDesk(t *testing.T, config string) *desk {
	home := t.TempDir()
	for name, value := range map[string]string{"CLAWX_SECRET_STORE": "memory", "CLAWX_GATEWAY_URL": "", "ANTHROPIC_API_KEY": "", "OPENAI_API_KEY": ""} {
		t.Setenv(name, value)
	}
	d := &desk{t: t, config: filepath.Join(home, "openclaw", "openclaw.json"), respond: streams}
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.lastKey = r.Header.Get("X-Api-Key") + strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		d.respond(w, r)
	}))
	d.url = provider.URL
	d.check(os.MkdirAll(filepath.Dir(d.config), 0o700))
	d.check(os.WriteFile(d.config, []byte(strings.ReplaceAll(config, "URL", d.url)), 0o600))
	db, err := store.Open(filepath.Join(home, "clawx.db"))
	d.check(err)
	rt, err := runtime.New(runtime.Options{Home: home, Store: db, Log: hclog.NewNullLogger(), Publish: func(api.Event) {}})
	d.check(err)
	t.Cleanup(func() {
		provider.Close()
		rt.Close()
		db.Close()
	})
	d.Service = New(rt, db, func(api.Event) {})
	d.localServers = nil
	return d
}

func (d *desk) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) answer(respond http.HandlerFunc) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.respond = respond
}

func (d *desk) form(model string) api.ProviderForm {
	return api.ProviderForm{PresetID: customID, BaseURL: d.url + "/v1", Key: "a-key-for-" + model, Model: model}
}

func (d *desk) save(form api.ProviderForm) api.Account {
	d.t.Helper()
	account, err := d.Save(d.t.Context(), form)
	d.check(err)
	return account
}

func (d *desk) want(want string, path ...string) {
	d.t.Helper()
	doc, err := d.runtime.Config().Read(d.t.Context())
	d.check(err)
	if got, _ := json.Marshal(doc.Get(path...)); string(got) != want {
		d.t.Errorf("%v is\n%s\nwant\n%s", path, got, want)
	}
}

func TestNormalizeURL(t *testing.T) {
	for typed, want := range map[string]string{
		" https://API.example.test/v1/responses/ \n": "https://api.example.test/v1",
		"\uFEFFHTTP://host.test/v1/Chat/Completions": "http://host.test/v1",
		"host.test/api/anthropic/v1/messages#docs":   "https://host.test/api/anthropic/v1",
		"localhost:11434/":                           "http://localhost:11434",
		"ｈｔｔｐ：／／192。168.1.2:8080/v1":                 "http://192.168.1.2:8080/v1",
		"[::1]:1234/v1/models":                       "http://[::1]:1234/v1",
		"":                                           "required",
		"ftp://host.test":                            "bad-url",
		"https://me:secret@host.test":                "bad-url",
		"https://host.test/v1?key=secret":            "bad-url",
		"https://host .test":                         "bad-character: U+0020, #13",
	} {
		got, err := new(Service).NormalizeURL(typed, api.OpenAICompletions)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestCheckTellsTheCausesApartAndSavesNothing(t *testing.T) {
	d := newDesk(t, "{}")
	for want, respond := range map[string]http.HandlerFunc{
		"key key-refused: Incorrect API key provided: [redacted]": reply(401, `{"error":{"message":"Incorrect API key provided: a-key-for-m"}}`),
		"key key-refused: API key not valid.":                     reply(400, `[{"error":{"message":"API key not valid."}}]`),
		"key key-refused: forbidden":                              reply(403, `{"detail":"forbidden"}`),
		`model unknown-model: model "m" not found, pull it`:       reply(404, `{"error":"model \"m\" not found, pull it"}`),
		"model unknown-model: model: m":                           reply(404, `{"type":"error","error":{"message":"model: m"}}`),
		"model unknown-model: Model Not Exist":                    reply(200, "data: {\"error\":{\"message\":\"Model Not Exist\"}}\n\n"),
		"baseURL wrong-address: 404 Not Found: no page":           reply(404, "no page"),
		"baseURL wrong-address: 200 OK":                           reply(200, "<!doctype html>\n<title>Welcome</title>"),
		"baseURL wrong-address: 302 Found /login":                 http.RedirectHandler("/login", http.StatusFound).ServeHTTP,
		" check-failed: Insufficient Balance":                     reply(402, `{"error":{"message":"Insufficient Balance"}}`),
		" check-failed: 502 Bad Gateway":                          reply(502, "<html>"),
		" no-connection: Post":                                    func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		d.answer(respond)
		_, err := d.Save(t.Context(), d.form("m"))
		if err == nil || !strings.HasPrefix(fmt.Sprint(api.AsError(err).Field, " ", err), want) {
			t.Errorf("got %#v, want %s", err, want)
		}
	}
	if d.want("{}"); len(d.runtime.Vault().IDs()) > 0 {
		t.Errorf("stored %v", d.runtime.Vault().IDs())
	}
}

func TestCheckAcceptsWhatChatCanUse(t *testing.T) {
	d := newDesk(t, "{}")
	d.answer(reply(429, `{"error":{"message":"slow down"}}`))
	if !d.save(d.form("m")).RateLimited {
		t.Error("the rate limit is not reported")
	}

	// This server lists no models, lives under /v1, and has dropped max_tokens.
	d.answer(func(w http.ResponseWriter, r *http.Request) {
		var body completion
		_ = json.NewDecoder(r.Body).Decode(&body)
		switch {
		case r.URL.Path == "/v1/models":
			reply(403, `{"error":"listing disabled"}`)(w, r)
		case r.URL.Path != "/v1/chat/completions":
			http.NotFound(w, r)
		case body.MaxTokens != 0:
			reply(400, `{"error":{"message":"Use 'max_completion_tokens' instead."}}`)(w, r)
		default:
			reply(200, "{\n\"choices\": []\n}")(w, r)
		}
	})
	form := d.form("m")
	form.BaseURL = d.url
	if account := d.save(form); account.BaseURL != d.url+"/v1" || account.Default {
		t.Errorf("saved %+v", account)
	}
}

func TestDebrisInAKeyIsTrimmedOrRefused(t *testing.T) {
	d := newDesk(t, "{}")
	form := d.form("m")
	form.Key = "\u200b good-key\r\n"
	if d.save(form); d.lastKey != "good-key" {
		t.Errorf("sent %q", d.lastKey)
	}
	for key, code := range map[string]api.Code{"go\u200bod": api.CodeBadCharacter, "go od": api.CodeBadCharacter, strings.Repeat("k", 3000): api.CodeTooLong} {
		form.Key = key
		if _, err := d.Save(t.Context(), form); !api.HasCode(err, code) || api.AsError(err).Field != api.FieldKey {
			t.Errorf("%.10q: %v", key, err)
		}
	}
}

func TestEditChangesOnlyWhatTheUserChanged(t *testing.T) {
	d := newDesk(t, `{models: {providers: {lab: {baseUrl: "URL/v1", api: "openai-completions", apiKey: "written-by-hand",
		headers: {"X-Team": "a"}, models: [{id: "first", name: "First", maxTokens: 777}]}}},
		agents: {defaults: {model: {primary: "lab/first", fallbacks: ["other/x"]}}}}`)
	d.save(api.ProviderForm{AccountID: "lab", Model: "qwen2.5-vl"})
	d.want(`{"fallbacks":["other/x"],"primary":"lab/qwen2.5-vl"}`, "agents", "defaults", "model")
	if account := d.save(api.ProviderForm{AccountID: "lab", Name: "🦊", Model: "first"}); d.lastKey != "written-by-hand" || account.Name != "🦊" {
		t.Errorf("checked %+v with %q", account, d.lastKey)
	}
	d.want(`{"api":"openai-completions","apiKey":"written-by-hand","baseUrl":"`+d.url+`/v1","headers":{"X-Team":"a"},"models":[`+
		`{"id":"first","maxTokens":777,"name":"First"},{"contextWindow":131072,"id":"qwen2.5-vl","input":["text","image"],"name":"qwen2.5-vl","reasoning":true}]}`,
		"models", "providers", "lab")
}

func TestNewRowsSuitTheirModelAndProtocol(t *testing.T) {
	d := newDesk(t, "{}")
	messages := d.form("mystery")
	messages.Protocol = api.AnthropicMessages
	d.want(`[{"contextWindow":200000,"id":"mystery","input":["text"],"maxTokens":32768,"name":"mystery"}]`, "models", "providers", d.save(messages).ID, "models")
	ollama := d.save(api.ProviderForm{PresetID: ollamaID, BaseURL: d.url + "/v1", Model: "deepseek-v4"})
	d.want(`[{"contextWindow":131072,"id":"deepseek-v4","input":["text"],"name":"deepseek-v4","reasoning":true}]`, "models", "providers", ollama.ID, "models")
	d.want(`"ollama-local"`, "models", "providers", ollama.ID, "apiKey")
}

func TestKeyIsPutBackWhenTheConfigRefusesTheChange(t *testing.T) {
	d := newDesk(t, "{}")
	account := d.save(d.form("m"))
	d.answer(func(w http.ResponseWriter, r *http.Request) {
		_ = os.WriteFile(d.config, []byte("{broken"), 0o600)
		streams(w, r)
	})
	_, err := d.Save(t.Context(), api.ProviderForm{AccountID: account.ID, Key: "the-next-key"})
	if key := d.runtime.Vault().Get(keyID(account.ID)); !api.HasCode(err, api.CodeConfigSyntax) || key != "a-key-for-m" {
		t.Errorf("%v, and the key is %q", err, key)
	}
}

func TestDeletePromotesAndLeavesNoTrace(t *testing.T) {
	d := newDesk(t, `{models: {providers: {lab: {baseUrl: "URL/v1", models: [{id: "m"}]}}}, agents: {
		defaults: {workspace: "lab/notes", model: {primary: "fast", fallbacks: ["lab/m", "laboratory/m"]}, models: {"lab/m": {alias: "fast"}}},
		entries: {scout: {model: "lab/m", subagents: {model: {primary: "lab/m"}}}}}}`)
	older, newer, keyless := d.save(d.form("older")), d.save(d.form("newer")), d.save(d.form("keyless"))
	d.check(d.runtime.Vault().Delete(t.Context(), keyID(keyless.ID)))
	d.check(d.Delete(t.Context(), "lab"))
	d.want(`{"defaults":{"model":{"fallbacks":["laboratory/m"],"primary":"`+newer.ID+`/newer"},"models":{},"workspace":"lab/notes"},`+
		`"entries":{"scout":{"subagents":{"model":{}}}}}`, "agents")

	for _, account := range []api.Account{newer, keyless, older} {
		d.check(d.Delete(t.Context(), account.ID))
	}
	accounts, _ := d.Accounts(t.Context())
	known, _ := factsKey.Get(t.Context(), d.store)
	if len(accounts)+len(known)+len(d.runtime.Vault().IDs()) > 0 || !api.HasCode(d.SetDefault(t.Context(), older.ID), api.CodeAccountMissing) {
		t.Errorf("left %v, %v, %v", accounts, known, d.runtime.Vault().IDs())
	}
}

func TestDiscoverOffersWhatItFindsAndUsesNothing(t *testing.T) {
	d := newDesk(t, `{models: {providers: {anthropic: {baseUrl: "URL"}}}}`)
	const key = "from-the-environment"
	t.Setenv("ANTHROPIC_API_KEY", key+"\n")
	d.localServers = []api.ProviderForm{{PresetID: ollamaID, BaseURL: d.url + "/v1"}, {PresetID: customID, BaseURL: d.url + "/website"}}
	d.answer(func(w http.ResponseWriter, r *http.Request) {
		reply(200, map[string]string{"/v1/models": `{"data":[{"id":"qwen3"},{"id":"nomic-embed"}]}`, "/v1/messages": "{}"}[r.URL.Path])(w, r)
	})
	found := d.Discover(t.Context())
	if len(found) != 2 || found[0].Form.Model != "qwen3" || found[1].MaskedKey != "from••••ment" || strings.Contains(fmt.Sprint(found), key) || d.lastKey == key {
		t.Fatalf("found %+v", found)
	}
	if account := d.save(found[1].Form); d.lastKey != key || !account.HasKey {
		t.Errorf("saved %+v with %q", account, d.lastKey)
	}
	d.want(`{"apiKey":{"id":"provider/anthropic","provider":"clawx","source":"exec"},"baseUrl":"`+d.url+`"}`, "models", "providers", "anthropic")
}

//go:build linux

package runtime_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"clawx/gateway/proc"
	"clawx/host/api"
	"clawx/test/harness"
)

// story is one user's profile, which the steps share because a Gateway is slow to start.
type story struct {
	*app
	model   *harness.Model
	account api.Account
	// key is the account's key, and secrets is every secret that has been in use.
	key     string
	secrets []string
}

func (s *story) newKey() string {
	s.secrets = append(s.secrets, newKey())
	return s.secrets[len(s.secrets)-1]
}

func TestOwnGateway(t *testing.T) {
	s := &story{model: harness.NewModel()}
	defer s.model.Close()
	s.app = open(t, newProfile(t, freePort(t)), 0)
	run := func(name string, step func(*testing.T)) {
		if !t.Run(name, step) {
			t.FailNow()
		}
	}
	run("a provider saved during the boot answers the first message", s.saveWhileBooting)
	run("a new key is used at once", s.changeKey)
	run("each protocol and preset answers", s.tryPresets)
	run("an agent gets nowhere unasked", s.tryToEscape)
	run("hand edits survive, and a broken one is undone", s.editByHand)
	run("a large provider can be deleted", s.deleteLargeProvider)
	run("a dead channel degrades and restarts nothing", s.breakChannel)
	run("quitting in mid-reply leaves no process", s.quitWhileBusy)
	s.app = open(t, s.home, 0)
	run("a config that will not start is named and restored", s.restoreAfterFailedStart)
	s.quit()
	run("no secret is on disk", s.searchDisk)
}

func (s *story) saveWhileBooting(t *testing.T) {
	s.Begin()
	s.await(t, "the Gateway is launched", func(g api.GatewayStatus) bool { return g.PID != 0 })
	s.key = s.newKey()
	s.account = s.save(t, customForm(s.model, " "+s.key+"\n"))
	if !s.account.Default || s.account.Name != "研究室" || s.providers.Store() != api.StoreKeychain {
		t.Errorf("saved %+v in the store %q", s.account, s.providers.Store())
	}
	// Some of these land at the moments when the Gateway checks that its config has not changed.
	for seconds := 600; s.Status().Gateway.State == api.GatewayStarting; seconds++ {
		s.set(t, seconds, "agents", "defaults", "timeoutSeconds")
		<-time.After(10 * pollInterval)
	}
	s.ready(t)
	_, token, err := s.Endpoint(t.Context())
	check(t, err)
	s.secrets = append(s.secrets, token, s.Vault().Get("gateway/device"))
	if got := s.chat(t, s.model).Key; got != s.key {
		t.Errorf("the model got the key %q", got)
	}
	if health := s.Status().Gateway.Health; health.State != api.Healthy {
		t.Errorf("health: %+v", health)
	}
}

func (s *story) changeKey(t *testing.T) {
	s.key = s.newKey()
	s.save(t, api.ProviderForm{AccountID: s.account.ID, Key: s.key})
	if got := s.chat(t, s.model).Key; got != s.key {
		t.Errorf("the model got the key %q", got)
	}
}

func (s *story) tryPresets(t *testing.T) {
	responses, messages := customForm(s.model, s.newKey()), customForm(s.model, s.newKey())
	responses.Protocol, responses.UserAgent, responses.BaseURL = api.OpenAIResponses, "lab/1.0", s.model.URL()+"/responses/ "
	messages.Protocol = api.AnthropicMessages
	// The two vendors are reached through a relay, as a user can arrange in the config.
	for _, vendor := range []string{"anthropic", "openai"} {
		s.set(t, map[string]any{"baseUrl": s.model.URL(), "models": []map[string]any{{"id": harness.ModelID, "name": "relayed"}}}, "models", "providers", vendor)
	}
	for _, form := range []api.ProviderForm{
		responses, messages,
		{PresetID: "ollama", BaseURL: strings.TrimSuffix(s.model.URL(), "/v1"), Model: harness.OtherModelID},
		{PresetID: "anthropic", Key: s.newKey(), Model: harness.ModelID},
		{PresetID: "openai", Key: s.newKey(), Model: harness.ModelID},
	} {
		account := s.save(t, form)
		check(t, s.providers.SetDefault(t.Context(), account.ID))
		got := s.chat(t, s.model)
		if got.Protocol != string(account.Protocol) || got.Model != form.Model || form.Key != "" && got.Key != form.Key ||
			form.UserAgent != "" && got.Header.Get("User-Agent") != form.UserAgent {
			t.Errorf("%s: the model got %s, %s, %s, %s", account.ID, got.Protocol, got.Model, got.Key, got.Header.Get("User-Agent"))
		}
		check(t, s.providers.Delete(t.Context(), account.ID))
		if text := s.configText(t); strings.Contains(text, `"`+account.ID+`"`) || strings.Contains(text, account.ID+"/") || s.Vault().Get("provider/"+account.ID) != "" {
			t.Errorf("%s is not wholly gone:\n%s", account.ID, text)
		}
	}
	accounts, err := s.providers.Accounts(t.Context())
	if err != nil || len(accounts) != 1 || !accounts[0].Default || !accounts[0].HasKey || !strings.HasSuffix(accounts[0].MaskedKey, s.key[len(s.key)-4:]) {
		t.Errorf("left: %+v, %v", accounts, err)
	}
}

func (s *story) quitWhileBusy(t *testing.T) {
	gate := harness.NewGate()
	s.model.On("take your time", harness.Hold(gate))
	s.send(t, "take your time")
	<-gate.Reached()
	tree := s.process(t).Tree()
	if pids := s.pids(); len(pids) != 1 {
		t.Errorf("the Gateway has had the pids %v", pids)
	}
	s.quit()
	if i := slices.IndexFunc(tree, proc.ID.Alive); i >= 0 {
		t.Errorf("process %d is still running", tree[i].PID)
	}
	// A Gateway that had waited for the reply would have been killed before it could say this.
	if log := strings.Join(s.Log(), "\n"); !strings.Contains(log, "completed cleanly") {
		t.Errorf("the Gateway did not stop by itself:\n%s", log)
	}
	wantCode(t, s.Call(t.Context(), "health", nil, nil), api.CodeGatewayDown, "")
}

func (s *story) searchDisk(t *testing.T) {
	searched := map[string]bool{}
	check(t, filepath.WalkDir(sandbox, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		searched[entry.Name()] = true
		for _, secret := range s.secrets {
			if bytes.Contains(data, []byte(secret)) {
				t.Errorf("%s holds %q", path, secret)
			}
		}
		return err
	}))
	for _, name := range []string{"clawx.db", "clawx.log", "openclaw.json", "openclaw.log", "openclaw.sqlite", "login.keyring"} {
		if !searched[name] {
			t.Errorf("%s was not among the files searched", name)
		}
	}
}

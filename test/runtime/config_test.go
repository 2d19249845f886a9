//go:build linux

package runtime_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"clawx/config"
	"clawx/host/api"
)

func (s *story) editByHand(t *testing.T) {
	const comment = "// work account"
	// The editor saves between the app's read and its write.
	tries := 0
	check(t, s.Config().Update(t.Context(), "test", func(doc config.Doc) error {
		if tries++; tries == 1 {
			s.edit(t, `"skipBootstrap": true`, comment+"\nuserTimezone: 'Asia/Tokyo', skipBootstrap: true")
		}
		doc.Set(77, "agents", "defaults", "timeoutSeconds")
		return nil
	}))
	defaults := s.read(t).Object("agents", "defaults")
	if tries != 2 || defaults["userTimezone"] != "Asia/Tokyo" || defaults["timeoutSeconds"] != 77.0 {
		t.Fatalf("after %d tries: %v", tries, defaults)
	}

	s.edit(t, `"timeoutSeconds"`, `"timeoutSecs"`)
	broken := s.configText(t)
	eventually(t, "the Gateway has seen the edit", func() bool {
		_, err := s.providers.Accounts(t.Context())
		return err != nil
	})
	wantCode(t, s.providers.SetDefault(t.Context(), s.account.ID), api.CodeConfigInvalid, "timeoutSecs")
	if s.configText(t) != broken {
		t.Fatal("a broken config was written over")
	}

	check(t, s.Restore(t.Context(), s.Status().CommentsKeptIn))
	if !strings.Contains(s.configText(t), comment) || s.read(t).Get("agents", "defaults", "timeoutSeconds") == 77.0 {
		t.Errorf("restored:\n%s", s.configText(t))
	}
	versions, err := s.Versions(t.Context())
	check(t, err)
	if versions[0].Cause != "restore" || !versions[0].Good || versions[1].Cause != "outside" || versions[1].Good {
		t.Errorf("the history begins %+v", versions[:2])
	}
	hunks, err := s.Diff(t.Context(), versions[1].ID)
	check(t, err)
	changed := slices.DeleteFunc(slices.Concat(hunks...), func(line api.DiffLine) bool { return line.Old != 0 && line.New != 0 })
	if len(changed) != 2 || changed[0].New != 0 || !strings.Contains(changed[1].Text, "timeoutSecs") {
		t.Errorf("the broken edit shows as %+v", changed)
	}
}

// deleteLargeProvider removes over half of the config, which the Gateway takes for an accident.
func (s *story) deleteLargeProvider(t *testing.T) {
	var rows []map[string]string
	for i := range 200 {
		rows = append(rows, map[string]string{"id": fmt.Sprint("model-", i), "name": "one of many"})
	}
	s.set(t, map[string]any{"baseUrl": s.model.URL(), "api": "openai-completions", "apiKey": config.NoKey, "models": rows}, "models", "providers", "lab")
	s.set(t, []string{"lab/model-1"}, "agents", "defaults", "model", "fallbacks")
	if !s.offers(t, "lab") {
		t.Fatal("the provider was never on offer")
	}
	check(t, s.providers.Delete(t.Context(), "lab"))
	if text := s.configText(t); strings.Contains(text, `"lab`) || !strings.Contains(text, "provider/"+s.account.ID) {
		t.Errorf("after the delete:\n%s", text)
	}
	if s.offers(t, "lab") || !s.offers(t, s.account.ID) {
		t.Error("the Gateway has not followed the delete")
	}
}

func (s *story) breakChannel(t *testing.T) {
	telegram := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, `{"ok":false,"error_code":401,"description":"Unauthorized"}`)
	}))
	defer telegram.Close()
	s.set(t, map[string]any{"enabled": true, "botToken": "123:refused", "apiRoot": telegram.URL}, "channels", "telegram")
	status := s.await(t, "the channel shows as a problem", func(g api.GatewayStatus) bool { return len(g.Health.Problems) > 0 })
	if problem := status.Health.Problems[0]; !status.Ready || status.Health.State != api.Degraded || problem.Reason != api.ReasonChannels || !strings.Contains(problem.Detail, "telegram") {
		t.Errorf("status: %+v", status)
	}
	s.chat(t, s.model)
	s.set(t, false, "channels", "telegram", "enabled")
	s.await(t, "the Gateway is healthy again", func(g api.GatewayStatus) bool { return g.Health.State == api.Healthy })
}

func (s *story) restoreAfterFailedStart(t *testing.T) {
	s.edit(t, `"bind": "loopback"`, `"bind": "loopback",,`)
	s.Begin()
	wantCode(t, s.failed(t).Err, api.CodeConfigSyntax, "openclaw.json:")

	s.edit(t, `"loopback",,`, `"loopback", "prot": 1`)
	s.Start()
	eventually(t, "the Gateway is launched", func() bool { return len(s.pids()) > 0 })
	status := s.failed(t)
	wantCode(t, status.Err, api.CodeConfigInvalid, "prot")
	if pids := s.pids(); len(pids) != 1 {
		t.Errorf("it was launched as %v, though a bad config is not worth a second try", pids)
	}

	check(t, s.Restore(t.Context(), status.RestorableConfig))
	s.recovered(t)
	if _, token, _ := s.Endpoint(t.Context()); !slices.Contains(s.secrets, token) {
		t.Error("the token did not come back from the keychain")
	}
	if got := s.chat(t, s.model).Key; got != s.key {
		t.Errorf("the model got the key %q", got)
	}
}

package runtime

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"go.uber.org/goleak"

	"clawx/config/store"
	"clawx/gateway"
	"clawx/gateway/gatewaytest"
	"clawx/host/api"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o700))
	return path
}

// newService lays out a user's home folder under root, and starts nothing.
func newService(t *testing.T, root string) *Service {
	t.Setenv("CLAWX_SECRET_STORE", "memory")
	t.Setenv("CLAWX_RUNTIME", filepath.Join(root, "cache", "runtime"))
	home := filepath.Join(root, "data", "clawx")
	db, err := store.Open(filepath.Join(home, "clawx.db"))
	check(t, err)
	s, err := New(Options{
		Home: home, Store: db, Log: hclog.NewNullLogger(), Publish: func(api.Event) {},
		Resolver: write(t, filepath.Join(root, "apps", "clawx"), "program"),
	})
	check(t, err)
	t.Cleanup(func() {
		s.Close()
		db.Close()
	})
	return s
}

func standIn(t *testing.T) (*gatewaytest.Server, string) {
	server := gatewaytest.New()
	front := httptest.NewServer(server)
	t.Cleanup(func() {
		server.Close()
		front.Close()
	})
	return server, front.URL
}

func await(t *testing.T, s *Service, holds func(api.GatewayStatus) bool) api.GatewayStatus {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); <-time.After(5 * time.Millisecond) {
		if status := s.Status().Gateway; holds(status) {
			return status
		}
	}
	t.Fatalf("the status stays %+v", s.Status().Gateway)
	return api.GatewayStatus{}
}

func answer(text string) gatewaytest.Handler {
	return func(context.Context, json.RawMessage) (any, error) { return json.RawMessage(text), nil }
}

func TestWorkspaceMustNotReachTheAppsOwnFiles(t *testing.T) {
	root := t.TempDir()
	s := newService(t, root)
	for folder, safe := range map[string]bool{
		"projects/lab": true, "data/clawx/workspace": true, "data/clawx/openclaw-notes": true, "apps/sources": true,
		".": false, "..": false, "data/clawx": false, "data/clawx/openclaw/extensions": false, "projects/../data": false,
		"cache": false, "cache/runtime/openclaw": false, "apps": false, "data/clawx/bin": false,
	} {
		if err := s.CheckWorkspace(filepath.Join(root, folder)); (err == nil) != safe || !safe && !api.HasCode(err, api.CodeWorkspaceUnsafe) {
			t.Errorf("%s: %v", folder, err)
		}
	}
}

func TestPortIsReadAsTypedAndStartsNothing(t *testing.T) {
	s := newService(t, t.TempDir())
	for _, typed := range []string{"", "abc", "80", "65536", "2e4"} {
		if err := s.SetPort(t.Context(), typed); !api.HasCode(err, api.CodeBadPort) {
			t.Errorf("%q: %v", typed, err)
		}
	}
	check(t, s.SetPort(t.Context(), " ２００００\n"))
	check(t, s.SetAutoStart(t.Context(), false))
	s.Begin()
	if settings, _ := s.Settings(t.Context()); settings.Port != 20000 || settings.AutoStart || s.run != nil {
		t.Errorf("settings %+v, run %v", settings, s.run)
	}
}

func TestAttachFormNamesItsFault(t *testing.T) {
	s := newService(t, t.TempDir())
	older, olderURL := standIn(t)
	older.Handle("connect", gatewaytest.Refuse(gateway.CodeInvalidRequest, gateway.Details{Code: gateway.DetailProtocolMismatch, ExpectedProtocol: 3}))
	closed := httptest.NewServer(nil)
	closed.Close()
	for form, want := range map[api.GatewayForm]string{
		{URL: " ", Token: "t"}:                       "url required",
		{URL: "ws://gateway.test", Token: "t"}:       "url gateway-insecure",
		{URL: olderURL + "/?token=t"}:                "url gateway-url",
		{URL: olderURL}:                              "token required",
		{URL: olderURL, Token: "to\u200bken"}:        "token bad-character: U+200B",
		{URL: closed.URL, Token: "t"}:                "url gateway-unreachable",
		{URL: olderURL[len("http://"):], Token: "t"}: "url gateway-protocol: ClawX: 4, Gateway: 3",
	} {
		_, err := s.Attach(t.Context(), form)
		if err == nil || !strings.HasPrefix(fmt.Sprint(api.AsError(err).Field, " ", err), want) {
			t.Errorf("%+v: got %#v, want %s", form, err, want)
		}
	}
}

func TestSwitchingBetweenProfiles(t *testing.T) {
	s := newService(t, t.TempDir())
	connections := make(chan context.Context, 10)
	s.OnReady(func(ctx context.Context) { connections <- ctx })
	var profiles []api.GatewayProfile
	for _, token := range []string{"first", "second"} {
		_, url := standIn(t)
		profile, err := s.Attach(t.Context(), api.GatewayForm{URL: url, Token: token})
		check(t, err)
		profiles = append(profiles, profile)
		if _, got, _ := s.Endpoint(t.Context()); got != token {
			t.Errorf("connected with %q, want %q", got, token)
		}
	}
	<-(<-connections).Done()
	check(t, s.Use(t.Context(), profiles[0].ID))
	check(t, s.Forget(t.Context(), profiles[1].ID))
	url, token, _ := s.Endpoint(t.Context())
	settings, _ := s.Settings(t.Context())
	if url != profiles[0].URL || token != "first" || !slices.Equal(settings.Profiles, profiles[:1]) || s.vault.Get(tokenID(profiles[1].ID)) != "" {
		t.Errorf("on %s with %q, settings %+v", url, token, settings)
	}
}

func TestFailingMemoryAndHeldChannelsOnlyDegrade(t *testing.T) {
	server, url := standIn(t)
	server.Handle("config.get", answer(`{"valid":true}`))
	server.Handle("doctor.memory.status", answer(`{"embedding":{"ok":false,"error":"no embedding key"}}`))
	server.Handle("channels.status", answer(`{"channelAccounts":{"telegram":[{"accountId":"a","lastError":"gateway restart-loop breaker tripped"}]}}`))
	server.Handle("channels.start", func(context.Context, json.RawMessage) (any, error) {
		server.Handle("channels.status", answer(`{"channelAccounts":{"telegram":[{"accountId":"a","running":true}]}}`))
		return nil, nil
	})
	t.Setenv("CLAWX_GATEWAY_URL", url)
	s := newService(t, t.TempDir())
	s.Begin()
	status := await(t, s, func(g api.GatewayStatus) bool { return g.Ready && len(g.Health.Problems) == 2 })
	if status.Health.State != api.Degraded || !slices.Equal(status.HeldChannels, []string{"telegram"}) {
		t.Errorf("status %+v", status)
	}
	check(t, s.StartChannels(t.Context()))
	status = s.Status().Gateway
	if want := []api.Problem{{Reason: api.ReasonMemory, Detail: "no embedding key"}}; status.HeldChannels != nil || !slices.Equal(status.Health.Problems, want) || server.Calls("connect") != 1 {
		t.Errorf("status %+v", status)
	}
}

func TestStopFailsPendingCallsAtOnce(t *testing.T) {
	server, url := standIn(t)
	t.Setenv("CLAWX_GATEWAY_URL", url)
	s := newService(t, t.TempDir())
	server.Handle("slow", func(ctx context.Context, _ json.RawMessage) (any, error) {
		s.Stop()
		<-ctx.Done()
		return nil, ctx.Err()
	})
	s.Begin()
	await(t, s, func(g api.GatewayStatus) bool { return g.Ready })
	if err := s.Call(t.Context(), "slow", nil, nil); !api.HasCode(err, api.CodeGatewayDown) {
		t.Errorf("got %v", err)
	}
	await(t, s, func(g api.GatewayStatus) bool { return g.State == api.GatewayStopped })
}

func TestUpgradeCanBeUndoneUntilItIsCommitted(t *testing.T) {
	state := filepath.Join(t.TempDir(), "openclaw")
	database := write(t, filepath.Join(state, "state", "db"), "schema 1")
	want := func(text string, pending bool) {
		t.Helper()
		if got, _ := os.ReadFile(database); string(got) != text || (upgrade{state: state}).pending() != pending {
			t.Errorf("the state is %q, want %q with pending %t", got, text, pending)
		}
	}
	migrate := func(u upgrade) {
		check(t, u.begin())
		write(t, database, "schema 2")
	}
	old, next := upgrade{state, "1"}, upgrade{state, "2"}
	check(t, old.commit())

	migrate(next)
	migrate(next) // a second try must not back up what the first has migrated
	want("schema 2", true)
	check(t, next.undo())
	want("schema 1", false)

	migrate(next)
	check(t, old.begin())
	want("schema 1", false)

	migrate(next)
	check(t, next.commit())
	check(t, next.begin())
	want("schema 2", false)
}

func TestAttachingWaitsForTheGatewayThatItReplaces(t *testing.T) {
	s := newService(t, t.TempDir())
	_, address := standIn(t)
	slowToStop := &run{done: make(chan struct{})}
	slowToStop.stop = func() { time.AfterFunc(50*time.Millisecond, func() { close(slowToStop.done) }) }
	s.run = slowToStop
	_, err := s.Attach(t.Context(), api.GatewayForm{URL: address, Token: "t"})
	if check(t, err); !s.Config().Attached() {
		t.Error("a change would go to the config of the app's own Gateway")
	}
}

func TestAnAttachedGatewayGetsNeitherOurProxyNorOurLog(t *testing.T) {
	s := newService(t, t.TempDir())
	s.settings.Proxy = &api.Proxy{On: true, Server: "http://127.0.0.1:7890"}
	if s.logLine("from the app's own Gateway"); s.TelegramProxy() == "" || len(s.Log()) != 1 {
		t.Fatalf("before attaching: the proxy %q and the log %q", s.TelegramProxy(), s.Log())
	}
	_, address := standIn(t)
	_, err := s.Attach(t.Context(), api.GatewayForm{URL: address, Token: "t"})
	if check(t, err); s.TelegramProxy() != "" || len(s.Log()) != 0 {
		t.Errorf("the proxy %q and the log %q", s.TelegramProxy(), s.Log())
	}
}

func TestADamagedDatabaseIsNamed(t *testing.T) {
	file := write(t, filepath.Join(t.TempDir(), "clawx.db"), strings.Repeat("no database ", 999))
	_, err := store.Open(file)
	if got := Explain(err); got == nil || got.Code != api.CodeProfileDamaged || got.Detail != file {
		t.Errorf("got %v", got)
	}
}

//go:build linux

package runtime_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"clawx/config"
	"clawx/config/store"
	"clawx/gateway"
	"clawx/gateway/proc"
	"clawx/host/api"
	"clawx/host/local"
	"clawx/host/logging"
	"clawx/host/providers"
	"clawx/host/runtime"
	"clawx/test/harness"
)

const (
	patience     = 5 * time.Minute
	pollInterval = 50 * time.Millisecond
)

// app is the host's services on one profile, as the program wires them.
type app struct {
	*runtime.Service
	providers *providers.Service
	home      string
	quit      func()

	mu       sync.Mutex
	statuses []api.GatewayStatus
}

// newProfile returns a profile whose config names a port and leaves the rest to the app's seed.
func newProfile(t *testing.T, port int) string {
	t.Helper()
	parent, err := os.MkdirTemp("", "p")
	check(t, err)
	home := filepath.Join(parent, "Zoë 山田 (R&D)")
	check(t, os.MkdirAll(filepath.Join(home, "openclaw"), 0o700))
	check(t, os.WriteFile(configPath(home), fmt.Appendf(nil, "{gateway: {port: %d}, agents: {defaults: {skipBootstrap: true}}}", port), 0o600))
	return home
}

func configPath(home string) string { return filepath.Join(home, "openclaw", "openclaw.json") }

func freePort(t *testing.T) int {
	t.Helper()
	port, err := harness.FreePort()
	check(t, err)
	return port
}

func open(t *testing.T, home string, heartbeat time.Duration) *app {
	t.Helper()
	instance, err := local.Claim(t.Context(), home, false)
	check(t, err)
	db, err := store.Open(filepath.Join(home, "clawx.db"))
	check(t, err)
	self, err := os.Executable()
	check(t, err)
	log, logFile := logging.Open(home)
	a := &app{home: home}
	a.Service, err = runtime.New(runtime.Options{Home: home, Store: db, Log: log, Publish: a.publish, Resolver: self, Heartbeat: heartbeat})
	check(t, err)
	a.providers = providers.New(a.Service, db, a.publish)
	instance.Serve(local.Handlers{Secrets: a.Secrets})
	a.quit = sync.OnceFunc(func() {
		a.Close()
		instance.Release()
		db.Close()
		logFile.Close()
	})
	t.Cleanup(func() {
		if a.quit(); t.Failed() && len(a.statuses) > 0 {
			written, _ := os.ReadFile(filepath.Join(logging.Dir(home), "clawx.log"))
			t.Logf("the log ends:\n%s", written[max(0, len(written)-4000):])
		}
	})
	return a
}

func (a *app) publish(event api.Event) {
	if changed, ok := event.(api.RuntimeChanged); ok {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.statuses = append(a.statuses, changed.Status.Gateway)
	}
}

// pids lists the Gateway processes that events have named, in order.
func (a *app) pids() (pids []int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, status := range a.statuses {
		if status.PID != 0 && (len(pids) == 0 || pids[len(pids)-1] != status.PID) {
			pids = append(pids, status.PID)
		}
	}
	return pids
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantCode(t *testing.T, err error, code api.Code, detail string) {
	t.Helper()
	if !api.HasCode(err, code) || !strings.Contains(api.AsError(err).Detail, detail) {
		t.Fatalf("got %v, want %s naming %q", err, code, detail)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); <-time.After(pollInterval) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// await waits for a status, and fails at once if the Gateway ends in an error instead.
func (a *app) await(t *testing.T, what string, holds func(api.GatewayStatus) bool) (status api.GatewayStatus) {
	t.Helper()
	eventually(t, what, func() bool {
		if status = a.Status().Gateway; !holds(status) && status.State == api.GatewayError {
			t.Fatalf("waiting until %s: %v", what, status.Err)
		}
		return holds(status)
	})
	return status
}

func (a *app) ready(t *testing.T) api.GatewayStatus {
	t.Helper()
	return a.await(t, "the Gateway is ready", func(g api.GatewayStatus) bool { return g.Ready })
}

// recovered waits for the Gateway to be ready after an error.
func (a *app) recovered(t *testing.T) api.GatewayStatus {
	t.Helper()
	eventually(t, "the error has gone", func() bool { return a.Status().Gateway.State != api.GatewayError })
	return a.ready(t)
}

func (a *app) failed(t *testing.T) api.GatewayStatus {
	t.Helper()
	return a.await(t, "the Gateway has failed", func(g api.GatewayStatus) bool { return g.State == api.GatewayError })
}

func (a *app) stop(t *testing.T) {
	t.Helper()
	a.Stop()
	a.await(t, "the Gateway has stopped", func(g api.GatewayStatus) bool { return g.State == api.GatewayStopped })
}

func (a *app) process(t *testing.T) proc.ID {
	t.Helper()
	id, running := proc.Identify(a.Status().Gateway.PID)
	if !running {
		t.Fatal("the Gateway's process is not running")
	}
	return id
}

func (a *app) save(t *testing.T, form api.ProviderForm) api.Account {
	t.Helper()
	account, err := a.providers.Save(t.Context(), form)
	check(t, err)
	return account
}

func customForm(model *harness.Model, key string) api.ProviderForm {
	return api.ProviderForm{PresetID: "custom", Name: "研究室", BaseURL: model.URL(), Key: key, Model: harness.ModelID}
}

func newKey() string { return "key-" + rand.Text() }

// send starts a turn in a new chat. wait returns the reply.
func (a *app) send(t *testing.T, text string) (wait func() string) {
	t.Helper()
	key := "agent:main:" + strings.ToLower(rand.Text())
	ended := make(chan string, 1)
	cancel := a.OnEvent(func(event gateway.Event) {
		var chat struct {
			SessionKey, State, ErrorMessage string
			Message                         struct{ Content []struct{ Text string } }
		}
		if event.Name != "chat" || json.Unmarshal(event.Payload, &chat) != nil || chat.SessionKey != key || chat.State != "final" && chat.State != "error" {
			return
		}
		reply := chat.ErrorMessage
		for _, block := range chat.Message.Content {
			reply += block.Text
		}
		select {
		case ended <- reply:
		default:
		}
	})
	t.Cleanup(cancel)
	ctx, done := context.WithTimeout(t.Context(), patience)
	t.Cleanup(done)
	check(t, a.Call(ctx, "chat.send", map[string]string{"sessionKey": key, "message": text, "idempotencyKey": rand.Text()}, nil))
	return func() string {
		t.Helper()
		select {
		case reply := <-ended:
			return reply
		case <-ctx.Done():
			t.Fatalf("no reply to %q", text)
			return ""
		}
	}
}

// chat sends a message, expects the model's usual reply, and returns what the model was asked.
func (a *app) chat(t *testing.T, model *harness.Model) harness.Request {
	t.Helper()
	text := "hello " + rand.Text()
	if reply := a.send(t, text)(); reply != harness.DefaultReply {
		t.Fatalf("the reply is %q", reply)
	}
	// The request for a title, which has no tools, can come first.
	return slices.DeleteFunc(model.Requests(text), func(r harness.Request) bool { return len(r.Tools) == 0 })[0]
}

// offers reports whether the Gateway has a model of that provider ready for use.
func (a *app) offers(t *testing.T, provider string) bool {
	t.Helper()
	type model struct {
		Provider  string
		Available bool
	}
	var list struct{ Models []model }
	// The list is refused while it is being rebuilt.
	eventually(t, "the models are listed", func() bool { return a.Call(t.Context(), "models.list", struct{}{}, &list) == nil })
	return slices.Contains(list.Models, model{provider, true})
}

func (a *app) configText(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(configPath(a.home))
	check(t, err)
	return string(text)
}

// edit changes the config file as an editor would, by replacing it.
func (a *app) edit(t *testing.T, old, replacement string) {
	t.Helper()
	text := a.configText(t)
	if !strings.Contains(text, old) {
		t.Fatalf("the config has no %q:\n%s", old, text)
	}
	saving := configPath(a.home) + "~"
	check(t, os.WriteFile(saving, []byte(strings.Replace(text, old, replacement, 1)), 0o600))
	check(t, os.Rename(saving, configPath(a.home)))
}

func (a *app) read(t *testing.T) config.Doc {
	t.Helper()
	doc, err := a.Config().Read(t.Context())
	check(t, err)
	return doc
}

func (a *app) set(t *testing.T, value any, path ...string) {
	t.Helper()
	check(t, a.Config().Update(t.Context(), "test", func(doc config.Doc) error {
		doc.Set(value, path...)
		return nil
	}))
}

package cron

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/config/store"
	"clawx/gateway/gatewaytest"
	"clawx/host/api"
	"clawx/host/runtime"
)

// attachedTo returns the service on a stand-in Gateway.
func attachedTo(t *testing.T, server *gatewaytest.Server) *Service {
	front, home, publish := httptest.NewServer(server), t.TempDir(), func(api.Event) {}
	t.Cleanup(front.Close)
	t.Cleanup(server.Close)
	t.Setenv("CLAWX_SECRET_STORE", "memory")
	t.Setenv("CLAWX_RUNTIME", t.TempDir())
	db, err := store.Open(filepath.Join(home, "clawx.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	rt, err := runtime.New(runtime.Options{Home: home, Store: db, Log: hclog.NewNullLogger(), Publish: publish})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rt.Close() })
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if _, err = rt.Attach(ctx, api.GatewayForm{URL: front.URL, Token: "t"}); err == nil {
		_, _, err = rt.Endpoint(ctx)
	}
	if err != nil {
		t.Fatal(err)
	}
	return New(rt, publish)
}

func TestADenialIsFoundInAnOldRunAndReadOnce(t *testing.T) {
	const count, denied = 30, 27
	var entries, tasks []string
	for i := range count {
		entries = append(entries, fmt.Sprintf(`{"runAtMs":%d,"status":"ok","sessionKey":"agent:main:run-%d"}`, 1000-i, i))
		tasks = append(tasks, fmt.Sprintf(`{"id":"task-%d","childSessionKey":"agent:main:run-%[1]d"}`, i))
	}
	server := gatewaytest.New()
	for method, answer := range map[string]string{"cron.runs": `{"entries":[` + strings.Join(entries, ",") + `]}`, "tasks.list": `{"tasks":[` + strings.Join(tasks, ",") + `]}`} {
		server.Handle(method, func(context.Context, json.RawMessage) (any, error) { return json.RawMessage(answer), nil })
	}
	server.Handle("tasks.history", func(_ context.Context, params json.RawMessage) (any, error) {
		if !strings.Contains(string(params), fmt.Sprint("task-", denied)) {
			return struct{}{}, nil
		}
		return json.RawMessage(`{"messages":[{"role":"assistant","content":[{"type":"toolCall","id":"1","name":"exec","arguments":{"command":"ls"}}]},
			{"role":"toolResult","toolCallId":"1","content":"Exec denied"}]}`), nil
	})
	s := attachedTo(t, server)
	var runs []api.TaskRun
	for range count { // a list that runs out of time leaves the rest to the next
		runs, _ = s.Runs(t.Context(), "job")
	}
	for i, run := range runs {
		if run.Denied != (i == denied) {
			t.Errorf("run %d: %+v", i, run)
		}
	}
	if read := server.Calls("tasks.history"); len(runs) != count || read != count {
		t.Errorf("%d transcripts were read for %d runs", read, len(runs))
	}
}

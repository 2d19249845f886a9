//go:build linux && long

package runtime_test

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"clawx/config"
	"clawx/gateway/proc"
	"clawx/gateway/supervisor"
	"clawx/host/api"
	"clawx/test/harness"
)

// Each change adds one key. So does each hand edit, which comes either between two changes or
// between the read and the write of one. Stops and starts are not waited for. Hand edits leave
// out the boots, since OpenClaw itself then exits and is launched again.
func TestConfigChangesRaceWithEditsStartsAndStops(t *testing.T) {
	a := open(t, newProfile(t, freePort(t)), 0)
	a.set(t, map[string]any{"anchor": map[string]any{}}, "skills", "entries")
	a.Begin()
	a.ready(t)
	random := rand.New(rand.NewPCG(4, 200))
	want, starts, live := []string{"anchor"}, 1, 0
	editByHand := func(name string) {
		a.edit(t, `"anchor"`, fmt.Sprintf("// by hand\n'%s': {enabled: false}, \"anchor\"", name))
		want = append(want, name)
	}
	for i := range 200 {
		switch i % 50 {
		case 20:
			time.AfterFunc(time.Duration(random.IntN(300))*time.Millisecond, a.Stop)
		case 26:
			a.await(t, "the Gateway has stopped", func(g api.GatewayStatus) bool { return g.State == api.GatewayStopped })
			a.Start()
			starts++
		case 45:
			a.ready(t)
		}
		rival := random.IntN(6)
		if a.Status().Gateway.State == api.GatewayStarting || i%50 == 26 {
			rival = -1
			<-time.After(time.Duration(random.IntN(1000)) * time.Millisecond) // spreads the changes over the boot
		}
		if a.Status().Gateway.Ready {
			live++
		}
		if rival == 0 {
			editByHand(fmt.Sprint("before-", i))
		}
		name := fmt.Sprint("app-", i)
		err := a.Config().Update(t.Context(), "test", func(doc config.Doc) error {
			if rival == 1 {
				rival = -1
				editByHand(fmt.Sprint("during-", i))
			}
			doc.Set(false, "skills", "entries", name, "enabled")
			return nil
		})
		if err != nil {
			t.Fatalf("change %d: %v", i, err)
		}
		want = append(want, name)
	}
	a.ready(t)
	entries := a.read(t).Object("skills", "entries")
	for _, name := range want {
		if entries[name] == nil {
			t.Errorf("%s was lost", name)
		}
	}
	if pids := a.pids(); len(pids) != starts {
		t.Errorf("%d starts gave the pids %v", starts, pids)
	}
	t.Logf("%d keys, %d of the changes on a ready Gateway, %d starts", len(want), live, starts)
}

func TestOrphanIsReplacedAndAStrangerIsNot(t *testing.T) {
	model := harness.NewModel()
	defer model.Close()
	home := newProfile(t, 1)
	state := filepath.Dir(configPath(home))
	port, err := harness.SeedConfig(state, model.Config(), `{"gateway": {"auth": {"token": "written-by-hand"}}}`)
	check(t, err)
	installed, err := harness.Runtime()
	check(t, err)
	record := filepath.Join(home, "gateway.pid")
	earlier, err := supervisor.Launcher{Runtime: installed, StateDir: state, Record: record + ".aside", Path: os.Getenv("PATH"), Output: func(string) {}}.Launch(port)
	check(t, err)
	defer earlier.Stop(0)
	id, _ := proc.Identify(earlier.PID())
	eventually(t, "the earlier Gateway listens", func() bool {
		chosen, _ := supervisor.ChoosePort(t.Context(), port, 0)
		return chosen.HeldByGateway
	})

	a := open(t, home, 0)
	a.Begin()
	if wantCode(t, a.failed(t).Err, api.CodeStateHeld, fmt.Sprint(id.PID)); !id.Alive() {
		t.Fatal("a Gateway that was not on record was stopped")
	}
	check(t, os.Rename(record+".aside", record))
	a.Start()
	if status := a.recovered(t); id.Alive() || status.Port != port {
		t.Errorf("status: %+v", status)
	}
	a.chat(t, model)
}

func TestReloadNewPortAndFailedUpgrade(t *testing.T) {
	a := open(t, newProfile(t, freePort(t)), 0)
	a.Begin()
	first := a.ready(t)

	a.set(t, "1", "env", "vars", "NEEDS_A_RELOAD")
	status := a.await(t, "the Gateway has reloaded", func(g api.GatewayStatus) bool { return g.Ready && g.ConnectedAt.After(first.ConnectedAt) })
	if status.PID != first.PID || status.Attempt != 0 {
		t.Errorf("after a reload in place: %+v", status)
	}

	port := freePort(t)
	check(t, a.SetPort(t.Context(), fmt.Sprint(port)))
	if status = a.ready(t); status.Port != port || len(a.pids()) != 2 {
		t.Errorf("after a new port: %+v, pids %v", status, a.pids())
	}

	// The state seems to come from an older OpenClaw, and this one cannot open it.
	a.stop(t)
	state := filepath.Dir(configPath(a.home))
	check(t, os.WriteFile(state+".version", []byte("2026.1.1"), 0o600))
	db, err := sql.Open("sqlite3", filepath.Join(state, "state", "openclaw.sqlite"))
	check(t, err)
	_, err = db.ExecContext(context.Background(), "PRAGMA user_version = 999")
	check(t, err)
	db.Close()
	a.Start()
	a.await(t, "the new Gateway is launched", func(g api.GatewayStatus) bool { return g.PID != 0 })
	migrated := filepath.Join(state, "migrated")
	check(t, os.WriteFile(migrated, nil, 0o600))
	wantCode(t, a.failed(t).Err, api.CodeUpgradeUndone, "")
	if _, err := os.Stat(migrated); err == nil || !strings.Contains(a.configText(t), fmt.Sprint(port)) {
		t.Error("the state folder is not as it was")
	}

	check(t, os.Remove(state+".version"))
	a.Start()
	eventually(t, "the Gateway is launched again", func() bool { return len(a.pids()) == 4 })
	wantCode(t, a.failed(t).Err, api.CodeStateNewer, "")
}

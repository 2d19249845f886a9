//go:build linux

package runtime_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"syscall"
	"testing"
	"time"

	"clawx/host/api"
	"clawx/test/harness"
)

func missed(g api.GatewayStatus, count string) bool {
	return slices.Contains(g.Health.Problems, api.Problem{Reason: api.ReasonHeartbeats, Detail: count})
}

func TestFrozenGatewayBesideAnUnrelatedServer(t *testing.T) {
	model := harness.NewModel()
	defer model.Close()
	unrelated := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") != "" {
			t.Error("the app tried to connect to a server that is not its Gateway")
		}
		_, _ = io.WriteString(w, "still here")
	}))
	defer unrelated.Close()
	a := open(t, newProfile(t, portOf(unrelated.URL)), 0)
	account := a.save(t, customForm(model, newKey()))
	a.quit()

	// The keychain is stuck when the app starts, and the key arrives after the Gateway is ready.
	check(t, syscall.Kill(keyring.ID().PID, syscall.SIGSTOP))
	thaw := func() { check(t, syscall.Kill(keyring.ID().PID, syscall.SIGCONT)) }
	defer thaw()
	// The interval is short, yet a Gateway that is merely busy on a loaded machine is back in time.
	a = open(t, a.home, 6*time.Second)
	a.Begin()
	first := a.ready(t)
	if a.offers(t, account.ID) {
		t.Error("the provider is usable before its key is known")
	}
	thaw()
	eventually(t, "the Gateway has the key", func() bool { return a.offers(t, account.ID) })
	if first.MovedFrom != portOf(unrelated.URL) || first.OtherGateway != "" {
		t.Errorf("status: %+v", first)
	}
	frozen := a.process(t)

	gate := harness.NewGate()
	model.On("a long job", harness.Hold(gate), harness.Say("Finished."))
	wait := a.send(t, "a long job")
	<-gate.Reached()
	check(t, syscall.Kill(frozen.PID, syscall.SIGSTOP))
	status := a.await(t, "three heartbeats are missed", func(g api.GatewayStatus) bool { return missed(g, "3") })
	check(t, syscall.Kill(frozen.PID, syscall.SIGCONT))
	if !status.Ready || status.Health.State != api.Degraded {
		t.Errorf("after three misses: %+v", status)
	}
	gate.Open()
	if reply := wait(); reply != "Finished." {
		t.Errorf("the reply is %q", reply)
	}
	status = a.await(t, "the misses are forgotten", func(g api.GatewayStatus) bool { return g.Health.State == api.Healthy })
	if status.PID != frozen.PID || !status.ConnectedAt.Equal(first.ConnectedAt) {
		t.Errorf("the process or the socket was replaced: %+v", status)
	}

	check(t, syscall.Kill(frozen.PID, syscall.SIGSTOP))
	a.await(t, "recovery begins", func(g api.GatewayStatus) bool { return g.Health.State == api.Unresponsive })
	status = a.ready(t)
	if pids := a.pids(); frozen.Alive() || len(pids) != 2 || status.Attempt != 1 || status.Port != first.Port || status.Health.State != api.Healthy {
		t.Errorf("after recovery: pids %v, status %+v", pids, status)
	}

	a.quit()
	response, err := unrelated.Client().Get(unrelated.URL)
	check(t, err)
	response.Body.Close()
}

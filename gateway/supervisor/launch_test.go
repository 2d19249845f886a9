//go:build unix

package supervisor

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clawx/gateway"
	"clawx/gateway/install"
	"clawx/gateway/proc"
)

// scripted returns a Launcher whose OpenClaw is a shell script.
func scripted(t *testing.T, script string) Launcher {
	dir := t.TempDir()
	node, entry := filepath.Join(dir, "node"), filepath.Join(dir, "openclaw.sh")
	if err := errors.Join(os.WriteFile(node, []byte("#!/bin/sh\nshift; exec /bin/sh \"$@\""), 0o700), os.WriteFile(entry, []byte(script), 0o600)); err != nil {
		t.Fatal(err)
	}
	return Launcher{
		Runtime:  install.Runtime{Node: install.Node{Path: node}, Entry: entry},
		StateDir: dir, Record: filepath.Join(dir, "gateway.pid"), Path: os.Getenv("PATH"), Output: func(string) {},
	}
}

func launch(t *testing.T, l Launcher) Process {
	p, err := l.Launch(1)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Stop(0) })
	return p
}

func holdState(t *testing.T, l Launcher, port int) {
	dir := filepath.Join(l.StateDir, "tmp", "openclaw-1000")
	lock := fmt.Appendf(nil, `{"pid":%d,"port":%d}`, os.Getpid(), port)
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "gateway.state.lock"), lock, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyOurOwnOrphanIsStopped(t *testing.T) {
	l := scripted(t, "exec sleep 600")
	orphan := launch(t, l)
	id, _ := proc.Identify(orphan.PID())
	record, _ := os.ReadFile(l.Record)

	// The same pid with another start time is somebody else's process.
	_ = os.WriteFile(l.Record, []byte(strings.Replace(string(record), id.Started, "earlier", 1)), 0o600)
	if err := l.Reclaim(); err != nil || !id.Alive() {
		t.Fatalf("alive: %t, %v", id.Alive(), err)
	}
	_ = os.WriteFile(l.Record, record, 0o600)
	if err := l.Reclaim(); err != nil || id.Alive() {
		t.Fatalf("alive: %t, %v", id.Alive(), err)
	}
}

func TestHeldStateIsLeftAloneButAStaleLockIsNoBar(t *testing.T) {
	l := scripted(t, "")
	listener, err := net.Listen("tcp", address(0))
	if err != nil {
		t.Fatal(err)
	}
	holdState(t, l, listener.Addr().(*net.TCPAddr).Port)
	if err := l.Reclaim(); !errors.Is(err, ErrStateHeld) || !isPermanent(err) {
		t.Errorf("while held: %v", err)
	}
	listener.Close()
	if err := l.Reclaim(); err != nil {
		t.Errorf("when stale: %v", err)
	}
}

func TestExitIsDiagnosed(t *testing.T) {
	cause := func(script string, held bool) error {
		l := scripted(t, script)
		if held {
			holdState(t, l, 0)
		}
		p := launch(t, l)
		<-p.Done()
		return p.Cause(t.Context())
	}
	err := cause(`[ $1 = config ] && echo '{"issues":[{"path":"gateway.port","message":"expected number"}]}'; exit 78`, false)
	if _, ok := errors.AsType[*gateway.InvalidConfigError](err); !ok || !isPermanent(err) || err.Error() != "gateway.port: expected number" {
		t.Errorf("bad config: %v", err)
	}
	if err := cause("echo requires state migration; exit 78", true); !errors.Is(err, ErrStateHeld) {
		t.Errorf("held lock: %v", err)
	}
	if err := cause("echo database uses newer schema version 99; exit 78", false); !errors.Is(err, ErrNewerState) {
		t.Errorf("newer state: %v", err)
	}
	if err := cause("echo migration inputs changed during startup; exit 78", false); isPermanent(err) {
		t.Errorf("edit in mid-boot: %v", err)
	}
	if err := cause("echo out of luck >&2; exit 1", false); isPermanent(err) || err.Error() != "exit status 1\nout of luck" {
		t.Errorf("crash: %v", err)
	}
}

func TestEnvironmentCarriesNothingForeign(t *testing.T) {
	withheld := []string{"OPENCLAW_GATEWAY_TOKEN", "CLAWX_GATEWAY_TOKEN", "OPENCLAW_CONFIG_PATH", "NODE_COMPILE_CACHE", "INVOCATION_ID", "OPENAI_API_KEY"}
	for _, name := range append(withheld, "LAB_API_KEY", "HTTP_PROXY") {
		t.Setenv(name, "inherited")
	}
	t.Setenv("NO_PROXY", "corp.test")
	t.Setenv("no_proxy", "")
	l := scripted(t, "")
	l.Config = `{"apiKey":"${LAB_API_KEY}"}`
	environment := l.Command().Environ()
	for _, name := range withheld {
		if slices.Contains(environment, name+"=inherited") {
			t.Errorf("%s is passed on", name)
		}
	}
	for _, want := range []string{"LAB_API_KEY=inherited", "HTTP_PROXY=inherited", "no_proxy=corp.test,localhost,127.0.0.1,::1,[::1]"} {
		if !slices.Contains(environment, want) {
			t.Errorf("%s is missing", want)
		}
	}
}

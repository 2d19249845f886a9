package secrets

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"clawx/config/secrets/nobus"
	"clawx/gateway/proc"
)

// silentBus points the session bus at a socket that takes connections and never answers.
func silentBus(t *testing.T) net.Listener {
	listener, err := net.Listen("unix", filepath.Join(t.TempDir(), "bus"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	t.Setenv(nobus.AddressVariable, "unix:path="+listener.Addr().String())
	return listener
}

func TestAddressIsBackAfterInit(t *testing.T) {
	if os.Getenv(nobus.AddressVariable) == nobus.Nowhere {
		t.Error("the rest of the program cannot reach the session bus")
	}
}

func TestProgramStartsOnASilentBus(t *testing.T) {
	silentBus(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := proc.Run(ctx, exec.Command(os.Args[0], "-test.run=TestAddressIsBackAfterInit")); err != nil {
		t.Error(err)
	}
}

func TestSilentBusBlocksNothingAndLeavesNoProcess(t *testing.T) {
	bus := silentBus(t)
	v := openVault(t, t.TempDir(), "")
	conn, err := bus.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if v.Keep("token", "for now") != "for now" || !v.Loading() || v.Kind() != "" {
		t.Errorf("loading %t, kind %q", v.Loading(), v.Kind())
	}
	v.Close()
	if self, _ := proc.Identify(os.Getpid()); len(self.Tree()) != 1 {
		t.Errorf("left running: %v", self.Tree()[1:])
	}
}

func TestWithoutAKeychainTheUserChooses(t *testing.T) {
	dir := t.TempDir()
	launched := filepath.Join(dir, "launched")
	_ = os.WriteFile(filepath.Join(dir, "dbus-launch"), []byte("#!/bin/sh\n: > '"+launched+"'"), 0o755)
	for name, value := range map[string]string{nobus.AddressVariable: "", "XDG_RUNTIME_DIR": dir, "PATH": dir} {
		t.Setenv(name, value)
	}
	v := openVault(t, dir, "")
	v.Keep("token", "made early")
	if err := v.Set(t.Context(), "key", "value"); !errors.Is(err, ErrNoStore) || v.Get("key") != "" {
		t.Fatalf("got %v", err)
	}
	for _, path := range []string{launched, filepath.Join(dir, "secrets.json")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s was made unasked", path)
		}
	}
	if err := errors.Join(v.Choose(t.Context(), File), v.Set(t.Context(), "key", "value")); err != nil {
		t.Fatal(err)
	}
	next := openVault(t, dir, "")
	if <-next.Settled(); next.Kind() != File || next.Get("key") != "value" || next.Get("token") != "made early" {
		t.Errorf("the next run has %v in %q", next.IDs(), next.Kind())
	}
}

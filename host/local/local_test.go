package local

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func start(t *testing.T, home string, handlers Handlers) *Instance {
	t.Helper()
	instance, err := Claim(t.Context(), home, true)
	if err != nil {
		t.Fatal(err)
	}
	instance.Serve(handlers)
	t.Cleanup(instance.Release)
	return instance
}

func TestOneOfManyLaunchesWinsAndIsRaisedByTheRest(t *testing.T) {
	home := t.TempDir()
	var winners, raised atomic.Int32
	var launches sync.WaitGroup
	for range 10 {
		launches.Go(func() {
			instance, err := Claim(t.Context(), home, true)
			if err == nil {
				winners.Add(1)
				instance.Serve(Handlers{Show: func(string) error { raised.Add(1); return nil }})
				t.Cleanup(instance.Release)
			} else if !errors.Is(err, ErrRunning) {
				t.Error(err)
			}
		})
	}
	launches.Wait()
	if winners.Load() != 1 || raised.Load() != 9 {
		t.Errorf("%d winners raised %d times, want 1 and 9", winners.Load(), raised.Load())
	}
}

func TestEachGuardHoldsWithoutTheOther(t *testing.T) {
	for _, lost := range []string{lockName, addressName} {
		home := t.TempDir()
		start(t, home, Handlers{Show: func(string) error { return nil }})
		// Windows refuses to remove the lock while it is held, which guards as well.
		if err := os.Remove(filepath.Join(home, lost)); err != nil && (runtime.GOOS != "windows" || lost != lockName) {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		if second, err := Claim(ctx, home, true); err == nil {
			second.Release()
			t.Errorf("without %s, a second app claimed the profile", lost)
		}
		cancel()
	}
}

func TestLeftoversOfACrashAreReclaimed(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{lockName, addressName, "clawx.sock"} {
		if err := os.WriteFile(filepath.Join(home, name), []byte(filepath.Join(home, "clawx.sock")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := (Client{home}).Status(t.Context()); !errors.Is(err, ErrNotRunning) {
		t.Fatalf("status of a crashed app: %v", err)
	}
	start(t, home, Handlers{Status: func() Status { return Status{PID: 7} }})
	if status, err := (Client{home}).Status(t.Context()); err != nil || status.PID != 7 {
		t.Errorf("got %+v, %v", status, err)
	}
}

func TestResolverWorksInALongAwkwardHome(t *testing.T) {
	home := filepath.Join(t.TempDir(), strings.Repeat("Zoë 山田 (R&D) ", 8)+"x")
	start(t, home, Handlers{Secrets: func([]string) map[string]string { return map[string]string{"a": "one"} }})
	var out strings.Builder
	if err := ResolveSecrets(home, strings.NewReader(`{"protocolVersion":1,"ids":["a","b"]}`), &out); err != nil {
		t.Fatal(err)
	}
	want := `{"protocolVersion":1,"values":{"a":"one"},"errors":{"b":{"code":"NOT_FOUND"}}}` + "\n"
	if out.String() != want {
		t.Errorf("got %s", out.String())
	}
}

func TestAskStreamsAndCanBeInterrupted(t *testing.T) {
	home := t.TempDir()
	start(t, home, Handlers{Ask: func(ctx context.Context, m Message, emit func(Output)) error {
		emit(Output{Text: m.Key + ":" + m.Text})
		<-ctx.Done()
		return context.Cause(ctx)
	}})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var got string
	err := Client{home}.Ask(ctx, Message{Key: "k", Text: "hi"}, func(o Output) { got += o.Text; interrupt() })
	if got != "k:hi" || err == nil || err.Error() != ErrInterrupted.Error() {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestQuitReturnsOnlyOnceTheProfileIsFree(t *testing.T) {
	home := t.TempDir()
	asked := make(chan struct{})
	instance, err := Claim(t.Context(), home, true)
	if err != nil {
		t.Fatal(err)
	}
	instance.Serve(Handlers{Quit: func() { close(asked) }})
	var childrenStopped atomic.Bool
	go func() {
		<-asked
		instance.StopServing()
		childrenStopped.Store(true)
		instance.Release()
	}()
	if err := (Client{home}).Quit(t.Context()); err != nil || !childrenStopped.Load() {
		t.Errorf("quit returned %v with children stopped: %v", err, childrenStopped.Load())
	}
}

// Package moving imports, backs up and restores profiles through the window, on real Gateways.
package moving

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"go.uber.org/goleak"

	"clawx/test/driver"
	"clawx/test/harness"
)

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		return
	}
	goleak.VerifyTestMain(m, goleak.IgnoreCurrent(),
		goleak.IgnoreAnyFunction("gopkg.in/natefinch/lumberjack%2ev2.(*Logger).millRun"),
		goleak.IgnoreAnyFunction("github.com/dlclark/regexp2/v2.runClock"))
}

const (
	mainKey = "main-key-4f9a1c7e2b8d6053"
	hookKey = "hook-key-5d2e8b1f7a9c3046"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, content string, path ...string) {
	t.Helper()
	file := filepath.Join(path...)
	check(t, os.MkdirAll(filepath.Dir(file), 0o700))
	check(t, os.WriteFile(file, []byte(content), 0o600))
}

// user has a home folder of their own, a scripted model, and keys in memory only.
type user struct {
	*driver.App
	folder, profile string
	model           *harness.Model
}

func newUser(t *testing.T) *user {
	u := &user{model: harness.NewModel(), folder: t.TempDir()}
	t.Cleanup(u.model.Close)
	_, err := harness.Binary()
	check(t, err)
	return u
}

// start launches the app on a new profile.
func (u *user) start(t *testing.T, config ...string) {
	u.profile = driver.NewProfile(t, config...)
	driver.Setenv(t, []string{"HOME=" + u.folder, "USERPROFILE=" + u.folder, "CLAWX_SECRET_STORE=memory"})
	u.App = driver.Start(t, u.profile)
}

// patiently is See for what takes OpenClaw long on a busy machine.
func (u *user) patiently(what string, done func() bool) {
	u.T.Helper()
	for range 6 {
		limit := time.Now().Add(time.Minute)
		u.WaitFor(what, func() bool { return done() || time.Now().After(limit) })
	}
	u.WaitFor(what, done)
}

// finish presses the main button of a dialog, and waits until the work behind it has ended.
func (u *user) finish(button string, shows ...string) {
	u.T.Helper()
	began := time.Now()
	u.ClickFirst(button)
	u.patiently("the end of "+button, func() bool { return u.Shows(shows...) || u.Shows("["+button+"]") })
	if !u.Shows(shows...) {
		u.T.Fatalf("%s ended without %q:\n%s", button, shows, u.Screen())
	}
	u.T.Logf("%s took %v", button, time.Since(began))
}

func (u *user) awaitGateway() {
	u.T.Helper()
	u.patiently("the Gateway", func() bool {
		status := u.Host.Runtime.Status()
		if failure := status.Failure(); failure != nil {
			u.T.Fatal(failure, u.Host.Runtime.Log())
		}
		return status.Gateway.Ready
	})
}

func (u *user) open(target string, shows ...string) {
	u.T.Helper()
	check(u.T, u.Command.Show(u.T.Context(), target))
	u.See(shows...)
}

// ask sends a message in the open chat, and returns the request that the model answered.
func (u *user) ask(message, phrase string, script ...harness.Step) harness.Request {
	u.T.Helper()
	u.model.On(phrase, append(script, harness.Say("Answer to "+phrase))...)
	u.Send(message)
	u.patiently("the answer to "+phrase, func() bool { return u.Shows("Answer to " + phrase) })
	u.AwaitReplies()
	requests := slices.DeleteFunc(u.model.Requests(phrase), func(r harness.Request) bool { return len(r.Tools) == 0 })
	return requests[len(requests)-1]
}

// files returns the content of each file under dir, and "" for each folder and link.
func files(t testing.TB, dir string) map[string][]byte {
	all := map[string][]byte{}
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if all[path] = nil; err == nil && entry.Type().IsRegular() {
			all[path], _ = os.ReadFile(path) // a running Gateway removes files
		}
		return nil
	}))
	return all
}

func checksums(t testing.TB, dir string) (sums []string) {
	all := files(t, dir)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		sums = append(sums, fmt.Sprintf("%s %x", path, sha256.Sum256(all[path])))
	}
	return sums
}

func unchanged(t testing.TB, dir string, before []string) {
	t.Helper()
	after := checksums(t, dir)
	for _, sum := range slices.Concat(before, after) {
		if slices.Contains(before, sum) != slices.Contains(after, sum) {
			t.Errorf("changed: %s", sum)
		}
	}
}

func holdsNone(t testing.TB, all map[string][]byte, secrets ...string) {
	t.Helper()
	for path, content := range all {
		for _, secret := range secrets {
			if bytes.Contains(content, []byte(secret)) {
				t.Errorf("%s holds %s", path, secret)
			}
		}
	}
}

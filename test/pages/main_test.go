// Package pages works every page through the window, on one real Gateway that the app runs.
package pages

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"go.uber.org/goleak"

	"clawx/config"
	"clawx/test/driver"
	"clawx/test/harness"
	w "clawx/ui/widgets"
)

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		return
	}
	goleak.VerifyTestMain(m, goleak.IgnoreCurrent(),
		goleak.IgnoreAnyFunction("gopkg.in/natefinch/lumberjack%2ev2.(*Logger).millRun"),
		goleak.IgnoreAnyFunction("github.com/dlclark/regexp2/v2.runClock"))
}

// user runs the app with a scripted model.
type user struct {
	*driver.App
	home     string
	model    *harness.Model
	telegram *harness.Telegram
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start launches the app on a new profile and a new home folder, with more merged into its config.
func start(t testing.TB, more ...string) *user {
	u := newUser(t, more...)
	u.App = driver.Start(t, u.home)
	return u
}

func newUser(t testing.TB, more ...string) *user {
	u := &user{model: harness.NewModel(), telegram: harness.NewTelegram()}
	t.Cleanup(u.telegram.Close)
	fakeClawHub(t)
	t.Cleanup(u.model.Close)
	u.home = driver.NewProfile(t, append([]string{u.model.Config()}, more...)...)
	_, err := harness.Binary()
	check(t, err)
	driver.Setenv(t, []string{"HOME=" + filepath.Dir(u.home), "USERPROFILE=" + filepath.Dir(u.home), "XDG_CONFIG_HOME=", "CLAWX_SECRET_STORE=memory"})
	return u
}

// patiently is WaitFor for what takes the Gateway long on a busy machine.
func (u *user) patiently(what string, done func() bool) {
	u.T.Helper()
	for range 4 {
		limit := time.Now().Add(30 * time.Second)
		u.WaitFor(what, func() bool { return done() || time.Now().After(limit) })
	}
	u.WaitFor(what, done)
}

func (u *user) awaitGateway() (pid int) {
	u.T.Helper()
	u.patiently("the Gateway", func() bool { return u.Host.Runtime.Status().Gateway.Ready })
	return u.Host.Runtime.Status().Gateway.PID
}

// step tells one part of a story, and closes whatever that leaves open.
func (u *user) step(t *testing.T, name string, run func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		u.T = t
		run(t)
	})
	for u.T = t; w.Modal(); {
		if u.Press(fyne.KeyEscape); u.Shows("[Discard]") {
			u.Click("Discard")
		}
	}
}

func (u *user) open(target string, shows ...string) {
	u.T.Helper()
	check(u.T, u.Command.Show(u.T.Context(), target))
	u.See(shows...)
}

// choose picks an option of a drop-down.
func (u *user) choose(label, option string) {
	u.T.Helper()
	u.Click(label)
	u.Click(option)
}

// submit presses a dialog's button, and waits until the dialog has closed.
func (u *user) submit(button string) {
	u.T.Helper()
	u.ClickFirst(button)
	u.patiently("the end of the dialog's work", func() bool { return !w.Modal() || u.Shows("["+button+"]") })
	if w.Modal() {
		u.T.Fatalf("the dialog stayed open:\n%s", u.Screen())
	}
}

// ask sends a message in the open chat, waits for the reply, and returns the model's last request.
func (u *user) ask(message, phrase string) harness.Request {
	u.T.Helper()
	u.model.On(phrase, harness.Say("Answer to "+phrase))
	u.Send(message)
	u.patiently("the answer to "+phrase, func() bool { return u.Shows("Answer to " + phrase) })
	u.AwaitReplies()
	// A request with no tools is for the chat's title.
	requests := slices.DeleteFunc(u.model.Requests(phrase), func(r harness.Request) bool { return len(r.Tools) == 0 })
	return requests[len(requests)-1]
}

// config returns the config as it is on disk.
func (u *user) config() (doc config.Doc) {
	u.T.Helper()
	text, err := os.ReadFile(filepath.Join(u.home, "openclaw", "openclaw.json"))
	check(u.T, err)
	check(u.T, json.Unmarshal(text, &doc))
	return doc
}

func (u *user) write(content string, path ...string) {
	u.T.Helper()
	file := filepath.Join(append([]string{u.home}, path...)...)
	check(u.T, os.MkdirAll(filepath.Dir(file), 0o700))
	check(u.T, os.WriteFile(file, []byte(content), 0o600))
}

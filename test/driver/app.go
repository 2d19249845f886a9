// Package driver runs the whole app inside a test, on Fyne's canvas in memory, and works it as a
// user would: by what the screen says. The test's goroutine is the ui goroutine.
package driver

import (
	"context"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"clawx/host"
	"clawx/host/api"
	"clawx/host/local"
	"clawx/test/harness"
	"clawx/ui"
	"clawx/ui/loop"
	"clawx/ui/text"
	w "clawx/ui/widgets"
)

// patience is long enough for a Gateway to start on a busy machine.
const patience = 2 * time.Minute

// App is one run of the app.
type App struct {
	// T receives the failures. Set it at the start of a subtest.
	T    testing.TB
	Host api.Host
	// Command is the command line's way in.
	Command local.Client
	Desktop *Desktop
	Shell   *Shell
	// KeyboardOnly has Click, Hover and Fill get there by Tab and the arrow keys.
	KeyboardOnly bool
	// Saved is the folder that exports go to.
	Saved  string
	window fyne.Window
	stop   func()
}

// NewProfile returns the folder of a new profile with an offline config, into which the documents
// in config are merged, and sets the test's environment for it.
func NewProfile(t testing.TB, config ...string) (home string) {
	t.Helper()
	home = filepath.Join(t.TempDir(), "Zoë 山田 (R&D)")
	env, err := harness.AppEnv(home)
	if err == nil {
		_, err = harness.SeedConfig(filepath.Join(home, "openclaw"), config...)
	}
	if err != nil {
		t.Fatal(err)
	}
	Setenv(t, append(env, "LANGUAGE=en_US", "LC_ALL=en_US.UTF-8"))
	return home
}

// Setenv sets NAME=value entries for the rest of the test.
func Setenv(t testing.TB, env []string) {
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
}

// Start launches the app on a profile. It quits when the test ends, if it has not by then.
func Start(t testing.TB, home string, extensions ...ui.Extension) *App {
	t.Helper()
	program, err := harness.Binary()
	if err != nil {
		t.Fatal(err)
	}
	instance, err := local.Claim(t.Context(), home, false)
	if err != nil {
		t.Fatal(err)
	}
	services, err := host.Open(host.Options{Home: home, Program: program, Version: "test"})
	if err != nil {
		instance.Release()
		t.Fatal(err)
	}
	a := &App{T: t, Command: local.Client{Home: home}, Desktop: &Desktop{Desktop: services.Desktop}, Shell: &Shell{}}
	a.Saved = t.TempDir()
	a.Host = a.sheltered(services.Host)
	a.window = test.NewApp().NewWindow("ClawX")
	// Fonts that are found late have the window built anew, which must not happen in mid-test.
	fonts := filepath.Join(home, "cache")
	if text.FindFonts(fonts, func() {}); !text.HasCJK() {
		t.Fatal("no font for Chinese and Japanese is installed")
	}
	front := ui.New(ui.Options{Host: a.Host, Window: a.window, Shell: a.Shell, Extensions: extensions, Version: "test", FontCache: fonts})
	services.Start(instance)
	a.stop = sync.OnceFunc(func() {
		front.Close()
		services.Close()
		instance.Release()
		for loop.Drain(); !loop.Idle(); loop.Drain() {
			time.Sleep(time.Millisecond)
		}
	})
	t.Cleanup(a.stop)
	a.settle()
	return a
}

// sheltered keeps a host away from the desktop and the network of the machine that it runs on.
func (a *App) sheltered(services api.Host) api.Host {
	services.Desktop, services.Providers = a.Desktop, undiscovering{services.Providers}
	services.Files, services.Moving = saving{services.Files, a.Saved}, switching{services.Moving, a}
	return services
}

// switching follows the window to the host of another profile.
type switching struct {
	api.Moving
	app *App
}

func (s switching) Switch(ctx context.Context, profileID string) (api.Host, error) {
	services, err := s.Moving.Switch(ctx, profileID)
	if services.Events != nil {
		services = s.app.sheltered(services)
		loop.Post(func() { s.app.Host = services })
	}
	return services, err
}

func (switching) ChooseBackupPath(context.Context, string) (string, error) {
	return "", &api.Error{Kind: api.Unsupported}
}

// Quit ends the app as its main function does.
func (a *App) Quit() { a.stop() }

// Resize sets the size of the window.
func (a *App) Resize(width, height float32) { a.window.Resize(fyne.NewSize(width, height)) }

// settle runs a few turns of the event loop: a layout may post work, which may need a layout.
func (a *App) settle() {
	for range 3 {
		loop.Drain()
		a.window.Content().MinSize()
	}
}

// WaitFor runs the ui until done reports true, and fails the test, naming what, if it never does.
func (a *App) WaitFor(what string, done func() bool) {
	a.T.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(15 * time.Millisecond) {
		if a.settle(); done() {
			return
		}
		if time.Now().After(deadline) {
			a.Screenshot("failure")
			a.T.Fatalf("gave up waiting for %s. The window shows:\n%s", what, a.Screen())
		}
	}
}

// Screenshot saves the window as a PNG in the folder that CLAWX_SCREENSHOTS names, if it is set.
func (a *App) Screenshot(name string) {
	dir := os.Getenv("CLAWX_SCREENSHOTS")
	if dir == "" {
		return
	}
	a.settle()
	file, err := os.Create(filepath.Join(dir, name+".png"))
	if err == nil {
		defer file.Close()
		err = png.Encode(file, a.window.Canvas().Capture())
	}
	if err != nil {
		a.T.Error(err)
	}
}

// Shell stands in for the window system.
type Shell struct {
	// Away makes the window count as hidden or unfocused.
	Away bool
	// QuitAsked is set once the ui has asked to end the event loop.
	QuitAsked bool
}

func (s *Shell) Raise()           { s.Away = false }
func (s *Shell) Hide()            { s.Away = true }
func (s *Shell) Minimize()        { s.Away = true }
func (s *Shell) Attended() bool   { return !s.Away }
func (s *Shell) SetZoom(float32)  {}
func (s *Shell) SetTray([]w.Item) {}
func (s *Shell) InTray() bool     { return false }
func (s *Shell) Quit()            { s.QuitAsked = true }

// Desktop keeps a test away from the user's browser, dialogs and notifications.
type Desktop struct {
	api.Desktop
	mu    sync.Mutex
	calls []string
}

// Calls lists what the ui asked for, as "open URL" and "notify TITLE: BODY".
func (d *Desktop) Calls() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.calls
}

func (d *Desktop) record(call string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.calls = append(d.calls, call)
	return nil
}

func (d *Desktop) OpenURL(_ context.Context, url string) error { return d.record("open " + url) }
func (d *Desktop) OpenLogFolder(context.Context) error         { return d.record("open logs") }
func (d *Desktop) HasTray(context.Context) bool                { return false }

func (d *Desktop) Notify(_ context.Context, title, body string) error {
	return d.record("notify " + title + ": " + body)
}

func (d *Desktop) ChooseFolder(context.Context, string) (string, error) {
	return "", &api.Error{Kind: api.Unsupported}
}

func (d *Desktop) ChooseFiles(context.Context, string) ([]string, error) {
	return nil, &api.Error{Kind: api.Unsupported}
}

func (d *Desktop) Paste(context.Context) ([]string, error) { return nil, nil }

func (d *Desktop) CopyImage(_ context.Context, png []byte) error {
	return d.record("copy " + http.DetectContentType(png))
}

// undiscovering keeps a test away from the model servers and keys of the machine that it runs on.
type undiscovering struct{ api.Providers }

func (undiscovering) Discover(context.Context) []api.Finding { return nil }

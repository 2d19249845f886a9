//go:build linux

// Package window tests the built program in a real window, on an X server and a session bus of its own.
package window

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"clawx/config/store"
	"clawx/gateway/proc"
	"clawx/host/api"
	"clawx/host/local"
	"clawx/test/harness"
)

const patience = 3 * time.Minute

func TestMain(m *testing.M) {
	if flag.Parse(); !testing.Short() {
		m.Run()
	}
}

// desk is a user's desktop, with a profile whose wizard is behind it.
type desk struct {
	testing.TB
	home, program string
	env           []string
	app           local.Client
}

// newDesk starts an X server and a window manager. config is merged into the profile's offline one.
func newDesk(t testing.TB, config ...string) *desk {
	t.Helper()
	user := t.TempDir()
	d := &desk{TB: t, home: filepath.Join(user, "profile")}
	d.app = local.Client{Home: d.home}
	var err error
	d.program, err = harness.Binary()
	d.check(err)
	d.env, err = harness.AppEnv(d.home)
	d.check(err)
	d.env = append(d.env, "PATH="+os.Getenv("PATH"), "HOME="+user, "XDG_RUNTIME_DIR="+user, "LANG=C.UTF-8")
	_, err = harness.SeedConfig(filepath.Join(d.home, "openclaw"), config...)
	d.check(err)
	d.inStore(func(db *store.Store) error {
		return store.Setting[api.Prefs]("prefs").Set(t.Context(), db, api.Prefs{WizardDone: true})
	})

	// Without -noreset, a probe that leaves before the window manager has connected would reset the server.
	d.env = append(d.env, "DISPLAY=:"+d.startAndRead("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-fbdir", user))
	d.start("openbox")
	d.waitFor("the window manager", func() bool { return strings.Contains(d.try("xprop", "-root", "_NET_SUPPORTING_WM_CHECK"), "0x") })
	return d
}

func (d *desk) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) inStore(use func(*store.Store) error) {
	d.Helper()
	db, err := store.Open(filepath.Join(d.home, "clawx.db"))
	d.check(err)
	defer db.Close()
	d.check(use(db))
}

// withoutGateway attaches the app to a server that is no Gateway, so that it starts none.
func (d *desk) withoutGateway() *desk {
	server := httptest.NewServer(http.NotFoundHandler())
	d.Cleanup(server.Close)
	d.env = append(d.env, "CLAWX_GATEWAY_URL=ws://"+server.Listener.Addr().String(), "CLAWX_GATEWAY_TOKEN=unused")
	return d
}

// withBus starts a session bus that activates no service, and returns its address.
func (d *desk) withBus() string {
	config := filepath.Join(d.TempDir(), "bus.conf")
	d.check(os.WriteFile(config, []byte(`<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
		<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o600))
	address := d.startAndRead("dbus-daemon", "--nofork", "--print-address", "--config-file", config)
	d.env = append(d.env, "DBUS_SESSION_BUS_ADDRESS="+address)
	return address
}

func (d *desk) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = d.env
	return cmd
}

func (d *desk) startCommand(cmd *exec.Cmd) *proc.Child {
	d.Helper()
	child, err := proc.Start(cmd)
	d.check(err)
	d.Cleanup(func() { child.Stop(30 * time.Second) })
	return child
}

func (d *desk) start(name string, args ...string) *proc.Child {
	d.Helper()
	cmd, complaints := d.command(name, args...), proc.NewOutput(60, func(string) {})
	cmd.Stderr = complaints
	d.Cleanup(func() {
		if lines := complaints.Lines(); d.Failed() && len(lines) > 0 {
			d.Logf("%s wrote:\n%s", name, strings.Join(lines, "\n"))
		}
	})
	return d.startCommand(cmd)
}

// startAndRead starts a server and returns the first line that it prints.
func (d *desk) startAndRead(name string, args ...string) string {
	d.Helper()
	reader, writer, err := os.Pipe()
	d.check(err)
	d.Cleanup(func() { reader.Close() })
	cmd := d.command(name, args...)
	cmd.Stdout = writer
	d.startCommand(cmd)
	writer.Close()
	line, err := bufio.NewReader(reader).ReadString('\n')
	d.check(err)
	return strings.TrimSpace(line)
}

// result is how a command ended.
type result struct {
	stdout, stderr string
	code           int
}

func (d *desk) execute(stdin string, name string, args ...string) result {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := d.command(name, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := proc.Run(ctx, cmd); err != nil && cmd.ProcessState == nil {
		return result{stderr: err.Error(), code: -1}
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (d *desk) clawx(args ...string) result { return d.execute("", d.program, args...) }

// try returns what a command prints, whether or not it fails.
func (d *desk) try(name string, args ...string) string {
	return strings.TrimSpace(d.execute("", name, args...).stdout)
}

func (d *desk) xdotool(args ...string) {
	d.Helper()
	if r := d.execute("", "xdotool", args...); r.code != 0 {
		d.Fatalf("xdotool %v: %s", args, r.stderr)
	}
}

func (d *desk) waitFor(what string, done func() bool) {
	d.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			log, _ := os.ReadFile(filepath.Join(d.home, "logs", "clawx.log"))
			d.Fatalf("gave up waiting for %s. The log ends:\n%s", what, log[max(0, len(log)-2000):])
		}
	}
}

// window returns the id of the app's window, or "" if none shows.
func (d *desk) window() string {
	return d.try("xdotool", "search", "--onlyvisible", "--class", "^ClawX$")
}

// launch starts the app and waits until its window has the keyboard.
func (d *desk) launch() *proc.Child {
	d.Helper()
	child := d.start(d.program)
	d.waitFor("the window", func() bool {
		id := d.window()
		return id != "" && id == d.try("xdotool", "getwindowfocus") && d.status().PID != 0
	})
	return child
}

func (d *desk) status() (status local.Status) {
	_ = json.Unmarshal([]byte(d.clawx("status", "--json").stdout), &status) // no app, no status
	return status
}

func (d *desk) awaitGateway() (status local.Status) {
	d.Helper()
	d.waitFor("the Gateway and the bridge", func() bool {
		status, _ = d.app.Status(context.Background())
		return status.Gateway.Ready && status.Bridge.PID != 0
	})
	return status
}

// awaitDraft waits until the database holds this one draft.
func (d *desk) awaitDraft(want string) {
	d.Helper()
	var got []string
	defer func() {
		if d.Failed() {
			d.Logf("the drafts are %q", got)
		}
	}()
	d.waitFor(fmt.Sprintf("the draft %q", want), func() bool {
		got = nil
		d.inStore(func(db *store.Store) error {
			drafts, err := db.Drafts(context.Background())
			for _, draft := range drafts {
				if draft.Text != "" {
					got = append(got, draft.Text)
				}
			}
			return err
		})
		return strings.Join(got, "\x00") == want
	})
}

// screenshot returns the pixels of the app's window alone, or of the screen for "root".
func (d *desk) screenshot(window string) image.Image {
	d.Helper()
	picture, err := png.Decode(strings.NewReader(d.execute("", "import", "-silent", "-window", window, "png:-").stdout))
	d.check(err)
	return picture
}

// area returns where a window lies on the screen.
func (d *desk) area(window string) image.Rectangle {
	var x, y, width, height int
	for line := range strings.Lines(d.try("xwininfo", "-id", window)) {
		line = strings.TrimSpace(line)
		for format, into := range map[string]*int{"Absolute upper-left X: %d": &x, "Absolute upper-left Y: %d": &y, "Width: %d": &width, "Height: %d": &height} {
			_, _ = fmt.Sscanf(line, format, into) // each line fits one format at most
		}
	}
	return image.Rect(x, y, x+width, y+height)
}

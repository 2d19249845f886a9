//go:build linux

package window

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"clawx/test/harness"
)

// publisher builds releases, signs them with the release tool and serves them.
type publisher struct {
	*desk
	dir, dist, url, publicKey string
	// cutting drops each download halfway.
	cutting atomic.Bool
}

func newPublisher(d *desk) *publisher {
	p := &publisher{desk: d, dir: d.TempDir(), dist: d.TempDir()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := os.ReadFile(filepath.Join(p.dist, filepath.Base(r.URL.Path)))
		if w.Header().Set("Content-Length", strconv.Itoa(len(data))); p.cutting.Load() && strings.HasSuffix(r.URL.Path, ".gz") {
			data = data[:len(data)/2]
		}
		_, _ = w.Write(data)
	}))
	d.Cleanup(server.Close)
	p.url = server.URL
	p.run(nil, "go", "build", "-o", p.dir, "clawx/cmd/clawx-release")
	p.publicKey = p.run(nil, filepath.Join(p.dir, "clawx-release"), "keygen", filepath.Join(p.dir, "own"))
	p.run(nil, filepath.Join(p.dir, "clawx-release"), "keygen", filepath.Join(p.dir, "foreign"))
	p.check(os.WriteFile(filepath.Join(p.dir, "notes"), []byte("## New\n\n- It is **faster**."), 0o600))
	return p
}

func (p *publisher) run(env []string, name string, args ...string) string {
	p.Helper()
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", name, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (p *publisher) archive(version string) string {
	return filepath.Join(p.dist, "clawx-"+version+"-linux-"+runtime.GOARCH+".tar.gz")
}

// build returns the program of a version, and leaves its archive to be published.
func (p *publisher) build(version string) string {
	program := filepath.Join(p.dir, "clawx "+version, "clawx")
	stamp := fmt.Sprintf("-s -w -X main.version=%s -X clawx/host/update.feedURL=%s -X clawx/host/update.publicKey=%s", version, p.url, p.publicKey)
	p.run(nil, "go", "build", "-tags", "migrated_fynedo,no_animations,no_emoji", "-ldflags", stamp, "-o", program, "clawx/cmd/clawx")
	p.run(nil, "tar", "-I", "gzip -1", "-cf", p.archive(version), "-C", p.dir, "clawx "+version)
	return program
}

func (p *publisher) publish(version, key string) {
	private, err := os.ReadFile(filepath.Join(p.dir, key))
	p.check(err)
	p.run([]string{"CLAWX_RELEASE_KEY=" + string(private)}, filepath.Join(p.dir, "clawx-release"),
		"feed", "-version", version, "-notes", filepath.Join(p.dir, "notes"), p.dist)
}

func (d *desk) logged(text string) bool {
	log, _ := os.ReadFile(filepath.Join(d.home, "logs", "clawx.log"))
	return strings.Contains(string(log), text)
}

// pressMainButton clicks the blue button of a dialog, if one shows.
func (d *desk) pressMainButton() {
	screen := d.screenshot("root")
	blue := func(at image.Point) bool {
		return color.NRGBAModel.Convert(screen.At(at.X, at.Y)) == color.NRGBA{0x25, 0x63, 0xEB, 0xFF}
	}
	for y := screen.Bounds().Max.Y; y > 0; y -= 2 {
		for x := screen.Bounds().Max.X; x > 0; x -= 4 {
			if at := image.Pt(x, y); blue(at) && blue(at.Sub(image.Pt(40, 0))) && blue(at.Sub(image.Pt(20, 3))) {
				// Under the pointer, the next button would have another colour.
				d.xdotool("mousemove", strconv.Itoa(x-20), strconv.Itoa(y-10), "click", "1", "mousemove_relative", "--", "-400", "0")
				return
			}
		}
	}
}

func TestOnlyASoundUpdateIsInstalledAndItKeepsTheData(t *testing.T) {
	model := harness.NewModel()
	defer model.Close()
	d := newDesk(t, model.Config())
	tray, p := d.withPanel(), newPublisher(d)
	d.program = p.build("1.1.0")
	p.build("1.2.0")
	version := func() string { return strings.TrimSpace(d.clawx("--version").stdout) }

	p.publish("1.2.0", "foreign")
	app := d.launch()
	d.waitFor("the automatic check to refuse the signature", func() bool { return d.logged("update-untrusted") })
	first := d.awaitGateway()
	d.waitFor("the tray", func() bool { return tray.menu()["Check for Updates"] != 0 })

	p.check(os.Link(p.archive("1.1.0"), p.archive("1.0.0")))
	p.publish("1.0.0", "own")
	tray.choose("Check for Updates")
	d.waitFor("an older version to be passed over", func() bool { return d.logged("update current") })

	d.clawx("open", "agent:main:kept")
	model.On("remember", harness.Say("Noted."))
	if r := d.clawx("ask", "--chat", "agent:main:kept", "remember 山田"); r.stdout != "Noted.\n" {
		t.Fatalf("after two refusals, ask gave %+v", r)
	}
	d.xdotool("type", "half a thought")
	d.awaitDraft("half a thought")

	p.cutting.Store(true)
	p.publish("1.2.0", "own")
	tray.choose("Check for Updates")
	d.waitFor("the offer", func() bool { return d.logged("update available") })
	d.waitFor("the cut download to be refused", func() bool {
		d.pressMainButton()
		return d.logged("update-cut")
	})
	if r := d.clawx("ask", "--chat", "agent:main:other", "remember this too"); r.stdout != "Noted.\n" || version() != "clawx 1.1.0" {
		t.Fatalf("after a cut download, the program is %q and ask gave %+v", version(), r)
	}

	p.cutting.Store(false)
	children := app.ID().Tree()[1:]
	d.waitFor("the new program", func() bool {
		d.pressMainButton()
		return version() == "clawx 1.2.0"
	})
	d.waitFor("its own Gateway", func() bool { return cmp.Or(d.status().Gateway.PID, first.Gateway.PID) != first.Gateway.PID })
	running, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", d.awaitGateway().PID))
	if left := alive(children); err != nil || running != d.program || len(left) > 0 || d.window() == "" {
		t.Errorf("running %q (%v) in the window %q, with %v left of the old version", running, err, d.window(), left)
	}
	d.awaitDraft("half a thought")
	if r := d.clawx("ask", "--chat", "agent:main:kept", "what was it?"); r.code != 0 || !strings.Contains(string(model.Requests("what was it")[0].Body), "remember 山田") {
		t.Errorf("the chat did not go on: %+v", r)
	}
}

//go:build linux && installers

package packages

import (
	"bytes"
	"context"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"clawx/config/store"
	"clawx/gateway/proc"
	"clawx/host/api"
)

const patience = 15 * time.Minute

var (
	repository, _ = filepath.Abs("../..")
	version       = os.Getenv("VERSION")
)

// artefact returns the path of a file in dist, such as that of "clawx" and "linux-amd64.deb".
func artefact(product, ending string) string {
	return filepath.Join(repository, "dist", product+"-"+version+"-"+ending)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// try runs cmd and returns all that it prints.
func try(cmd *exec.Cmd) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var out bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &out
	err := proc.Run(ctx, cmd)
	return out.String(), err
}

func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := try(cmd)
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return out
}

// start runs cmd until the test ends, and logs its last lines if the test fails.
func start(t *testing.T, cmd *exec.Cmd, eachLine func(string)) *proc.Child {
	t.Helper()
	output := proc.NewOutput(40, eachLine)
	cmd.Stdout, cmd.Stderr = output, output
	child, err := proc.Start(cmd)
	check(t, err)
	t.Cleanup(func() {
		if child.Stop(30 * time.Second); t.Failed() {
			t.Logf("%s wrote:\n%s", cmd, strings.Join(output.Lines(), "\n"))
		}
	})
	return child
}

func waitFor(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(250 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// startDisplay starts an X server with a window manager, and points this process at it.
func startDisplay(t *testing.T) {
	lines := make(chan string, 100)
	server := start(t, exec.Command("sh", "-c", "exec Xvfb -displayfd 1 -noreset -screen 0 1400x900x24 -nolisten tcp -nolisten unix 2>/dev/null"),
		func(line string) { lines <- line })
	select {
	case number := <-lines:
		t.Setenv("DISPLAY", ":"+number)
	case <-server.Done():
		t.Fatal("Xvfb exited")
	}
	start(t, exec.Command("openbox"), nil)
	waitFor(t, "the window manager", func() bool {
		out, _ := try(exec.Command("xprop", "-root", "_NET_SUPPORTING_WM_CHECK"))
		return strings.Contains(out, "0x")
	})
}

// awaitWindow waits until a window with that title shows the blue of the app's icon, and returns its id.
// With CLAWX_SCREENSHOTS set to a folder, it saves the picture there.
func awaitWindow(t *testing.T, title, picture string) (id string) {
	t.Helper()
	waitFor(t, "the window "+title, func() bool {
		out, _ := try(exec.Command("xdotool", "search", "--onlyvisible", "--limit", "1", "--name", title))
		if id = strings.TrimSpace(out); id == "" {
			return false
		}
		encoded, _ := try(exec.Command("import", "-silent", "-window", id, "png24:-"))
		shown, err := png.Decode(strings.NewReader(encoded))
		if err != nil {
			return false
		}
		if folder := os.Getenv("CLAWX_SCREENSHOTS"); folder != "" {
			check(t, os.WriteFile(filepath.Join(folder, picture+".png"), []byte(encoded), 0o644))
		}
		for i := range shown.Bounds().Dx() * shown.Bounds().Dy() {
			if r, g, b, _ := shown.At(i%shown.Bounds().Dx(), i/shown.Bounds().Dx()).RGBA(); r>>8 == 0x25 && g>>8 == 0x63 && b>>8 == 0xEB {
				return true
			}
		}
		return false
	})
	return id
}

// passWizard makes a profile whose wizard is behind it.
func passWizard(t *testing.T, home string) {
	check(t, os.MkdirAll(home, 0o700))
	db, err := store.Open(filepath.Join(home, "clawx.db"))
	check(t, err)
	defer db.Close()
	check(t, store.Setting[api.Prefs]("prefs").Set(t.Context(), db, api.Prefs{WizardDone: true}))
}

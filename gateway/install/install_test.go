//go:build unix

package install

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const testLock = `{"packages": {"": {},
	"node_modules/openclaw": {"version": "1.0.0", "engines": {"node": ">=24.16.0 <25 || >=26.1.0"}},
	"node_modules/native": {"optional": true, "os": ["here"], "cpu": ["this"]},
	"node_modules/foreign": {"optional": true, "os": ["elsewhere"], "cpu": ["this"]}}}`

// fakeNode plays Node and npm. It notes each run in $RUNS, and npm ends with $NPM_THEN.
func fakeNode(version string) string {
	return `#!/bin/sh
PATH=/usr/bin:/bin
echo "$2" >> "$RUNS"
case $1 in
-p) printf '{"path":"%s","version":"` + version + `","platform":"here","arch":"this"}' "$0" ;;
*npm-cli.js)
	mkdir -p node_modules/openclaw node_modules/native
	touch node_modules/openclaw/package.json node_modules/openclaw/openclaw.mjs node_modules/native/package.json
	eval "$NPM_THEN" ;;
esac
`
}

const npmPath = "lib/node_modules/npm/bin/npm-cli.js"

// world is a machine with no Node, and a mirror of nodejs.org on loopback.
type world struct {
	t       *testing.T
	home    string
	options Options
	// serve answers for the archive.
	serve func(w http.ResponseWriter, archive []byte)
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, home: filepath.Join(t.TempDir(), "Zoë [山田]")}
	w.options = Options{Package: []byte("{}"), Lock: []byte(testLock), Dir: filepath.Join(w.home, "runtime")}
	w.serve = func(out http.ResponseWriter, archive []byte) { _, _ = out.Write(archive) }
	archive := tarball(map[string]string{"top/bin/node": fakeNode("24.17.0"), "top/" + npmPath: "", "top/include/node.h": ""})
	name := archiveName("v24.17.0")
	mirror := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/index.json":
			fmt.Fprint(out, `[{"version":"v26.2.0"},{"version":"v25.1.0"},{"version":"v24.17.0"},{"version":"v24.16.0"}]`)
		case "/v24.17.0/SHASUMS256.txt":
			fmt.Fprintf(out, "%x  other.zip\r\n%x  %s\r\n", sha256.Sum256(nil), sha256.Sum256(archive), name)
		case "/v24.17.0/" + name:
			out.Header().Set("Content-Length", fmt.Sprint(len(archive)))
			w.serve(out, archive)
		default:
			http.NotFound(out, r)
		}
	}))
	t.Cleanup(mirror.Close)
	for _, manager := range managers {
		if manager.variable != "" {
			t.Setenv(manager.variable, "")
		}
	}
	for name, value := range map[string]string{
		"HOME": w.home, "PATH": filepath.Join(w.home, "bin"), "SHELL": "", "NODEJS_ORG_MIRROR": mirror.URL + "/",
		"RUNS": filepath.Join(w.home, "runs"), "NPM_THEN": "",
	} {
		t.Setenv(name, value)
	}
	return w
}

func tarball(files map[string]string) []byte {
	var buffer bytes.Buffer
	compressed := gzip.NewWriter(&buffer)
	archive := tar.NewWriter(compressed)
	_ = archive.WriteHeader(&tar.Header{Name: "top/bin/npm", Typeflag: tar.TypeSymlink, Linkname: "../" + npmPath})
	for name, content := range files {
		_ = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))})
		_, _ = archive.Write([]byte(content))
	}
	archive.Close()
	compressed.Close()
	return buffer.Bytes()
}

func (w *world) write(name, content string) string {
	path := filepath.Join(w.home, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)); err != nil {
		w.t.Fatal(err)
	}
	return path
}

func (w *world) addNode(prefix, version string) string {
	w.write(filepath.Join(prefix, npmPath), "")
	return w.write(filepath.Join(prefix, nodeBinary), fakeNode(version))
}

func (w *world) ensure() Runtime {
	w.t.Helper()
	installed, err := Ensure(w.t.Context(), w.options)
	if err != nil {
		w.t.Fatal(err)
	}
	return installed
}

func (w *world) runs() string {
	runs, _ := os.ReadFile(os.Getenv("RUNS"))
	return string(runs)
}

func TestShippedRuntimeNeedsNoDownloadUntilAnotherOpenClawIsPinned(t *testing.T) {
	w := newWorld(t)
	w.addNode(".", "24.16.0")
	staged, shipped := w.options, filepath.Join(w.home, "app", "runtime")
	staged.Dir = filepath.Join(w.home, "app", "staged")
	if err := errors.Join(Ship(t.Context(), staged), os.Rename(staged.Dir, shipped)); err != nil {
		t.Fatal(err)
	}
	defer func(usual func() string) { shippedDir = usual }(shippedDir)
	shippedDir = func() string { return shipped }
	t.Setenv("NPM_THEN", "exit 1")
	if got := w.ensure(); !strings.HasPrefix(got.Entry, shipped) || !strings.HasPrefix(got.Node.Path, shipped) || got.Node.Version != "24.17.0" {
		t.Errorf("got %+v", got)
	}
	t.Setenv("NPM_THEN", "")
	w.options.Lock = []byte(strings.Replace(testLock, "1.0.0", "2.0.0", 1))
	if got := w.ensure(); !strings.HasPrefix(got.Entry, w.options.Dir) || !strings.HasPrefix(got.Node.Path, shipped) {
		t.Errorf("after an update: %+v", got)
	}
}

func TestOfficialBuildIsInstalledOnceWithTrueProgress(t *testing.T) {
	w := newWorld(t)
	w.addNode(".", "20.20.2")
	var progress []Progress
	w.options.Progress = func(p Progress) { progress = append(progress, p) }
	installed := w.ensure()
	if installed.Node.Version != "24.17.0" || !exists(filepath.Join(installed.Node.Path, "../npm")) || exists(filepath.Join(installed.Node.Path, "../../include")) {
		t.Errorf("installed %+v", installed)
	}
	downloaded := slices.ContainsFunc(progress, func(p Progress) bool { return p.Part == PartNode && p.Total > 0 && p.Done == p.Total })
	if !downloaded || !slices.Contains(progress, Progress{Part: PartOpenClaw, Done: 2, Total: 2}) || !progress[len(progress)-1].Ready {
		t.Errorf("progress: %+v", progress)
	}
	if before := w.runs(); w.ensure() != installed || w.runs() != before {
		t.Errorf("the second call ran %q", strings.TrimPrefix(w.runs(), before))
	}
}

func TestASlowLoginShellGetsToReleaseItsLocks(t *testing.T) {
	w := newWorld(t)
	w.write("shell", "#!/bin/sh\ntrap '/bin/rm \"$HOME/lock\"; exit' HUP\n: > \"$HOME/lock\"\nwhile :; do /bin/sleep 0.1; done")
	t.Setenv("SHELL", filepath.Join(w.home, "shell"))
	ctx, quit := context.WithCancel(t.Context())
	lock := filepath.Join(w.home, "lock")
	go func() {
		for ctx.Err() == nil && !exists(lock) {
			time.Sleep(time.Millisecond)
		}
		quit()
	}()
	if LoginPath(ctx); exists(lock) {
		t.Error("the lock was left behind")
	}
}

func TestNodeIsChosenInOrder(t *testing.T) {
	w := newWorld(t)
	w.write("shell", "#!/bin/sh\necho 'Welcome!'; echo \"PATH=$HOME/login/bin\"")
	t.Setenv("SHELL", filepath.Join(w.home, "shell"))
	w.options.Node = w.addNode("named", "26.1.0")
	w.addNode(".nvm/versions/node/v25.0.0", "25.0.0")
	for _, want := range []string{w.options.Node, w.addNode(".", "24.16.0"), w.addNode("login", "24.18.0"), w.addNode(".nvm/versions/node/v24.20.0", "24.20.0")} {
		if got := w.ensure().Node.Path; got != want {
			t.Errorf("chose %s, want %s", got, want)
		}
		os.Remove(want)
	}
}

func TestCondaStepsInForAFailedDownload(t *testing.T) {
	w := newWorld(t)
	w.serve = func(out http.ResponseWriter, _ []byte) { out.WriteHeader(http.StatusForbidden) }
	w.addNode("package", "24.16.0")
	w.write("bin/mamba", "#!/bin/sh\necho \"$@\" >> \"$RUNS\"; /bin/cp -R \"$HOME/package\" \"$5\"")
	if node := w.ensure().Node; !strings.Contains(node.Path, "node-conda") || !strings.Contains(w.runs(), "--override-channels --channel conda-forge nodejs>=24.16.0,<25") {
		t.Errorf("got %+v after %s", node, w.runs())
	}
}

func TestFailedDownloadNamesItsCauseAndCanBeRetried(t *testing.T) {
	for want, serve := range map[error]func(http.ResponseWriter, []byte){
		ErrDownload: func(out http.ResponseWriter, archive []byte) { _, _ = out.Write(archive[:len(archive)/2]) },
		ErrChecksum: func(out http.ResponseWriter, archive []byte) { _, _ = out.Write(make([]byte, len(archive))) },
	} {
		w := newWorld(t)
		working := w.serve
		w.serve = serve
		if _, err := Ensure(t.Context(), w.options); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		if left, _ := os.ReadDir(w.options.Dir); len(left) != 1 {
			t.Errorf("left behind, beside the lock: %v", left)
		}
		w.serve = working
		w.ensure()
	}
}

func TestFailedUpgradeLeavesTheWorkingRuntime(t *testing.T) {
	w := newWorld(t)
	working := w.ensure()
	upgrade := w.options
	upgrade.Lock = bytes.Replace(upgrade.Lock, []byte("1.0.0"), []byte("2.0.0"), 1)
	for then, want := range map[string]error{
		"echo npm error code ENOSPC; exit 1":     ErrDiskFull,
		"echo npm error code EINTEGRITY; exit 1": ErrChecksum,
		"echo npm error code ECONNRESET; exit 1": ErrDownload,
		"rm -r node_modules/native":              ErrDownload,
		"echo stalled; sleep 600":                context.Canceled,
	} {
		t.Setenv("NPM_THEN", then)
		ctx, cancel := context.WithCancel(t.Context())
		upgrade.Log = func(line string) {
			if line == "stalled" {
				cancel()
			}
		}
		if _, err := Ensure(ctx, upgrade); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", then, err, want)
		}
		cancel()
		if left := newestFirst(w.options.Dir, "openclaw-*"); len(left) != 1 || w.ensure() != working {
			t.Errorf("%s: left %v", then, left)
		}
	}
}

func TestSimultaneousInstallsDoTheWorkOnce(t *testing.T) {
	w := newWorld(t)
	var all sync.WaitGroup
	for range 5 {
		all.Go(func() {
			if installed, err := Ensure(t.Context(), w.options); err != nil || !exists(installed.Entry) {
				t.Errorf("got %+v, %v", installed, err)
			}
		})
	}
	all.Wait()
	if count := strings.Count(w.runs(), "ci\n"); count != 1 {
		t.Errorf("npm ran %d times", count)
	}
}

func TestArchiveStaysInItsFolder(t *testing.T) {
	for name, fits := range map[string]bool{"top/node.exe": true, "top/../outside": false} {
		dir := t.TempDir()
		file, _ := os.Create(filepath.Join(dir, "archive"))
		archive := zip.NewWriter(file)
		_, _ = archive.Create(name)
		archive.Close()
		err := unpack(t.Context(), file, "node.zip", filepath.Join(dir, "node"))
		file.Close()
		if (err == nil) != fits || exists(filepath.Join(dir, "node", "node.exe")) != fits || exists(filepath.Join(dir, "outside")) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestVersionRange(t *testing.T) {
	lock, err := parseLockfile([]byte(testLock))
	if err != nil {
		t.Fatal(err)
	}
	for version, want := range map[string]bool{
		"24.15.9": false, "v24.16.0": true, "24.100.1": true, "25.0.0": false, "26.0.9": false, "26.1.0": true, "30.0.0": true, "27.0.0-nightly": false, "": false,
	} {
		if lock.node.allows(version) != want {
			t.Errorf("%q: want %t", version, want)
		}
	}
	if _, err := parseRange("^24"); err == nil {
		t.Error("a range that is not understood was accepted")
	}
}

//go:build linux && installers

package packages

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"clawx/test/harness"
)

const (
	compiler     = "x86_64-w64-mingw32-gcc"
	uninstallKey = `HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\ClawX`
	runKey       = `HKCU\Software\Microsoft\Windows\CurrentVersion\Run`
)

// startWine makes a new Windows, points this process at it, and returns its C: drive.
func startWine(t *testing.T) string {
	prefix := t.TempDir()
	for name, value := range map[string]string{
		"WINEPREFIX": prefix, "HOME": prefix, "WINEDEBUG": "-all", "LANG": "C.UTF-8", "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
	} {
		t.Setenv(name, value)
	}
	startDisplay(t)
	// The server would otherwise stop between commands. Ending it ends every program in this prefix.
	check(t, exec.Command("wineserver", "--persistent=600").Run())
	t.Cleanup(func() { check(t, exec.Command("sh", "-c", "wineserver --kill; wineserver --wait").Run()) })
	check(t, exec.Command("wineboot", "--init").Run())
	drive := filepath.Join(prefix, "drive_c")
	if library := filepath.Join(drive, "windows/system32/bcryptprimitives.dll"); !exists(library) {
		run(t, exec.Command(compiler, "-shared", "-o", library, "testdata/bcryptprimitives.c", "-ladvapi32"))
	}
	return drive
}

func wine(args ...string) *exec.Cmd { return exec.Command("wine", args...) }

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return 0
}

func TestWindowsInstallChatUpdateAndUninstall(t *testing.T) {
	model := harness.NewModel()
	defer model.Close()
	gateway, err := harness.StartGateway(t.Context(), model.Config())
	check(t, err)
	defer gateway.Close()
	t.Setenv("CLAWX_GATEWAY_URL", gateway.URL)
	t.Setenv("CLAWX_GATEWAY_TOKEN", gateway.Token)
	drive := startWine(t)
	run(t, exec.Command("cp", "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc", filepath.Join(drive, "windows/Fonts")))
	found, _ := filepath.Glob(filepath.Join(drive, "users/*/AppData/Local"))
	local, setup := found[0], artefact("clawx", "windows-amd64-setup.exe")
	folder, profile := filepath.Join(local, "Programs/ClawX"), filepath.Join(local, "ClawX")
	passWizard(t, profile)
	run(t, wine("reg", "add", `HKCU\Environment`, "/v", "Path", "/d", `C:\mine`, "/f"))

	installer := start(t, wine(setup), nil)
	run(t, exec.Command("xdotool", "windowactivate", "--sync", awaitWindow(t, "^ClawX Setup", "windows-setup"), "key", "Return"))
	// The last page has the icon in large, and starts the app.
	waitFor(t, "the installer to end", func() bool {
		if out, _ := try(wine("reg", "query", uninstallKey, "/v", "EstimatedSize")); strings.Contains(out, "REG_DWORD") {
			_, _ = try(exec.Command("xdotool", "search", "--onlyvisible", "--name", "^ClawX Setup", "key", "--window", "%1", "Return"))
		}
		return !installer.ID().Alive()
	})
	wantWindowedProgram(t, filepath.Join(folder, "clawx.exe"))
	wantAll(t, run(t, wine("reg", "query", uninstallKey)), version)

	// A shell finds the command on the PATH, waits for it, and gets its output and exit code.
	shell := func(line string) *exec.Cmd { return wine("cmd", "/c", line) }
	wantAll(t, run(t, shell("clawx --version")), "clawx "+version)
	if out, err := try(shell("clawx nonsense")); exitCode(err) != 2 || !strings.Contains(out, "unknown command") {
		t.Errorf("a mistake gave %v: %s", err, out)
	}
	appReady := func() (pid int) {
		waitFor(t, "the app and its bridge", func() bool {
			var status struct {
				PID     int
				Gateway struct{ Ready bool }
			}
			out, _ := try(shell("clawx status --json"))
			err := json.Unmarshal([]byte(out), &status)
			pid = status.PID
			return err == nil && status.Gateway.Ready
		})
		return pid
	}
	first := appReady()
	model.On("こんにちは", harness.Say("Hello from **Windows**. 你好"))
	wantAll(t, run(t, wine(filepath.Join(folder, "clawx.com"), "ask", "こんにちは")), "Hello from **Windows**. 你好")
	run(t, exec.Command("xdotool", "windowactivate", "--sync", awaitWindow(t, "^ClawX$", "windows-start"), "type", "typed in the window"))
	run(t, exec.Command("xdotool", "key", "Return"))
	waitFor(t, "the typed message", func() bool { return len(model.Requests("typed in the window")) > 0 })
	wantAll(t, run(t, shell("clawx ask hello")), harness.DefaultReply)
	awaitWindow(t, "^ClawX$", "windows-chat")

	// This is how the updater runs the installer. The new app keeps its output, so none is read.
	check(t, wine(setup, "/S", "/RESTART").Run())
	if second := appReady(); second == first {
		t.Error("the app was not restarted")
	}
	path := run(t, wine("reg", "query", `HKCU\Environment`, "/v", "Path"))
	if strings.Count(path, `Programs\ClawX`) != 1 || !strings.Contains(path, `C:\mine;`) {
		t.Errorf("after two installs: %s", path)
	}

	run(t, wine("reg", "add", runKey, "/v", "ClawX", "/d", "clawx.exe --hidden", "/f"))
	check(t, wine(filepath.Join(folder, "uninstall.exe"), "/S").Run())
	waitFor(t, "the uninstaller", func() bool { return exitCode(wine("reg", "query", uninstallKey).Run()) != 0 })
	if exists(folder) || !exists(filepath.Join(profile, "clawx.db")) {
		t.Error("want the program gone and the profile kept")
	}
	if left := run(t, wine("reg", "query", `HKCU\Environment`)) + run(t, wine("reg", "query", runKey)); strings.Contains(left, "ClawX") || !strings.Contains(left, `C:\mine`) {
		t.Errorf("the registry has:\n%s", left)
	}
}

// oldDelete makes Go remove files as it does on older Windows, since Wine 8 lacks the newer call.
const oldDelete = `
import _ "unsafe"

//go:linkname oldDelete internal/syscall/windows.TestDeleteatFallback
var oldDelete bool

func init() { oldDelete = true }`

// These packages have code or paths of their own for Windows. host/files and host/chat are left
// out, since Wine makes no symbolic links.
var windowsPackages = []string{
	"gateway/proc", "gateway/supervisor", "config", "config/secrets", "config/store", "acp/changes",
	"host", "host/desktop", "host/local", "host/runtime", "host/settings",
}

func TestWindowsCodePassesItsTests(t *testing.T) {
	added, dir := map[string]string{}, t.TempDir()
	for _, pkg := range windowsPackages {
		file := filepath.Join(dir, filepath.Base(pkg)+".go")
		check(t, os.WriteFile(file, []byte("package "+filepath.Base(pkg)+oldDelete), 0o600))
		added[filepath.Join(repository, pkg, "wine_test.go")] = file
	}
	overlay, _ := json.Marshal(struct{ Replace map[string]string }{added})
	check(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600))
	tests := exec.Command("go", "test", "-count=1", "-exec=wine", "-ldflags=-checklinkname=0", "-overlay", filepath.Join(dir, "overlay.json"))
	for _, pkg := range windowsPackages {
		tests.Args = append(tests.Args, "clawx/"+pkg)
	}
	home := os.Getenv("HOME") // Go's caches are there
	startWine(t)
	tests.Env = append(os.Environ(), "HOME="+home, "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=1", "CC="+compiler)
	t.Log(run(t, tests))
}

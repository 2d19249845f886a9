package harness

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"clawx/assets"
	"clawx/gateway/install"
	"clawx/gateway/proc"
)

// Runtime returns Node and OpenClaw, and installs them in the shared folder on first use.
var Runtime = sync.OnceValues(func() (install.Runtime, error) {
	return install.Ensure(context.Background(), install.Options{Package: assets.RuntimePackage, Lock: assets.RuntimeLock})
})

// Binary returns the path of the clawx program: CLAWX_BIN, or else bin/clawx, freshly built.
var Binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("CLAWX_BIN"); path != "" {
		return filepath.Abs(path)
	}
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("finding the module: %w", err)
	}
	path := filepath.Join(strings.TrimSpace(string(root)), "bin", "clawx")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	// With the Makefile's tags, the two share a build cache.
	build := exec.Command("go", "build", "-tags", "migrated_fynedo,no_animations,no_emoji", "-o", path, "clawx/cmd/clawx")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building clawx: %w\n%s", err, out)
	}
	return path, nil
})

// AppEnv returns the variables for an app that is to start its own Gateway on the profile in home,
// with the shared runtime and without touching the user's keychain. Write the profile's first
// config with SeedConfig.
func AppEnv(home string) ([]string, error) {
	if _, err := Runtime(); err != nil {
		return nil, err
	}
	dir, err := install.DefaultDir()
	return []string{"CLAWX_HOME=" + home, "CLAWX_RUNTIME=" + dir, "CLAWX_SECRET_STORE=file", "DO_NOT_TRACK=1"}, err
}

// FreePort returns a loopback port that nobody listens on.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}

// OpenClaw returns the openclaw command for a state folder, set up to reach nothing outside.
func OpenClaw(stateDir string, args ...string) (*exec.Cmd, error) {
	rt, err := Runtime()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(rt.Node.Path, append([]string{rt.Entry}, args...)...)
	cmd.Env = append(rt.Node.Env(os.Getenv("PATH")),
		"OPENCLAW_STATE_DIR="+stateDir, "OPENCLAW_NO_RESPAWN=1", "OPENCLAW_SUPERVISOR_MODE=external", "OPENCLAW_EXEC_SHELL_SNAPSHOT=0",
		"OPENCLAW_OFFLINE=1", "OPENCLAW_DISABLE_BONJOUR=1", "OPENCLAW_NO_AUTO_UPDATE=1", "DO_NOT_TRACK=1", "NO_PROXY=127.0.0.1,localhost")
	return cmd, nil
}

// capture sends a command's output to a buffer of its last lines, for an error message.
func capture(cmd *exec.Cmd) *proc.Output {
	output := proc.NewOutput(200, nil)
	cmd.Stdout, cmd.Stderr = output, output
	return output
}

package install

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clawx/gateway/proxy"
)

// foreign holds the prefixes of variables that would steer OpenClaw to another install's state,
// put a wrapper in front of it, make it take itself for a system service, or leak our own token.
var foreign = []string{
	"OPENCLAW_", "CLAWDBOT_", "CLAWX_", "NODE_COMPILE_CACHE=", "NODE_OPTIONS=",
	"INVOCATION_ID=", "JOURNAL_STREAM=", "SYSTEMD_EXEC_PID=", "NOTIFY_SOCKET=", "LISTEN_FDS=", "LISTEN_PID=",
	"WATCHDOG_", "LAUNCH_JOB_", "XPC_SERVICE_NAME=",
}

// CleanEnv returns this process's environment without what must not reach Node or OpenClaw.
func CleanEnv() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		entry = strings.ToUpper(entry)
		return slices.ContainsFunc(foreign, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
}

// Env returns CleanEnv with the proxy, and with this Node and its npm in front of path.
func (n Node) Env(path string) []string {
	return slices.Concat(CleanEnv(), proxy.Env(), []string{"PATH=" + joinPaths(filepath.Dir(n.Path), path)})
}

// LoginPath returns this process's PATH followed by the one that the user has in a terminal,
// which a desktop launcher does not pass on.
func LoginPath(ctx context.Context) string { return joinPaths(os.Getenv("PATH"), shellPath(ctx)) }

func joinPaths(paths ...string) string {
	var dirs []string
	for _, path := range paths {
		for _, dir := range filepath.SplitList(path) {
			if dir != "" && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}

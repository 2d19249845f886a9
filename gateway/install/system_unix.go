//go:build unix

package install

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"clawx/gateway/proc"
)

const (
	nodeBinary   = "bin/node"
	errNoSpace   = syscall.ENOSPC
	shellTimeout = 5 * time.Second
)

// shellPath asks the user's shell, which must be interactive to load most version managers.
func shellPath(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, shellTimeout)
	defer cancel()
	var path string
	cmd := exec.Command(os.Getenv("SHELL"), "-i", "-l", "-c", "echo; /usr/bin/env")
	cmd.Env = CleanEnv()
	cmd.Stdout = proc.NewOutput(0, func(line string) {
		if value, ok := strings.CutPrefix(line, "PATH="); ok {
			path = value
		}
	})
	_ = proc.Run(ctx, cmd) // without an answer, the inherited PATH has to do
	return path
}

//go:build unix

package install

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"clawx/gateway/proc"
)

const (
	nodeBinary   = "bin/node"
	errNoSpace   = syscall.ENOSPC
	shellTimeout = 5 * time.Second
	shellGrace   = 3 * time.Second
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
	shell, err := proc.Start(cmd)
	if err != nil {
		return "" // the inherited PATH has to do
	}
	select {
	case <-shell.Done():
	case <-ctx.Done():
		hangUp(shell)
	}
	return path
}

// hangUp ends a shell as closing its terminal would. A start-up script that is killed outright can
// leave a lock behind, as pyenv's does, which then stalls every shell that the user opens.
func hangUp(shell *proc.Child) {
	tree := shell.ID().Tree()
	for _, member := range tree {
		_ = syscall.Kill(member.PID, syscall.SIGHUP)
	}
	for deadline := time.Now().Add(shellGrace); slices.ContainsFunc(tree, proc.ID.Alive) && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	shell.Stop(0)
}

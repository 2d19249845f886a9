package launch

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"clawx/gateway/proc"
)

// become runs a command on this process's input and output, until it ends.
func become(ctx context.Context, command []string) error {
	cmd := exec.Command(command[0], command[1:]...)
	// A batch file would have cmd.exe read the arguments again, and split an address at its "&".
	if strings.EqualFold(filepath.Base(cmd.Path), "npx.cmd") {
		script := filepath.Join(filepath.Dir(cmd.Path), "node_modules", "npm", "bin", "npx-cli.js")
		cmd = exec.Command("node", append([]string{script}, command[1:]...)...)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return proc.Run(ctx, cmd)
}

//go:build unix

package launch

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// become replaces this process with a command.
func become(_ context.Context, command []string) error {
	path, err := exec.LookPath(command[0])
	if err != nil {
		return err
	}
	return &exec.Error{Name: path, Err: syscall.Exec(path, command, os.Environ())}
}

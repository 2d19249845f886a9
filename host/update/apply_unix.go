//go:build unix

package update

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"clawx/gateway/proc"
)

func replaceable(path string) bool { return unix.Access(filepath.Dir(path), unix.W_OK) == nil }

// stagingFor returns an empty folder from which a rename can replace path.
func stagingFor(path string) (string, error) {
	dir := filepath.Join(filepath.Dir(path), ".clawx-update")
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	return dir, os.Mkdir(dir, 0o700)
}

func run(ctx context.Context, name string, args ...string) (string, error) {
	cmd, output := exec.Command(name, args...), proc.NewOutput(5, nil)
	cmd.Stdout, cmd.Stderr = output, output
	err := proc.Run(ctx, cmd)
	said := strings.Join(output.Lines(), "\n")
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(name), err, said)
	}
	return said, nil
}

// tryOut makes sure that a program starts on this system, before it replaces one that does.
func tryOut(ctx context.Context, program, version string) error {
	said, err := run(ctx, program, "--version")
	if err == nil && !strings.HasSuffix(said, "clawx "+version) {
		return fmt.Errorf("the package holds %q, and not version %s", said, version)
	}
	return err
}

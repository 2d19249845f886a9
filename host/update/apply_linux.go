package update

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"clawx/host/api"
)

const packageName = "clawx.tar.gz"

// byHand says why the app is not to replace a program, or "".
func byHand(program string) api.Code {
	switch {
	case strings.HasPrefix(program, "/usr/") && !strings.HasPrefix(program, "/usr/local/"):
		return api.CodeUpdateManaged
	case !replaceable(program):
		return api.CodeUpdateInPlace
	}
	return ""
}

// apply replaces the program with the archive's in one rename, and returns what starts it.
func apply(ctx context.Context, archive, program, version string) (restart func() error, err error) {
	dir, err := stagingFor(program)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	staged := filepath.Join(dir, "clawx")
	if err := extract(archive, staged); err != nil {
		return nil, err
	}
	if err := tryOut(ctx, staged, version); err != nil {
		return nil, err
	}
	if err := os.Rename(staged, program); err != nil {
		return nil, err
	}
	// A new process would be stopped along with this one where systemd has started the app.
	return func() error { return syscall.Exec(program, []string{program}, os.Environ()) }, nil
}

func extract(archive, to string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for entries := tar.NewReader(unzipped); ; {
		entry, err := entries.Next()
		if err != nil {
			return fmt.Errorf("looking for the program in the archive: %w", err)
		}
		if entry.Typeflag != tar.TypeReg || path.Base(entry.Name) != "clawx" {
			continue
		}
		// A child forked now would hold the file open, and Linux runs no file that is open for writing.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
		out, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o755)
		if err != nil {
			return err
		}
		_, err = io.Copy(out, entries)
		return errors.Join(err, out.Sync(), out.Close())
	}
}

package runtime

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// upgrade guards the state folder against a new OpenClaw, whose migrations go one way. Each step
// ends in a rename, so a crash leaves either the folder or its backup whole.
type upgrade struct {
	state string
	// version is that of the OpenClaw about to run.
	version string
}

func (u upgrade) backup() string { return u.state + ".before-upgrade" }

func (u upgrade) discarded() string { return u.state + ".discarded" }

// stamp names the version that was last ready on the state folder.
func (u upgrade) stamp() string { return u.state + ".version" }

func (u upgrade) pending() bool { return exists(u.backup()) }

func (u upgrade) lastVersion() string {
	data, _ := os.ReadFile(u.stamp())
	return strings.TrimSpace(string(data))
}

// begin makes the backup before a new version's first launch.
func (u upgrade) begin() error {
	last := u.lastVersion()
	// The old app may be back after an upgrade that never finished, or an undo was cut short.
	if u.pending() && (last == u.version || !exists(u.state)) {
		if err := u.undo(); err != nil {
			return err
		}
	}
	if u.pending() || last == "" || last == u.version || !exists(u.state) {
		return nil
	}
	partial := u.discarded()
	if err := errors.Join(os.RemoveAll(partial), copyTree(u.state, partial)); err != nil {
		return errors.Join(err, os.RemoveAll(partial))
	}
	return os.Rename(partial, u.backup())
}

// commit ends an upgrade whose Gateway has become ready.
func (u upgrade) commit() error {
	if u.lastVersion() == u.version {
		return nil
	}
	// The backup goes first: beside a stamp of this version, it would be taken for the good copy.
	if err := u.discard(u.backup()); err != nil {
		return err
	}
	return errors.Join(atomic.WriteFile(u.stamp(), strings.NewReader(u.version)), os.RemoveAll(u.discarded()))
}

// undo puts the backup in place of the state folder.
func (u upgrade) undo() error {
	if err := u.discard(u.state); err != nil {
		return err
	}
	if err := os.Rename(u.backup(), u.state); err != nil {
		return err
	}
	return os.RemoveAll(u.discarded())
}

func (u upgrade) discard(dir string) error {
	if !exists(dir) {
		return nil
	}
	return errors.Join(os.RemoveAll(u.discarded()), os.Rename(dir, u.discarded()))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// copyTree copies folders, files and links with their modes, which os.CopyFS would widen.
func copyTree(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		source, target := filepath.Join(from, name), filepath.Join(to, name)
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.Mkdir(target, info.Mode().Perm()|0o700)
		case info.Mode().IsRegular():
			return copyFile(source, target, info.Mode().Perm())
		case info.Mode()&fs.ModeSymlink != 0:
			link, err := os.Readlink(source)
			return errors.Join(err, os.Symlink(link, target))
		}
		return nil // a socket
	})
}

func copyFile(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}

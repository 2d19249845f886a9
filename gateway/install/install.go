// Package install puts Node and a pinned OpenClaw in a folder that every profile shares.
//
// Each part has a folder of its own and counts only once a marker has been written last, so a
// failed install never touches one that works.
package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// The causes of a failed install, for errors.Is.
var (
	ErrDownload = errors.New("the download failed")
	ErrChecksum = errors.New("the download does not match its checksum")
	ErrDiskFull = errors.New("the disk is full")
)

const markerName = ".complete"

// Options says what to install and where.
type Options struct {
	// Package and Lock are the package.json and package-lock.json that pin OpenClaw.
	Package, Lock []byte
	// Dir defaults to DefaultDir.
	Dir string
	// Node is a Node that the user named. It is used if its version fits.
	Node string
	// Progress and Log may be nil. Neither is called after Ensure has returned.
	Progress func(Progress)
	Log      func(line string)
}

// Part is one of the two things installed.
type Part int

// The parts, in the order of their install.
const (
	PartNode Part = iota
	PartOpenClaw
)

// Progress reports on one part.
type Progress struct {
	Part Part
	// Done of Total counts bytes for Node and packages for OpenClaw. Total is 0 while unknown.
	Done, Total int64
	// Ready comes with Version and Path.
	Ready         bool
	Version, Path string
}

// Runtime is a complete install.
type Runtime struct {
	Node Node
	// Entry is the script that Node runs as the openclaw command, and Version is OpenClaw's.
	Entry, Version string
}

// DefaultDir is CLAWX_RUNTIME, or else a folder in the user's cache.
func DefaultDir() (string, error) {
	if dir := strings.TrimSpace(os.Getenv("CLAWX_RUNTIME")); dir != "" {
		return filepath.Abs(dir)
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "clawx-runtime"), err
}

// Ensure installs what is missing. With everything in place it starts no process and writes
// nothing. Several processes may call it at once: one installs while the others wait.
func Ensure(ctx context.Context, options Options) (Runtime, error) {
	in, err := newInstaller(options)
	if err != nil {
		return Runtime{}, err
	}
	node, known := in.rememberedNode()
	if !known || !in.hasOpenClaw() {
		if node, err = in.install(ctx); err != nil {
			return Runtime{}, explain(ctx, err)
		}
	}
	in.nodeReady(node)
	in.Progress(Progress{Part: PartOpenClaw, Ready: true, Version: in.lock.version, Path: in.openClawDir()})
	return Runtime{Node: node, Entry: in.entry(), Version: in.lock.version}, nil
}

// PackageDir returns the folder of OpenClaw's npm package, whether or not it is installed yet.
func PackageDir(options Options) string {
	in, _ := newInstaller(options) // Ensure reports a bad lockfile
	return filepath.Dir(in.entry())
}

type installer struct {
	Options
	lock    lockfile
	shipped string
}

func newInstaller(options Options) (in *installer, err error) {
	in = &installer{Options: options, shipped: shippedDir()}
	if in.Progress == nil {
		in.Progress = func(Progress) {}
	}
	if in.Log == nil {
		in.Log = func(string) {}
	}
	if in.Dir == "" {
		if in.Dir, err = DefaultDir(); err != nil {
			return nil, err
		}
	}
	in.lock, err = parseLockfile(in.Lock)
	return in, err
}

func (in *installer) install(ctx context.Context) (Node, error) {
	in.Progress(Progress{Part: PartNode})
	if err := os.MkdirAll(in.Dir, 0o755); err != nil {
		return Node{}, err
	}
	guard := flock.New(filepath.Join(in.Dir, "install.lock"))
	defer guard.Close()
	if free, _ := guard.TryLock(); !free {
		in.Log("Waiting for another ClawX that is installing in " + in.Dir)
		if _, err := guard.TryLockContext(ctx, 200*time.Millisecond); err != nil {
			return Node{}, err
		}
	}
	node, err := in.ensureNode(ctx)
	if err != nil || in.hasOpenClaw() {
		return node, err
	}
	in.nodeReady(node)
	return node, in.installOpenClaw(ctx, node)
}

func (in *installer) nodeReady(node Node) {
	in.Progress(Progress{Part: PartNode, Ready: true, Version: node.Version, Path: node.Path})
}

// populate empties dir, has fill make its content, and marks it complete. A failure removes it.
func populate(dir string, fill func() error) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	err := fill()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, markerName), nil, 0o644)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
	}
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func explain(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case IsDiskFull(err) && !errors.Is(err, ErrDiskFull):
		return fmt.Errorf("%w: %w", ErrDiskFull, err)
	}
	return err
}

// IsDiskFull reports whether err comes from a full disk or an exhausted quota.
func IsDiskFull(err error) bool {
	return errors.Is(err, ErrDiskFull) || errors.Is(err, errNoSpace) || errors.Is(err, syscall.EDQUOT)
}

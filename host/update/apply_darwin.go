package update

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sys/unix"

	"clawx/host/api"
)

const packageName = "ClawX.dmg"

// bundleOf undoes Contents/MacOS/clawx.
func bundleOf(program string) string { return filepath.Dir(filepath.Dir(filepath.Dir(program))) }

// byHand says why the app cannot replace its bundle, or "". One on a disk image, or that Gatekeeper
// has moved aside, is read-only.
func byHand(program string) api.Code {
	if bundle := bundleOf(program); filepath.Ext(bundle) != ".app" || !replaceable(bundle) {
		return api.CodeUpdateInPlace
	}
	return ""
}

// apply swaps the bundle for the disk image's in one step, and returns what starts it.
func apply(ctx context.Context, image, program, version string) (restart func() error, err error) {
	bundle := bundleOf(program)
	dir, err := stagingFor(bundle)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	staged := filepath.Join(dir, "ClawX.app")
	if err := copyOut(ctx, image, staged); err != nil {
		return nil, err
	}
	if err := tryOut(ctx, filepath.Join(staged, "Contents", "MacOS", "clawx"), version); err != nil {
		return nil, err
	}
	if err := unix.RenamexNp(staged, bundle, unix.RENAME_SWAP); err != nil {
		return nil, err
	}
	return exec.Command("/usr/bin/open", "-n", bundle).Run, nil
}

func copyOut(ctx context.Context, image, to string) error {
	volume, err := os.MkdirTemp("", "clawx-update")
	if err != nil {
		return err
	}
	defer os.Remove(volume)
	if _, err := run(ctx, "/usr/bin/hdiutil", "attach", "-nobrowse", "-readonly", "-mountpoint", volume, image); err != nil {
		return err
	}
	_, err = run(ctx, "/usr/bin/ditto", filepath.Join(volume, "ClawX.app"), to)
	_, _ = run(context.WithoutCancel(ctx), "/usr/bin/hdiutil", "detach", "-force", volume) // the copy is good either way
	return err
}

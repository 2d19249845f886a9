package install

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
)

// shippedNode is the folder of a full package's Node, inside shippedDir.
const shippedNode = "node"

// shippedDir is where a full package has its runtime, which the user may be unable to write.
// A small package has no such folder.
var shippedDir = func() string {
	program, _ := os.Executable()
	if resolved, err := filepath.EvalSymlinks(program); err == nil {
		program = resolved
	}
	if runtime.GOOS == "darwin" { // a bundle's MacOS folder may hold only code
		return filepath.Join(program, "..", "..", "Resources", "runtime")
	}
	return filepath.Join(program, "..", "runtime")
}

// Ship makes options.Dir, which it empties first, the runtime of a full package. It fetches a Node
// even if one is installed, since that one may depend on the rest of this machine.
func Ship(ctx context.Context, options Options) (err error) {
	if options.Dir, err = filepath.Abs(options.Dir); err != nil {
		return err
	}
	in, err := newInstaller(options)
	if err != nil {
		return err
	}
	return populate(in.Dir, func() error {
		if err := os.MkdirAll(in.Dir, 0o755); err != nil {
			return err
		}
		node, err := in.fetchNode(ctx, os.Getenv("PATH"))
		if err == nil {
			err = in.installOpenClaw(ctx, node)
		}
		if err != nil {
			return err
		}
		fetched := filepath.Dir(newestFirst(in.Dir, "node-*/"+markerName)[0])
		return os.Rename(fetched, filepath.Join(in.Dir, shippedNode))
	})
}

// Command clawx-pack does the steps of packaging that need Go. The Makefile and the scripts in
// packaging run it from the root of the repository.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"clawx/assets"
	"clawx/gateway/install"
)

const usage = `usage:
  clawx-pack icons DIR          draw the app's icon in each system's format
  clawx-pack notices SYSTEM     print the licences of all that a build for SYSTEM holds
  clawx-pack runtime DIR        install Node.js and OpenClaw for a full package
  clawx-pack typecheck SYSTEM   type-check the module for SYSTEM, with no C compiler`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "clawx-pack:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 2 {
		return errors.New(usage)
	}
	switch args[0] {
	case "icons":
		return writeIcons(args[1])
	case "notices":
		return writeNotices(os.Stdout, ".", args[1])
	case "runtime":
		return install.Ship(context.Background(), install.Options{
			Package: assets.RuntimePackage, Lock: assets.RuntimeLock, Dir: args[1],
			Log: func(line string) { fmt.Fprintln(os.Stderr, line) },
		})
	case "typecheck":
		return typeCheck(".", args[1])
	}
	return errors.New(usage)
}

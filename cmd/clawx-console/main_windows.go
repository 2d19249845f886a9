// Command clawx-console is installed as clawx.com, which a shell finds before clawx.exe. A shell
// does not wait for a windowed program, so this one waits in its place and passes its exit code on.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
)

func main() {
	err := run(os.Args[1:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "clawx:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(filepath.Join(filepath.Dir(self), "clawx.exe"), args...)
	if len(args) == 0 || slices.Equal(args, []string{"--hidden"}) { // the window outlives the shell
		return cmd.Start()
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl+C reaches clawx.exe too, which decides
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

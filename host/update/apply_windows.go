package update

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"clawx/host/api"
)

const packageName = "clawx-setup.exe"

// byHand says why the installer is not to run for a program, or "".
func byHand(program string) api.Code {
	if _, err := os.Stat(filepath.Join(filepath.Dir(program), "uninstall.exe")); err != nil {
		return api.CodeUpdateInPlace
	}
	return ""
}

// apply returns what starts the installer, which waits for this program to end and then starts the new one.
func apply(_ context.Context, installer, program, _ string) (restart func() error, err error) {
	cmd := exec.Command(installer)
	// NSIS wants the folder last and unquoted, even with spaces in it.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `"` + installer + `" /S /RESTART /D=` + filepath.Dir(program)}
	return func() error {
		err := cmd.Start()
		if err != nil { // a virus scanner may refuse it, and the user still wants an app
			_ = exec.Command(program).Start()
		}
		return err
	}, nil
}

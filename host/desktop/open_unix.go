//go:build unix

package desktop

import (
	"os/exec"
	"syscall"
	"time"
)

// open hands an absolute path or a web address to the desktop.
func open(target string) error {
	cmd := exec.Command(opener, target)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // the browser is the user's, and outlives us
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	select {
	case err := <-done:
		return err
	case <-time.After(2 * time.Second): // some openers last as long as what they opened
		return nil
	}
}

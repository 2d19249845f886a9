// Package proc runs child processes that cannot outlive the app, and stops whole process trees.
package proc

import (
	"context"
	"errors"
	"os/exec"
	"runtime"
	"time"
)

// pipeDelay is how long a grandchild may hold a dead child's output open.
const pipeDelay = time.Second

// Child is a running or finished child process.
type Child struct {
	cmd  *exec.Cmd
	id   ID
	done chan struct{}
	err  error
}

// Start starts cmd so that it dies with this process and opens no console window. Start takes
// over cmd.Wait, which closes the ends of cmd.StdoutPipe: use os.Pipe to read output to its end.
func Start(cmd *exec.Cmd) (*Child, error) {
	child := &Child{cmd: cmd, done: make(chan struct{})}
	cmd.SysProcAttr = attributes()
	cmd.WaitDelay = pipeDelay
	started := make(chan error)
	go func() {
		// Linux ties the child to the thread that started it, so that thread has to stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		if err := cmd.Start(); err != nil {
			started <- err
			return
		}
		child.id, _ = Identify(cmd.Process.Pid)
		release, err := tether(cmd.Process.Pid)
		if err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
			started <- err
			return
		}
		started <- nil
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			child.err = err
		}
		release()
		close(child.done)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return child, nil
}

// Run starts cmd and waits for it. When ctx ends first, it kills the tree and returns ctx's error.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	child, err := Start(cmd)
	if err != nil {
		return err
	}
	select {
	case <-child.done:
		return child.err
	case <-ctx.Done():
		child.Stop(0)
		return ctx.Err()
	}
}

// ID identifies the child.
func (c *Child) ID() ID { return c.id }

// Done is closed once the child has exited.
func (c *Child) Done() <-chan struct{} { return c.done }

// Wait blocks until the child has exited, and returns what exec.Cmd.Wait did.
func (c *Child) Wait() error {
	<-c.done
	return c.err
}

// ExitCode waits for the child and returns its exit code, or -1 if a signal ended it.
func (c *Child) ExitCode() int {
	<-c.done
	return c.cmd.ProcessState.ExitCode()
}

// Stop ends the child as ID.Stop does, and waits for it.
func (c *Child) Stop(grace time.Duration) {
	c.id.Stop(grace)
	_ = c.cmd.Process.Kill()
	<-c.done
}

// Kill ends a child that starts no processes of its own, and waits for it.
func (c *Child) Kill() {
	_ = c.cmd.Process.Kill()
	<-c.done
}

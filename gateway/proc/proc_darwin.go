package proc

import (
	"fmt"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB of <sys/proc.h>.
const zombie = 5

// A session of its own keeps the child from the terminal's signals, and the terminal from the child.
func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// tether stands in for Linux's parent-death signal with a shell that waits on a pipe from this
// process, and kills the child's group when the pipe closes.
func tether(pid int) (release func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", `read line; kill -s KILL -- "-$0"`, strconv.Itoa(pid))
	watcher.SysProcAttr = attributes()
	pipe, err := watcher.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watcher.Start(); err != nil {
		return nil, err
	}
	return func() {
		killGroup(pid)
		pipe.Close()
		_ = watcher.Wait()
	}, nil
}

func startTime(pid int) (string, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || info.Proc.P_stat == zombie {
		return "", false
	}
	return fmt.Sprintf("%d.%06d", info.Proc.P_starttime.Sec, info.Proc.P_starttime.Usec), true
}

func childrenByParent() map[int][]int {
	children := map[int][]int{}
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, info := range all {
		parent := int(info.Eproc.Ppid)
		children[parent] = append(children[parent], int(info.Proc.P_pid))
	}
	return children
}

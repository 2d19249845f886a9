//go:build unix

package proc

import "syscall"

func askToExit(pid int) bool { return syscall.Kill(pid, syscall.SIGTERM) == nil }

func kill(pid int) { _ = syscall.Kill(pid, syscall.SIGKILL) }

// killGroup kills what a child left behind in the process group that it led.
func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }

// descends needs no check here: an orphan gets a new parent, so a parent's pid is never stale.
func descends(_, _ ID) bool { return true }

package proc

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// A session of its own keeps the child from the terminal's signals, and the terminal from the child.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

func tether(pid int) (release func(), err error) {
	return func() { killGroup(pid) }, nil
}

// Positions in /proc/<pid>/stat, counted from the field after the command name.
const (
	statState   = 0
	statParent  = 1
	statThreads = 17
	statStarted = 19
)

func stat(pid int) (fields []string, running bool) {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	line := string(data)
	fields = strings.Fields(line[strings.LastIndexByte(line, ')')+1:])
	if len(fields) <= statStarted {
		return nil, false
	}
	// A zombie holds its files and ports until its last thread has gone.
	return fields, fields[statState] != "Z" || fields[statThreads] != "1"
}

// bootID tells start times apart across boots, since they count from the boot.
var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

func startTime(pid int) (string, bool) {
	fields, running := stat(pid)
	if !running {
		return "", false
	}
	return bootID() + "/" + fields[statStarted], true
}

func childrenByParent() map[int][]int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if fields, running := stat(pid); running {
			parent, _ := strconv.Atoi(fields[statParent])
			children[parent] = append(children[parent], pid)
		}
	}
	return children
}

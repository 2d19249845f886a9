package proc

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

const role = "PROC_TEST_ROLE"

// This program plays the processes, since Windows has no sh or sleep.
func init() {
	switch os.Getenv(role) {
	case "":
		return
	case "shell": // starts a process that knows nothing of this package
		_ = playing("sleeper").Start()
	case "console":
		window, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetConsoleWindow").Call()
		if fmt.Println(); windows.IsWindowVisible(windows.HWND(window)) {
			os.Exit(1)
		}
		os.Exit(0)
	}
	fmt.Println("started")
	time.Sleep(10 * time.Minute)
	os.Exit(0)
}

func playing(part string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), role+"="+part)
	return cmd
}

func sleeper() *exec.Cmd { return playing("sleeper") }

func TestStopKillsTheWholeTree(t *testing.T) {
	child := startAndHear(t, playing("shell"))
	tree := child.ID().Tree()
	child.Stop(time.Minute)
	wantGone(t, tree, 2)
}

func TestWhatAChildStartedEndsWithIt(t *testing.T) {
	child := startAndHear(t, playing("shell"))
	tree := child.ID().Tree()
	child.Kill()
	wantGone(t, tree, 2)
}

func TestChildShowsNoConsole(t *testing.T) {
	if err := Run(t.Context(), playing("console")); err != nil {
		t.Error(err)
	}
}

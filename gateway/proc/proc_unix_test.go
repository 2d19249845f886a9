//go:build unix

package proc

import (
	"os/exec"
	"testing"
	"time"
)

func sleeper() *exec.Cmd { return exec.Command("sh", "-c", "echo up; exec sleep 600") }

func TestStopAsksFirst(t *testing.T) {
	child := startAndHear(t, exec.Command("sh", "-c", "trap 'exit 7' TERM; sleep 600 & echo; wait"))
	tree := child.ID().Tree()
	if child.Stop(time.Minute); child.ExitCode() != 7 {
		t.Errorf("exit code %d", child.ExitCode())
	}
	wantGone(t, tree, 2)
}

func TestStopKillsADeafTreeAcrossProcessGroups(t *testing.T) {
	child := startAndHear(t, exec.Command("bash", "-c", "trap '' TERM; set -m; sleep 600 & echo; wait"))
	tree := child.ID().Tree()
	child.Stop(pollInterval)
	wantGone(t, tree, 2)
}

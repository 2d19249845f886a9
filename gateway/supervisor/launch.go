package supervisor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"clawx/gateway"
	"clawx/gateway/install"
	"clawx/gateway/proc"
)

const (
	// exitRefused is how OpenClaw exits when another try would be no use.
	exitRefused     = 78
	validateTimeout = time.Minute
	orphanGrace     = 5 * time.Second
)

// The reasons for which a Gateway refuses to start, beyond a *gateway.InvalidConfigError.
var (
	ErrStateHeld  = errors.New("another Gateway is using this profile's state folder")
	ErrNewerState = errors.New("a newer OpenClaw has used this profile's state folder")
)

// ExitError means that the Gateway exited by itself.
type ExitError struct {
	// Status is "exit status 1" or "signal: killed". Output is the last that the process wrote.
	Status, Output string
}

func (e *ExitError) Error() string { return strings.TrimSpace(e.Status + "\n" + e.Output) }

// Launcher starts the managed Gateway.
type Launcher struct {
	Runtime  install.Runtime
	StateDir string
	// Record is a file that names the process, so that a later run can tell its own orphan.
	Record string
	// Path is the PATH for the Gateway and the commands of its agents.
	Path string
	// Config is the text of the config. The Gateway inherits only the API keys that it names.
	Config string
	// Env has more variables, as NAME=value. They yield to those of this process.
	Env []string
	// Output is given each line that the Gateway writes.
	Output func(line string)
}

// Reclaim stops a Gateway that an earlier run of this profile left behind. If any other is using
// the state folder, Reclaim leaves it alone and fails.
func (l Launcher) Reclaim() error {
	var orphan proc.ID
	if data, err := os.ReadFile(l.Record); err == nil && json.Unmarshal(data, &orphan) == nil && orphan.Alive() {
		l.Output(fmt.Sprintf("Stopping the Gateway that an earlier run left behind (pid %d)", orphan.PID))
		orphan.Stop(orphanGrace)
	}
	// After a reboot the pid in a stale lock can be anyone's, so the port has to agree.
	if pid, port := l.stateHolder(); pid != 0 && port != 0 && !portIsFree(port) {
		return stateHeld(pid)
	}
	return nil
}

// stateHolder reads OpenClaw's lock on the state folder. pid is 0 unless that process runs.
func (l Launcher) stateHolder() (pid, port int) {
	state := os.DirFS(l.StateDir)
	locks, _ := fs.Glob(state, "tmp/openclaw*/gateway.state.lock")
	for _, name := range locks {
		var lock struct{ PID, Port int }
		if data, err := fs.ReadFile(state, name); err == nil && json.Unmarshal(data, &lock) == nil {
			if _, running := proc.Identify(lock.PID); running {
				return lock.PID, lock.Port
			}
		}
	}
	return 0, 0
}

func stateHeld(pid int) error { return Permanent(fmt.Errorf("%w (pid %d)", ErrStateHeld, pid)) }

// Launch starts the Gateway on a port of the loopback address.
func (l Launcher) Launch(port int) (Process, error) {
	p := &process{launcher: l, output: proc.NewOutput(40, l.Output)}
	cmd := l.Command("gateway", "--port", strconv.Itoa(port))
	cmd.Stdout, cmd.Stderr = p.output, p.output
	var err error
	if p.Child, err = proc.Start(cmd); err != nil {
		return nil, Permanent(err)
	}
	record, _ := json.Marshal(p.ID())
	if err := os.WriteFile(l.Record, record, 0o600); err != nil {
		l.Output("The Gateway's process was not recorded: " + err.Error())
	}
	return p, nil
}

// youngHeap, with fewer arenas for glibc's allocator, takes a fifth off the Gateway's memory. It is
// an argument, since NODE_OPTIONS would reach every Node that the Gateway starts.
const youngHeap = "--max-semi-space-size=4"

// Command returns the openclaw command for the state folder.
func (l Launcher) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(l.Runtime.Node.Path, append([]string{youngHeap, l.Runtime.Entry}, args...)...)
	cmd.Dir = l.StateDir
	cmd.Env = append(slices.Concat(l.Env, slices.DeleteFunc(l.Runtime.Node.Env(l.Path), l.withholds)),
		"OPENCLAW_STATE_DIR="+l.StateDir,
		"OPENCLAW_NO_RESPAWN=1",
		"OPENCLAW_SUPERVISOR_MODE=external",
		"OPENCLAW_DISABLE_BONJOUR=1",
		"OPENCLAW_NO_AUTO_UPDATE=1",
		"OPENCLAW_OFFLINE=1", // no unpinned downloads of helper programs
		"OPENCLAW_EXEC_SHELL_SNAPSHOT=0",
		"MALLOC_ARENA_MAX=2",
	)
	return cmd
}

// withholds keeps back a key that OpenClaw would spend unasked, and any agent's command could read.
func (l Launcher) withholds(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return strings.HasSuffix(name, "_API_KEY") && !strings.Contains(l.Config, name)
}

type process struct {
	*proc.Child
	launcher Launcher
	output   *proc.Output
}

func (p *process) PID() int { return p.ID().PID }

func (p *process) Stop(grace time.Duration) {
	p.Child.Stop(grace)
	_ = os.Remove(p.launcher.Record)
}

func (p *process) Cause(ctx context.Context) error {
	lines := p.output.Lines()
	exit := &ExitError{Status: "exit status 0"}
	if err := p.Wait(); err != nil {
		exit.Status = err.Error()
	}
	if p.ExitCode() > 0 {
		exit.Output = strings.Join(lines[max(0, len(lines)-3):], "\n")
	}
	// An edit of the config in mid-boot spoils that boot only.
	if p.ExitCode() != exitRefused || strings.Contains(exit.Output, "changed during startup") {
		return exit
	}
	// One exit code stands for three causes, and the message for a held lock misleads.
	if issues := p.launcher.validate(ctx); len(issues) > 0 {
		return Permanent(&gateway.InvalidConfigError{Issues: issues})
	}
	if slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, "newer") && strings.Contains(line, "schema") }) {
		return Permanent(ErrNewerState)
	}
	if pid, _ := p.launcher.stateHolder(); pid != 0 {
		return stateHeld(pid)
	}
	return Permanent(exit)
}

// validate asks OpenClaw what is wrong with the config.
func (l Launcher) validate(ctx context.Context) []gateway.Issue {
	ctx, cancel := context.WithTimeout(ctx, validateTimeout)
	defer cancel()
	var out bytes.Buffer
	cmd := l.Command("config", "validate", "--json")
	cmd.Stdout = &out
	_ = proc.Run(ctx, cmd) // it exits 1 when it has something to say
	var verdict struct{ Issues []gateway.Issue }
	_ = json.Unmarshal(out.Bytes(), &verdict)
	return verdict.Issues
}

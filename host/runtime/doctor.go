package runtime

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"clawx/assets"
	"clawx/config"
	"clawx/gateway/install"
	"clawx/gateway/proc"
	"clawx/gateway/supervisor"
	"clawx/host/api"
	"clawx/host/logging"
)

const (
	causeDoctor   config.Cause = "doctor"
	doctorTimeout              = 5 * time.Minute
)

// PackageDir returns where OpenClaw's own files are, once it is installed.
func (s *Service) PackageDir() string {
	return install.PackageDir(install.Options{Package: assets.RuntimePackage, Lock: assets.RuntimeLock, Dir: s.runtimeDir})
}

// Node returns the Node.js that the user has named, or "".
func (s *Service) Node() string { return s.currentSettings().Node }

// SetNode implements part of api.Settings.
func (s *Service) SetNode(ctx context.Context, typed string) (err error) {
	path := ExpandPath(strings.Trim(typed, " \t\r\n\"'"))
	if path != "" {
		if path, err = exec.LookPath(path); err != nil {
			return &api.Error{Kind: api.Validation, Code: api.CodeNoProgram, Field: api.FieldValue, Detail: err.Error()}
		}
	}
	if path == s.Node() {
		return nil
	}
	if err := s.choose(ctx, func(chosen *settings) { chosen.Node = path }); err != nil {
		return err
	}
	return s.whileStopped(func() error { return nil })
}

// CLI returns a line for the system's shell that runs OpenClaw on the state folder, or "".
func (s *Service) CLI() string {
	node, entry := s.Status().Node.Path, filepath.Join(s.PackageDir(), "openclaw.mjs")
	if node == "" {
		return ""
	}
	if goruntime.GOOS == "windows" {
		quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", "''") + "'" }
		return "$env:OPENCLAW_STATE_DIR = " + quote(s.StateDir()) + "; & " + quote(node) + " " + quote(entry)
	}
	return "OPENCLAW_STATE_DIR=" + shellquote.Join(s.StateDir(), node, entry)
}

// Doctor implements part of api.Settings.
func (s *Service) Doctor(ctx context.Context, fix bool) (api.DoctorReport, error) {
	if !s.doctoring.TryLock() {
		return api.DoctorReport{}, &api.Error{Kind: api.Unsupported, Code: api.CodeDoctorBusy}
	}
	defer s.doctoring.Unlock()
	ctx, cancel := context.WithTimeout(ctx, doctorTimeout)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	if !fix {
		return Examine(ctx, s.options.Home, s.Node())
	}
	report := new(api.DoctorReport)
	err := s.whileStopped(func() error {
		version, err := s.config.Lend(ctx, causeDoctor, func(ctx context.Context) (err error) {
			*report, err = runDoctor(ctx, s.options.Home, s.Node(), "--fix", "--yes", "--non-interactive")
			return err
		})
		report.Version = version
		return err
	})
	if err != nil {
		return api.DoctorReport{}, err
	}
	return *report, nil
}

// Examine has OpenClaw check the profile in home, and change nothing. It needs no Service.
func Examine(ctx context.Context, home, node string) (api.DoctorReport, error) {
	report, err := runDoctor(ctx, home, node, "--lint", "--json")
	var answer struct{ Findings []api.DoctorFinding }
	if err == nil && json.Unmarshal([]byte(report.Stdout), &answer) == nil && answer.Findings != nil {
		// Listening on loopback alone is what the app wants.
		report.Findings = slices.DeleteFunc(answer.Findings, func(f api.DoctorFinding) bool {
			return f.Severity != "error" && strings.Contains(f.Message, "bound to loopback")
		})
		report.OK = !slices.ContainsFunc(report.Findings, func(f api.DoctorFinding) bool { return f.Severity != "info" })
	}
	return report, err
}

func runDoctor(ctx context.Context, home, node string, flags ...string) (report api.DoctorReport, err error) {
	ctx, cancel := context.WithTimeout(ctx, doctorTimeout)
	defer cancel()
	installed, err := installWith(ctx, node, func(_, _ api.Component) {}, func(string) {})
	state := filepath.Join(home, stateFolder)
	if err = cmp.Or(err, os.MkdirAll(state, 0o700)); err != nil {
		return report, Failure(err)
	}
	cmd := supervisor.Launcher{Runtime: installed, StateDir: state, Path: install.LoginPath(ctx)}.Command(append([]string{"doctor"}, flags...)...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	began := time.Now()
	if err = proc.Run(ctx, cmd); cmd.ProcessState == nil || ctx.Err() != nil {
		return report, Failure(cmp.Or(ctx.Err(), err))
	}
	tidy := func(output bytes.Buffer) string { return logging.Redact(colour.ReplaceAllString(output.String(), "")) }
	return api.DoctorReport{
		OK: err == nil, ExitCode: cmd.ProcessState.ExitCode(), Duration: time.Since(began),
		Command: shellquote.Join(cmd.Args...), Dir: cmd.Dir, Stdout: tidy(stdout), Stderr: tidy(stderr),
	}, nil
}

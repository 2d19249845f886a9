package runtime

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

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

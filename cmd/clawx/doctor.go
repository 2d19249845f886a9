package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"clawx/host"
	"clawx/host/runtime"
)

// doctor prints what OpenClaw finds wrong with the profile, and fails if there is anything.
func doctor(ctx context.Context, args []string) error {
	if _, err := parse(args, 0, nil); err != nil {
		return err
	}
	home, err := host.Home()
	if err != nil {
		return err
	}
	report, err := runtime.Examine(ctx, home, "")
	if err != nil {
		return err
	}
	for _, finding := range report.Findings {
		fmt.Println(printable(os.Stdout, strings.TrimSpace(finding.Severity+": "+finding.Message+"\n  "+finding.FixHint)))
	}
	switch {
	case report.OK:
		fmt.Println("No problems found.")
		return nil
	case len(report.Findings) == 0:
		return fmt.Errorf("OpenClaw's doctor exited with status %d:\n%s", report.ExitCode, report.Stderr+report.Stdout)
	}
	return errors.New("the doctor found problems; Settings can repair some, in developer mode")
}

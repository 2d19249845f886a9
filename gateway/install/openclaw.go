package install

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"clawx/gateway/proc"
)

// openClawDir is the full package's own OpenClaw, unless an update has since pinned another.
func (in *installer) openClawDir() string {
	name := "openclaw-" + in.lock.version + "-" + in.lock.digest
	if shipped := filepath.Join(in.shipped, name); exists(filepath.Join(shipped, markerName)) {
		return shipped
	}
	return filepath.Join(in.Dir, name)
}

func (in *installer) entry() string {
	return filepath.Join(in.openClawDir(), "node_modules", "openclaw", "openclaw.mjs")
}

func (in *installer) hasOpenClaw() bool {
	return exists(filepath.Join(in.openClawDir(), markerName)) && exists(in.entry())
}

func (in *installer) installOpenClaw(ctx context.Context, node Node) error {
	dir := in.openClawDir()
	// The cache outlives a failed install, so that the next one goes on from there.
	cache := filepath.Join(in.Dir, "npm-cache")
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(node.Path, args...)
		cmd.Dir = dir
		cmd.Env = append(node.Env(os.Getenv("PATH")), "OPENCLAW_STATE_DIR="+filepath.Join(cache, "state"), "NO_COLOR=1")
		return cmd
	}
	expected := in.lock.expected(node)
	in.Log(fmt.Sprintf("Installing OpenClaw %s with Node %s", in.lock.version, node.Version))
	err := populate(dir, func() error {
		if err := errors.Join(
			os.MkdirAll(dir, 0o755),
			os.WriteFile(filepath.Join(dir, "package.json"), in.Package, 0o644),
			os.WriteFile(filepath.Join(dir, "package-lock.json"), in.Lock, 0o644),
		); err != nil {
			return err
		}
		stop := in.reportPackages(expected)
		err := in.run(ctx, "npm", command(node.NPM, "ci", "--ignore-scripts", "--include=optional",
			"--no-audit", "--no-fund", "--no-update-notifier", "--no-progress", "--cache", cache))
		stop()
		if err != nil {
			return err
		}
		// npm passes over an optional package whose download fails, and the native ones are optional.
		if missing := in.missing(expected); len(missing) > 0 {
			return fmt.Errorf("%w: npm left out %s", ErrDownload, missing[0])
		}
		// OpenClaw completes its own install on its first run.
		return in.run(ctx, "openclaw", command(in.entry(), "--version"))
	})
	if err == nil || IsDiskFull(err) {
		_ = os.RemoveAll(cache)
	}
	if err == nil {
		prune(in.Dir)
	}
	return err
}

// prune removes all but the two newest installs of OpenClaw. The second may be in use by a ClawX
// that has yet to be updated.
func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	installed := map[string]time.Time{}
	for _, entry := range entries {
		if marker, err := os.Stat(filepath.Join(dir, entry.Name(), markerName)); err == nil && strings.HasPrefix(entry.Name(), "openclaw-") {
			installed[entry.Name()] = marker.ModTime()
		}
	}
	newest := slices.SortedFunc(maps.Keys(installed), func(a, b string) int { return installed[b].Compare(installed[a]) })
	for _, name := range newest[min(2, len(newest)):] {
		// The marker goes first, so that what cannot be removed whole no longer counts.
		if os.Remove(filepath.Join(dir, name, markerName)) == nil {
			_ = os.RemoveAll(filepath.Join(dir, name))
		}
	}
}

func (in *installer) missing(folders []string) []string {
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		return exists(filepath.Join(in.openClawDir(), folder, "package.json"))
	})
}

// reportPackages reports how many of the packages are on disk, until stop is called.
func (in *installer) reportPackages(expected []string) (stop func()) {
	total, missing := int64(len(expected)), expected
	in.Progress(Progress{Part: PartOpenClaw, Total: total})
	ctx, cancel := context.WithCancel(context.Background())
	var reporting sync.WaitGroup
	reporting.Go(func() {
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-time.After(progressInterval):
			}
			if still := in.missing(missing); len(still) < len(missing) {
				missing = still
				in.Progress(Progress{Part: PartOpenClaw, Done: total - int64(len(missing)), Total: total})
			}
		}
	})
	return func() {
		cancel()
		reporting.Wait()
	}
}

// symptoms maps what npm and conda print to a cause. They have no exit code for any of these.
var symptoms = []struct {
	cause error
	signs []string
}{
	{ErrDiskFull, []string{"ENOSPC", "EDQUOT", "No space left"}},
	{ErrChecksum, []string{"EINTEGRITY"}},
	{ErrDownload, []string{"error network", "code ECONN", "code ENOTFOUND", "code EAI_AGAIN", "code ETIMEDOUT", "code E40", "code E50", "CERT", "Download error", "HTTPError"}},
}

// run runs a step of the install with its output in the log, and names the cause if it fails.
func (in *installer) run(ctx context.Context, name string, cmd *exec.Cmd) error {
	output := proc.NewOutput(40, in.Log)
	cmd.Stdout, cmd.Stderr = output, output
	err := proc.Run(ctx, cmd)
	lines := output.Lines()
	if err == nil {
		return nil
	}
	if first := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "error") }); first >= 0 {
		lines = lines[first:]
	}
	err = fmt.Errorf("%s failed (%w)\n%s", name, err, strings.Join(lines[:min(len(lines), 4)], "\n"))
	printed := strings.Join(lines, "\n")
	for _, symptom := range symptoms {
		if slices.ContainsFunc(symptom.signs, func(sign string) bool { return strings.Contains(printed, sign) }) {
			return fmt.Errorf("%w: %w", symptom.cause, err)
		}
	}
	return err
}

package moving

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"clawx/gateway"
	"clawx/gateway/proc"
	"clawx/gateway/supervisor"
	"clawx/host/api"
	"clawx/host/logging"
	"clawx/host/runtime"
)

const (
	// doctorPasses allows for a repair that one pass only makes possible: OpenClaw 2026.9 will not
	// touch an agent's older database until a run has brought the shared one up to date.
	doctorPasses   = 3
	convertTimeout = time.Hour
)

// A converter runs OpenClaw on a profile that is being prepared.
type converter struct {
	launcher supervisor.Launcher
	keys     *keyring
	env      []string
}

// newConverter gives OpenClaw a home folder of its own, since it moves files out of ~/.openclaw
// whatever its state folder is.
func (s *Service) newConverter(ctx context.Context, dir string, keys *keyring) (converter, error) {
	launcher, err := s.Runtime.LauncherFor(ctx, in(dir, stateName))
	home := filepath.Join(dir, "home")
	c := converter{launcher, keys, []string{"HOME=" + home, "USERPROFILE=" + home, "OPENCLAW_SERVICE_REPAIR_POLICY=external", "NO_COLOR=1"}}
	if user, err := os.UserHomeDir(); err == nil && os.Getenv("NPM_CONFIG_USERCONFIG")+os.Getenv("npm_config_userconfig") == "" {
		c.env = append(c.env, "NPM_CONFIG_USERCONFIG="+filepath.Join(user, ".npmrc")) // for plugins that have to be updated
	}
	return c, cmp.Or(err, os.MkdirAll(home, 0o700))
}

func (c converter) run(ctx context.Context, args ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeout(ctx, convertTimeout)
	defer cancel()
	var out, complaints bytes.Buffer
	cmd := c.launcher.Command(args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, c.env...), &out, &complaints
	for id, secret := range c.keys.values {
		if name, ok := strings.CutPrefix(id, runtime.VariablePrefix); ok {
			cmd.Env = append(cmd.Env, name+"="+c.keys.standIn(secret))
		}
	}
	err = proc.Run(ctx, cmd)
	return out.String(), complaints.String(), err
}

// convert brings the state to the form of the pinned OpenClaw. It gives up once a pass ends like the one before.
func (c converter) convert(ctx context.Context, log func(string, ...any)) error {
	var verdicts []string
	for {
		stdout, stderr, err := c.run(ctx, "doctor", "--fix", "--yes", "--non-interactive")
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			return err
		}
		output := logging.Redact(regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(strings.TrimSpace(stdout+"\n"+stderr), ""))
		log("a pass of the conversion has stopped", "output", output)
		verdict := strings.TrimLeft(output[strings.LastIndexByte(output, '\n')+1:], "└│ ")
		if !slices.Contains(verdicts, verdict) && len(verdicts)+1 < doctorPasses {
			verdicts = append(verdicts, verdict)
			continue
		}
		if issues, _ := c.issues(ctx); len(issues) > 0 {
			verdict += "\n" + logging.Redact((&gateway.InvalidConfigError{Issues: issues}).Error())
		}
		return refuse(api.CodeNotConverted, verdict)
	}
}

// issues asks OpenClaw what is wrong with the config.
func (c converter) issues(ctx context.Context) ([]gateway.Issue, error) {
	stdout, stderr, err := c.run(ctx, "config", "validate", "--json")
	var verdict struct{ Issues []gateway.Issue }
	if _ = json.Unmarshal([]byte(stdout), &verdict); err != nil && len(verdict.Issues) == 0 {
		return nil, refuse(api.CodeNotConverted, logging.Redact(cmp.Or(stderr, err.Error())))
	}
	return verdict.Issues, nil
}

// rebuildScript needs Node, whose SQLite has full-text search. A table with no text of its own refuses, and has none to lose.
const rebuildScript = `
const [file, ...tables] = process.argv.slice(1);
const db = new (require("node:sqlite").DatabaseSync)(file);
for (const table of tables) {
	try { db.exec("INSERT INTO " + table + " (" + table + ") VALUES ('rebuild')"); }
	catch (error) { if (!error.message.includes("contentless")) throw error; }
}
db.close();`

// blankDatabase leaves none of the mask's secrets in the database at path: not in a cell, a search
// index or a free page.
func (s *Service) blankDatabase(ctx context.Context, path string, m *mask) error {
	var stale []string
	err := edit(ctx, path, func(db *database) (err error) {
		stale, err = m.blank(ctx, db)
		return err
	})
	if err == nil && len(stale) > 0 {
		var launcher supervisor.Launcher
		if launcher, err = s.Runtime.LauncherFor(ctx, ""); err != nil {
			return err
		}
		for i := range stale {
			stale[i] = quote(stale[i])
		}
		node, output := launcher.Runtime.Node, proc.NewOutput(10, nil)
		cmd := exec.Command(node.Path, slices.Concat([]string{"-e", rebuildScript, "--", path}, stale)...)
		cmd.Env, cmd.Stderr = node.Env(""), output
		if err = proc.Run(ctx, cmd); err != nil {
			err = errors.Join(err, errors.New(strings.Join(output.Lines(), "\n")))
		}
	}
	if err != nil {
		return err
	}
	return compact(ctx, path)
}

package runtime

import (
	"context"
	"slices"
	"strings"

	"clawx/config"
	"clawx/gateway/install"
	"clawx/gateway/supervisor"
	"clawx/host/api"
)

// VariablePrefix starts the id of a secret that the Gateway gets as the variable named by the rest.
// It serves the imported secrets for which OpenClaw takes no reference.
const VariablePrefix = "env/"

// KeptVariable starts the name of such a variable where it stands for a value in the config.
const KeptVariable = "KEPT_"

// variables returns those secrets as NAME=value. If the config needs one, it waits for the keychain.
func (s *Service) variables(ctx context.Context, configText string) (env []string) {
	if strings.Contains(configText, "${"+KeptVariable) {
		select {
		case <-s.vault.Settled():
		case <-ctx.Done():
		}
	}
	for _, id := range slices.DeleteFunc(s.vault.IDs(), func(id string) bool { return !strings.HasPrefix(id, VariablePrefix) }) {
		env = append(env, strings.TrimPrefix(id, VariablePrefix)+"="+s.vault.Get(id))
	}
	return env
}

// Seed returns what the managed Gateway needs in its config.
func (s *Service) Seed() (config.Seed, error) { return s.seed() }

// LauncherFor returns the way to run OpenClaw on another state folder, once that is installed.
func (s *Service) LauncherFor(ctx context.Context, stateDir string) (supervisor.Launcher, error) {
	installed, err := installWith(ctx, s.Node(), func(_, _ api.Component) {}, func(string) {})
	return supervisor.Launcher{Runtime: installed, StateDir: stateDir, Path: install.LoginPath(ctx)}, err
}

// Within reports whether inner is outer or lies inside it, whatever links lead there.
func Within(outer, inner string) bool { return within(realPath(outer), realPath(inner)) }

// RealPath resolves the links in as much of path as exists.
func RealPath(path string) string { return realPath(path) }

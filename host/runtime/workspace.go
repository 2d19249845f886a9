package runtime

import (
	"os"
	"path/filepath"
	"strings"

	"clawx/host/api"
)

// DefaultWorkspace returns the folder that the managed Gateway's agents work in, unless the
// config names another. It lies beside the state folder, not around it.
func (s *Service) DefaultWorkspace() string { return s.path("workspace") }

// ExpandPath reads a path in the config as OpenClaw does, with ~ and ${NAME}.
func ExpandPath(path string) string {
	path = expandVariables(path)
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		return filepath.Join(home, path[1:])
	}
	return path
}

// CheckWorkspace refuses a folder in which an agent's file tools could reach the config, the
// runtime or the resolver, and so switch approvals off or have code run unasked.
func (s *Service) CheckWorkspace(path string) error {
	folder := realPath(path)
	trees := []string{s.StateDir(), s.runtimeDir, s.PackageDir(), filepath.Dir(s.resolverCopy())}
	files := []string{s.configPath(), s.options.Resolver, s.Status().Node.Path}
	for i, guarded := range append(trees, files...) {
		if guarded == "" {
			continue
		}
		// A link is as good a way in as what it leads to.
		named := filepath.Join(realPath(filepath.Dir(guarded)), filepath.Base(guarded))
		if within(folder, named) || within(folder, realPath(guarded)) || i < len(trees) && within(realPath(guarded), folder) {
			return &api.Error{Kind: api.Validation, Code: api.CodeWorkspaceUnsafe, Detail: guarded}
		}
	}
	return nil
}

// realPath resolves the links in as much of path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// within compares files as well as names, since letter case may not matter to the file system.
func within(outer, inner string) bool {
	outerInfo, _ := os.Stat(outer)
	for {
		if innerInfo, _ := os.Stat(inner); inner == outer || os.SameFile(outerInfo, innerInfo) {
			return true
		}
		parent := filepath.Dir(inner)
		if parent == inner {
			return false
		}
		inner = parent
	}
}

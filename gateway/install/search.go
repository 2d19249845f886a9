package install

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// preferredNodes are the one that the user named and the one shipped beside the app.
func (in *installer) preferredNodes() []string {
	var nodes []string
	if in.Node != "" {
		nodes = append(nodes, in.Node)
	}
	if shipped := filepath.Join(in.shipped, shippedNode, nodeBinary); exists(shipped) {
		nodes = append(nodes, shipped)
	}
	return nodes
}

// managers lists where version managers keep their Nodes: under the folder that a variable
// names, and under the home folder.
var managers = []struct{ variable, underHome, pattern string }{
	{"NVM_DIR", ".nvm", "versions/node/*"},
	{"NVM_HOME", "AppData/Roaming/nvm", "v*"},
	{"FNM_DIR", ".local/share/fnm", "node-versions/*/installation"},
	{"", "Library/Application Support/fnm", "node-versions/*/installation"},
	{"", "AppData/Roaming/fnm", "node-versions/*/installation"},
	{"VOLTA_HOME", ".volta", "tools/image/node/*"},
	{"", "AppData/Local/Volta", "tools/image/node/*"},
	{"ASDF_DATA_DIR", ".asdf", "installs/nodejs/*"},
	{"MISE_DATA_DIR", ".local/share/mise", "installs/node/*"},
	{"NODENV_ROOT", ".nodenv", "versions/*"},
}

// installedNodes lists the Nodes on path, then those of version managers.
func installedNodes(path string) []string {
	nodes := findPrograms(path, "node")
	home, _ := os.UserHomeDir()
	for _, manager := range managers {
		root := os.Getenv(manager.variable)
		if root == "" {
			root = filepath.Join(home, manager.underHome)
		}
		nodes = append(nodes, newestFirst(root, manager.pattern+"/"+nodeBinary)...)
	}
	return nodes
}

// ownNodes lists the complete Nodes that an earlier install fetched.
func (in *installer) ownNodes() []string {
	var nodes []string
	for _, marker := range newestFirst(in.Dir, "node-*/"+markerName) {
		nodes = append(nodes, filepath.Join(filepath.Dir(marker), nodeBinary))
	}
	return nodes
}

// newestFirst matches pattern inside root, whose own name may hold pattern characters.
func newestFirst(root, pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(root), pattern)
	slices.Reverse(matches)
	for i, match := range matches {
		matches[i] = filepath.Join(root, match)
	}
	return matches
}

// findPrograms lists every program on path with one of the names, in the order of the names.
func findPrograms(path string, names ...string) []string {
	var found []string
	for _, name := range names {
		for _, dir := range filepath.SplitList(path) {
			if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(program) {
				found = append(found, program)
			}
		}
	}
	return found
}

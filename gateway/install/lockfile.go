package install

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// lockfile is what the installer needs of package-lock.json.
type lockfile struct {
	version  string
	digest   string
	node     versionRange
	packages map[string]lockedPackage
}

type lockedPackage struct {
	Version       string
	Optional      bool
	OS, CPU, Libc []string
	// Engines is a list in some old packages.
	Engines json.RawMessage
}

func parseLockfile(data []byte) (lockfile, error) {
	var file struct{ Packages map[string]lockedPackage }
	if err := json.Unmarshal(data, &file); err != nil {
		return lockfile{}, fmt.Errorf("reading the lockfile: %w", err)
	}
	openclaw, ok := file.Packages["node_modules/openclaw"]
	if !ok {
		return lockfile{}, errors.New("the lockfile does not pin openclaw")
	}
	var engines struct{ Node string }
	if err := json.Unmarshal(openclaw.Engines, &engines); err != nil {
		return lockfile{}, fmt.Errorf("reading OpenClaw's Node range: %w", err)
	}
	node, err := parseRange(engines.Node)
	digest := fmt.Sprintf("%.4x", sha256.Sum256(data))
	return lockfile{version: openclaw.Version, digest: digest, node: node, packages: file.Packages}, err
}

// expected lists the package folders that a complete install has for that Node. It leaves out
// the optional ones whose fate depends on more than system and processor.
func (l lockfile) expected(node Node) []string {
	var folders []string
	for folder, p := range l.packages {
		native := slices.Contains(p.OS, node.Platform) && slices.Contains(p.CPU, node.Arch) && p.Libc == nil
		if strings.HasPrefix(folder, "node_modules/") && (!p.Optional || native) {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return folders
}

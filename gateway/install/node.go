package install

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"clawx/gateway/proc"
)

const probeTimeout = 30 * time.Second

// Node is a Node whose version fits OpenClaw, with the npm that came with it.
type Node struct {
	Path    string `json:"path"`
	Version string `json:"version"`
	// Platform and Arch are in Node's words: "win32", "x64".
	Platform string `json:"platform"`
	Arch     string `json:"arch"`
	// NPM is the path of npm-cli.js.
	NPM string `json:"npm"`
}

// nodeRecord remembers the outcome of a search for as long as the binary stays as it was.
type nodeRecord struct {
	Node  Node   `json:"node"`
	Stamp string `json:"stamp"`
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func (in *installer) recordPath() string { return filepath.Join(in.Dir, "node.json") }

// records maps each choice of preferred Nodes to what the search found for it.
func (in *installer) records() map[string]nodeRecord {
	records := map[string]nodeRecord{}
	if data, err := os.ReadFile(in.recordPath()); err != nil || json.Unmarshal(data, &records) != nil || records == nil {
		return map[string]nodeRecord{}
	}
	return records
}

func (in *installer) recordKey() string { return strings.Join(in.preferredNodes(), "\n") }

func (in *installer) rememberedNode() (Node, bool) {
	record, ok := in.records()[in.recordKey()]
	node := record.Node
	return node, ok && record.Stamp == stamp(node.Path) && exists(node.NPM) && in.lock.node.allows(node.Version)
}

func (in *installer) ensureNode(ctx context.Context) (Node, error) {
	if node, known := in.rememberedNode(); known {
		return node, nil
	}
	node, err := in.findNode(ctx)
	if err != nil {
		return Node{}, err
	}
	records := in.records()
	records[in.recordKey()] = nodeRecord{node, stamp(node.Path)}
	data, _ := json.Marshal(records)
	return node, atomic.WriteFile(in.recordPath(), bytes.NewReader(data))
}

func (in *installer) findNode(ctx context.Context) (Node, error) {
	path := LoginPath(ctx)
	for _, candidate := range slices.Concat(in.preferredNodes(), installedNodes(path), in.ownNodes()) {
		node, err := in.probe(ctx, candidate)
		if err == nil || ctx.Err() != nil {
			return node, err
		}
		in.Log(fmt.Sprintf("Not using %s: %v", candidate, err))
	}
	return in.fetchNode(ctx, path)
}

// fetchNode installs the official build, or failing that conda-forge's, if path has a conda.
func (in *installer) fetchNode(ctx context.Context, path string) (Node, error) {
	node, err := in.downloadNode(ctx)
	conda := findPrograms(path, "micromamba", "mamba", "conda")
	if err == nil || ctx.Err() != nil || IsDiskFull(err) || len(conda) == 0 {
		return node, err
	}
	in.Log(fmt.Sprintf("Trying conda-forge, because %v", err))
	node, condaErr := in.condaNode(ctx, conda[0])
	if condaErr != nil {
		return Node{}, errors.Join(err, condaErr)
	}
	return node, nil
}

// CheckNode says why the Node that options name would not be used, or returns nil.
func CheckNode(ctx context.Context, options Options) error {
	in, err := newInstaller(options)
	if err == nil {
		_, err = in.probe(ctx, options.Node)
	}
	return err
}

// probe asks a Node about itself, which also sees through the shim of a version manager.
func (in *installer) probe(ctx context.Context, path string) (node Node, err error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var out bytes.Buffer
	cmd := exec.Command(path, "-p", "JSON.stringify({path:process.execPath,version:process.versions.node,platform:process.platform,arch:process.arch})")
	cmd.Stdout, cmd.Env = &out, CleanEnv()
	if err := proc.Run(ctx, cmd); err != nil {
		return Node{}, err
	}
	if err := json.Unmarshal(out.Bytes(), &node); err != nil {
		return Node{}, errors.New("it does not answer as Node does")
	}
	if !in.lock.node.allows(node.Version) {
		return Node{}, fmt.Errorf("it is version %s and OpenClaw needs %s", node.Version, in.lock.node)
	}
	dir := filepath.Dir(node.Path)
	linked, _ := filepath.EvalSymlinks(filepath.Join(dir, "npm"))
	const cli = "node_modules/npm/bin/npm-cli.js"
	for _, npm := range []string{filepath.Join(dir, "../lib", cli), filepath.Join(dir, cli), linked} {
		if filepath.Ext(npm) == ".js" && exists(npm) {
			node.NPM = npm
			return node, nil
		}
	}
	return Node{}, errors.New("it has no npm")
}

func (in *installer) condaNode(ctx context.Context, conda string) (node Node, err error) {
	in.Progress(Progress{Part: PartNode})
	// A conda environment has its own path written into it, so it is made in place.
	dir := filepath.Join(in.Dir, "node-conda-"+strings.Trim(in.lock.node[0][0], "<>="))
	spec := "nodejs" + strings.Join(in.lock.node[0], ",")
	err = populate(dir, func() error {
		cmd := exec.Command(conda, "create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge", spec)
		cmd.Env = CleanEnv()
		if err := in.run(ctx, filepath.Base(conda), cmd); err != nil {
			return err
		}
		node, err = in.probe(ctx, filepath.Join(dir, nodeBinary))
		return err
	})
	return node, err
}

package moving

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"clawx/assets"
	"clawx/config"
	"clawx/host/api"
	"clawx/host/runtime"
)

// A source is an OpenClaw state folder, which is only ever read.
type source struct {
	dir string
	// doc is its config, in which each agent's folders are written out.
	doc config.Doc
	// roots are copied. The paths under aliases are rewritten to lead to the copies.
	roots, aliases []root
	outside        []string
	// leftOut are files of secrets.
	leftOut []string
}

// pinned is the version of OpenClaw that the app runs.
func pinned() string {
	var manifest struct{ Dependencies map[string]string }
	_ = json.Unmarshal(assets.RuntimePackage, &manifest)
	return manifest.Dependencies["openclaw"]
}

func isNewer(version string) bool {
	numbers := func(text string) []string { return regexp.MustCompile(`\d+`).FindAllString(text, 3) }
	return slices.CompareFunc(numbers(version), numbers(pinned()), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }) > 0
}

// agents returns the agents in either form of the config, by id.
func agents(doc config.Doc) map[string]config.Doc {
	all := map[string]config.Doc{}
	for _, agent := range doc.Objects("agents", "list") {
		all[strings.ToLower(agent.String("id"))] = agent
	}
	for id := range doc.Object("agents", "entries") {
		all[id] = doc.Object("agents", "entries", id)
	}
	return all
}

func openSource(typed, home string) (*source, error) {
	src := &source{dir: typedPath(typed)}
	if filepath.Base(src.dir) == "openclaw.json" {
		src.dir = filepath.Dir(src.dir)
	}
	file := filepath.Join(src.dir, "openclaw.json")
	if !exists(file) {
		return nil, refuse(api.CodeNoSource, src.dir)
	}
	if runtime.Within(home, src.dir) || runtime.Within(src.dir, home) {
		return nil, refuse(api.CodeSourceOverlap, src.dir)
	}
	var err error
	if src.doc, err = config.Load(file); err != nil {
		return nil, err
	}
	if version := src.doc.String("meta", "lastTouchedVersion"); isNewer(version) {
		return nil, refuse(api.CodeSourceNewer, version)
	}
	src.add(src.dir, stateName)
	// The folder may have been brought from another computer, where it had the usual name.
	for _, usual := range []string{"~", "$HOME", "${HOME}"} {
		src.aliases = append(src.aliases, root{usual + "/.openclaw", stateName}, root{usual + "/" + filepath.Base(src.dir), stateName})
	}
	for _, former := range src.formerPlaces() {
		src.aliases = append(src.aliases, root{former, stateName})
	}
	for _, setting := range [][]string{{"session", "store"}, {"cron", "store"}} {
		if path := src.doc.String(setting...); path != "" && !runtime.Within(src.dir, src.resolve(path)) {
			return nil, refuse(api.CodeSourceOutside, strings.Join(setting, ".")+": "+path)
		}
	}
	src.findWorkspaces(home)
	return src, nil
}

// formerPlaces returns where the folder was when OpenClaw wrote paths into it, if not here.
func (src *source) formerPlaces() (places []string) {
	// The last part is a folder that only a state folder has.
	own := regexp.MustCompile(`^((?:/|[A-Za-z]:\\).*[/\\]\.openclaw)[/\\](workspace|agents)\b`)
	look := func(_ []string, text string) any {
		if match := own.FindStringSubmatch(text); match != nil {
			places = append(places, match[1])
		}
		return nil
	}
	eachString(src.doc.Object("agents"), look)
	indexes, _ := fs.Glob(os.DirFS(src.dir), "agents/*/sessions/sessions.json")
	for _, index := range indexes {
		var sessions map[string]struct{ SessionFile string }
		data, _ := os.ReadFile(in(src.dir, index))
		_ = json.Unmarshal(data, &sessions) // the conversion reports an index that is damaged
		for _, session := range sessions {
			look(nil, session.SessionFile)
		}
	}
	return sortedSet(places)
}

func (src *source) add(path, name string) {
	src.roots = append(src.roots, root{path, name})
	src.aliases = append(src.aliases, root{path, name}, root{runtime.RealPath(path), name})
}

// resolve returns the place on this computer of a path in the config.
func (src *source) resolve(written string) string {
	var moves []move
	for _, alias := range src.aliases {
		if alias.name == stateName {
			moves = append(moves, move{alias.path, src.dir})
		}
	}
	return typedPath(newRelocation(moves...).path(written))
}

// findWorkspaces gives each workspace a place beside the state folder, where the app wants it.
func (src *source) findWorkspaces(home string) {
	shared := src.doc.String("agents", "defaults", "workspace")
	src.doc.Set(src.takeWorkspace(cmp.Or(shared, filepath.Join(src.dir, workspaceName)), workspaceName, home), "agents", "defaults", "workspace")
	all := agents(src.doc)
	for _, id := range slices.Sorted(maps.Keys(all)) {
		agent, name := all[id], workspaceName+"-"+secretShapes().unsafeInID.ReplaceAllString(filepath.Base(id), "_")
		if usual := filepath.Join(src.dir, name); agent != nil && (agent.String("workspace") != "" || exists(usual)) {
			agent.Set(src.takeWorkspace(cmp.Or(agent.String("workspace"), usual), name, home), "workspace")
		}
		if written := agent.String("agentDir"); written != "" && !runtime.Within(src.dir, src.resolve(written)) {
			agent.Set(src.resolve(written), "agentDir")
			src.add(src.resolve(written), stateName+"/agents/"+strings.TrimPrefix(name, workspaceName+"-")+"/agent")
		}
	}
	// Those of agents that were deleted.
	entries, _ := os.ReadDir(src.dir)
	for _, entry := range entries {
		if isWorkspace(entry.Name()) && !isVolatile(stateName+"/"+entry.Name()) {
			src.takeWorkspace(filepath.Join(src.dir, entry.Name()), entry.Name(), home)
		}
	}
	for _, alias := range slices.Clone(src.aliases) {
		for _, r := range src.roots[1:] {
			if rest, ok := strings.CutPrefix(r.path, src.dir); ok && alias.name == stateName && runtime.Within(src.dir, filepath.Dir(r.path)) {
				src.aliases = append(src.aliases, root{alias.path + filepath.ToSlash(rest), r.name}, root{alias.path + strings.ReplaceAll(rest, "/", `\`), r.name})
			}
		}
	}
}

// takeWorkspace arranges for a workspace to be copied, and returns a path that relocates to the copy.
func (src *source) takeWorkspace(written, name, home string) string {
	path := src.resolve(written)
	for _, r := range src.roots[1:] {
		if rest, err := filepath.Rel(runtime.RealPath(r.path), runtime.RealPath(path)); err == nil && filepath.IsLocal(rest) {
			return filepath.Join(r.path, rest)
		}
	}
	for slices.ContainsFunc(src.aliases, func(r root) bool { return r.name == name }) {
		name += "-2"
	}
	if runtime.Within(path, src.dir) || runtime.Within(path, home) {
		// It is the home folder or the like, so only the agent's own files come.
		for _, own := range strings.Fields("AGENTS.md SOUL.md USER.md IDENTITY.md TOOLS.md BOOT.md HEARTBEAT.md MEMORY.md memory skills") {
			if !runtime.Within(src.dir, filepath.Join(path, own)) || own != "skills" && own != "memory" {
				src.roots = append(src.roots, root{filepath.Join(path, own), name + "/" + own})
			}
		}
		path = filepath.Join(src.dir, ".moved", name)
		src.aliases = append(src.aliases, root{path, name})
		return path
	}
	if src.add(path, name); !strings.HasPrefix(path, src.dir+string(filepath.Separator)) {
		src.outside, src.aliases = append(src.outside, path), append(src.aliases, root{written, name})
	}
	return path
}

// to returns the relocation for a copy in dir.
func (src *source) to(dir string) relocation {
	var moves []move
	for _, alias := range src.aliases {
		if filepath.IsAbs(alias.path) || strings.ContainsAny(alias.path, `~$\`) {
			moves = append(moves, move{alias.path, in(dir, alias.name)})
		}
	}
	return newRelocation(moves...)
}

func (src *source) inventory(ctx context.Context, home string) (inventory, error) {
	return takeInventory(ctx, src.roots, append([]string{home}, src.leftOut...), func(name string) bool { return name == configName || isVolatile(name) })
}

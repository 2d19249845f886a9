package moving

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"clawx/host/runtime"
)

// A root is a file or a folder on disk, and the name that it gets in a profile.
type root struct{ path, name string }

// An entry is a folder, a file or a link under a root.
type entry struct {
	root
	info fs.FileInfo
	// link is where a link leads. It is relative only if it stays under its root.
	link string
}

func (e entry) isDatabase() bool {
	return e.info.Mode().IsRegular() && e.info.Size() > 0 && isDatabase(e.name)
}

// isDatabase picks out the databases of the app and of OpenClaw. Any other is a user's file.
func isDatabase(name string) bool {
	return name == databaseName || isOwnState(name) && strings.HasSuffix(name, ".sqlite")
}

// isOwnState reports whether OpenClaw wrote a file, as against a user or the author of a package.
func isOwnState(name string) bool {
	return strings.HasPrefix(name, stateName+"/") && !keepsLinks(name) && !strings.HasPrefix(name, stateName+"/media/")
}

// keepsLinks reports whether a link of that name travels as a link. Elsewhere its target is copied,
// since OpenClaw would write through it.
func keepsLinks(name string) bool {
	return isWorkspace(name) && strings.Contains(name, "/") || strings.Contains(name, "/node_modules/") ||
		strings.HasPrefix(name, stateName+"/skills/") || strings.HasPrefix(name, stateName+"/worktrees/")
}

type patterns struct{ volatile, logins *regexp.Regexp }

var names = sync.OnceValue(func() patterns {
	return patterns{
		volatile: regexp.MustCompile(`^openclaw/(` +
			// Made anew, or about one process or one computer.
			`logs|tmp|cache|locks|bin|lib|tools/node[^/]*|completions|plugin-skills|backups|workspace-attestations|update-check\.json|` +
			`.*\.(lock|lock\.sqlite|sock|pid)|.*\.sqlite-(wal|shm|journal)|agents/[^/]+/sessions/.*\.trajectory[^/]*|` +
			// Left by a conversion, whose source is still there.
			`session-sqlite-migration-runs|agents/[^/]+/session-sqlite-import-archive|` +
			// Messages that would be sent a second time.
			`(session-)?delivery-queue|` +
			// Copies of keys, and what opens the old Gateway.
			`openclaw\.json.+|\.env.*|service-env|gateway\.(cmd|vbs|systemd\.env)|identity|devices|nodes|exec-approvals\.json.*|config-journal-fingerprint\.key|` +
			`(agents/[^/]+/)?agent/(models\.json.*|auth(-profiles)?\.json.+))$`),
		logins: regexp.MustCompile(`^openclaw/(credentials/.+|browser|matrix|mcp-oauth|openclaw-weixin|(agents/[^/]+/)?agent/.*auth[^/]*\.json)$`),
	}
})

// isVolatile reports whether an entry is of no use, or of harm, in another profile.
func isVolatile(name string) bool { return isOwnState(name) && names().volatile.MatchString(name) }

// isLogin reports whether an entry holds a login that OpenClaw keeps itself.
func isLogin(name string) bool {
	return isOwnState(name) && names().logins.MatchString(name) && !strings.HasSuffix(name, "-allowFrom.json")
}

// An inventory lists what is under some roots, each folder ahead of its content.
type inventory struct {
	entries []entry
	bytes   int64
}

// takeInventory leaves out what skip names, and what lies under a root or a path in avoid without being its top.
func takeInventory(ctx context.Context, roots []root, avoid []string, skip func(name string) bool) (inventory, error) {
	w := walker{skip: skip}
	for _, r := range roots {
		avoid = append(avoid, r.path)
	}
	for _, path := range avoid {
		if info, err := os.Stat(path); err == nil {
			w.avoid = append(w.avoid, info)
		}
	}
	for _, r := range roots {
		w.top = runtime.RealPath(r.path)
		if err := w.visit(ctx, root{w.top, r.name}, nil); err != nil {
			return w.inventory, err
		}
	}
	return w.inventory, nil
}

type walker struct {
	inventory
	skip  func(name string) bool
	avoid []fs.FileInfo
	top   string
}

func (w *walker) visit(ctx context.Context, at root, parents []fs.FileInfo) error {
	if w.skip(at.name) || ctx.Err() != nil {
		return ctx.Err()
	}
	info, err := os.Lstat(at.path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if keepsLinks(at.name) {
			return w.addLink(at, info)
		}
		at.path = runtime.RealPath(at.path)
		info, err = os.Stat(at.path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil // it has just gone, or a link leads nowhere
	} else if err != nil {
		return err
	}
	same := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
	switch {
	case len(parents) > 0 && (slices.ContainsFunc(w.avoid, same) || slices.ContainsFunc(parents, same)):
	case info.Mode().IsRegular():
		w.entries, w.bytes = append(w.entries, entry{root: at, info: info}), w.bytes+info.Size()
	case info.IsDir():
		w.entries = append(w.entries, entry{root: at, info: info})
		children, err := os.ReadDir(at.path)
		for _, child := range children {
			if err == nil {
				err = w.visit(ctx, root{filepath.Join(at.path, child.Name()), at.name + "/" + child.Name()}, append(parents, info))
			}
		}
		return err
	}
	return nil
}

func (w *walker) addLink(at root, info fs.FileInfo) error {
	link, err := os.Readlink(at.path)
	if target := filepath.Join(filepath.Dir(at.path), link); !filepath.IsAbs(link) && !strings.HasPrefix(target+string(filepath.Separator), w.top+string(filepath.Separator)) {
		link = target
	}
	w.entries = append(w.entries, entry{at, info, link})
	return err
}

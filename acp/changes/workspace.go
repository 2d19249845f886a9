package changes

import (
	"path"
	"strings"
)

// workspace resolves paths by their text alone. They are the Gateway's, which may run on another system.
type workspace struct {
	root, cwd string
	windows   bool
}

func hasDrive(p string) bool {
	return len(p) >= 2 && p[1] == ':' && 'a' <= p[0]|0x20 && p[0]|0x20 <= 'z'
}

func isWindows(p string) bool { return hasDrive(p) || strings.HasPrefix(p, `\\`) }

func newWorkspace(root, cwd string) workspace {
	w := workspace{windows: isWindows(root)}
	if cwd != "" && (w.windows || path.IsAbs(root)) && isWindows(cwd) == w.windows {
		w.root, w.cwd = w.clean(root), w.clean(cwd)
	}
	return w
}

func (w workspace) clean(p string) string {
	if w.windows {
		p = strings.ReplaceAll(p, `\`, "/")
	}
	return path.Clean(p)
}

func (w workspace) fold(p string) string {
	if w.windows {
		return strings.ToLower(p)
	}
	return p
}

// absolute returns "" for a path that is of the other system's kind, or cannot be resolved.
func (w workspace) absolute(p string) string {
	rooted := strings.HasPrefix(p, "/") || w.windows && strings.HasPrefix(p, `\`)
	switch {
	case w.root == "" || strings.TrimSpace(p) == "" || strings.ContainsRune(p, 0) || p == "~" || strings.HasPrefix(p, "~/"):
		return ""
	case isWindows(p) && w.windows, rooted && !w.windows:
		return w.clean(p)
	case isWindows(p), rooted:
		return ""
	}
	return w.clean(w.cwd + "/" + p)
}

func (w workspace) same(a, b string) bool { return w.fold(w.absolute(a)) == w.fold(w.absolute(b)) }

// relative returns p as seen from the root, if it lies strictly inside.
func (w workspace) relative(p string) (string, bool) {
	parts := strings.Split(w.absolute(p), "/")
	prefix := strings.Split(strings.TrimSuffix(w.root, "/"), "/")
	if len(parts) <= len(prefix) || w.fold(strings.Join(parts[:len(prefix)], "/")) != w.fold(strings.Join(prefix, "/")) {
		return "", false
	}
	relative := strings.Join(parts[len(prefix):], "/")
	return relative, relative != ""
}

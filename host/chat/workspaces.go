package chat

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"clawx/config/store"
	"clawx/gateway"
	"clawx/host/api"
)

const maxRecentFolders = 10

// folders is what the user has said about workspaces. It is replaced, never changed.
type folders struct {
	Names map[string]string `json:"names"`
	// Recent has the newest first.
	Recent []string `json:"recent"`
}

const foldersSetting store.Setting[folders] = "chat.folders"

// agentWorkspace returns the folder of an agent's chats that have none of their own. The caller holds mu.
func (l *List) agentWorkspace(id string) string {
	if agent, _ := l.agents.Find(id); agent.Workspace != "" {
		return agent.Workspace
	}
	first, _ := l.agents.Find(l.defaultAgentLocked())
	return cmp.Or(first.Workspace, l.Runtime.DefaultWorkspace())
}

// isAgentWorkspace reports whether the Gateway itself looks after a folder. The caller holds mu.
func (l *List) isAgentWorkspace(path string) bool {
	return path == l.agentWorkspace("") || slices.ContainsFunc(l.agents.List, func(a gateway.Agent) bool { return a.Workspace == path })
}

func (l *List) workspaces(chats []api.Chat) []api.Workspace {
	workspace := func(path string) api.Workspace {
		// A remote Gateway's paths may be of the other family.
		trimmed := strings.TrimRight(path, `/\`)
		return api.Workspace{Path: path, Name: cmp.Or(l.folders.Names[path], trimmed[strings.LastIndexAny(trimmed, `/\`)+1:], path), Missing: l.missing[path]}
	}
	first, others := workspace(l.agentWorkspace("")), map[string]api.Workspace{}
	for _, path := range l.folders.Recent {
		others[path] = workspace(path)
	}
	for _, chat := range chats {
		if _, seen := others[chat.Workspace]; !seen {
			others[chat.Workspace] = workspace(chat.Workspace)
		}
	}
	delete(others, first.Path)
	first.Default = true
	natural := collate.New(language.Und, collate.Numeric, collate.IgnoreCase)
	return append([]api.Workspace{first}, slices.SortedFunc(maps.Values(others), func(a, b api.Workspace) int {
		return cmp.Or(natural.CompareString(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})...)
}

func (l *List) editFolders(change func(*folders)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	next := folders{Names: map[string]string{}, Recent: slices.Clone(l.folders.Recent)}
	maps.Copy(next.Names, l.folders.Names)
	change(&next)
	l.folders = next
	l.changed()
	l.saver.save("folders", func(ctx context.Context) error { return foldersSetting.Set(ctx, l.Store, next) })
}

// NameWorkspace implements api.Chats.
func (l *List) NameWorkspace(path, name string) {
	l.editFolders(func(f *folders) {
		if f.Names[path] = strings.TrimSpace(name); f.Names[path] == "" {
			delete(f.Names, path)
		}
	})
}

func (l *List) addRecent(path string) {
	l.editFolders(func(f *folders) {
		f.Recent = slices.Insert(slices.DeleteFunc(f.Recent, func(other string) bool { return other == path }), 0, path)
		f.Recent = f.Recent[:min(len(f.Recent), maxRecentFolders)]
	})
}

// local reports whether the Gateway's paths are this computer's. A loopback address may be a
// tunnel, so an attached Gateway's own workspace must be here too.
func (l *List) local() bool {
	status := l.Runtime.Status().Gateway
	if !status.Attached {
		return true
	}
	l.mu.Lock()
	own := l.agentWorkspace("")
	l.mu.Unlock()
	return !status.Remote && isFolder(own)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && filepath.IsAbs(path)
}

// checkFolder refuses a folder that has gone, and for a new chat one that is not safe to work in.
// A remote Gateway checks its folders itself.
func (l *List) checkFolder(path string, forNewChat bool) error {
	l.mu.Lock()
	trusted := l.isAgentWorkspace(path)
	l.mu.Unlock()
	checked := !trusted && l.local()
	missing := checked && !isFolder(path)
	l.mu.Lock()
	if l.missing[path] != missing {
		l.missing[path] = missing
		l.changed()
	}
	l.mu.Unlock()
	switch {
	case missing:
		return &api.Error{Kind: api.Validation, Code: api.CodeWorkspaceMissing, Detail: path}
	case checked && forNewChat:
		return l.Runtime.CheckWorkspace(path)
	}
	return nil
}

func (l *List) markMissing() {
	for _, workspace := range l.List().Workspaces {
		_ = l.checkFolder(workspace.Path, false) // it is the mark that is wanted
	}
}

// cleanFolder returns a folder as the user typed or picked it, in the form that the Gateway reports.
func (l *List) cleanFolder(path string) string {
	if path = strings.TrimSpace(path); path == "" || !l.local() {
		return path
	}
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = home + path[1:]
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

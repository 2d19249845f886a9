package files

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"clawx/host/api"
)

var skipped = []string{"node_modules", ".git", ".venv", "__pycache__", "dist", "build", ".next", ".turbo", ".cache"}

func (s *Service) workspace(id api.FileSession) (string, error) {
	session, err := s.session(id)
	if err != nil {
		return "", err
	}
	return session.root()
}

// OpenWorkspace implements api.Files.
func (s *Service) OpenWorkspace(_ context.Context, session api.FileSession) error {
	root, err := s.workspace(session)
	if err != nil {
		return err
	}
	return s.Desktop.OpenPath(root)
}

// Tree implements api.Files. It goes level by level, so that one large folder cannot use up the
// entries before its neighbours are listed. It follows no link.
func (s *Service) Tree(ctx context.Context, session api.FileSession) (api.FileTree, error) {
	folder, err := s.workspace(session)
	if err != nil {
		return api.FileTree{}, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return api.FileTree{}, fileError(err)
	}
	defer root.Close()
	tree, children := api.FileTree{Location: location(folder)}, map[string][]api.TreeEntry{}
	left := api.TreeEntries
	for queue := []api.TreeEntry{{Path: ".", Depth: -1}}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		entries, room := list(root, queue[0], left), left
		if queue[0].Depth+1 >= api.TreeDepth {
			room = 0
		}
		if len(entries) > room {
			entries, tree.Truncated = entries[:room], true
		}
		children[queue[0].Path], left = entries, left-len(entries)
		for _, entry := range entries {
			if entry.Folder {
				queue = append(queue, entry)
			}
		}
	}
	var add func(folder string)
	add = func(folder string) {
		for _, entry := range children[folder] {
			tree.Entries = append(tree.Entries, entry)
			add(entry.Path)
		}
	}
	add(".")
	return tree, ctx.Err()
}

// list returns a folder's entries in order. It reads just enough to tell whether there are over limit.
func list(root *os.Root, folder api.TreeEntry, limit int) (entries []api.TreeEntry) {
	dir, err := root.Open(folder.Path)
	if err != nil {
		return nil // one unreadable folder hides nothing else
	}
	defer dir.Close()
	found, _ := dir.ReadDir(limit + 1 + len(skipped))
	for _, entry := range found {
		if !entry.IsDir() || !slices.Contains(skipped, entry.Name()) {
			entries = append(entries, api.TreeEntry{
				Path: path.Join(folder.Path, entry.Name()), Name: api.SafeName(entry.Name()), Depth: folder.Depth + 1, Folder: entry.IsDir(),
			})
		}
	}
	rank := map[bool]int{true: -1}
	slices.SortFunc(entries, func(a, b api.TreeEntry) int {
		return cmp.Or(rank[a.Folder]-rank[b.Folder], strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), strings.Compare(a.Path, b.Path))
	})
	return entries
}

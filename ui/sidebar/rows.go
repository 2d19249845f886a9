package sidebar

import "clawx/host/api"

// pageSize is how many chats a group shows at first, and how many each "Load more" adds.
const pageSize = 5

// The ids of the two groups that are not workspaces. No path looks like them.
const (
	pinnedGroup   = "\x00pinned"
	archivedGroup = "\x00archived"
)

type rowKind int

const (
	groupRow rowKind = iota
	chatRow
	renameRow
	moreRow
)

// row names a line of the list: a chat by its key, and the others by their group.
type row struct {
	kind rowKind
	id   string
}

// group is a heading and the chats under it.
type group struct {
	id        string
	workspace api.Workspace
	chats     []*api.Chat
}

// State is what the sidebar keeps when it is built anew.
type State struct {
	// toggled holds the groups that are not as they start: the archive folded, the others open.
	toggled map[string]bool
	// extra is how many chats past the first page each group shows.
	extra map[string]int
}

func (s *State) folded(id string) bool { return s.toggled[id] != (id == archivedGroup) }

func (s *State) fold(id string, folded bool) { s.toggled[id] = folded != (id == archivedGroup) }

// groupChats returns the groups that have chats: pinned, each workspace in order, then archived.
func groupChats(list api.ChatList) []*group {
	all := []*group{{id: pinnedGroup}}
	for _, workspace := range list.Workspaces {
		all = append(all, &group{id: workspace.Path, workspace: workspace})
	}
	all = append(all, &group{id: archivedGroup})
	byID := make(map[string]*group, len(all))
	for _, g := range all {
		byID[g.id] = g
	}
	for i := range list.Chats {
		chat := &list.Chats[i]
		id := chat.Workspace
		if chat.Archived {
			id = archivedGroup
		} else if chat.Pinned {
			id = pinnedGroup
		}
		if g := byID[id]; g != nil {
			g.chats = append(g.chats, chat)
		}
	}
	var groups []*group
	for _, g := range all {
		if len(g.chats) > 0 {
			groups = append(groups, g)
		}
	}
	return groups
}

// rows lists the lines to show. A chat that is open, or waits for an answer, is never paged away.
func (s *State) rows(groups []*group, open, renaming string) []row {
	size := 0
	for _, g := range groups {
		size += 2 + min(len(g.chats), pageSize+s.extra[g.id])
	}
	rows := make([]row, 0, size)
	for _, g := range groups {
		rows = append(rows, row{groupRow, g.id})
		if s.folded(g.id) {
			continue
		}
		more := false
		for i, chat := range g.chats {
			switch {
			case chat.Key == renaming:
				rows = append(rows, row{renameRow, chat.Key})
			case i < pageSize+s.extra[g.id] || chat.Key == open || chat.Asking || g.id == pinnedGroup:
				rows = append(rows, row{chatRow, chat.Key})
			default:
				more = true
			}
		}
		if more {
			rows = append(rows, row{moreRow, g.id})
		}
	}
	return rows
}

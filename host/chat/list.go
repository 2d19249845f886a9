package chat

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"clawx/acp/serial"
	"clawx/acp/sessionkey"
	"clawx/config/store"
	"clawx/gateway"
	"clawx/host/api"
)

// List implements api.Chats.
type List struct {
	*shared
	conversations *Conversations
	// syncing applies lists and events in order. seeking looks for the titles that they lack.
	syncing, seeking serial.Queue

	mu   sync.Mutex
	rows map[string]store.Chat
	// stored is what the database has. Only the saver touches it.
	stored map[string]store.Chat
	// readAt is when the Gateway read each row.
	readAt map[string]int64
	// pending holds what conversations know of chats, before the Gateway does or besides.
	pending  map[string]pending
	agents   gateway.Agents
	folders  folders
	missing  map[string]bool
	onScreen string
	// busyTimer is set while a check of the busy chats is due.
	busyTimer *time.Timer
	// snapshot is nil after a change.
	snapshot                       *api.ChatList
	refreshDue, seekDue, hasClosed bool
}

// pending is a chat's local state that shows in the list. The zero value adds nothing.
type pending struct {
	asking bool
	// title is set, with the two after it, while a message is on its way.
	title, workspace string
	since            time.Time
}

const agentsSetting store.Setting[gateway.Agents] = "chat.agents"

func newList(s *shared) (*List, error) {
	l := &List{shared: s, rows: map[string]store.Chat{}, readAt: map[string]int64{}, pending: map[string]pending{}, missing: map[string]bool{}}
	l.syncing.Workers, l.seeking.Workers = &s.workers, &s.workers
	rows, err := s.Store.Chats(s.life)
	for _, row := range rows {
		l.rows[row.Key] = row
	}
	l.stored = maps.Clone(l.rows)
	var agentsErr, foldersErr error
	l.agents, agentsErr = agentsSetting.Get(s.life, s.Store)
	l.folders, foldersErr = foldersSetting.Get(s.life, s.Store)
	if err := errors.Join(agentsErr, foldersErr); err != nil {
		s.Log.Warn("starting without the stored agents or folders", "error", err)
	}
	return l, err
}

// List implements api.Chats.
func (l *List) List() api.ChatList {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.snapshot == nil {
		chats := l.chats()
		l.snapshot = &api.ChatList{Chats: chats, Workspaces: l.workspaces(chats), Agents: l.agentList()}
	}
	return *l.snapshot
}

func (l *List) chats() []api.Chat {
	chats := make([]api.Chat, 0, len(l.rows))
	for key, row := range l.rows {
		_, agentExists := l.agents.Find(sessionkey.Agent(key))
		orphaned := !agentExists && len(l.agents.List) > 0
		if _, isPending := l.pending[key]; !isPending && !orphaned && (row.Name != "" || row.Opening != "" || row.HasMessages) {
			chats = append(chats, l.chat(key))
		}
	}
	for key := range l.pending {
		chats = append(chats, l.chat(key))
	}
	rank := func(c api.Chat) int {
		if c.Pinned {
			return 0
		}
		return 1
	}
	slices.SortFunc(chats, func(a, b api.Chat) int {
		return cmp.Or(rank(a)-rank(b), b.Updated.Compare(a.Updated), cmp.Compare(a.Key, b.Key))
	})
	return chats
}

func (l *List) chat(key string) api.Chat {
	row, local, agent := l.rows[key], l.pending[key], sessionkey.Agent(key)
	c := api.Chat{
		Key: key, Title: cmp.Or(row.Name, row.Opening, local.title, key), AgentID: agent, Channel: row.Channel,
		Workspace: cmp.Or(row.Workspace, local.workspace, l.agentWorkspace(agent)), Updated: time.UnixMilli(row.Updated),
		Main: key == sessionkey.Main(agent), Busy: row.Busy, Unread: row.Unread, Pinned: row.Pinned, Archived: row.Archived, Asking: local.asking,
	}
	if local.since.After(c.Updated) {
		c.Updated = local.since
	}
	return c
}

// describe returns a chat as the list would show it, whether or not it does.
func (l *List) describe(key string) api.Chat {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.chat(key)
}

func (l *List) agentList() []api.Agent {
	first, _ := l.agents.Find(l.defaultAgentLocked())
	first.ID = l.defaultAgentLocked()
	list := []api.Agent{{ID: first.ID, Name: first.Title()}}
	for _, agent := range l.agents.List {
		if agent.ID != first.ID {
			list = append(list, api.Agent{ID: agent.ID, Name: agent.Title()})
		}
	}
	return list
}

func (l *List) defaultAgent() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.defaultAgentLocked()
}

func (l *List) defaultAgentLocked() string { return cmp.Or(l.agents.DefaultID, "main") }

// changed announces that the list differs. The caller holds mu.
func (l *List) changed() {
	l.snapshot = nil
	l.Publish(api.ChatListChanged{})
}

// edit changes one row, if there is one, and announces and stores any difference.
func (l *List) edit(key string, change func(*store.Chat)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before, known := l.rows[key]
	row := before
	if change(&row); known && row != before {
		l.rows[key] = row
		l.rowsChanged()
	}
}

func (l *List) rowsChanged() {
	l.changed()
	l.watchBusy()
	l.saver.save("chats", l.write)
}

func (l *List) write(ctx context.Context) error {
	l.mu.Lock()
	rows := maps.Clone(l.rows)
	l.mu.Unlock()
	var changed []store.Chat
	var gone []string
	for key, row := range rows {
		if l.stored[key] != row {
			changed = append(changed, row)
		}
	}
	for key := range l.stored {
		if _, kept := rows[key]; !kept {
			gone = append(gone, key)
		}
	}
	err := l.Store.SaveChats(ctx, changed, gone)
	if err == nil {
		l.stored = rows
	}
	return err
}

func (l *List) setPending(key string, local pending) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pending[key] == local {
		return
	}
	if l.pending[key] = local; local == (pending{}) {
		delete(l.pending, key)
	}
	l.changed()
}

func (l *List) setOnScreen(key string) {
	l.mu.Lock()
	l.onScreen = key
	l.mu.Unlock()
	l.edit(key, func(row *store.Chat) { row.Unread = false })
}

func (l *List) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hasClosed = true
}

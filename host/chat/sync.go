package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"clawx/acp/serial"
	"clawx/acp/sessionkey"
	"clawx/config/store"
	"clawx/gateway"
	"clawx/gateway/transcript"
	"clawx/host/api"
)

const listPage = 1000

// schedule queues a job, unless due says that it is queued already. due may be nil.
func (l *List) schedule(queue *serial.Queue, due *bool, job func() error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if due == nil {
		due = new(bool)
	}
	if *due || l.hasClosed {
		return
	}
	*due = true
	queue.Add(func() {
		l.mu.Lock()
		*due = false
		l.mu.Unlock()
		if err := job(); err != nil && l.life.Err() == nil && !api.HasCode(err, api.CodeGatewayDown) {
			l.Log.Warn("the list of chats may be out of date", "error", err)
		}
	})
}

// refresh lists everything again. Events that come meanwhile are applied afterwards.
func (l *List) refresh() {
	l.schedule(&l.syncing, &l.refreshDue, func() error {
		if err := l.Runtime.Call(l.life, "sessions.subscribe", struct{}{}, nil); err != nil {
			return err
		}
		if err := l.readAgents(); err != nil {
			return err
		}
		var sessions []gateway.Session
		query := gateway.SessionQuery{Limit: listPage, Archived: "all", DerivedTitles: true, LastMessage: true}
		for page := (gateway.SessionPage{HasMore: true}); page.HasMore; query.Offset = page.NextOffset {
			page = gateway.SessionPage{}
			if err := l.Runtime.Call(l.life, "sessions.list", query, &page); err != nil {
				return err
			}
			sessions = append(sessions, page.Sessions...)
		}
		l.replaceRows(sessions)
		l.schedule(&l.seeking, nil, l.readFolders)
		l.seek()
		return nil
	})
}

func (l *List) readAgents() error {
	var agents gateway.Agents
	if err := l.Runtime.Call(l.life, "agents.list", struct{}{}, &agents); err != nil {
		return err
	}
	l.mu.Lock()
	same := reflect.DeepEqual(agents, l.agents)
	if !same {
		l.agents = agents
		l.changed()
		l.saver.save("agents", func(ctx context.Context) error { return agentsSetting.Set(ctx, l.Store, agents) })
	}
	l.mu.Unlock()
	if !same {
		l.conversations.onAgentsChanged()
	}
	return nil
}

// readFolders takes each chat's folder from the bridge, whose word counts over the Gateway's.
// Other bridges report their own folder for a chat that has none.
func (l *List) readFolders() error {
	defer l.markMissing()
	client, err := l.bridges.ready(l.life)
	if err != nil || !client.HasExtras() {
		return err
	}
	ctx, cancel := context.WithTimeout(l.life, loadTimeout)
	defer cancel()
	folders, err := client.List(ctx)
	for key, folder := range folders {
		if folder != l.describe(key).Workspace {
			l.edit(key, func(row *store.Chat) { row.Workspace = folder })
		}
	}
	return err
}

func (l *List) replaceRows(sessions []gateway.Session) {
	l.mu.Lock()
	defer l.mu.Unlock()
	rows := map[string]store.Chat{}
	clear(l.readAt)
	for _, session := range sessions {
		if listed(session.Key) {
			rows[session.Key], l.readAt[session.Key] = merge(l.rows[session.Key], session, session.Key == l.onScreen), session.SnapshotAt
		}
	}
	if !maps.Equal(rows, l.rows) {
		l.rows = rows
		l.rowsChanged()
	}
	l.watchBusy()
}

// listed reports whether a session is a chat of its own.
func listed(key string) bool {
	normal, err := sessionkey.Normalize(key, "")
	return err == nil && normal == key && sessionkey.Chat(key) == key
}

func (l *List) onEvent(e gateway.Event) {
	var change gateway.SessionChange
	switch {
	case e.Name == "config.changed":
		l.schedule(&l.syncing, nil, l.readAgents)
	case e.Name != "sessions.changed":
	case json.Unmarshal(e.Payload, &change) != nil || change.Key == "":
		l.refresh()
	case listed(change.Key):
		l.schedule(&l.syncing, nil, func() error { l.apply(change); return nil })
	case sessionkey.Chat(change.Key) != change.Key: // a run of a schedule, whose own row gets no event
		l.refresh()
	}
}

func (l *List) apply(change gateway.SessionChange) {
	switch change.Reason {
	case "delete":
		l.remove(change.Key)
		l.conversations.onReplaced(change.Key)
		return
	case "reset", "new":
		l.edit(change.Key, func(row *store.Chat) { row.Opening, row.OpeningSought, row.HasMessages = "", 0, false })
		l.conversations.onReplaced(change.Key)
	}
	if change.Session == nil {
		l.refresh()
		return
	}
	l.mu.Lock()
	before := l.rows[change.Key]
	row := merge(before, *change.Session, change.Key == l.onScreen)
	if change.Session.SnapshotAt >= l.readAt[change.Key] {
		if l.readAt[change.Key] = change.Session.SnapshotAt; row != before {
			l.rows[change.Key] = row
			l.rowsChanged()
		}
	}
	l.mu.Unlock()
	if lacksTitle(row) {
		l.seek()
	}
}

func (l *List) remove(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.rows, key)
	delete(l.readAt, key)
	l.rowsChanged()
}

// seek reads the first message of each chat that has no title, newest first.
func (l *List) seek() {
	l.schedule(&l.seeking, &l.seekDue, func() error {
		l.mu.Lock()
		rows := slices.DeleteFunc(slices.Collect(maps.Values(l.rows)), func(row store.Chat) bool { return !lacksTitle(row) })
		l.mu.Unlock()
		slices.SortFunc(rows, func(a, b store.Chat) int { return cmp.Compare(b.Updated, a.Updated) })
		for _, sought := range rows {
			text, err := transcript.FirstPrompt(l.life, l.Runtime, sought.Key)
			if l.life.Err() != nil || api.HasCode(err, api.CodeGatewayDown) {
				return err
			}
			l.edit(sought.Key, func(row *store.Chat) {
				// A run that has only just begun has yet to store its message.
				if row.Opening = transcript.Title(text); !sought.Busy {
					row.OpeningSought = sought.Updated
				}
			})
		}
		return nil
	})
}

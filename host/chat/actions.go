package chat

import (
	"cmp"
	"context"
	"strings"

	"clawx/acp/sessionkey"
	"clawx/config/store"
	"clawx/gateway"
	"clawx/host/api"
)

// patch changes the fields of a session that are set.
type patch struct {
	Key            string `json:"key"`
	SessionID      string `json:"expectedSessionId,omitempty"`
	Label          string `json:"label,omitempty"`
	Pinned         *bool  `json:"pinned,omitempty"`
	Archived       *bool  `json:"archived,omitempty"`
	PermissionMode string `json:"permissionMode,omitempty"`
}

// patch changes a session that exists. The Gateway would otherwise create one.
func (l *List) patch(ctx context.Context, p patch, change func(*store.Chat)) error {
	session, err := gateway.DescribeSession(ctx, l.Runtime, p.Key)
	if err == nil && session == nil {
		l.refresh()
		return &api.Error{Kind: api.Validation, Code: api.CodeChatGone}
	}
	if err == nil {
		p.SessionID = session.ID
		err = l.Runtime.Call(ctx, "sessions.patch", p, nil)
	}
	if err == nil {
		l.edit(p.Key, change)
	}
	return explain(err)
}

// Rename implements api.Chats. A blank or unchanged label changes nothing.
func (l *List) Rename(ctx context.Context, key, label string) error {
	if label = strings.Join(strings.Fields(label), " "); label == "" || label == l.describe(key).Title {
		return nil
	}
	err := l.patch(ctx, patch{Key: key, Label: label}, func(row *store.Chat) { row.Name = label })
	if err != nil && strings.Contains(err.Error(), "label already in use") { // this refusal has no code
		return invalid(api.CodeLabelInUse)
	}
	return err
}

// Pin implements api.Chats.
func (l *List) Pin(ctx context.Context, key string, pinned bool) error {
	return l.patch(ctx, patch{Key: key, Pinned: &pinned}, func(row *store.Chat) { row.Pinned = pinned })
}

// Archive implements api.Chats.
func (l *List) Archive(ctx context.Context, key string, archived bool) error {
	return l.patch(ctx, patch{Key: key, Archived: &archived}, func(row *store.Chat) { row.Archived, row.Pinned = archived, row.Pinned && !archived })
}

// Delete implements api.Chats.
func (l *List) Delete(ctx context.Context, key string) error {
	if key == sessionkey.Main(sessionkey.Agent(key)) {
		return explain(l.Runtime.Call(ctx, "sessions.reset", gateway.SessionRef{Key: key}, nil))
	}
	if err := l.Runtime.Call(ctx, "sessions.delete", gateway.SessionRef{Key: key}, nil); err != nil {
		return explain(err)
	}
	l.conversations.onDeleted(key)
	l.remove(key)
	return nil
}

// Skills implements api.Chats.
func (l *List) Skills(ctx context.Context, agentID string) ([]api.Skill, error) {
	commands, err := gateway.ListCommands(ctx, l.Runtime, cmp.Or(agentID, l.defaultAgent()))
	var skills []api.Skill
	for _, command := range commands {
		if command.Source == "skill" {
			skills = append(skills, api.Skill{Name: command.Name, Description: command.Description})
		}
	}
	return skills, explain(err)
}

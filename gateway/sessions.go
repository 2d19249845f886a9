package gateway

import (
	"cmp"
	"context"
)

// Session is the Gateway's row for a session. Times are Unix milliseconds.
type Session struct {
	Key string `json:"key"`
	// ID changes when the transcript is replaced.
	ID           string `json:"sessionId"`
	Label        string `json:"label"`
	DerivedTitle string `json:"derivedTitle"`
	DisplayName  string `json:"displayName"`
	LastMessage  string `json:"lastMessagePreview"`
	Channel      string `json:"channel"`
	// Cwd is "" for a session that works in its agent's workspace.
	Cwd      string `json:"spawnedCwd"`
	Pinned   bool   `json:"pinned"`
	Archived bool   `json:"archived"`
	// PermissionMode is "" for a session that follows the config.
	PermissionMode string `json:"permissionMode"`

	UpdatedAt         int64 `json:"updatedAt"`
	LastInteractionAt int64 `json:"lastInteractionAt"`
	LastActivityAt    int64 `json:"lastActivityAt"`
	// SnapshotAt is when the row was read, and orders two copies of it.
	SnapshotAt int64 `json:"snapshotAt"`

	Status       string `json:"status"`
	HasActiveRun *bool  `json:"hasActiveRun"`
	LastRunError string `json:"lastRunError"`

	ModelProvider string `json:"modelProvider"`
	Model         string `json:"model"`
	ThinkingLevel string `json:"thinkingLevel"`
	TotalTokens   int    `json:"totalTokens"`
	ContextTokens int    `json:"contextTokens"`
}

// Active reports whether a run is under way or queued.
func (s Session) Active() bool { return s.HasActiveRun != nil && *s.HasActiveRun }

// AwaitsRecovery reports whether a restart cut off a run that the Gateway has yet to resume.
func (s Session) AwaitsRecovery() bool { return s.Status == "running" && !s.Active() }

// SessionChange is the payload of the event "sessions.changed". Key is "" if any may have changed.
type SessionChange struct {
	Key     string   `json:"sessionKey"`
	Reason  string   `json:"reason"`
	Session *Session `json:"session"`
}

// SessionQuery selects a page of sessions.
type SessionQuery struct {
	Limit  int `json:"limit"`
	Offset int `json:"offset"`
	// Archived is "all" to include archived sessions.
	Archived      string `json:"archived,omitempty"`
	DerivedTitles bool   `json:"includeDerivedTitles,omitempty"`
	LastMessage   bool   `json:"includeLastMessage,omitempty"`
}

// SessionPage is the answer to a SessionQuery.
type SessionPage struct {
	Sessions   []Session `json:"sessions"`
	HasMore    bool      `json:"hasMore"`
	NextOffset int       `json:"nextOffset"`
}

// SessionRef names a session in a call.
type SessionRef struct {
	Key string `json:"key"`
}

// DescribeSession returns a session's row, or nil if there is no such session.
func DescribeSession(ctx context.Context, c Caller, key string) (*Session, error) {
	var answer struct {
		Session *Session `json:"session"`
	}
	err := c.Call(ctx, "sessions.describe", SessionRef{Key: key}, &answer)
	return answer.Session, err
}

// Agents is the answer to "agents.list".
type Agents struct {
	DefaultID string  `json:"defaultId"`
	List      []Agent `json:"agents"`
}

// Agent is one configured agent.
type Agent struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Workspace string `json:"workspace"`
	Identity  struct {
		Name string `json:"name"`
	} `json:"identity"`
	Model struct {
		// Primary has the form provider/model.
		Primary string `json:"primary"`
	} `json:"model"`
}

// Title is what to call the agent.
func (a Agent) Title() string { return cmp.Or(a.Name, a.Identity.Name, a.ID) }

// Find returns the agent with that id.
func (a Agents) Find(id string) (Agent, bool) {
	for _, agent := range a.List {
		if agent.ID == id {
			return agent, true
		}
	}
	return Agent{}, false
}

// AgentRef names an agent in a call.
type AgentRef struct {
	ID string `json:"agentId"`
}

// Command is a slash command. Source is "skill" for one that invokes a skill.
type Command struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Source      string `json:"source"`
	Args        []struct {
		Name string `json:"name"`
	} `json:"args"`
}

// ListCommands returns the commands that an agent accepts in a message.
func ListCommands(ctx context.Context, c Caller, agentID string) ([]Command, error) {
	params := struct {
		AgentRef
		Scope string `json:"scope"`
	}{AgentRef{ID: agentID}, "text"}
	var answer struct {
		Commands []Command `json:"commands"`
	}
	err := c.Call(ctx, "commands.list", params, &answer)
	return answer.Commands, err
}

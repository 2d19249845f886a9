package wire

import (
	"encoding/json"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/model"
)

// Namespace is the key in _meta that holds the extras. Each side announces that it understands
// them by putting it in the _meta of its capabilities.
const Namespace = "clawx"

// Meta is the _meta of an Update.
type Meta struct {
	Extras UpdateExtras `json:"clawx"`
}

// UpdateExtras say what ACP has no words for. All but the first two come on an Info update.
type UpdateExtras struct {
	// EntryID is the transcript entry of a chunk, or on an Info update of the turn's user message.
	EntryID string `json:"entryId,omitempty"`
	// Replace makes a chunk the whole text of its message. An empty one removes the message.
	Replace bool `json:"replace,omitempty"`
	// Replay says that the session is told again from its start.
	Replay *Replay `json:"replay,omitempty"`
	// Retell says that the last turn is told again from its start.
	Retell bool `json:"retell,omitempty"`
	// Turn is the new state of the last turn.
	Turn *Turn `json:"turn,omitempty"`
	// Compacted marks the place where the context was summarised.
	Compacted bool `json:"compacted,omitempty"`
}

// Replay opens the updates of a session/load.
type Replay struct {
	HasOlder bool `json:"hasOlder,omitempty"`
}

// State is the state of a turn.
type State string

// The states of a turn.
const (
	Running      State = "running"
	Reconnecting State = "reconnecting"
	Done         State = "done"
	Stopped      State = "stopped"
	Truncated    State = "truncated"
	Interrupted  State = "interrupted"
	Failed       State = "failed"
)

// Active reports whether a turn in this state has yet to end.
func (s State) Active() bool { return s == Running || s == Reconnecting }

// Turn says how a turn stands.
type Turn struct {
	State State `json:"state"`
	// Cause is why a turn failed, or why a running one is at an Attempt after the first.
	Cause   model.Cause `json:"cause,omitempty"`
	Message string      `json:"message,omitempty"`
	Attempt int         `json:"attempt,omitempty"`
	// MaxAttempts is 0 when unknown.
	MaxAttempts int `json:"maxAttempts,omitempty"`
}

// Mark returns an update that carries nothing but extras.
func Mark(extras UpdateExtras) Update { return Update{Kind: Info, Meta: Meta{Extras: extras}} }

// PromptMeta is the _meta of a prompt. The fields outside Extras are those of `openclaw acp`.
type PromptMeta struct {
	SessionKey string `json:"sessionKey,omitempty"`
	// MessageID names the turn, and must never be used for another.
	MessageID string       `json:"messageId,omitempty"`
	PrefixCwd *bool        `json:"prefixCwd,omitempty"`
	Extras    PromptExtras `json:"clawx,omitzero"`
}

// PromptExtras change what a prompt does.
type PromptExtras struct {
	// Rejoin sends nothing. It follows the turn that an earlier bridge began under the same MessageID.
	Rejoin bool `json:"rejoin,omitempty"`
}

// SessionKeyMeta is the key in the _meta of session/new that names the session.
const SessionKeyMeta = "sessionKey"

// LoadExtras come with session/load.
type LoadExtras struct {
	// Older asks for this many messages from before the usual start.
	Older int `json:"older,omitempty"`
}

// SessionExtras come with the answers to session/new, session/load and session/resume.
type SessionExtras struct {
	// Cwd is where the session's tools run, which for an existing session the client cannot change.
	Cwd string `json:"cwd"`
	// Unsent is true while the Gateway has no such session.
	Unsent bool `json:"unsent,omitempty"`
}

// PermissionExtras come with session/request_permission.
type PermissionExtras struct {
	// ID is the same each time that a request is put.
	ID       string `json:"id"`
	Question bool   `json:"question,omitempty"`
	FreeText bool   `json:"freeText,omitempty"`
	// Several says that the question is put again after each choice, until the answer is complete.
	Several bool `json:"several,omitempty"`
	// Secret asks that the answer not be shown.
	Secret bool `json:"secret,omitempty"`
}

// CommandInput is the rawInput of a request to run a command.
type CommandInput struct {
	Command string `json:"command"`
	Cwd     string `json:"cwd,omitempty"`
}

// AnswerExtras come with the answer to a question that takes free text. The outcome is "cancelled".
type AnswerExtras struct {
	Text string `json:"text"`
}

// Fault is the data of an error from the bridge.
type Fault struct {
	// Details repeats the message where `openclaw acp` has it.
	Details string `json:"details"`
	// Unsent says that the prompt never reached the agent.
	Unsent bool `json:"unsent,omitempty"`
	// Offline says that the Gateway could not be reached.
	Offline bool        `json:"offline,omitempty"`
	Cause   model.Cause `json:"cause,omitempty"`
}

// With returns a _meta that holds extras.
func With(extras any) sdk.Meta {
	raw, _ := json.Marshal(extras) // the types above always encode
	return sdk.Meta{Namespace: raw}
}

// From returns the extras in a _meta, and whether there were any.
func From[T any](meta sdk.Meta) (T, bool) {
	var extras T
	err := meta.Get(Namespace, &extras)
	return extras, err == nil
}

// MaxFileBytes is the Gateway's limit for a file, and for all the files that one message carries.
const MaxFileBytes = 18 << 20

// StoredMedia starts the address of a file that the Gateway keeps for a message.
const StoredMedia = "media://"

package api

import (
	"context"
	"time"

	"clawx/acp/model"
)

// Chats is the list of chats and their workspaces.
type Chats interface {
	// List returns the last known list, even before the Gateway is up.
	List() ChatList
	Rename(ctx context.Context, key, label string) error
	// Delete removes a chat, or clears it if it is an agent's main one.
	Delete(ctx context.Context, key string) error
	Pin(ctx context.Context, key string, pinned bool) error
	Archive(ctx context.Context, key string, archived bool) error
	// NameWorkspace gives a folder a display name; "" removes it.
	NameWorkspace(path, name string)
	NewSearch() Search
	// Skills lists an agent's enabled skills.
	Skills(ctx context.Context, agentID string) ([]Skill, error)
}

// ChatList is what the sidebar shows.
type ChatList struct {
	// Chats has pinned ones first, then the newest activity first. Archived ones are included.
	Chats []Chat
	// Workspaces has the default first, then recent folders and those of chats in natural order.
	Workspaces []Workspace
	// Agents has the default first.
	Agents []Agent
}

// Chat is one row of the list.
type Chat struct {
	Key, Title, AgentID string
	// Channel is "" unless the chat came from one.
	Channel string
	// Workspace is the Path of one of the list's Workspaces.
	Workspace string
	Updated   time.Time
	// Main marks an agent's main chat, which can be cleared but not deleted.
	Main             bool
	Busy, Unread     bool
	Pinned, Archived bool
	// Asking is true while a permission request waits in the chat.
	Asking bool
}

// Workspace is a folder that chats work in.
type Workspace struct {
	// Name is the user's name for the folder, else its last element.
	Path, Name       string
	Default, Missing bool
}

// Agent is an agent that can be chatted with.
type Agent struct {
	ID, Name string
}

// Skill is something that "/name" invokes.
type Skill struct {
	Name, Description string
}

// Conversations opens chats and talks in them. Keys are session keys.
type Conversations interface {
	Queues
	// New makes an unsent chat and returns its key. An empty agent or workspace means the default.
	New(agentID, workspace string) (key string)
	// Compose is New, unless an unsent chat of that agent still holds a draft. Such a chat is in no
	// list, so this is the only way back to it.
	Compose(agentID, workspace string) (key string)
	// MainKey returns the key of an agent's main chat.
	MainKey(agentID string) string
	// Open marks the chat as the one on screen ("" for none) and loads it unless it is in memory.
	// With the Gateway down, the load waits for it.
	Open(key string)
	// Last returns the chat that was last open, in this run or the one before, or "".
	Last() string
	// Reload repeats a failed load.
	Reload(key string)
	// LoadOlder extends a timeline that has older messages.
	LoadOlder(key string)
	Get(key string) Conversation
	// SetWorkspace moves an unsent chat to another folder.
	SetWorkspace(ctx context.Context, key, path string) error
	// Send shows the message at once, and clears the draft if the message begins with it. The turn
	// waits for the Gateway if need be. The channel delivers the turn once it has ended, and may be
	// ignored. A message that comes back to the draft delivers a failed turn with the reason.
	Send(key, text string, files ...*model.Attachment) (<-chan *model.Turn, error)
	Stop(key string)
	// Rewind removes the user's message with an EntryID and all after it, and sends text with its files.
	Rewind(ctx context.Context, key, entryID, text string) error
	// Fork is Rewind in a copy of the chat, whose key it returns.
	Fork(ctx context.Context, key, entryID, text string) (string, error)
	// Running counts the turns that have not ended, in all chats.
	Running() int
	Answer(key, permissionID string, answer model.Answer)
	SetOption(ctx context.Context, key, optionID, value string) error
	Draft(key string) string
	// SetDraft keeps the text across a quit or a crash.
	SetDraft(key, text string)
	// DraftFiles returns the paths that are attached to the draft. Send removes those that it takes.
	DraftFiles(key string) []string
	SetDraftFiles(key string, paths []string)
	// Prepare makes the file or folder at an absolute path ready for Send.
	Prepare(ctx context.Context, key, path string) (Prepared, error)
}

// Prepared is a file that can be sent.
type Prepared struct {
	File *model.Attachment
	// Size is that of the original, and -1 for a folder.
	Size int64
	// Outside marks a folder that the agent's file tools cannot read from this chat.
	Folder, Outside bool
}

// Conversation is the state of one chat.
type Conversation struct {
	Key, AgentID, Workspace string
	// Unsent is true until the first message; only then can Workspace change.
	Unsent bool
	// Loading is true while history is awaited.
	Loading bool
	// Err is why the last load failed. Timeline keeps what it had.
	Err *Error
	// Generation goes into a FileSession. It is 0 until the chat is loaded.
	Generation int
	// Timeline is never nil.
	Timeline *model.Timeline
	// Queue has the messages that wait for the reply to end, or while QueuePaused for the user.
	Queue       []Queued
	QueuePaused bool
}

// TurnEnded reports the end of a turn in a chat that is in memory, whoever began the turn.
type TurnEnded struct {
	Key, Title string
	Turn       *model.Turn
}

// PermissionRequested reports a request that has begun to wait for the user, in any chat.
type PermissionRequested struct {
	Key, Title string
	Permission *model.Permission
}

func (TurnEnded) event()           {}
func (PermissionRequested) event() {}

// The causes of a chat's errors.
const (
	CodeWorkspaceMissing    Code = "workspace-missing" // Detail is the folder's path
	CodeWorkspaceFixed      Code = "workspace-fixed"
	CodeAttachmentTooLarge  Code = "attachment-too-large" // Detail is the limit
	CodeAttachmentNotCopied Code = "attachment-not-copied"
	CodeAttachmentGone      Code = "attachment-gone" // Detail is its name
	CodeChatKey             Code = "chat-key"
	CodeChatGone            Code = "chat-gone"
	CodeChatBusy            Code = "chat-busy"
	CodeChatArchived        Code = "chat-archived"
	CodeLabelInUse          Code = "label-in-use"
	CodeMessageEmpty        Code = "message-empty"
	CodeMessageGone         Code = "message-gone"
	CodeMessageTooLong      Code = "message-too-long"
	CodeMessageRefused      Code = "message-refused" // Detail is the Gateway's reason
	CodeBridgeFailed        Code = "bridge-failed"   // Detail is the bridge's last words
)

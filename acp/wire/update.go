// Package wire holds what the client and the bridge say to each other beyond the SDK's types.
package wire

import (
	"bytes"
	"encoding/json"

	sdk "github.com/coder/acp-go-sdk"
)

// Kinds of Update.
const (
	UserChunk    = "user_message_chunk"
	AgentChunk   = "agent_message_chunk"
	ThoughtChunk = "agent_thought_chunk"
	ToolCall     = "tool_call"
	ToolUpdate   = "tool_call_update"
	Plan         = "plan"
	Commands     = "available_commands_update"
	Options      = "config_option_update"
	Info         = "session_info_update"
	Usage        = "usage_update"
)

// Notification is the params of session/update.
type Notification struct {
	SessionID string `json:"sessionId"`
	Update    Update `json:"update"`
}

// Update is every kind of session update in one struct. The SDK's union reads each one several
// times over and refuses kinds that it does not know; a replay has thousands.
type Update struct {
	Kind      string  `json:"sessionUpdate"`
	MessageID string  `json:"messageId,omitempty"`
	Content   Content `json:"content,omitzero"`

	ToolCallID string                 `json:"toolCallId,omitempty"`
	Title      string                 `json:"title,omitempty"`
	ToolKind   sdk.ToolKind           `json:"kind,omitempty"`
	Status     sdk.ToolCallStatus     `json:"status,omitempty"`
	Locations  []sdk.ToolCallLocation `json:"locations,omitempty"`
	RawInput   json.RawMessage        `json:"rawInput,omitempty"`
	RawOutput  json.RawMessage        `json:"rawOutput,omitempty"`

	Entries  []sdk.PlanEntry           `json:"entries,omitzero"`
	Commands []sdk.AvailableCommand    `json:"availableCommands,omitzero"`
	Options  []sdk.SessionConfigOption `json:"configOptions,omitzero"`
	Used     *int                      `json:"used,omitempty"`
	Size     int                       `json:"size,omitempty"`

	Meta Meta `json:"_meta,omitzero"`
}

// Content is one block in a chunk, and a list in a tool call.
type Content struct {
	Block *Block
	List  []ToolContent
}

// ToolContent is an entry of a tool call's content.
type ToolContent struct {
	Type    string `json:"type"`
	Content Block  `json:"content"`
}

// Types of Block.
const (
	BlockText     = "text"
	BlockImage    = "image"
	BlockLink     = "resource_link"
	BlockResource = "resource"
)

// Block is a piece of a message. Type says which fields are set.
type Block struct {
	Type     string    `json:"type"`
	Text     *string   `json:"text,omitempty"`
	Data     []byte    `json:"data,omitempty"`
	MimeType string    `json:"mimeType,omitempty"`
	URI      string    `json:"uri,omitempty"`
	Name     string    `json:"name,omitempty"`
	Resource *Resource `json:"resource,omitempty"`
}

// Resource is a file that comes inside a message, as Text or as Blob.
type Resource struct {
	URI      string `json:"uri"`
	MimeType string `json:"mimeType,omitempty"`
	Text     string `json:"text,omitempty"`
	Blob     []byte `json:"blob,omitempty"`
}

// Text returns a text block.
func Text(text string) Block { return Block{Type: BlockText, Text: &text} }

// String returns the text of a text block, and "" for any other.
func (b Block) String() string {
	if b.Text == nil {
		return ""
	}
	return *b.Text
}

// Chunk returns an update of one of the three chunk kinds.
func Chunk(kind, messageID string, block Block) Update {
	return Update{Kind: kind, MessageID: messageID, Content: Content{Block: &block}}
}

// MarshalJSON implements json.Marshaler.
func (c Content) MarshalJSON() ([]byte, error) {
	if c.Block != nil {
		return json.Marshal(c.Block)
	}
	return json.Marshal(c.List)
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Content) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, &c.List)
	}
	return json.Unmarshal(data, &c.Block)
}

// MaxTextBytes is the most text that a prompt may have.
const MaxTextBytes = 2 << 20

// Prompt is the params of session/prompt.
type Prompt struct {
	SessionID string     `json:"sessionId"`
	Blocks    []Block    `json:"prompt"`
	Meta      PromptMeta `json:"_meta,omitzero"`
}

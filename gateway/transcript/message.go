// Package transcript reads what a Gateway has stored of a session, and tells what a person wrote
// from what the runtime did.
package transcript

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// The roles of a Message.
const (
	RoleUser       = "user"
	RoleAssistant  = "assistant"
	RoleToolResult = "toolResult"
)

// Message is one row of a transcript.
type Message struct {
	Role           string  `json:"role"`
	Content        Content `json:"content"`
	IdempotencyKey string  `json:"idempotencyKey"`
	Display        *bool   `json:"display"`
	Provenance     struct {
		Kind       string `json:"kind"`
		SourceTool string `json:"sourceTool"`
	} `json:"provenance"`

	StopReason   string `json:"stopReason"`
	ErrorMessage string `json:"errorMessage"`
	// Abort marks the row that holds all the text of a stopped run.
	Abort *struct{} `json:"openclawAbort"`

	ToolCallID string          `json:"toolCallId"`
	ToolName   string          `json:"toolName"`
	IsError    bool            `json:"isError"`
	CustomType string          `json:"customType"`
	Details    json.RawMessage `json:"details"`

	// Delivery names the files that an assistant sent along, and Shown has their artifacts.
	Delivery struct {
		MediaURLs []string `json:"mediaUrls"`
	} `json:"openclawDelivery"`
	Shown []Shown `json:"openclawDisplayContent"`

	// Timestamp is when the message was begun, in Unix milliseconds.
	Timestamp int64  `json:"timestamp"`
	Record    Record `json:"__openclaw"`
	// Damaged marks a row that could not be read.
	Damaged bool `json:"-"`
}

// Record is the Gateway's bookkeeping for a row.
type Record struct {
	ID string `json:"id"`
	// Seq counts the transcript's rows from 1.
	Seq int `json:"seq"`
	// Time is in Unix milliseconds, by the Gateway's clock.
	Time  int64   `json:"recordTimestampMs"`
	Kind  string  `json:"kind"`
	RunID string  `json:"runId"`
	Media []Media `json:"media"`
}

// Media is a file that came with a user's message.
type Media struct {
	URL         string `json:"url"`
	ContentType string `json:"contentType"`
	FileName    string `json:"fileName"`
}

// Shown is a block of a message as it was delivered. An image describes its own Artifact.
type Shown struct {
	Type string `json:"type"`
	Artifact
	Attachment Artifact `json:"attachment"`
}

// Artifact is the Gateway's copy of a file. ID is "" if it made none.
type Artifact struct {
	ID       string `json:"artifactId"`
	Label    string `json:"label"`
	Alt      string `json:"alt"`
	MimeType string `json:"mimeType"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
}

// Content is a list of blocks, stored as such or as a plain string.
type Content []Block

// Block is a piece of Content. Type says which fields are set.
type Block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	Thinking  string          `json:"thinking,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]Block)(c))
	}
	*c = Content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

// Text joins the text blocks.
func (c Content) Text() string {
	var texts []string
	for _, block := range c {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Hidden reports whether the runtime keeps the row from people.
func (m *Message) Hidden() bool { return m.Display != nil && !*m.Display }

// wakeUps open the messages with which the runtime starts an agent by itself.
var wakeUps = []string{HeartbeatPoll, "[OpenClaw exec completion]", "[OpenClaw cron wake]", "[OpenClaw session event]"}

// HeartbeatPoll is the message of a scheduled check-in.
const HeartbeatPoll = "[OpenClaw heartbeat poll]"

// StartsTurn reports whether the row is a message from a person.
func (m *Message) StartsTurn() bool {
	if m.Role != RoleUser || m.Hidden() || m.Provenance.Kind == "inter_session" || m.Provenance.Kind == "internal_system" {
		return false
	}
	text := m.Content.Text()
	return !slices.ContainsFunc(wakeUps, func(opening string) bool { return strings.HasPrefix(text, opening) })
}

// Resumes reports whether the row starts the run that takes over after a restart.
func (m *Message) Resumes() bool { return m.Provenance.SourceTool == "main_session_restart_recovery" }

// MessageID returns the id that a user's row was sent with, which is also the id of its run.
// A row that had none goes by its entry id.
func (m *Message) MessageID() string {
	return cmp.Or(strings.TrimSuffix(m.IdempotencyKey, ":user"), m.Record.ID)
}

// envelope matches what the runtime and other bridges put in front of a person's words: a time,
// the working directory, and blocks of metadata about the sender.
var envelope = regexp.MustCompile(`^(?:\s*(?:` +
	`\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]*\] ?|` +
	`\[Working directory: [^\n]*\](?:\r?\n|$)|` +
	`[^\n]*(?:⟦openclaw:ctx⟧|\(untrusted[^)\n]*\):)\r?\n` + "```json" + `(?s:.*?)\n` + "```" + `))+\s*`)

// Typed returns a user's text without the envelope.
func Typed(text string) string {
	if !strings.HasPrefix(text, "[") && !strings.Contains(text, "```json") {
		return text
	}
	return text[len(envelope.FindString(text)):]
}

// Silent reports whether an assistant's text is one of the tokens that mean "nothing to say".
func Silent(text string) bool {
	text = strings.TrimSpace(text)
	return strings.EqualFold(text, "NO_REPLY") || text == "HEARTBEAT_OK"
}

// Headline returns the start of a text on one line, in at most limit characters.
func Headline(text string, limit int) string {
	const bytesPerCharacter = 8 // room for wide characters and runs of spaces
	line := []rune(strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), limit*bytesPerCharacter)], "")), " "))
	if len(line) > limit {
		return string(line[:limit-1]) + "…"
	}
	return string(line)
}

// Title makes a chat's title from a user's text.
func Title(text string) string { return Headline(NameLinks(Typed(text)), 80) }

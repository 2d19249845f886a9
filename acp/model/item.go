package model

// Item is one part of an assistant turn. Kind says which fields are set.
type Item struct {
	// ID is unique in its turn and never changes.
	ID   string
	Kind ItemKind
	// Text is Markdown for ItemText and ItemThought, and the content type for ItemUnsupported.
	Text       string
	Tool       *ToolCall
	Permission *Permission
	Plan       []PlanEntry
	Attachment *Attachment
}

// ItemKind tells the parts of a turn apart.
type ItemKind int

// The kinds of item.
const (
	ItemText ItemKind = iota
	ItemThought
	ItemTool
	ItemPermission
	ItemPlan
	ItemAttachment
	ItemCompaction // the context was summarised here
	ItemUnsupported
)

// Status is the progress of a tool call or plan entry, in ACP's words.
type Status string

// The statuses. A plan entry never fails.
const (
	StatusPending   Status = "pending"
	StatusRunning   Status = "in_progress"
	StatusCompleted Status = "completed"
	StatusFailed    Status = "failed"
)

// ToolCall is one use of a tool.
type ToolCall struct {
	ID string
	// Title is "name: arguments", or the name alone.
	Title  string
	Status Status
	// Input is the tool's arguments as JSON.
	Input string
	// Output is the tool's text result, or its error when Status is StatusFailed.
	Output string
}

// PlanEntry is one step of the agent's plan.
type PlanEntry struct {
	Text   string
	Status Status
}

// Permission is a request that waits for the user: an approval or a question.
type Permission struct {
	ID    string
	Title string
	// Command and Folder are the whole command and where it would run, for a command approval.
	Command, Folder string
	// Question is true when the agent asks for an answer, not for leave to act.
	Question bool
	// FreeText is true when a typed answer is accepted besides Options.
	FreeText bool
	// Several is true when an option is ticked rather than chosen.
	Several bool
	Options []PermissionOption
	State   PermissionState
	// Answer is set when State is PermissionAnswered.
	Answer Answer
}

// PermissionState says whether a request still waits.
type PermissionState int

// The states of a request.
const (
	PermissionPending PermissionState = iota
	PermissionAnswered
	PermissionCancelled
)

// PermissionOption is one button of a request.
type PermissionOption struct {
	ID, Name string
	Kind     OptionKind
}

// The IDs of the options that leave a question unanswered, and that end one with several answers.
const (
	OptionSkip = "skip"
	OptionDone = "done"
)

// Tick begins the name of an option that is among several answers so far.
const Tick = "✓ "

// OptionKind is what choosing an option does, in ACP's words.
type OptionKind string

// The kinds of option.
const (
	AllowOnce    OptionKind = "allow_once"
	AllowAlways  OptionKind = "allow_always"
	RejectOnce   OptionKind = "reject_once"
	RejectAlways OptionKind = "reject_always"
)

// Answer is the user's reply to a request: an option, or typed text.
type Answer struct {
	OptionID, Text string
}

// Attachment is an image or a linked file.
type Attachment struct {
	Name, MimeType, URI string
	// Data is the content, when it came inline.
	Data []byte
	// Artifact names the Gateway's copy, which serves where URI is out of reach.
	Artifact string
	// Width and Height are those that were declared for an image, or 0.
	Width, Height int
}

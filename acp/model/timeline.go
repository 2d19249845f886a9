// Package model holds the values that describe a conversation.
//
// Values are immutable once published. A change copies the path from the Timeline down to the
// changed Item and shares the rest, so pointer equality means "unchanged".
package model

import "time"

// Timeline is one session's conversation and the state that ACP reports for it.
type Timeline struct {
	Turns []*Turn
	// HasOlder reports that the session holds messages from before the first turn.
	HasOlder bool
	Commands []Command
	Options  []Option
	Usage    Usage
}

// Active returns the turn that has not ended, or nil.
func (t *Timeline) Active() *Turn {
	if t == nil || len(t.Turns) == 0 {
		return nil
	}
	if last := t.Turns[len(t.Turns)-1]; last.State.Active() {
		return last
	}
	return nil
}

// Turn is one user message and everything up to the next.
type Turn struct {
	// ID is unique in its timeline and never changes.
	ID string
	// User is nil for what precedes the first user message.
	User  *UserMessage
	Items []*Item
	// Files is what the turn's tools did to the workspace. The host fills it in, not the reducer.
	Files []*FileChange
	// Supplement is what the transcript adds that ACP does not carry, or nil. The host fills it in.
	Supplement *Supplement
	State      TurnState
	// Retry is set while the runtime retries the provider.
	Retry *Retry
	// Failure is set when State is TurnFailed.
	Failure *Failure
	// Started is zero for a replayed turn.
	Started time.Time
	// Took is zero until the turn ends, and when it is unknown.
	Took time.Duration
}

// TurnState says how far a turn has got, or how it ended.
type TurnState int

// The states of a turn.
const (
	TurnDone         TurnState = iota
	TurnWaiting                // held until the Gateway is ready
	TurnRunning                // sent
	TurnReconnecting           // accepted, but the Gateway is away
	TurnStopped                // the user stopped it
	TurnTruncated              // the model reached its token limit
	TurnInterrupted            // the Gateway did not come back
	TurnFailed
)

// Active reports whether the turn has yet to end.
func (s TurnState) Active() bool {
	return s == TurnWaiting || s == TurnRunning || s == TurnReconnecting
}

// UserMessage is what the user sent. Its text is shown literally.
type UserMessage struct {
	// EntryID is the transcript entry, once known.
	EntryID     string
	Text        string
	Attachments []*Attachment
}

// Cause classifies a provider failure.
type Cause string

// The causes of a failed or retried model call.
const (
	CauseAuth        Cause = "auth"
	CauseBilling     Cause = "billing"
	CauseRateLimit   Cause = "rate_limit"
	CauseContext     Cause = "context_length"
	CauseUnreachable Cause = "unreachable"
	CauseModel       Cause = "model_not_found"
	CauseOther       Cause = "other"
)

// Retry describes a model call that the runtime is trying again.
type Retry struct {
	Cause                Cause
	Attempt, MaxAttempts int
}

// Failure is why a turn failed. Message is the runtime's own wording.
type Failure struct {
	Cause   Cause
	Message string
}

// Command is a slash command that the agent accepts. Name has no slash.
type Command struct {
	Name, Description, Hint string
}

// The ids of the session options that the composer shows.
const (
	OptionModel    = "model"
	OptionThinking = "thought_level"
)

// Option is a per-session setting with a fixed set of choices.
type Option struct {
	ID, Name, Value string
	Choices         []Choice
}

// Choice is one value of an Option.
type Choice struct {
	Value, Name string
}

// Usage is how much of the context window is taken, in tokens. Size is 0 when unknown.
type Usage struct {
	Used, Size int
}

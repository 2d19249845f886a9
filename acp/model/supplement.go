package model

import "time"

// Supplement is what is known of a turn from outside ACP. It is kept in memory only.
type Supplement struct {
	// Took is the duration of a replayed turn, or 0.
	Took time.Duration
	// Attachments are the files that the assistant sent along.
	Attachments []*Attachment
	Images      []*ImageTask
	// Scheduled marks a turn that is told from a schedule's log of runs. Model is the one that ran it.
	Scheduled bool
	Model     string
}

// ImageTask is an image generation that a tool call started, and what has come of it.
type ImageTask struct {
	ToolCallID string
	Running    bool
	// Caption is the runtime's own words, unless ACP has delivered them. Uncaptioned is set when it had none.
	Caption     string
	Uncaptioned bool
	Images      []*Attachment
}

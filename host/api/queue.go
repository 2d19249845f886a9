package api

import "clawx/acp/model"

// Queues holds the messages that wait for a chat's reply to end. They go out one by one, in order.
// A queue pauses when a reply is stopped or fails, which includes a quit.
type Queues interface {
	// Enqueue is Send for a chat in which a reply may be under way.
	Enqueue(key, text string, files ...*model.Attachment) error
	// HoldQueued keeps a message, and those after it, from going out while it is being edited.
	HoldQueued(key, id string, held bool)
	EditQueued(key, id, text string) error
	RemoveQueued(key, id string)
	// MoveQueued moves a message by a number of places, to the front for a negative one.
	MoveQueued(key, id string, places int)
	// SendQueuedNow stops the reply under way and sends a message ahead of the others.
	SendQueuedNow(key, id string)
	ResumeQueue(key string)
}

// Queued is a message that waits.
type Queued struct {
	ID, Text string
	// Files has the paths of its attachments, which are read when it goes out.
	Files []string
}

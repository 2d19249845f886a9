package api

// Events delivers what happens in the host.
type Events interface {
	// Subscribe calls fn for each event, on the publisher's goroutine, until cancel is called.
	// fn must not block and must not call into the host.
	Subscribe(fn func(Event)) (cancel func())
}

// Event is one of the types below.
type Event interface{ event() }

// RuntimeChanged reports each change of Node, OpenClaw or the Gateway.
type RuntimeChanged struct{ Status RuntimeStatus }

// ProvidersChanged says that Providers.Accounts would now answer differently.
type ProvidersChanged struct{}

// ChatListChanged says that Chats.List would now answer differently.
type ChatListChanged struct{}

// ConversationChanged says that Conversations.Get would now answer differently for Key.
type ConversationChanged struct{ Key string }

// SendReturned says that a message never reached the Gateway and is back in the chat's draft.
type SendReturned struct {
	Key string
	Err error
}

// StoreFailed says that a background write of a draft or a preference failed. It is tried again.
type StoreFailed struct{ Err error }

// ShowRequested asks the window to come forward, on a page or a chat if one is named.
type ShowRequested struct {
	Page, Key string
	// Quietly leaves the window where it is, so that a terminal keeps the keyboard.
	Quietly bool
}

// The pages that ShowRequested can name.
const (
	PageModels   = "models"
	PageSettings = "settings"
)

// QuitRequested asks the app to quit without a question.
type QuitRequested struct{}

func (RuntimeChanged) event()      {}
func (ProvidersChanged) event()    {}
func (ChatListChanged) event()     {}
func (ConversationChanged) event() {}
func (SendReturned) event()        {}
func (StoreFailed) event()         {}
func (ShowRequested) event()       {}
func (QuitRequested) event()       {}

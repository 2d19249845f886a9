package api

import "context"

// SignIn adds provider accounts by a login in the browser. The Gateway leads, one step at a time,
// and keeps the tokens.
type SignIn interface {
	Options(ctx context.Context) ([]LoginOption, error)
	// Begin starts a login, and returns its name for Next and Cancel.
	Begin(ctx context.Context, option LoginOption) (session string, err error)
	// Next answers a step, or none for the id "", and waits for the one after it.
	Next(ctx context.Context, session, stepID string, answer any) (LoginStep, error)
	Cancel(ctx context.Context, session string) error
}

// LoginOption is a way to sign in to a provider.
type LoginOption struct{ ID, Provider, Label, Hint string }

// LoginStep is a step of a login. Its texts are the runtime's.
type LoginStep struct {
	// Done is set once the account is there, and nothing else is then.
	Done bool
	ID   string
	// Type says what the answer is: a string for "text", a Choice's Value for "select", a list of
	// them for "multiselect", true or false for "confirm", and nothing for any other.
	Type                        string
	Title, Message, Placeholder string
	Sensitive                   bool
	// Waiting is set for a step that the Gateway performs, which takes no answer.
	Waiting bool
	// URL is the login page, and Code what to enter there.
	URL, Code string
	Choices   []LoginChoice
}

// LoginChoice is an answer to a LoginStep.
type LoginChoice struct {
	Label string
	Value any
}

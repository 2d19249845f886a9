package api

import "context"

// Extensions reaches the actions that extensions have added to the host. Use it through an Action.
type Extensions interface {
	Has(action string) bool
	// Call fails as Unsupported for an action that nobody has added.
	Call(ctx context.Context, action string, input any) (any, error)
}

// Action is the name of an action, "module.action", with the types of its input and output.
type Action[In, Out any] string

// Call runs the action.
func (a Action[In, Out]) Call(ctx context.Context, extensions Extensions, input In) (Out, error) {
	result, err := extensions.Call(ctx, string(a), input)
	output, _ := result.(Out)
	return output, err
}

// CodeNoAction means that no extension offers the action in Detail.
const CodeNoAction Code = "no-action"

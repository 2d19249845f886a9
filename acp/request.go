package acp

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/jsonrpc"
	"clawx/acp/model"
	"clawx/acp/wire"
)

// Request is an agent's request for leave or for an answer. End it once, with Answer or Cancel.
type Request struct {
	Permission *model.Permission
	// Context ends with the request, also if the agent withdraws it or goes.
	Context context.Context
	// Secret says that a typed answer must not be shown.
	Secret bool
	call   *jsonrpc.Request
}

func newRequest(call *jsonrpc.Request, params *sdk.RequestPermissionRequest) *Request {
	extras, _ := wire.From[wire.PermissionExtras](params.Meta)
	var input wire.CommandInput
	raw, _ := params.ToolCall.RawInput.Value()
	_ = json.Unmarshal(raw, &input) // only a command has this input
	p := &model.Permission{
		ID: cmp.Or(extras.ID, rand.Text()), Command: input.Command, Folder: input.Cwd,
		Question: extras.Question, FreeText: extras.FreeText, Several: extras.Several,
	}
	p.Title, _ = params.ToolCall.Title.Value()
	for _, option := range params.Options {
		p.Options = append(p.Options, model.PermissionOption{ID: string(option.OptionId), Name: option.Name, Kind: model.OptionKind(option.Kind)})
	}
	return &Request{Permission: p, Context: call.Context, Secret: extras.Secret, call: call}
}

// Accepts reports whether answer is one that the request offers.
func (r *Request) Accepts(answer model.Answer) bool {
	if answer.OptionID == "" {
		return r.Permission.FreeText && strings.TrimSpace(answer.Text) != ""
	}
	return slices.ContainsFunc(r.Permission.Options, func(o model.PermissionOption) bool { return o.ID == answer.OptionID })
}

// Answer replies with an answer that the request accepts.
func (r *Request) Answer(answer model.Answer) {
	if answer.OptionID == "" {
		r.call.Reply(sdk.RequestPermissionResponse{Outcome: cancelled, Meta: wire.With(wire.AnswerExtras{Text: answer.Text})}, nil)
		return
	}
	selected := &sdk.RequestPermissionOutcomeSelected{OptionId: sdk.PermissionOptionId(answer.OptionID)}
	r.call.Reply(sdk.RequestPermissionResponse{Outcome: sdk.RequestPermissionOutcome{Selected: selected}}, nil)
}

// Cancel replies that no answer will come.
func (r *Request) Cancel() { r.call.Reply(sdk.RequestPermissionResponse{Outcome: cancelled}, nil) }

var cancelled = sdk.RequestPermissionOutcome{Cancelled: &sdk.RequestPermissionOutcomeCancelled{}}

package bridge

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/wire"
)

// The families of methods and events for approvals.
const (
	execApprovals   = "exec.approval"
	pluginApprovals = "plugin.approval"
)

const deny = "deny"

var decisions = []sdk.PermissionOption{
	{OptionId: "allow-once", Name: "Allow once", Kind: sdk.PermissionOptionKindAllowOnce},
	{OptionId: "allow-always", Name: "Always allow", Kind: sdk.PermissionOptionKindAllowAlways},
	{OptionId: deny, Name: "Deny", Kind: sdk.PermissionOptionKindRejectOnce},
}

type approval struct {
	ID      string `json:"id"`
	Request struct {
		SessionKey string   `json:"sessionKey"`
		AgentID    string   `json:"agentId"`
		ToolCallID string   `json:"toolCallId"`
		Allowed    []string `json:"allowedDecisions"`
		// Of a command.
		wire.CommandInput
		// Of a plugin.
		Title       string `json:"title"`
		Description string `json:"description"`
		Detail      string `json:"detail"`
	} `json:"request"`
}

type decision struct {
	ID       string `json:"id"`
	Decision string `json:"decision"`
}

func (q *requests) approve(family string, a approval) {
	what := a.Request
	params := sdk.RequestPermissionRequest{Meta: wire.With(wire.PermissionExtras{ID: a.ID})}
	params.ToolCall.ToolCallId = sdk.ToolCallId(cmp.Or(what.ToolCallID, a.ID))
	if family == execApprovals {
		input, _ := json.Marshal(what.CommandInput)
		params.ToolCall.Title, params.ToolCall.Kind = sdk.PatchSet("exec: "+what.Command), sdk.PatchSet(sdk.ToolKindExecute)
		params.ToolCall.RawInput = sdk.PatchSet(json.RawMessage(input))
	} else {
		params.ToolCall.Title = sdk.PatchSet(strings.TrimSpace(what.Title + "\n" + what.Description + "\n" + what.Detail))
	}
	for _, option := range decisions {
		if what.Allowed == nil || slices.Contains(what.Allowed, string(option.OptionId)) {
			params.Options = append(params.Options, option)
		}
	}
	q.admit(a.ID, what.SessionKey, what.AgentID, func(r *request) {
		q.ask(r, params, func(response sdk.RequestPermissionResponse) {
			q.resolve(r, family+".resolve", decision{ID: a.ID, Decision: cmp.Or(chosen(params, response), deny)})
		})
	})
}

// chosen returns the option that was selected, or "" if none of those offered was.
func chosen(params sdk.RequestPermissionRequest, response sdk.RequestPermissionResponse) string {
	for _, option := range params.Options {
		if selected := response.Outcome.Selected; selected != nil && selected.OptionId == option.OptionId {
			return string(option.OptionId)
		}
	}
	return ""
}

package bridge

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/wire"
)

// The families of methods and events for approvals.
const (
	execApprovals   = "exec.approval"
	pluginApprovals = "plugin.approval"
)

const (
	deny = "deny"
	skip = "skip"
)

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

type questionSet struct {
	ID         string `json:"id"`
	SessionKey string `json:"sessionKey"`
	AgentID    string `json:"agentId"`
	Questions  []struct {
		ID       string `json:"questionId"`
		Text     string `json:"question"`
		FreeText bool   `json:"isOther"`
		Secret   bool   `json:"isSecret"`
		Options  []struct {
			Label       string `json:"label"`
			Description string `json:"description"`
		} `json:"options"`
	} `json:"questions"`
}

type questionAnswers struct {
	ID      string   `json:"id"`
	Cancel  bool     `json:"cancel,omitempty"`
	Answers *answers `json:"answers,omitempty"`
}

type answers struct {
	ByQuestion map[string][]string `json:"answers"`
}

func (q *requests) question(set questionSet) {
	q.admit(set.ID, set.SessionKey, set.AgentID, func(r *request) { q.askFrom(r, set, 0, &answers{ByQuestion: map[string][]string{}}) })
}

// askFrom puts the questions of a set one by one. Skipping any of them skips the set.
func (q *requests) askFrom(r *request, set questionSet, next int, given *answers) {
	if next == len(set.Questions) {
		q.resolve(r, "question.resolve", questionAnswers{ID: set.ID, Answers: given})
		return
	}
	question := set.Questions[next]
	extras := wire.PermissionExtras{ID: set.ID + ":" + question.ID, Question: true, FreeText: question.FreeText || len(question.Options) == 0, Secret: question.Secret}
	params, title, labels := sdk.RequestPermissionRequest{Meta: wire.With(extras)}, question.Text, map[string]string{}
	for i, option := range question.Options {
		id := strconv.Itoa(i)
		labels[id] = option.Label
		params.Options = append(params.Options, sdk.PermissionOption{OptionId: sdk.PermissionOptionId(id), Name: option.Label, Kind: sdk.PermissionOptionKindAllowOnce})
		if option.Description != "" {
			title += "\n" + option.Label + ": " + option.Description
		}
	}
	params.Options = append(params.Options, sdk.PermissionOption{OptionId: skip, Name: "Skip", Kind: sdk.PermissionOptionKindRejectOnce})
	params.ToolCall = sdk.ToolCallUpdate{ToolCallId: sdk.ToolCallId(extras.ID), Title: sdk.PatchSet(title)}
	q.ask(r, params, func(response sdk.RequestPermissionResponse) {
		typed, _ := wire.From[wire.AnswerExtras](response.Meta)
		text := cmp.Or(labels[chosen(params, response)], typed.Text)
		if text == "" {
			q.resolve(r, "question.resolve", questionAnswers{ID: set.ID, Cancel: true})
			return
		}
		given.ByQuestion[question.ID] = []string{text}
		q.askFrom(r, set, next+1, given)
	})
}

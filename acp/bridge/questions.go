package bridge

import (
	"cmp"
	"slices"
	"strconv"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/model"
	"clawx/acp/wire"
)

type questionSet struct {
	ID         string `json:"id"`
	SessionKey string `json:"sessionKey"`
	AgentID    string `json:"agentId"`
	Questions  []struct {
		ID       string `json:"questionId"`
		Text     string `json:"question"`
		FreeText bool   `json:"isOther"`
		Secret   bool   `json:"isSecret"`
		Several  bool   `json:"multiSelect"`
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

// askFrom puts the questions of a set one by one. Skipping any of them skips the set. ACP has one
// option to an answer, so a question that takes several is put again, with ticks, until it is done.
func (q *requests) askFrom(r *request, set questionSet, next int, given *answers) {
	if next == len(set.Questions) {
		q.resolve(r, "question.resolve", questionAnswers{ID: set.ID, Answers: given})
		return
	}
	question := set.Questions[next]
	ticked := given.ByQuestion[question.ID]
	extras := wire.PermissionExtras{
		ID: set.ID + ":" + question.ID, Question: true,
		FreeText: question.FreeText || len(question.Options) == 0, Several: question.Several, Secret: question.Secret,
	}
	params, title, labels := sdk.RequestPermissionRequest{Meta: wire.With(extras)}, question.Text, map[string]string{}
	offer := func(id, name string, kind sdk.PermissionOptionKind) {
		params.Options = append(params.Options, sdk.PermissionOption{OptionId: sdk.PermissionOptionId(id), Name: name, Kind: kind})
	}
	for i, option := range question.Options {
		id, name := strconv.Itoa(i), option.Label
		if labels[id] = option.Label; slices.Contains(ticked, option.Label) {
			name = model.Tick + name
		}
		if offer(id, name, sdk.PermissionOptionKindAllowOnce); option.Description != "" {
			title += "\n" + option.Label + ": " + option.Description
		}
	}
	if len(ticked) > 0 {
		offer(model.OptionDone, "Done", sdk.PermissionOptionKindAllowOnce)
	}
	offer(model.OptionSkip, "Skip", sdk.PermissionOptionKindRejectOnce)
	params.ToolCall = sdk.ToolCallUpdate{ToolCallId: sdk.ToolCallId(extras.ID), Title: sdk.PatchSet(title)}
	q.ask(r, params, func(response sdk.RequestPermissionResponse) {
		typed, _ := wire.From[wire.AnswerExtras](response.Meta)
		option := chosen(params, response)
		switch text := cmp.Or(labels[option], typed.Text); {
		case option == model.OptionDone:
			next++
		case text == "":
			q.resolve(r, "question.resolve", questionAnswers{ID: set.ID, Cancel: true})
			return
		case !question.Several || option == "":
			given.ByQuestion[question.ID], next = append(ticked, text), next+1
		case slices.Contains(ticked, text):
			given.ByQuestion[question.ID] = slices.DeleteFunc(ticked, func(label string) bool { return label == text })
		default:
			given.ByQuestion[question.ID] = append(ticked, text)
		}
		q.askFrom(r, set, next, given)
	})
}

package chat_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"clawx/acp/model"
	"clawx/gateway"
	"clawx/host/api"
	"clawx/test/harness"
)

func TestChatsAreRenamedPinnedArchivedAndDeleted(t *testing.T) {
	t.Parallel()
	a, other, ctx := startApp(t), startApp(t), t.Context()
	first, second := a.newChat(), a.newChat()
	a.ask(first, "First of two")
	a.ask(second, "Second of two")
	// The other app knows only what the Gateway tells it.
	agrees := func(key string, holds func(api.Chat) bool) {
		t.Helper()
		for _, app := range []*app{a, other} {
			app.until("the list to change", func() bool { return holds(app.row(key)) })
		}
	}

	a.must(a.list.Rename(ctx, first, "  会議の メモ\n"))
	agrees(first, func(c api.Chat) bool { return c.Title == "会議の メモ" })
	if err := a.list.Rename(ctx, second, "会議の メモ"); !api.HasCode(err, api.CodeLabelInUse) {
		t.Errorf("a label in use gave %v", err)
	}
	a.must(a.list.Pin(ctx, first, true))
	agrees(first, func(c api.Chat) bool { return c.Pinned })
	if top := other.list.List().Chats[0]; top.Key != first {
		t.Errorf("the list begins with %+v", top)
	}
	a.must(a.list.Archive(ctx, first, true))
	agrees(first, func(c api.Chat) bool { return c.Archived && !c.Pinned })
	if _, err := a.Send(first, "hello"); !api.HasCode(err, api.CodeChatArchived) || len(a.open(first).Timeline.Turns) != 1 {
		t.Errorf("an archived chat should be readable and take no message: %v", err)
	}
	a.must(a.list.Archive(ctx, first, false))
	agrees(first, func(c api.Chat) bool { return c.Key != "" && !c.Archived })

	a.SetDraft(first, "unsaid")
	a.must(a.list.Delete(ctx, first))
	agrees(first, func(c api.Chat) bool { return c.Key == "" })
	if err := a.list.Pin(ctx, first, true); !api.HasCode(err, api.CodeChatGone) || a.Draft(first) != "" || a.Last() != "" {
		t.Errorf("a deleted chat: pinning gave %v, the draft is %q, the last chat %q", err, a.Draft(first), a.Last())
	}

	main := a.MainKey("")
	a.open(main)
	a.ask(main, "In the main chat")
	agrees(main, func(c api.Chat) bool { return c.Main && c.Title == "In the main chat" })
	a.must(a.list.Delete(ctx, main))
	a.until("the main chat to be cleared", func() bool { return len(a.Get(main).Timeline.Turns) == 0 })
	agrees(main, func(c api.Chat) bool { return c.Title != "In the main chat" })

	skills, err := a.list.Skills(ctx, "")
	if err != nil || !slices.ContainsFunc(skills, func(s api.Skill) bool { return s.Name == "clawhub" && s.Description != "" }) {
		t.Errorf("the skills are %v, %v", skills, err)
	}
}

func TestModelAndThinkingBelongToOneChat(t *testing.T) {
	t.Parallel()
	a, ctx := startApp(t), t.Context()
	value := func(key, id string) string {
		options := a.Get(key).Timeline.Options
		return options[slices.IndexFunc(options, func(o model.Option) bool { return o.ID == id })].Value
	}
	modelFor := func(key, text string) string {
		a.ask(key, text)
		return scripted.Requests(text)[0].Model
	}
	const usual, mini = harness.Provider + "/" + harness.ModelID, harness.Provider + "/" + harness.OtherModelID
	bystander, key := a.newChat(), a.newChat()
	a.must(a.SetOption(ctx, key, model.OptionModel, mini))
	a.must(a.SetOption(ctx, key, model.OptionThinking, "high"))
	if err := a.SetOption(ctx, key, model.OptionModel, "no/such"); err == nil || value(key, model.OptionModel) != mini {
		t.Errorf("an unknown model gave %v", err)
	}
	a.SetDraft(key, "Not yet")
	a.quit()
	a.start()
	a.runtime.Begin()
	a.open(bystander)
	if a.open(key); value(key, model.OptionModel) != mini || value(key, model.OptionThinking) != "high" {
		t.Errorf("after a restart the unsent chat has the options %+v", a.Get(key).Timeline.Options)
	}
	if mine, theirs := modelFor(key, "Which model, one?"), modelFor(bystander, "Which model, two?"); mine != harness.OtherModelID || theirs != harness.ModelID {
		t.Errorf("the chats used %s and %s", mine, theirs)
	}
	if a.reopen(key); value(key, model.OptionModel) != mini || value(key, model.OptionThinking) != "high" {
		t.Errorf("after a reload the options are %+v", a.Get(key).Timeline.Options)
	}
	a.must(a.SetOption(ctx, key, model.OptionModel, usual))
	var described struct {
		Session struct {
			Source string `json:"modelOverrideSource"`
		} `json:"session"`
	}
	a.must(gw.Call(ctx, "sessions.describe", gateway.SessionRef{Key: key}, &described))
	if got := modelFor(key, "Which model, three?"); got != harness.ModelID || described.Session.Source == "user" {
		t.Errorf("back on the default, the chat used %s by choice of %q", got, described.Session.Source)
	}
}

func TestAMissingFolderStopsItsChatUntilItIsBack(t *testing.T) {
	t.Parallel()
	a, folder := startApp(t), filepath.Join(t.TempDir(), "project")
	key := a.New("", "")
	a.open(key)
	if err := a.SetWorkspace(t.Context(), key, folder); !api.HasCode(err, api.CodeWorkspaceMissing) {
		t.Errorf("a folder that is not there gave %v", err)
	}
	if err := a.SetWorkspace(t.Context(), key, a.home); !api.HasCode(err, api.CodeWorkspaceUnsafe) {
		t.Errorf("the profile's own folder gave %v", err)
	}
	a.must(os.Mkdir(folder, 0o700))
	a.must(a.SetWorkspace(t.Context(), key, " "+folder+string(filepath.Separator)))
	a.ask(key, "Work here")
	folder = a.Get(key).Workspace
	a.list.NameWorkspace(folder, "Project")

	a.must(os.RemoveAll(folder))
	if turn := a.ask(key, "And again"); turn.State != model.TurnFailed || a.Draft(key) != "And again" || len(a.Get(key).Timeline.Turns) != 1 {
		t.Errorf("sending gave %q, and left the draft %q", story(turn), a.Draft(key))
	}
	if c := a.reopen(key); c.Err == nil || c.Err.Code != api.CodeWorkspaceMissing || !slices.Contains(a.list.List().Workspaces, api.Workspace{Path: folder, Name: "Project", Missing: true}) {
		t.Errorf("the chat is %+v, among %+v", c, a.list.List().Workspaces)
	}
	a.must(os.Mkdir(folder, 0o700))
	a.Reload(key)
	if c := a.open(key); c.Err != nil || len(c.Timeline.Turns) != 1 {
		t.Errorf("with the folder back, the chat is %+v", c)
	}
}

func TestNewModelsAndAgentsAreUsableAtOnce(t *testing.T) {
	a, ctx := startApp(t), t.Context()
	key := a.newChat()
	var config struct {
		Hash string `json:"hash"`
	}
	a.must(gw.Call(ctx, "config.get", args{}, &config))
	a.must(gw.Call(ctx, "config.patch", args{"baseHash": config.Hash, "raw": provider("added", scripted.URL())}, nil))
	a.until("the new model among the choices", func() bool {
		return slices.Contains(a.Get(key).Timeline.Options[0].Choices, model.Choice{Value: "added/scripted", Name: "scripted (added)"})
	})

	folder := filepath.Join(gw.Dir, "scout")
	a.must(gw.Call(ctx, "agents.create", args{"name": "Scout", "workspace": folder}, nil))
	a.until("the new agent", func() bool { return a.list.List().AgentName("scout") == "Scout" })
	main := a.MainKey("scout")
	a.Open(main)
	expect(t, a.ask(main, "Hello, Scout"), "user: Hello, Scout", "text: "+harness.DefaultReply, "done")
	a.until("its chat in the list", func() bool { return a.row(main).Title == "Hello, Scout" })
	if row, first := a.row(main), a.list.List().Agents[0]; !row.Main || row.Workspace != folder || a.Get(main).Workspace != folder || first.ID != "main" {
		t.Errorf("the row is %+v, and the first agent %+v", row, first)
	}
}

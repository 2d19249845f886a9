package chat_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/test/harness"
)

func TestAConversationStreamsWorksInItsFolderAndIsThereAfterARestart(t *testing.T) {
	t.Parallel()
	const plan = "Two steps:\n\n1. write\n2. check"
	afterThought, midReply := harness.NewGate(), harness.NewGate()
	scripted.On("take a note", slowly, think("A file will do."), hold(afterThought), say(plan),
		call("write", args{"path": "note.txt", "content": "milk\n"}), say("It is written."))
	scripted.On("run two commands", command("touch denied.txt"), harness.Then(), command("touch allowed.txt; echo made"), echo())
	scripted.On("tell a long tale", say("Reading."), call("read", args{"path": "note.txt"}), say("Once upon a time"), hold(midReply))
	a := startApp(t)
	folder := filepath.Join(t.TempDir(), "Zoë 山田 (R&D)")
	a.must(os.Mkdir(folder, 0o700))
	key := a.New("", "")
	a.open(key)
	a.must(a.SetWorkspace(t.Context(), key, folder))
	if a.row(key).Key != "" {
		t.Error("an unsent chat is in the list")
	}

	ended := a.send(key, "  Take a note\n")
	a.sees(key, "thought: A file will do.")
	afterThought.Open()
	turns := []*model.Turn{receive(t, ended)}
	expect(t, turns[0], "user: Take a note", "thought: A file will do.", "text: "+plan, "write: completed", "text: It is written.", "done")
	if tool := turns[0].Items[2].Tool; tool.Title != "write: note.txt" || !strings.Contains(tool.Input, `"milk\n"`) || turns[0].Took <= 0 {
		t.Errorf("the call is %+v, and the turn took %v", tool, turns[0].Took)
	}

	ended = a.send(key, "Run two commands")
	request := a.request(key)
	if workspace := a.Get(key).Workspace; request.Command != "touch denied.txt" || request.Folder != workspace || !a.row(key).Asking {
		t.Errorf("the request is %+v in %+v", request, a.row(key))
	}
	a.Answer(key, request.ID, deny)
	a.Answer(key, a.request(key).ID, allow)
	turns = append(turns, receive(t, ended))
	expect(t, turns[1], "user: Run two commands", "exec: failed", "request: deny", "exec: completed", "request: allow-once", "text: made", "done")
	for name, wanted := range map[string]bool{"note.txt": true, "allowed.txt": true, "denied.txt": false} {
		if _, err := os.Stat(filepath.Join(folder, name)); (err == nil) != wanted {
			t.Errorf("%s: %v", name, err)
		}
	}

	ended = a.send(key, "Tell a long tale")
	a.sees(key, "text: Once upon a time")
	a.Stop(key)
	turns = append(turns, receive(t, ended))
	expect(t, turns[2], "user: Tell a long tale", "text: Reading.", "read: completed", "text: Once upon a time", "stopped")
	if got := published(a, func(e api.TurnEnded) bool { return e.Key == key && e.Title == "Take a note" }); len(got) != 3 {
		t.Errorf("%d turns were announced as ended", len(got))
	}
	if !api.HasCode(a.SetWorkspace(t.Context(), key, t.TempDir()), api.CodeWorkspaceFixed) {
		t.Error("the folder of a sent chat could be changed")
	}
	a.until("the chat to be idle and measured", func() bool { return !a.row(key).Busy && a.Get(key).Timeline.Usage.Size > 0 })
	a.SetDraft(key, "and then\n続き")

	a.quit()
	a.start()
	if row := a.row(key); a.Last() != key || row.Title != "Take a note" || filepath.Base(row.Workspace) != filepath.Base(folder) || a.Draft(key) != "and then\n続き" {
		t.Errorf("before connecting, the last chat is %q with row %+v and draft %q", a.Last(), row, a.Draft(key))
	}
	a.runtime.Begin()
	replayed := a.open(key).Timeline.Turns
	if len(replayed) != len(turns) {
		t.Fatalf("%d turns were replayed", len(replayed))
	}
	for i, live := range turns {
		expect(t, replayed[i], slices.DeleteFunc(story(live), func(line string) bool { return strings.HasPrefix(line, "request") })...)
		if replayed[i].ID != live.ID || replayed[i].User.EntryID == "" || replayed[i].User.EntryID != live.User.EntryID {
			t.Errorf("turn %d was %s (%s) and is now %s (%s)", i, live.ID, live.User.EntryID, replayed[i].ID, replayed[i].User.EntryID)
		}
	}
}

func TestEachProtocolStreamsTheSameTurn(t *testing.T) {
	t.Parallel()
	scripted.On("look around", slowly, think("Where am I?"), say("Let me look.\n\n- first\n- then"), call("ls", args{"path": "."}), call("read", args{"path": "absent.txt"}),
		slowly, think("Nothing here."), say("It is empty."))
	a := startApp(t)
	for _, provider := range []string{harness.Provider, harness.ResponsesProvider, harness.AnthropicProvider} {
		key := a.newChat()
		a.must(a.SetOption(t.Context(), key, model.OptionModel, provider+"/"+harness.ModelID))
		turn := a.ask(key, "Look around")
		expect(t, turn, "user: Look around", "thought: Where am I?", "text: Let me look.\n\n- first\n- then", "ls: completed", "read: failed",
			"thought: Nothing here.", "text: It is empty.", "done")
		a.replays(key, turn)
	}
	var protocols []string
	for _, request := range scripted.Requests("Look around") {
		protocols = append(protocols, request.Protocol)
	}
	if protocols = slices.Compact(protocols); !slices.Equal(protocols, []string{harness.Completions, harness.Responses, harness.Anthropic}) {
		t.Errorf("the model was asked in %v", protocols)
	}
}

func TestThreeChatsStreamAtOnceWhileTheUserMovesAbout(t *testing.T) {
	t.Parallel()
	a, gate := startApp(t), harness.NewGate()
	var keys []string
	var ends []<-chan *model.Turn
	for i := range 3 {
		scripted.On(fmt.Sprint("count from ", i), slowly, say(fmt.Sprintf("Chat %d begins", i)), hold(gate), say(" and ends."))
		keys = append(keys, a.newChat())
		ends = append(ends, a.send(keys[i], fmt.Sprint("Count from ", i)))
	}
	for i, key := range keys {
		a.sees(key, fmt.Sprintf("text: Chat %d begins", i))
		before := a.lastTurn(key)
		if a.Open(key); a.Get(key).Loading || a.lastTurn(key).Started != before.Started {
			t.Errorf("coming back to chat %d did not show it as it was", i)
		}
		a.until("a busy mark", func() bool { return a.row(key).Busy })
	}
	if _, err := a.Send(keys[0], "more"); !api.HasCode(err, api.CodeChatBusy) || a.Running() != 3 {
		t.Errorf("with %d running, a second message gave %v", a.Running(), err)
	}
	gate.Open()
	for i, key := range keys {
		expect(t, receive(t, ends[i]), fmt.Sprint("user: Count from ", i), fmt.Sprintf("text: Chat %d begins and ends.", i), "done")
		onScreen := i == 2
		a.until("the right marks, and memory freed", func() bool {
			return !a.row(key).Busy && a.row(key).Unread != onScreen && (len(a.Get(key).Timeline.Turns) > 0) == onScreen
		})
	}
	if a.open(keys[0]); a.row(keys[0]).Unread {
		t.Error("an opened chat is still unread")
	}
}

func TestAMessageSentEarlyWaitsAndIsNeverLost(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.start()
	folder := t.TempDir()
	key := a.New("", folder)
	a.Open(key)
	a.SetDraft(key, "First thing ")
	a.send(key, "First thing")
	expect(t, a.lastTurn(key), "user: First thing", "waiting")
	if a.Draft(key) != "" || a.row(key).Title != "First thing" {
		t.Errorf("the draft is %q and the row %+v", a.Draft(key), a.row(key))
	}
	a.SetDraft(key, "Second thing")

	a.quit()
	a.start()
	if c := a.Get(a.Last()); c.Key != key || !c.Unsent || c.Workspace != folder || a.Draft(key) != "First thing\n\nSecond thing" || a.Compose("", "") != key {
		t.Fatalf("after a restart the chat is %+v, with the draft %q", c, a.Draft(key))
	}
	a.SetDraft(key, "")
	ended := a.send(key, "Never mind")
	a.Stop(key)
	if expect(t, receive(t, ended), "user: Never mind", "stopped"); a.Draft(key) != "Never mind" {
		t.Errorf("the draft is %q", a.Draft(key))
	}

	// As `clawx ask --chat` does it: a typed key, and no waiting for the load.
	typed, err := a.service.Key(" Long-Notes 研究\n")
	a.must(err)
	a.Open(typed)
	a.SetDraft(typed, "half a thought")
	ended = a.send(typed, "Are you there?")
	a.runtime.Begin()
	expect(t, receive(t, ended), "user: Are you there?", "text: "+harness.DefaultReply, "done")
	if typed != "agent:main:long-notes 研究" || a.Draft(typed) != "half a thought" || len(scripted.Requests("Never mind")) != 0 {
		t.Errorf("the key is %q and the draft %q", typed, a.Draft(typed))
	}
	a.Open("")
	a.until("the chat to be freed", func() bool { return len(a.Get(typed).Timeline.Turns) == 0 })
	a.Open(typed)
	a.ask(typed, "Still there?")
	if turns := a.Get(typed).Timeline.Turns; len(turns) != 2 {
		t.Errorf("a message sent during a load left %d turns", len(turns))
	}

	unknown := "agent:nobody:x"
	if turn := a.ask(unknown, "Hello?"); turn.Failure == nil || !strings.Contains(turn.Failure.Message, "nobody") || a.Draft(unknown) != "Hello?" {
		t.Errorf("a message to an unknown agent gave %+v, and left the draft %q", turn.Failure, a.Draft(unknown))
	}
}

func TestQuittingStopsTheTurn(t *testing.T) {
	t.Parallel()
	scripted.On("go on for ever", say("On and on"), hold(harness.NewGate()))
	a := startApp(t)
	key := a.newChat()
	a.send(key, "Go on for ever")
	a.sees(key, "text: On and on")
	a.quit()
	a.start()
	a.runtime.Begin()
	a.open(key)
	a.sees(key, "stopped")
	if a.Draft(key) != "" {
		t.Errorf("a message that had arrived came back as the draft %q", a.Draft(key))
	}
}

func TestPlansQuestionsAndCommands(t *testing.T) {
	t.Parallel()
	wrapped := func(tool string, input args) harness.Step { return call("tool_call", args{"id": tool, "args": input}) }
	question := func(id string) args {
		return args{"id": id, "header": id, "question": "Which " + id + "?", "options": []args{{"label": "Small"}, {"label": "Large"}}}
	}
	scripted.On("order a shirt", wrapped("progress_card", args{"plan": []args{{"step": "Ask", "status": "in_progress"}}}), harness.Then(),
		wrapped("ask_user", args{"questions": []args{question("size"), question("colour")}}), say("Ordered."))
	a := startApp(t)
	key := a.newChat()
	ended := a.send(key, "Order a shirt")
	size := a.request(key)
	if !size.Question || !size.FreeText || size.Title != "Which size?" || size.Options[1].Name != "Large" {
		t.Fatalf("the question is %+v", size)
	}
	a.Answer(key, size.ID, model.Answer{OptionID: "no such option"})
	a.Answer(key, size.ID, model.Answer{OptionID: size.Options[1].ID})
	a.Answer(key, a.request(key).ID, model.Answer{Text: "藍色"})
	turn := receive(t, ended)
	expect(t, turn, "user: Order a shirt", "progress_card: completed", "plan: [{Ask in_progress}]", "ask_user: completed", "request: 1", "request: 藍色", "text: Ordered.", "done")
	requests := scripted.Requests("Order a shirt")
	if result := requests[len(requests)-1].ToolResult; !strings.Contains(result, "size: Large") || !strings.Contains(result, "colour: 藍色") {
		t.Errorf("the model was told %s", result)
	}
	a.replays(key, turn)

	a.until("the commands", func() bool {
		return slices.ContainsFunc(a.Get(key).Timeline.Commands, func(c model.Command) bool { return c.Name == "compact" })
	})
	if turn = a.ask(key, "/compact"); turn.State != model.TurnDone || len(turn.Items) == 0 {
		t.Errorf("a command gave %q", story(turn))
	}
	var lines []string
	for _, turn := range a.reopen(key).Timeline.Turns {
		lines = append(lines, story(turn)...)
	}
	if !slices.Contains(lines, "compaction") {
		t.Errorf("the replay has no mark for the compaction: %q", lines)
	}
}

func TestAQuestionTakesSeveralAnswers(t *testing.T) {
	t.Parallel()
	question := args{"id": "top", "header": "Top", "question": "Which?", "multiSelect": true, "options": []args{{"label": "Ham"}, {"label": "Egg"}, {"label": "Leek"}}}
	scripted.On("order a pizza", call("tool_call", args{"id": "ask_user", "args": args{"questions": []args{question}}}), say("Ordered."))
	a := startApp(t)
	key := a.newChat()
	ended := a.send(key, "Order a pizza")
	for _, name := range []string{"Ham", "Egg", "Leek", "✓ Egg", "Done"} {
		request := a.request(key)
		at := slices.IndexFunc(request.Options, func(o model.PermissionOption) bool { return o.Name == name })
		if at < 0 {
			t.Fatalf("%s is not among %v", name, request.Options)
		}
		a.Answer(key, request.ID, model.Answer{OptionID: request.Options[at].ID})
	}
	expect(t, receive(t, ended), "user: Order a pizza", "ask_user: completed", "request: done", "text: Ordered.", "done")
	requests := scripted.Requests("Order a pizza")
	if result := requests[len(requests)-1].ToolResult; !strings.Contains(result, "Ham, Leek") {
		t.Errorf("the model was told %s", result)
	}
	if told := published(a, func(e api.PermissionRequested) bool { return e.Key == key }); len(told) != 1 {
		t.Errorf("one question was announced %d times", len(told))
	}
}

func TestLongChatsLoadWholeAndInPages(t *testing.T) {
	t.Parallel()
	a := startApp(t)
	if long := a.open(longChat).Timeline; len(long.Turns) != 1000 || long.HasOlder {
		t.Errorf("%d turns, older: %v", len(long.Turns), long.HasOlder)
	}
	a.until("a title from the first message", func() bool { return a.row(longChat).Title == "Question 1" })
	if huge := a.open(hugeChat).Timeline; len(huge.Turns) != 5000 || !huge.HasOlder {
		t.Fatalf("%d turns, older: %v", len(huge.Turns), huge.HasOlder)
	}
	a.LoadOlder(hugeChat)
	turns := a.open(hugeChat).Timeline.Turns
	if len(turns) != 5100 || a.Get(hugeChat).Timeline.HasOlder {
		t.Fatalf("%d turns after loading the older ones", len(turns))
	}
	for _, i := range []int{0, 99, 100, 5099} {
		expect(t, turns[i], fmt.Sprint("user: q", i), fmt.Sprint("text: a", i), "done")
	}
}

func TestALongToolResultIsWholeOnceTheTurnEnds(t *testing.T) {
	t.Parallel()
	a, content := startApp(t), strings.Repeat("a line of a long file\n", 500)+"THE END"
	scripted.On("read the long file", call("write", args{"path": "long.txt", "content": content}), harness.Then(), call("read", args{"path": "long.txt"}), say("Read."))
	turn := receive(t, a.send(a.newChat(), "Read the long file"))
	expect(t, turn, "user: Read the long file", "write: completed", "read: completed", "text: Read.", "done")
	if got := turn.Items[1].Tool.Output; got != content {
		t.Errorf("the result has %d bytes, want %d", len(got), len(content))
	}
}

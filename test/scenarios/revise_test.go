package scenarios

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/gateway"
	"clawx/test/harness"
)

func (u everyday) revising(t *testing.T, server *harness.Gateway) {
	chats, folder := u.Host.Conversations, u.story.TempDir()
	u.model.On("name a bird", harness.Once(harness.Say("A dodo."), harness.Done()), harness.Say("A wren."))
	u.Shortcut(fyne.KeyN)
	parent := chats.Last()
	if err := chats.SetWorkspace(t.Context(), parent, folder); err != nil {
		t.Fatal(err)
	}
	u.Send("Let us play")
	u.Send("Name a wombat")
	u.See("Let us play", harness.DefaultReply, "Name a wombat", harness.DefaultReply)
	u.AwaitReplies()

	u.Hover("Edit and resend")
	u.Screenshot("revise")
	u.Click("Edit and resend")
	u.See("not rolled back")
	u.Screenshot("revise-dialog")
	u.Fill("Text", " ")
	u.Click("Resend")
	u.See("The message is empty")
	u.Fill("Text", "Name a bird")
	u.Click("Resend")
	u.See("Name a bird", "A dodo.")
	u.AwaitReplies()
	u.Click("Retry this reply")
	u.See("not rolled back")
	u.Click("Retry")
	u.See("A wren.")
	u.AwaitReplies()
	u.SeeNo("A dodo.")

	if err := server.Call(t.Context(), "sessions.patch", map[string]string{"key": parent, "permissionMode": "read-only"}, nil); err != nil {
		t.Fatal(err)
	}
	u.Click("Fork into a new chat")
	u.Fill("Text", "Name a fish")
	u.Click("Send in a new chat")
	u.See("Name a fish", harness.DefaultReply)
	u.AwaitReplies()
	u.wantQuestions("Let us play", "Name a fish")
	fork, err := gateway.DescribeSession(t.Context(), server, chats.Last())
	if err != nil || fork.Key == parent || fork.PermissionMode != "read-only" || chats.Get(fork.Key).Workspace != folder {
		t.Errorf("the fork is %+v, %v", fork, err)
	}
	if u.See("Let us play (2)"); slices.ContainsFunc(u.model.Requests("Name a fish"), func(r harness.Request) bool { return len(r.Tools) == 0 }) {
		t.Error("the model was asked for a title")
	}
	u.open(parent)
	u.wantQuestions("Let us play", "Name a bird")
	u.See("A wren.")
	u.SeeNo("A dodo.")
}

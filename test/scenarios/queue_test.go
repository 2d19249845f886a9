package scenarios

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/test/driver"
	"clawx/test/harness"
)

// questions returns the user's messages in the open chat, once it has been replayed.
func (u everyday) questions() (texts []string) {
	chats := u.Host.Conversations
	key := chats.Last()
	u.WaitFor("the chat", func() bool { return !chats.Get(key).Loading })
	before := chats.Get(key).Generation
	chats.Reload(key)
	u.WaitFor("the replay", func() bool { return chats.Get(key).Generation > before })
	for _, turn := range chats.Get(key).Timeline.Turns {
		texts = append(texts, turn.User.Text)
	}
	return texts
}

func (u everyday) wantQuestions(want ...string) {
	u.T.Helper()
	if got := u.questions(); !slices.Equal(got, want) {
		u.T.Errorf("the chat holds %q, want %q", got, want)
	}
}

// fillQueue leaves a reply under way, with three messages behind it.
func (u everyday) fillQueue(note string) {
	gate := harness.NewGate()
	u.model.On("long job", harness.Say("Working on it"), harness.Hold(gate))
	u.model.On("slow job", harness.Say("Still at it"), harness.Hold(gate))
	u.Shortcut(fyne.KeyN)
	u.Send("Long job")
	u.See("Working on it")
	u.Send("Never mind")
	u.See("Queued: 1")
	u.Click("Remove from the queue")
	u.SeeNo("Queued:")

	u.Send("Step one")
	u.Send("Step three")
	if err := os.WriteFile(note, []byte("milk"), 0o600); err != nil {
		u.T.Fatal(err)
	}
	u.Host.Conversations.SetDraftFiles(u.Host.Conversations.Last(), []string{note})
	u.Fill("Message", "Step 2")
	u.See(filepath.Base(note))
	u.Click("Add to the queue")
	u.See("Queued: 3")
	u.Click("Edit the queued message")
	u.Fill("Text", "Step two")
	u.Click("Save")
	u.Click("Move up")
	u.Send("Slow job")
	u.See("Queued: 4", "Step one", "Step two", filepath.Base(note), "Step three", "Slow job")
	u.Screenshot("queue")
	u.Click("Send now")
	u.See("Still at it", "Queued: 3")
}

func (u everyday) queueAcrossARestart(t *testing.T, home string) {
	u.fillQueue(filepath.Join(t.TempDir(), "list.txt"))
	u.Quit()
	*u.App = *driver.Start(u.story, home)
	u.T = t
	u.See("Queue paused: 3", "Step one", "Step two", "list.txt", "Step three", "Gateway ready")
	u.Screenshot("queue-paused")
	u.Click("Resume")
	u.SeeNo("Queue")
	u.AwaitReplies()
	u.wantQuestions("Long job", "Slow job", "Step one", "Step two", "Step three")
	if files := u.Host.Conversations.Get(u.Host.Conversations.Last()).Timeline.Turns[3].User.Attachments; len(files) != 1 {
		t.Errorf("the second message has the files %v", files)
	}
}

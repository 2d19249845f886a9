package scenarios

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"clawx/host/local"
	"clawx/test/driver"
	"clawx/test/harness"
)

// everyday is a user who attaches to a Gateway with two agents and some history.
type everyday struct {
	*driver.App
	model *harness.Model
	// story is the whole test, which an app that a step starts must last for.
	story *testing.T
}

func TestEverydayUse(t *testing.T) {
	model, home := newModel(t), driver.NewProfile(t)
	gateway, err := harness.NewGateway(model.Config())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(gateway.Close)
	sessions := []harness.Session{harness.LongSession("agent:main:long", 80)}
	for i := range 7 {
		sessions = append(sessions, harness.Session{Key: fmt.Sprint("agent:main:old-", i), Turns: []harness.Exchange{{User: fmt.Sprint("Old topic ", i), Assistant: "Noted."}}})
	}
	if err := harness.SeedSessions(t.Context(), gateway.StateDir, sessions...); err != nil {
		t.Fatal(err)
	}
	if err := gateway.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := gateway.Call(t.Context(), "agents.create", map[string]string{"name": "scout", "workspace": t.TempDir()}, nil); err != nil {
		t.Fatal(err)
	}
	user := everyday{driver.Start(t, home), model, t}
	user.Host.Gateways.Stop() // the app's own would only compete for the processor

	step(t, user.App, "attaching in the wizard", func(*testing.T) {
		user.Click("Attach to a Gateway")
		user.Fill("Address", gateway.URL)
		user.Fill("Token", "not-the-token")
		user.Click("Connect")
		user.See("The Gateway refused the token")
		user.Fill("Token", gateway.Token)
		user.Click("Connect")
		user.See("Welcome to ClawX", "Gateway ready")
		user.Click("Next")
		user.Click("Start chatting")
	})
	step(t, user.App, "the sidebar", user.sidebar)
	step(t, user.App, "three chats at once", user.threeChats)
	step(t, user.App, "drafts and places", user.draftsAndPlaces)
	step(t, user.App, "the composer's pickers", user.pickers)
	step(t, user.App, "the command line", user.commandLine)
	step(t, user.App, "the queue", func(t *testing.T) { user.queueAcrossARestart(t, home) })
	step(t, user.App, "finding", user.finding)
	step(t, user.App, "edit, retry and fork", func(t *testing.T) { user.revising(t, gateway) })
	step(t, user.App, "the palette", user.palette)
	step(t, user.App, "exporting", user.exporting)
	step(t, user.App, "settings", user.settings)
}

func (u everyday) open(target string) {
	u.T.Helper()
	if err := u.Command.Show(u.T.Context(), target); err != nil {
		u.T.Fatal(err)
	}
	u.WaitFor(target, func() bool { return strings.HasSuffix(u.Host.Conversations.Last(), target) })
}

func (u everyday) menu(chat, action string) {
	u.T.Helper()
	u.Hover(chat)
	u.Click("More")
	u.Click(action)
}

func (u everyday) sidebar(*testing.T) {
	u.See("Default workspace", "8")
	u.Click("Load more")
	u.SeeNo("Load more")

	u.menu("Old topic 1", "Rename")
	u.Type("会議メモ")
	u.Press(fyne.KeyReturn)
	u.menu("Old topic 2", "Rename")
	u.Type("会議メモ")
	u.See("[会議メモ]")
	u.Press(fyne.KeyReturn)
	u.See("<Rename: 会議メモ>", "already")
	u.Press(fyne.KeyEscape)

	u.menu("Old topic 2", "Pin")
	u.See("[Pinned]", "[Old topic 2]", "[Default workspace]")
	u.menu("Old topic 3", "Archive")
	u.SeeNo("Old topic 3")
	u.Click("Archived")
	u.See("[Archived]", "[Old topic 3]")

	u.Click("Old topic 4")
	u.See("Noted.")
	u.menu("Old topic 4", "Delete")
	u.See("keeps a compressed copy")
	u.Click("Delete")
	u.See("What can I do for you?")
	u.SeeNo("Old topic 4")
}

func (u everyday) threeChats(t *testing.T) {
	gate, names := harness.NewGate(), []string{"Ant", "Bee", "Cat"}
	for _, name := range names {
		u.model.On("about "+name, harness.Pace(3, 10*time.Millisecond), harness.Say(name+" begins"), harness.Hold(gate), harness.Say(" and ends."))
		u.Shortcut(fyne.KeyN)
		u.Send("About " + name)
		u.See(name + " begins")
	}
	u.Click("Settings")
	u.Click("About Ant")
	if !u.Shows("Ant begins", "sec elapsed") {
		t.Errorf("on return the window shows:\n%s", u.Screen())
	}
	u.Send("And then?")
	u.See("Queued: 1", "And then?", "<Message: >")
	u.Type("too early")
	gate.Open()
	u.AwaitReplies()
	for _, name := range names {
		u.Click("About " + name)
		u.See(name + " begins and ends.")
	}
}

func (u everyday) draftsAndPlaces(t *testing.T) {
	u.open("agent:main:long")
	u.Click("Your questions")
	items := strings.Split(u.Screen(), "\n")
	u.Click(items[9])
	u.See("[Back to bottom]")
	u.Fill("Message", "first line")
	u.Click("About Ant")
	u.See("<Message: too early>")
	u.open("agent:main:long")
	u.See(items[9], "[Back to bottom]", "<Message: first line>")
	if draft := u.Host.Conversations.Draft("agent:main:long"); draft != "first line" {
		t.Errorf("the stored draft is %q", draft)
	}
}

func (u everyday) pickers(t *testing.T) {
	u.Shortcut(fyne.KeyN)
	u.Click("Model")
	u.Click(harness.OtherModelID + " (" + harness.Provider + ")")
	u.See("[Model]", harness.OtherModelID)

	u.Click("Skills")
	u.Type("weath")
	u.Press(fyne.KeyReturn)
	u.Type("x")
	u.See("<Message: /weather  x>")
	u.Press(fyne.KeyBackspace, fyne.KeyBackspace)
	u.See("<Message: >")

	u.Type("／stat")
	u.Press(fyne.KeyReturn)
	u.See("<Message: /status >")

	u.Send("Which model?")
	u.AwaitReplies()
	if got := u.model.Requests("Which model?")[0].Model; got != harness.OtherModelID {
		t.Errorf("the request went to %q", got)
	}

	u.Type("@sc")
	u.Press(fyne.KeyReturn)
	u.See("@scout", "<Message: >")
	u.Send("Hello scout")
	u.See("Hello scout", harness.DefaultReply)
	u.AwaitReplies()
	if key := u.Host.Conversations.Last(); key != "agent:scout:main" {
		t.Errorf("the open chat is %q", key)
	}
}

func (u everyday) commandLine(t *testing.T) {
	ask := func(key, text string) (printed string, err error) {
		done := make(chan struct{})
		go func() {
			defer close(done)
			err = u.Command.Ask(t.Context(), local.Message{Key: key, Text: text}, func(out local.Output) { printed += out.Text })
		}()
		u.WaitFor("clawx ask", func() bool {
			select {
			case <-done:
				return true
			default:
				return false
			}
		})
		return printed, err
	}
	u.model.On("from a script", harness.Think("Hidden."), harness.Pace(5, 10*time.Millisecond), harness.Say("Printed **as is**."))
	if printed, err := ask(" Long ", "From a script"); printed != "Printed **as is**.\n" || err != nil {
		t.Errorf("got %q, %v", printed, err)
	}
	u.See("<Message: first line>")

	u.model.On("be refused", harness.Fail(400, "no thank you"))
	if printed, err := ask("refusal", "Be refused"); printed != "" || err == nil {
		t.Errorf("a failed turn gave %q, %v", printed, err)
	}
	u.See("Be refused", "[Retry]")
	if err := u.Command.Show(t.Context(), "setings"); err == nil || !strings.Contains(err.Error(), "neither a page") {
		t.Errorf("a mistyped page gave %v", err)
	}
}

func (u everyday) settings(t *testing.T) {
	u.Shortcut(fyne.KeyComma)
	u.Click("Ctrl Enter")
	u.Click("Dark")
	u.Click("Русский")
	u.See("Новый чат", "Настройки")
	u.Click("English")
	u.Shortcut(fyne.KeyN)
	u.Send("one")
	u.Type("two")
	u.See("<Message: one\ntwo>")
	u.Shortcut(fyne.KeyReturn)
	u.AwaitReplies()
	if len(u.model.Requests("one\ntwo")) == 0 {
		t.Error("Ctrl+Enter sent nothing")
	}
}

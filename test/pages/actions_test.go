package pages

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"clawx/host"
	"clawx/host/api"
	"clawx/test/driver"
	"clawx/test/harness"
	"clawx/ui/loop"
)

// BenchmarkActions times what a user does, once each, from the last key or click until the window
// has the result. The model answers at once, so what is left is the app and its Gateway.
func BenchmarkActions(b *testing.B) {
	for _, chats := range []int{50, 500} {
		b.Run(fmt.Sprint(chats, " chats"), func(b *testing.B) { timeActions(b, chats) })
	}
}

// oldChats returns chats of 10 turns, after one of four times as many turns as there are chats.
func oldChats(b *testing.B, count int) (sessions []harness.Session) {
	manual, err := harness.Manual()
	check(b, err)
	next := 0
	for i := range count {
		session := harness.Session{Key: fmt.Sprint("agent:main:old", i)}
		turns := 10
		if i == 0 {
			turns = 4 * count
		}
		for turn := range turns {
			page := manual[next%len(manual)]
			text := page.Source[:min(len(page.Source), 1000)]
			text = text[:strings.LastIndexByte(text, '\n')+1]
			session.Turns, next = append(session.Turns, harness.Exchange{User: fmt.Sprintf("Question %d on %s", turn, page.Path), Assistant: text}), next+1
		}
		sessions = append(sessions, session)
	}
	sessions[count/2].Turns[0].User = "来週の棚卸しについて"
	return sessions
}

func timeActions(b *testing.B, chats int) {
	u := newUser(b, harness.Unbuffered)
	check(b, harness.SeedSessions(b.Context(), filepath.Join(u.home, "openclaw"), oldChats(b, chats)...))
	u.App = driver.Start(b, u.home) // the first start fills Node's compile cache
	u.awaitGateway()
	u.Quit()
	timed := func(what string, do func()) {
		began := time.Now()
		do()
		fmt.Printf("%7.2f s  %s\n", time.Since(began).Seconds(), what)
	}
	clicking := func(what, control string, shows ...string) {
		timed(what, func() {
			u.Click(control)
			u.See(shows...)
		})
	}
	submitting := func(what, button string) { timed(what, func() { u.submit(button) }) }

	timed("launch to the first reply, with a cold Gateway", func() {
		u.App = driver.Start(b, u.home)
		u.See("<Message")
		u.ask("first", "first")
	})
	u.patiently("the titles", func() bool { return !slices.ContainsFunc(u.Host.Chats.List().Chats, untitled) })
	timed("a reply in a new chat", func() { u.chatAnew("second") })
	for i, turns := range []int{10, 4 * chats} {
		key := fmt.Sprint("agent:main:old", 1-i)
		timed(fmt.Sprintf("open a chat of %d turns", turns), func() {
			u.open(key)
			u.WaitFor("its turns", func() bool {
				return len(u.Host.Conversations.Get(key).Timeline.Turns) == turns && u.Shows("[Retry this reply]")
			})
		})
	}
	u.Click("Export this chat")
	clicking("export it as a web page", "Export as a web page", ".html")
	timed("a reply in it", func() { u.ask("third", "third") })
	u.Click("Fork into a new chat")
	u.Fill("Text", "fourth")
	clicking("fork it, to the reply", "Send in a new chat", "fourth", harness.DefaultReply)
	u.AwaitReplies()
	u.Click("Edit and resend")
	u.Fill("Text", "fifth")
	clicking("edit and resend in it, to the reply", "Resend", "fifth", harness.DefaultReply)
	u.AwaitReplies()
	u.Shortcut(fyne.KeyK)
	timed("search all chats for a Japanese word, to the end", func() {
		u.Type("棚卸")
		u.See("Messages", "来週の棚卸し")
		u.SeeNo("Searching")
	})
	u.Press(fyne.KeyEscape)

	for _, page := range host.Pages {
		timed("open "+page+" with its data", func() {
			u.open(page)
			u.WaitFor("the data", loop.Idle)
		})
	}
	timed("add a provider and make it the default", func() { u.addProvider("Lab", u.model.URL(), "OpenAI Responses") })
	u.open("agents", "Add agent")
	u.Click("Add agent")
	u.Fill("Name", researcher)
	submitting("add an agent", "Create")
	u.Hover(researcher)
	u.Click("Delete")
	submitting("delete it", "Delete")
	u.open("channels", "Add a channel")
	u.Click("Telegram")
	u.fillBot(harness.TelegramToken)
	clicking("add Telegram, until it is connected", "Save", "Connected")
	u.open("cron", "New task")
	u.Click("New task")
	u.Fill("Name", "Brief")
	u.Fill("Prompt", "brief me")
	submitting("add a task", "Save")
	clicking("run it", "Run now", "Succeeded")
	u.open("settings", "Skill review")
	clicking("change a setting of the agents", "Skill review", "Skill review: On")
	u.Click("Developer mode")
	clicking("run the doctor", "Run Doctor", "Exit code")
	u.Press(fyne.KeyEscape)
	pid := u.awaitGateway()
	timed("restart the Gateway", func() {
		u.Click("Restart")
		u.WaitFor("another process", func() bool { return u.Host.Runtime.Status().Gateway.PID != pid })
		u.awaitGateway()
	})
	timed("quit", u.Quit)
	b.ReportMetric(0, "ns/op")
}

func untitled(chat api.Chat) bool { return chat.Title == "" || chat.Title == chat.Key }

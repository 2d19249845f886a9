package pages

import (
	"fmt"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/test/harness"
	"clawx/ui/kit"
	w "clawx/ui/widgets"
)

// writeToBot sends a message from Telegram, waits for the reply, and returns the model that gave it.
func (u *user) writeToBot(text string) string {
	u.T.Helper()
	u.model.On(text, harness.Say("Answer to "+text))
	u.telegram.Write(text)
	u.patiently("the reply on Telegram", func() bool { return u.telegram.Got("Answer to " + text) })
	u.patiently("the chat to stop being busy", func() bool {
		return !slices.ContainsFunc(u.Host.Chats.List().Chats, func(chat api.Chat) bool { return chat.Busy })
	})
	return u.model.Requests(text)[slices.IndexFunc(u.model.Requests(text), func(r harness.Request) bool { return len(r.Tools) > 0 })].Model
}

func (u *user) fillBot(token string) {
	u.T.Helper()
	u.Fill("Bot token", token)
	u.Click("Advanced")
	u.Fill("API Root URL", u.telegram.URL)
}

func (u *user) addTelegram(t *testing.T) {
	u.Shortcut(fyne.Key3)
	u.Click("Telegram")
	u.See("@BotFather", "Who may message it")
	u.Screenshot("channel-new")
	u.fillBot(harness.TelegramToken + " ")
	u.submit("Save")
	u.See("Telegram", "default", "Connected", "People I approve")

	u.telegram.Write("let me in")
	u.See(fmt.Sprint(harness.TelegramUser), "yuki")
	u.Screenshot("channels")
	u.Click("Approve")
	u.SeeNo("[Approve]")
	if model := u.writeToBot("hello bot"); model != harness.ModelID || len(u.model.Requests("let me in")) > 0 {
		t.Errorf("%s answered, or a stranger was heard", model)
	}
	chats := u.Host.Chats.List().Chats
	u.open(chats[max(0, slices.IndexFunc(chats, func(c api.Chat) bool { return c.Channel == "telegram" }))].Key, "hello bot", "Answer to hello bot")

	u.open("channels", "Add account")
	u.choose("Answered by", researcher)
	u.See("Connected", researcher, "[Edit]")
	if model := u.writeToBot("hello again"); model != harness.OtherModelID {
		t.Errorf("after rebinding, %s answered", model)
	}
	u.Click("Edit")
	u.save()
	u.Click("Edit")
	u.Click("Advanced")
	u.Fill("API Root URL", u.telegram.URL+"/")
	u.save("telegram.accounts.default.apiRoot")
	u.choose("More actions", "Validate")
	u.See("Telegram accepts")
}

func (u *user) breakTelegram(t *testing.T) {
	u.open("channels", "Add account")
	u.Click("Add account")
	u.Fill("Account ID", "Spare")
	u.fillBot(harness.TelegramToken)
	u.ClickFirst("Save")
	u.See("already uses this bot", "default")
	u.Fill("Bot token", badToken)
	u.submit("Save")
	u.patiently("the refusal", func() bool {
		return u.Shows("spare", "Error", "401") && u.Host.Runtime.Status().Gateway.Health.State == api.Degraded
	})
	u.Screenshot("channels-degraded")
	u.open("agent:main:still", "<Message")
	u.ask("are you there", "are you there")

	u.open("channels", "Add account", "spare")
	for _, id := range []string{"spare", "Add account"} {
		u.Click("Delete")
		u.submit("Delete")
		u.SeeNo(id)
	}
	if doc := u.config(); len(doc.ChannelIDs())+len(doc.List("bindings")) > 0 {
		t.Errorf("left behind: %v, %v", doc["channels"], doc["bindings"])
	}
}

const badToken = "654321:a-token-that-nobody-knows-9876543210"

func (u *user) everyChannelHasAForm(t *testing.T) {
	channels, err := u.Host.Channels.List(t.Context())
	check(t, err)
	described := 0
	for _, channel := range channels {
		form, err := u.Host.Channels.Form(t.Context(), api.Sender{Channel: channel.ID})
		if check(t, err); len(form.Fields) > 0 {
			described++
		}
		f := kit.NewForm(nil)
		inputs, _ := f.Generate(form.Fields)
		dialog := w.ShowDialog(channel.Name, 600, inputs)
		if u.Shows("[Advanced]") {
			u.Click("Advanced")
		}
		for _, field := range form.Fields {
			if !u.Shows(kit.Known("field."+field.Key, field.Label)) {
				t.Errorf("the form of %s lacks %s", channel.ID, field.Key)
			}
		}
		dialog.Close()
	}
	// The rest are vendors' plugins, which bring their schema along.
	if described < 25 {
		t.Errorf("%d of %d channels have fields", described, len(channels))
	}
}

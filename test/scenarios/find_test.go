package scenarios

import (
	"testing"

	"fyne.io/fyne/v2"

	"clawx/test/harness"
)

func (u everyday) finding(*testing.T) {
	u.model.On("plan the trip", harness.Say("明日は**東京**で会議です。\n\n| Stop | Day |\n|---|---|\n| Tokyo | 1 |\n| Kyoto, after TOKYO | 2 |"))
	u.Shortcut(fyne.KeyN)
	u.Send("Plan the trip to Tokyo")
	u.See("Kyoto")
	u.AwaitReplies()
	u.Shortcut(fyne.KeyF)
	u.Type("toky")
	u.See("1 of 3")
	u.Press(fyne.KeyReturn)
	u.See("2 of 3")
	u.Screenshot("find")
	u.Fill("Find in this chat", "京で会")
	u.See("1 of 1")
	u.Type("x")
	u.See("No matches")
	u.Press(fyne.KeyEscape)
	u.SeeNo("<Find in this chat")
}

func (u everyday) palette(*testing.T) {
	ask := func(query string) {
		u.Shortcut(fyne.KeyK)
		u.Type(query)
	}
	ask("京で会")
	u.See("Messages", "Plan the trip to Tokyo", "明日は東京で会議です")
	u.Screenshot("palette")
	u.Press(fyne.KeyReturn)
	u.See("<Find in this chat: 京で会>", "1 of 1", "明日は東京で会議です")

	ask("wombat") // the Gateway's index still has the message that was edited away
	u.See("No matches")
	u.Press(fyne.KeyEscape)

	ask("QUESTION 7")
	u.See("Messages", "Question 79")
	u.Press(fyne.KeyReturn)
	u.See("<Find in this chat: QUESTION 7>", "11 of 11", "Question 79")

	ask("bee about")
	u.Press(fyne.KeyReturn)
	u.See("Bee begins and ends.")
	ask("")
	u.Screenshot("palette-empty")
	u.Type("gateway")
	u.Press(fyne.KeyReturn)
	u.See("General", "Theme")
	ask("new chat")
	u.Press(fyne.KeyReturn)
	u.See("What can I do for you?")
}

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

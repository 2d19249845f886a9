package transcript

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/test/replies"
)

func randomTurns(random *rand.Rand) (turns []*model.Turn) {
	texts := []string{"", "-", "---", "```\n```", "> 1. [a](https://a.example) $x$", "שלום **12** a", "![a](b)", "|a|\n|-|", "$$\\x$$"}
	for n := range random.IntN(5) {
		turn := replies.Turn(n+random.IntN(2)*10, replies.Reply(random.IntN(1500), 1+n))
		turn.State = model.TurnState(random.IntN(8))
		for i := range random.IntN(5) {
			item := call(strconv.Itoa(i), []model.Status{model.StatusRunning, model.StatusFailed}[random.IntN(2)])
			item.Kind, item.Text = model.ItemKind(random.IntN(3)), texts[random.IntN(len(texts))]
			turn.Items = append(turn.Items, item)
		}
		if random.IntN(5) == 0 {
			turn.User, turn.Items = nil, turn.Items[1:]
		}
		turns = append(turns, turn)
	}
	return turns
}

// Whatever changes under the reader's hands, a selection stays a part of the whole text.
func TestRandomUseOfAChangingTimeline(t *testing.T) {
	keys := []fyne.KeyName{fyne.KeyTab, fyne.KeySpace, fyne.KeyUp, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight, fyne.KeyHome, fyne.KeyEnd, fyne.KeyPageUp}
	read(t, func(r *reader) {
		random := rand.New(rand.NewPCG(1, 0))
		point := func() fyne.Position { return fyne.NewPos(random.Float32()*820-10, random.Float32()*620-10) }
		var place Place
		actions := []func(){
			func() { r.view.SetTimeline(&model.Timeline{Turns: randomTurns(random), HasOlder: random.IntN(3) == 0}) },
			func() {
				next := r.view.Place()
				r.view.Open(&model.Timeline{Turns: randomTurns(random)}, place)
				place = next
			},
			func() { r.click(point()) },
			func() { r.view.MouseDown(mouse(point())) },
			func() { r.view.MouseMoved(mouse(point())); r.view.Cursor() },
			func() { r.dragTo(point()) },
			func() { r.drag(point(), point()) },
			func() { r.wheel(point(), 0, float32(random.IntN(9)-5)) },
			func() { r.keys(keys[random.IntN(len(keys))]) },
			func() { r.shifted(keys[random.IntN(len(keys))], keys[random.IntN(len(keys))]) },
			func() { r.window.Resize(fyne.NewSize(200+random.Float32()*700, 80+random.Float32()*600)) },
			func() { r.wait(60 * time.Millisecond) },
			func() {
				selected, kept := r.view.SelectedText(), r.view.HasSelection()
				if r.view.SelectAll(); !strings.Contains(r.view.SelectedText(), strings.TrimLeft(selected, " -1.")) || selected != "" && !kept {
					r.Fatalf("%q is no part of %q", selected, r.view.SelectedText())
				}
			},
		}
		for range 8000 {
			actions[random.IntN(len(actions))]()
		}
	})
}

package transcript

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/test/replies"
	"clawx/ui/doc"
)

var center = fyne.NewPos(400, 300)

func history(first, last int) (turns []*model.Turn) {
	for n := first; n <= last; n++ {
		turn := replies.Turn(n, fmt.Sprintf("Answer %d.\n\nMore of %d.", n, n))
		turn.ID = "turn:" + strconv.Itoa(n-first) // as in a replay
		turns = append(turns, turn)
	}
	return turns
}

// still fails if change moves any text that is on screen.
func (r *reader) still(change func()) {
	r.Helper()
	texts := func() (shown []doc.Element) {
		for _, e := range r.view.Elements() {
			if !e.Control && e.Rect.Y > 60 && e.Rect.Y < 400 {
				shown = append(shown, e)
			}
		}
		return shown
	}
	before := texts()
	if change(); len(before) == 0 || !reflect.DeepEqual(before, texts()) {
		r.Fatalf("the view moved:\n%v\n%v", before, texts())
	}
}

func TestTheViewFollowsOnlyAtTheBottom(t *testing.T) {
	read(t, func(r *reader) {
		past, reply := history(1, 80), ""
		stream := func(lines int) {
			for range lines {
				reply += fmt.Sprintf("Line %d.\n\n", strings.Count(reply, "Line")+1)
				r.show(append(past[:80:80], turnOf(model.TurnRunning, said(reply)))...)
			}
		}
		stream(40)
		r.sees("Line 40.")
		r.seesNo("Back to bottom")

		r.wheel(center, 0, -1)
		stream(1) // in the same instant
		r.wait(time.Second)
		r.still(func() { stream(40) })
		r.press("Back to bottom")
		stream(1)
		r.sees("Line 82.")

		r.view.ScrollBy(-2)
		r.still(func() { stream(1) })
		r.wheel(center, 0, 3)
		r.wait(time.Second)
		stream(30)
		r.sees("Line 113.")
	})
}

func TestWheelAndPagingGlideTheWholeWay(t *testing.T) {
	read(t, func(r *reader) {
		r.show(history(1, 80)...)
		r.view.ScrollToTurn("turn:40")
		top := r.start("Question 41").Y
		if top > 60 {
			r.Errorf("the turn is at %v", top)
		}
		r.view.ScrollLines(-1)
		if moved := r.start("Question 41").Y - top; moved <= 0 || moved >= 44 {
			r.Errorf("the first step is %v", moved)
		}
		r.wait(time.Second)
		if moved := r.start("Question 41").Y - top; moved != 44 {
			r.Errorf("a line is %v", moved)
		}
		r.still(func() {
			r.keys(fyne.KeyPageUp)
			r.wait(time.Second)
			r.seesNo("Answer 41.")
			r.keys(fyne.KeyPageDown)
			r.wait(time.Second)
		})
		r.keys(fyne.KeyHome)
		r.sees("Answer 1.")
		r.keys(fyne.KeyEnd)
		r.sees("Answer 80.")
	})
}

func TestTheScrollbarReachesEverything(t *testing.T) {
	read(t, func(r *reader) {
		r.show(history(1, 1000)...)
		r.view.MouseDown(mouse(fyne.NewPos(795, 590)))
		r.dragTo(fyne.NewPos(795, 306))
		if n, _ := strconv.Atoi(strings.Fields(r.find("Question", false).Text)[1]); n < 480 || n > 520 {
			r.Errorf("half way is at turn %d", n)
		}
		r.dragTo(fyne.NewPos(700, -50))
		r.sees("Answer 1.")
		if r.dragTo(fyne.NewPos(700, 900)); !r.view.AtEnd() {
			r.Error("the bottom of the bar is not the end")
		}
	})
}

func TestThePlaceSurvives(t *testing.T) {
	read(t, func(r *reader) {
		live := history(51, 100)
		for _, turn := range live {
			turn.ID, turn.Started = "sent:"+turn.ID, time.Now()
		}
		r.show(live...)
		r.view.ScrollBy(-3000)
		r.still(func() { // a visit to another chat, and a replay that takes a while and names the turns anew
			place := r.view.Place()
			r.view.Open(replies.Chat(3), Place{})
			r.view.Open(&model.Timeline{}, place)
			r.wait(time.Second)
			r.view.SetTimeline(&model.Timeline{Turns: history(51, 100), HasOlder: true})
		})
		r.keys(fyne.KeyHome)
		r.press("Load earlier messages")
		r.called("older")
		r.still(func() { r.view.SetTimeline(&model.Timeline{Turns: history(21, 100), HasOlder: true}) })
		r.keys(fyne.KeyHome)
		r.still(func() { r.show(history(1, 100)...) })
	})
}

func TestUnfoldingAtTheBottomLeavesTheLineInPlace(t *testing.T) {
	read(t, func(r *reader) {
		r.show(append(history(1, 9), turnOf(model.TurnDone, call("read", model.StatusCompleted)))...)
		r.still(func() { r.press("read") })
	})
}

func TestAWideTableScrollsSideways(t *testing.T) {
	read(t, func(r *reader) {
		r.show(turnOf(model.TurnDone, said("|first|"+strings.Repeat("a_wide_column|", 20)+"last|\n|"+strings.Repeat("-|", 22)+"\n|x|")))
		r.seesNo("last")
		r.wheel(r.middle("Table"), 100, 0)
		r.sees("last")
		r.seesNo("first")
		r.window.Canvas().Focus(r.view)
		r.keys(fyne.KeyTab)
		for range 100 {
			r.keys(fyne.KeyLeft)
		}
		r.sees("first")
	})
}

func TestAnySplitOfAReplyEndsInTheSameLayout(t *testing.T) {
	read(t, func(r *reader) {
		r.window.Resize(fyne.NewSize(700, 3000))
		for seed := range 20 {
			reply := replies.Reply(1500, seed+1) + "> 引用 **強調**\n> 1. a\n> 1. b\n\n$$\n\\frac{a}{b}\n$$\n\n漢字 [a](https://a.example)"
			whole := turnOf(model.TurnDone, said(reply))
			r.view.Open(&model.Timeline{Turns: []*model.Turn{whole}}, Place{})
			want := r.view.Elements()

			r.view.Open(&model.Timeline{}, Place{})
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			for end := 0; end < len(reply); end += 1 + random.IntN(60) {
				r.show(turnOf(model.TurnRunning, said(reply[:end])))
				r.wait(time.Millisecond)
			}
			if r.show(whole); !reflect.DeepEqual(r.view.Elements(), want) {
				r.Fatalf("seed %d:\n got %v\nwant %v", seed, r.view.Elements(), want)
			}
		}
	})
}

func TestExtremeRepliesShowTheirEnds(t *testing.T) {
	for name, middle := range map[string]string{
		"a line of words":    strings.Repeat("word ", 200_000),
		"a line of one word": strings.Repeat("x", 1<<20),
		"a line of Han":      strings.Repeat("漢", 350_000),
		"a line of Arabic":   strings.Repeat("مرحبا ", 95_000),
		"a line of accents":  "a" + strings.Repeat("\u0301", 100_000),
		"a line of code":     "```js\n" + strings.Repeat("a=1;", 250_000) + "\n```",
		"a large cell":       "|a|\n|-|\n|" + strings.Repeat("word ", 200_000) + "|",
		"a large formula":    "$$" + strings.Repeat("x+", 500_000) + "$$",
		"a long table":       "|a|b|\n|-|-|\n" + strings.Repeat("|1|**two**|\n", 500),
		"deep quotes":        strings.Repeat("> ", 1000) + "deep",
		"deep lists":         strings.Repeat("- ", 1000) + "deep",
		"deep emphasis":      strings.Repeat("*a ", 1000) + strings.Repeat("b* ", 1000),
		"broken UTF-8":       "a\xff\xfe **\xe3\x81** `\xc0` $\xf0$ https://\xff \x00\n```go\n\xed\xa0\x80\n```",
	} {
		t.Run(name, func(t *testing.T) {
			read(t, func(r *reader) {
				turn := turnOf(model.TurnDone, said("Start\n\n"+middle+"\n\nFinish"))
				turn.User.Text = "Asked\n" + middle
				r.show(turn)
				r.wait(100 * time.Millisecond)
				r.sees("Finish")
				r.view.ScrollBy(-700)
				r.window.Resize(fyne.NewSize(300, 600))
				r.keys(fyne.KeyHome)
				r.wait(100 * time.Millisecond)
				r.sees("Asked")
			})
		})
	}
}

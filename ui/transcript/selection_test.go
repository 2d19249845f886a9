package transcript

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"clawx/acp/model"
	"clawx/test/replies"
)

func TestDraggingSelectsAcrossBlocksAndMessages(t *testing.T) {
	read(t, func(r *reader) {
		r.show(replies.Turn(1, "Intro $x^2$\n\n1. one\n   - two\n\n```\na\n\n\tb\n```\n\n|h|i|\n|-|-|\n||k|"), replies.Turn(2, "Second"))
		const want = "Intro $x^2$\n\n1. one\n  - two\n\na\n\n\tb\n\nh\ti\n\tk\n\nQuestion 2\n\nSecond"
		r.drag(r.start("Intro"), r.end("Second"))
		r.view.TypedShortcut(&fyne.ShortcutCopy{})
		r.copied(want)
		r.drag(r.end("Second"), r.start("Intro"))
		r.selected(want)
		r.press("Copy code")
		r.copied("a\n\n\tb")
		r.click(r.start("Intro"))
		r.selected("")
	})
}

func TestMultipleClicksSelectAWordAndALine(t *testing.T) {
	read(t, func(r *reader) {
		r.show(replies.Turn(1, "Some words here\nnext line\n\nLast one"))
		at := r.start("Some").AddXY(35, 0) // the right half of the word's last letter
		r.click(at)
		r.click(at)
		r.selected("Some")
		r.click(at)
		r.selected("Some words here")
		r.wait(time.Second)
		r.click(at)
		r.drag(at, r.start("Last").AddXY(5, 0))
		r.selected("Some words here\nnext line\n\nLast")
	})
}

func TestTheKeyboardExtendsASelection(t *testing.T) {
	read(t, func(r *reader) {
		r.show(history(1, 30)...)
		r.keys(fyne.KeyHome)
		r.click(r.start("Answer 1."))
		r.shifted(fyne.KeyRight, fyne.KeyRight, fyne.KeyRight, fyne.KeyLeft)
		r.selected("An")
		r.view.TypedShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyRight, Modifier: fyne.KeyModifierControl | fyne.KeyModifierShift})
		r.selected("Answer")
		r.shifted(fyne.KeyDown, fyne.KeyEnd)
		r.selected("Answer 1.\n\nMore of 1.")
		r.shifted(slices.Repeat([]fyne.KeyName{fyne.KeyDown}, 30)...)
		r.sees("More of 11.")
		r.view.TypedShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyEnd, Modifier: fyne.KeyModifierControl | fyne.KeyModifierShift})
		if r.sees("More of 30."); !strings.HasSuffix(r.view.SelectedText(), "More of 30.") {
			r.Error("the selection does not reach the end")
		}
		r.keys(fyne.KeyEscape)
		r.selected("")
	})
}

func TestAFormulaIsSelectedWhole(t *testing.T) {
	read(t, func(r *reader) {
		r.show(replies.Turn(1, `$\alpha^2$ is small`))
		r.click(r.start("$"))
		r.shifted(fyne.KeyRight)
		r.selected(`$\alpha^2$`)
		r.click(r.start("$"))
		r.selected(`$\alpha^2$`)
	})
}

func TestDraggingPastTheEdgeScrolls(t *testing.T) {
	read(t, func(r *reader) {
		r.show(history(1, 30)...)
		r.view.MouseDown(mouse(r.end("More of 30.")))
		r.dragTo(fyne.NewPos(0, -80))
		r.wait(500 * time.Millisecond)
		r.view.DragEnd()
		r.seesNo("More of 30.")
		if got := r.view.SelectedText(); !strings.Contains(got, "Answer 25.") || !strings.HasSuffix(got, "More of 30.") {
			r.Errorf("selected %q", got)
		}
		r.still(func() { r.wait(time.Second) })
	})
}

func TestASelectionStaysWithItsTextAsTheTurnChanges(t *testing.T) {
	read(t, func(r *reader) {
		calls := []*model.Item{call("read", model.StatusCompleted), call("edit", model.StatusCompleted)}
		r.show(turnOf(model.TurnRunning, append(calls, said("Keep this"))...))
		r.drag(r.start("Keep"), r.end("Keep"))
		r.show(turnOf(model.TurnDone, append(calls, said("Keep this and more\n\nAnd more"))...))
		r.selected("Keep this")
	})
}

func TestSelectAllGivesLongTextsBackExactly(t *testing.T) {
	read(t, func(r *reader) {
		long := strings.Repeat("words and 漢字 ", 3000) + "end\n" + strings.Repeat("line\n", 3000) + strings.Repeat("字", 9000)
		turn := turnOf(model.TurnDone, said(long+"\n\n```\n"+long+"\n```"))
		turn.User.Text = long
		r.show(turn)
		r.view.TypedShortcut(&fyne.ShortcutSelectAll{})
		r.selected(long + "\n\n" + long + "\n\n" + long)
	})
}

func TestTabReachesEveryControlAndThenLeaves(t *testing.T) {
	read(t, func(r *reader) {
		r.show(replies.Turn(1, "[docs](https://a.example)\n\n```\ncode\n```"), request(model.Permission{Command: "ls"}))
		focused := func() string {
			for _, e := range r.view.Elements() {
				if e.Focused {
					return e.Text
				}
			}
			return ""
		}
		r.window.Canvas().Focus(r.view)
		for _, want := range []string{"docs", "Copy code", "Copy reply", "Allow once", "Deny", ""} {
			if r.keys(fyne.KeyTab); focused() != want {
				r.Fatalf("the focus is on %q, want %q", focused(), want)
			}
		}
		r.shifted(fyne.KeyTab, fyne.KeyTab)
		r.keys(fyne.KeySpace)
		r.called("answer p1 yes")
	})
}

func TestOtherInputGoesToTheWindow(t *testing.T) {
	read(t, func(r *reader) {
		canvas, newChat := r.window.Canvas(), &desktop.CustomShortcut{KeyName: fyne.KeyN, Modifier: fyne.KeyModifierControl}
		canvas.SetOnTypedRune(func(c rune) { r.calls = append(r.calls, string(c)) })
		canvas.SetOnTypedKey(func(e *fyne.KeyEvent) { r.calls = append(r.calls, string(e.Name)) })
		canvas.AddShortcut(newChat, func(fyne.Shortcut) { r.calls = append(r.calls, "new") })
		r.view.TypedRune('字')
		r.keys(fyne.KeyEscape, fyne.KeyPageUp)
		r.view.TypedShortcut(newChat)
		r.called("字", "Escape", "new")
	})
}

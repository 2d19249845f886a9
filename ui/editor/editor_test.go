package editor

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"clawx/ui/text"
)

var style = text.Style{Size: 14, LineHeight: 22}

func show[W Widget](t *testing.T, widget W) W {
	test.NewTempApp(t)
	window := test.NewTempWindow(t, widget)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(200, 100))
	window.Canvas().Focus(widget)
	return widget
}

func newArea(t *testing.T, s string) *Editor {
	area := show(t, NewArea(style, 48, 100))
	area.SetText(s)
	return &area.Editor
}

func typeText(e *Editor, s string) {
	for _, r := range s {
		e.TypedRune(r)
	}
}

// expect checks the text, written with "|" for the caret and "^" for the selection's other end.
func expect(t *testing.T, e *Editor, want string) {
	t.Helper()
	start, end := e.bounds()
	marks := map[int]string{e.anchor: "^"}
	marks[e.caret] = "|"
	got := e.text[:start] + marks[start] + e.text[start:end]
	if end > start {
		got += marks[end]
	}
	if got += e.text[end:]; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKeysActOnWholeCharactersAndWords(t *testing.T) {
	e := newArea(t, "one two e\u0301👨‍👩‍👧")
	e.Press(fyne.KeyBackspace, 0)
	e.Press(fyne.KeyLeft, fyne.KeyModifierShift)
	expect(t, e, "one two |e\u0301^")
	e.Press(fyne.KeyLeft, wordModifier|fyne.KeyModifierShift)
	expect(t, e, "one |two e\u0301^")
	e.Press(fyne.KeyLeft, 0)
	e.Press(fyne.KeyDelete, wordModifier)
	expect(t, e, "one | e\u0301")
}

func TestVerticalMovesKeepTheirColumn(t *testing.T) {
	e := newArea(t, "0000\n0\n0000")
	e.Press(fyne.KeyUp, 0)
	expect(t, e, "0000\n0|\n0000")
	e.Press(fyne.KeyUp, 0)
	expect(t, e, "0000|\n0\n0000")
	e.Press(fyne.KeyUp, 0)
	expect(t, e, "|0000\n0\n0000")
}

func TestEndStaysOnAWrappedLine(t *testing.T) {
	e := newArea(t, strings.Repeat("字", 30))
	e.Press(fyne.KeyHome, fyne.KeyModifierControl)
	e.Press(fyne.KeyEnd, 0)
	if e.caretLine() != 0 || e.caret != e.layout().Lines[1].Start {
		t.Errorf("the caret is at %d in line %d", e.caret, e.caretLine())
	}
}

func TestUndoGoesAWordAtATime(t *testing.T) {
	e := newArea(t, "")
	typeText(e, "hello big 世界。次")
	for _, want := range []string{"hello big 世界。|", "hello big |", "hello |", "|"} {
		e.TypedShortcut(&fyne.ShortcutUndo{})
		expect(t, e, want)
	}
	e.Press(fyne.KeyZ, fyne.KeyModifierShortcutDefault|fyne.KeyModifierShift)
	expect(t, e, "hello |")
}

func TestACompositionIsShownButIsNotText(t *testing.T) {
	e := newArea(t, "ab")
	sent := false
	e.OnKey = func(key fyne.KeyName, _ fyne.KeyModifier) bool { sent = sent || key == fyne.KeyReturn; return false }
	e.Press(fyne.KeyLeft, 0)
	e.SetPreedit("にほ", len("に"))
	e.Press(fyne.KeyBackspace, 0)
	e.Press(fyne.KeyReturn, 0)
	if shown := e.layout().Text(); shown != "aにほb" || e.Text() != "ab" || sent {
		t.Errorf("%q is shown for %q; Enter went through: %v", shown, e.Text(), sent)
	}
	e.SetPreedit("", 0)
	typeText(e, "日本")
	expect(t, e, "a日本|b")
}

func TestPastedTextIsCleanedAndBounded(t *testing.T) {
	line := show(t, New(style))
	line.Insert("\uFEFFa\r\nb\xff\r\n")
	expect(t, line, "a b\uFFFD|")
	area, refused := newArea(t, ""), false
	area.OnTooLong = func() { refused = true }
	area.Insert("a\r\nb\rc")
	area.Insert(strings.Repeat("x", MaxBytes-4))
	if expect(t, area, "a\nb\nc|"); !refused {
		t.Error("too much was pasted with no word of it")
	}
}

func TestASecretIsNeitherShownNorCopied(t *testing.T) {
	e := show(t, New(style))
	e.SetText("kéy")
	e.SetSecret(true)
	e.TypedShortcut(&fyne.ShortcutSelectAll{})
	e.TypedShortcut(&fyne.ShortcutCut{})
	if copied := fyne.CurrentApp().Clipboard().Content(); copied != "" || e.layout().Text() != "•••" || e.Text() != "kéy" {
		t.Errorf("copied %q, shown %q, kept %q", copied, e.layout().Text(), e.Text())
	}
}

func TestClicksSelectAPlaceAWordAndALine(t *testing.T) {
	e := newArea(t, "mmm www\nnext")
	at := e.layout().Caret(5)
	for _, want := range []string{"mmm w|ww\nnext", "mmm ^www|\nnext", "^mmm www|\nnext"} {
		e.clickedAt = time.Now() // however slow the machine is
		e.MouseDown(&desktop.MouseEvent{Button: desktop.MouseButtonPrimary, PointEvent: fyne.PointEvent{Position: fyne.NewPos(at.X, 5)}})
		expect(t, e, want)
	}
}

func TestAnyEditsUndoAndRedoExactly(t *testing.T) {
	keys := []fyne.KeyName{fyne.KeyLeft, fyne.KeyRight, fyne.KeyUp, fyne.KeyDown, fyne.KeyHome, fyne.KeyEnd, fyne.KeyBackspace, fyne.KeyDelete, fyne.KeyReturn}
	pieces := []string{"a", " ", "漢字", "👍🏽", "שלום", "/go  ", "\t"}
	for seed := range uint64(30) {
		random, e := rand.New(rand.NewPCG(seed, 1)), newArea(t, "start")
		e.Tokens = func(s string) []Range {
			if at := strings.Index(s, "/go  "); at >= 0 {
				return []Range{{at, at + 5}}
			}
			return nil
		}
		for range 200 {
			switch piece := pieces[random.IntN(len(pieces))]; random.IntN(8) {
			case 0:
				e.Insert(piece)
			case 1, 2:
				typeText(e, piece)
			case 3:
				e.SetPreedit(piece, 0)
				e.SetPreedit("", 0)
			default:
				e.Press(keys[random.IntN(len(keys))], []fyne.KeyModifier{0, fyne.KeyModifierShift, wordModifier}[random.IntN(3)])
			}
			if !utf8.ValidString(e.text[:e.caret]) || !utf8.ValidString(e.text[e.anchor:]) {
				t.Fatalf("seed %d: the selection %v splits a character of %q", seed, e.selection, e.text)
			}
		}
		final := e.text
		for len(e.undo) > 0 {
			e.travel(e.stepBack)
		}
		first := e.text
		for len(e.redo) > 0 {
			e.travel(e.stepForward)
		}
		if first != "start" || e.text != final {
			t.Fatalf("seed %d: undone to %q, redone to %q, want %q", seed, first, e.text, final)
		}
	}
}

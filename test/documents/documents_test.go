// Package documents runs the transcript on the pages of OpenClaw's own manual, which it was not
// tuned to, and measures it.
package documents

import (
	"regexp"
	"runtime"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"clawx/acp/model"
	"clawx/test/harness"
	"clawx/test/replies"
	"clawx/ui/loop"
	"clawx/ui/transcript"
)

func manual(t testing.TB) []harness.Page {
	if testing.Short() {
		t.Skip("-short leaves out what installs the runtime")
	}
	pages, err := harness.Manual()
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// screen is a transcript of the size that it has in a window of 1280 by 800.
type screen struct{ *transcript.Transcript }

func newScreen(t testing.TB) screen {
	test.NewTempApp(t)
	s := screen{transcript.New(transcript.Callbacks{})}
	w := test.NewTempWindow(t, s.Transcript)
	w.SetPadded(false)
	w.Resize(fyne.NewSize(1000, 620))
	return s
}

// paint does what a frame asks of our code, down to the pixels of each line.
func (s screen) paint() {
	loop.Drain()
	test.WidgetRenderer(s.Transcript).Objects()
}

func settle() {
	for !loop.Idle() {
		loop.Drain()
		runtime.Gosched()
	}
}

func TestEveryPageOfTheManualRenders(t *testing.T) {
	pages, s := manual(t), newScreen(t)
	// Words between spaces are never syntax, outside the title of a link and the line of a fence.
	words := regexp.MustCompile(` [a-z]{4,} `)
	notShown := regexp.MustCompile("(?m)^.*(?:```|~~~|!\\[| \"[^\"]*\"\\)).*$")
	for _, p := range pages {
		turn := replies.Turn(1, p.Source)
		s.Open(&model.Timeline{Turns: []*model.Turn{turn}}, transcript.Place{})
		s.ScrollToTurn(turn.ID)
		for s.paint(); !s.AtEnd(); s.paint() {
			s.ScrollBy(s.Size().Height)
		}
		s.SelectAll()
		rest := s.SelectedText()
		for _, word := range words.FindAllString(notShown.ReplaceAllString(p.Source, ""), -1) {
			var found bool
			if _, rest, found = strings.Cut(rest, strings.TrimSpace(word)); !found {
				t.Errorf("%s lost the word %q or one before it", p.Path, word)
				break
			}
		}
		settle()
	}
}

// Package documents runs the transcript on the pages of OpenClaw's own manual, which it was not
// tuned to, and measures it.
package documents

import (
	"io/fs"
	"os"
	"path/filepath"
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

type page struct{ path, source string }

func manual(t testing.TB) (pages []page) {
	if testing.Short() {
		t.Skip("needs the installed runtime")
	}
	installed, err := harness.Runtime()
	if err != nil {
		t.Fatal(err)
	}
	docs := os.DirFS(filepath.Join(filepath.Dir(installed.Entry), "docs"))
	err = fs.WalkDir(docs, ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".md") {
			var source []byte
			source, err = fs.ReadFile(docs, path)
			pages = append(pages, page{path, string(source)})
		}
		return err
	})
	if err != nil || len(pages) < 500 {
		t.Fatalf("%d pages: %v", len(pages), err)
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
		turn := replies.Turn(1, p.source)
		s.Open(&model.Timeline{Turns: []*model.Turn{turn}}, transcript.Place{})
		s.ScrollToTurn(turn.ID)
		for s.paint(); !s.AtEnd(); s.paint() {
			s.ScrollBy(s.Size().Height)
		}
		s.SelectAll()
		rest := s.SelectedText()
		for _, word := range words.FindAllString(notShown.ReplaceAllString(p.source, ""), -1) {
			var found bool
			if _, rest, found = strings.Cut(rest, strings.TrimSpace(word)); !found {
				t.Errorf("%s lost the word %q or one before it", p.path, word)
				break
			}
		}
		settle()
	}
}

package transcript

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"clawx/acp/model"
	"clawx/ui/doc"
	"clawx/ui/loop"
)

// reader uses a transcript in a window as a person would, on a fake clock.
type reader struct {
	*testing.T
	view   *Transcript
	window fyne.Window
	// calls records the callbacks, and images is what FetchImage serves.
	calls  []string
	images map[string][]byte
}

func read(t *testing.T, story func(*reader)) {
	test.NewTempApp(t)
	r := &reader{}
	record := func(call ...string) { r.calls = append(r.calls, strings.Join(call, " ")) }
	r.view = New(Callbacks{
		Callbacks: doc.Callbacks{
			OpenLink: func(url string) { record("open", url) },
			FetchImage: func(_ context.Context, url string) ([]byte, error) {
				if record("fetch", url); r.images[url] == nil {
					return nil, errors.New("404 Not Found")
				}
				return r.images[url], nil
			},
		},
		Answer:    func(id string, answer model.Answer) { record("answer", id, answer.OptionID) },
		Retry:     func(turn *model.Turn) { record("retry", turn.ID) },
		LoadOlder: func() { record("older") },
	})
	r.window = test.NewTempWindow(t, container.NewStack(r.view))
	r.window.SetPadded(false)
	r.window.Resize(fyne.NewSize(800, 600))
	synctest.Test(t, func(t *testing.T) {
		r.T = t
		defer func() {
			r.view.Hide()
			r.wait(time.Minute)
		}()
		story(r)
	})
}

// wait lets time pass, painting as a window would.
func (r *reader) wait(d time.Duration) {
	const frame = 20 * time.Millisecond
	for ; d > 0; d -= frame {
		test.WidgetRenderer(r.view).Objects()
		time.Sleep(frame)
		synctest.Wait()
		loop.Drain()
	}
}

func (r *reader) show(turns ...*model.Turn) {
	r.view.SetTimeline(&model.Timeline{Turns: turns})
	test.WidgetRenderer(r.view).Objects()
}

func (r *reader) screen() string {
	var texts []string
	for _, e := range r.view.Elements() {
		texts = append(texts, e.Text)
	}
	return strings.Join(texts, "\n")
}

func (r *reader) sees(texts ...string) {
	r.Helper()
	rest := r.screen()
	for _, s := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, s); !found {
			r.Fatalf("%q is not on screen, or out of order:\n%.2000s", s, r.screen())
		}
	}
}

func (r *reader) seesNo(s string) {
	r.Helper()
	if strings.Contains(r.screen(), s) {
		r.Fatalf("%q is on screen:\n%.2000s", s, r.screen())
	}
}

func (r *reader) find(text string, control bool) doc.Element {
	r.Helper()
	for _, e := range r.view.Elements() {
		if e.Control == control && strings.HasPrefix(e.Text, text) {
			return e
		}
	}
	r.Fatalf("no %q on screen:\n%.2000s", text, r.screen())
	return doc.Element{}
}

// start and end return points at the edges of a text.
func (r *reader) start(text string) fyne.Position {
	r.Helper()
	area := r.find(text, false).Rect
	return fyne.NewPos(area.X+1, area.Y+8)
}

func (r *reader) end(text string) fyne.Position {
	r.Helper()
	area := r.find(text, false).Rect
	return fyne.NewPos(area.X+area.W-1, area.Y+area.H-8)
}

func (r *reader) middle(label string) fyne.Position {
	r.Helper()
	area := r.find(label, true).Rect
	return fyne.NewPos(area.X+area.W/2, area.Y+area.H/2)
}

func mouse(at fyne.Position) *desktop.MouseEvent {
	return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: at}, Button: desktop.MouseButtonPrimary}
}

func (r *reader) click(at fyne.Position) {
	r.view.MouseDown(mouse(at))
	r.view.MouseUp(mouse(at))
	loop.Drain()
}

func (r *reader) press(label string) {
	r.Helper()
	r.click(r.middle(label))
}

func (r *reader) dragTo(at fyne.Position) {
	r.view.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: at}})
}

func (r *reader) drag(from, to fyne.Position) {
	r.view.MouseDown(mouse(from))
	r.dragTo(to)
	r.view.MouseUp(mouse(to))
}

func (r *reader) wheel(at fyne.Position, right, down float32) {
	r.view.Scrolled(&fyne.ScrollEvent{PointEvent: fyne.PointEvent{Position: at}, Scrolled: fyne.NewDelta(-25*right, -25*down)})
}

func (r *reader) keys(names ...fyne.KeyName) {
	for _, name := range names {
		r.view.TypedKey(&fyne.KeyEvent{Name: name})
	}
}

func (r *reader) shifted(names ...fyne.KeyName) {
	shift := &fyne.KeyEvent{Name: desktop.KeyShiftLeft}
	r.view.KeyDown(shift)
	r.keys(names...)
	r.view.KeyUp(shift)
}

func (r *reader) called(want ...string) {
	r.Helper()
	if !slices.Equal(r.calls, want) {
		r.Fatalf("calls %q, want %q", r.calls, want)
	}
}

func (r *reader) copied(want string) {
	r.Helper()
	if got := fyne.CurrentApp().Clipboard().Content(); got != want {
		r.Fatalf("copied %.300q, want %.300q", got, want)
	}
}

func (r *reader) selected(want string) {
	r.Helper()
	if got := r.view.SelectedText(); got != want {
		r.Fatalf("selected %.300q, want %.300q", got, want)
	}
}

func turnOf(state model.TurnState, items ...*model.Item) *model.Turn {
	return &model.Turn{ID: "live", User: &model.UserMessage{Text: "Go on"}, State: state, Items: items}
}

func said(markdown string) *model.Item { return &model.Item{ID: "text", Text: markdown} }

func call(name string, status model.Status) *model.Item {
	return &model.Item{ID: name, Kind: model.ItemTool, Tool: &model.ToolCall{
		Title: name, Status: status, Input: `{"path":"a\nb","n":null}`, Output: "\x1b[31mresult\x1b[0m of " + name,
	}}
}

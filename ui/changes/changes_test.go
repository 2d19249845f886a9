package changes

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	projection "clawx/acp/changes"
	"clawx/acp/model"
	"clawx/ui/loop"
	w "clawx/ui/widgets"
)

// turn returns one that edits files, each given as its path, old text and new text.
func turn(id string, edits ...[3]string) *model.Turn {
	var items []*model.Item
	for _, edit := range edits {
		input, _ := json.Marshal(map[string]string{"path": edit[0], "oldText": edit[1], "newText": edit[2]})
		items = append(items, &model.Item{Kind: model.ItemTool, Tool: &model.ToolCall{ID: edit[0], Title: "edit: x", Status: model.StatusCompleted, Input: string(input)}})
	}
	return &model.Turn{ID: id, Files: projection.Of(items, "/w", "/w")}
}

func show(t testing.TB) (*Tab, fyne.Window) {
	test.NewTempApp(t)
	window := test.NewTempWindow(t, nil)
	stage, tab := w.NewStage(window.Canvas()), New()
	stage.SetContent(tab)
	window.SetContent(stage)
	window.Resize(fyne.NewSize(640, 700))
	t.Cleanup(func() { settle(window) })
	return tab, window
}

func settle(window fyne.Window) {
	for window.Content().MinSize(); !loop.Idle(); time.Sleep(time.Millisecond) {
		loop.Drain()
	}
}

func TestDiffsAreGroupedByFileAndClearedWithTheChat(t *testing.T) {
	tab, window := show(t)
	tab.SetTimeline(&model.Timeline{Turns: []*model.Turn{
		turn("1", [3]string{"b.go", "func wait(n int) {\n\treturn n * 2 // 設定を読む\n}", "func wait(n int) {\n\treturn n << 1 // 設定を書く\n\t// more\n}"}, [3]string{"a.md", "", "# new"}),
		turn("2", [3]string{"b.go", "third", "fourth"}),
	}})
	settle(window)
	tab.view.Refresh()
	test.WidgetRenderer(tab.view).Objects()
	if settle(window); tab.diffs[0].colours == nil || len(tab.diffs[0].colours[1].tokens) < 5 {
		t.Error("the code on screen is not highlighted")
	}
	tab.view.SelectAll()
	want := "b.go\nfunc wait(n int) {\n\treturn n * 2 // 設定を読む\n\treturn n << 1 // 設定を書く\n\t// more\n}\n\nb.go\nthird\nfourth\n\na.md\n# new"
	if got := tab.view.SelectedText(); got != want || tab.Files() != 2 {
		t.Errorf("%d files:\n%s", tab.Files(), got)
	}
	if tab.SetTimeline(&model.Timeline{}); tab.Files() != 0 || !tab.empty.Visible() {
		t.Error("the diffs of another chat still show")
	}
}

func TestOnlyTheWordsThatDifferAreMarked(t *testing.T) {
	for _, c := range [][3]string{
		{"return n * 2 // doubled", "return count * 2 // doubled", "n>count"},
		{"設定を読み込みます", "設定を書き込みます", "読み>書き"},
		{"nothing", "alike", ">"},
	} {
		line := model.DiffLine{Old: model.DiffSide{Number: 1, Text: c[0]}, New: model.DiffSide{Number: 1, Text: c[1]}}
		var got [2]string
		for side, marks := range wordMarks(line) {
			for _, mark := range marks {
				got[side] += c[side][mark[0]:mark[1]]
			}
		}
		if got[0]+">"+got[1] != c[2] {
			t.Errorf("%q to %q marks %q", c[0], c[1], got)
		}
	}
}

// BenchmarkTenThousandLines projects, opens and pages through a diff in which every fifth line differs.
func BenchmarkTenThousandLines(b *testing.B) {
	var before, after strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&before, "\tresult%d := compute(value, %d) // step\n", i, i)
		fmt.Fprintf(&after, "\tresult%d := compute(value, %d) // step\n", i, i+1-min(i%5, 1))
	}
	tab, window := show(b)
	began := time.Now()
	tab.SetTimeline(&model.Timeline{Turns: []*model.Turn{turn("1", [3]string{"a.go", before.String(), after.String()})}})
	window.Content().MinSize()
	tab.view.Refresh()
	opened := time.Since(began)
	settle(window)
	var frames []time.Duration
	for range 500 {
		began = time.Now()
		tab.view.ScrollBy(600)
		test.WidgetRenderer(tab.view).Objects()
		frames = append(frames, time.Since(began))
	}
	slices.Sort(frames)
	b.ReportMetric(opened.Seconds()*1000, "open-ms")
	b.ReportMetric(frames[len(frames)*99/100].Seconds()*1000, "scroll-p99-ms")
	b.ReportMetric(0, "ns/op")
}

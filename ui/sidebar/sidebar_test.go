package sidebar

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"clawx/host/api"
	w "clawx/ui/widgets"
)

type fixedChats struct {
	api.Chats
	list api.ChatList
}

func (f fixedChats) List() api.ChatList { return f.list }

func manyChats(n int) api.ChatList {
	list := api.ChatList{Workspaces: []api.Workspace{{Path: "/w", Default: true}, {Path: "/unused"}}}
	for i := range n {
		list.Chats = append(list.Chats, api.Chat{Key: fmt.Sprint(i), Title: fmt.Sprint("話題 number ", i), AgentID: "main", Workspace: "/w", Updated: time.Now()})
	}
	return list
}

func show(t testing.TB, list api.ChatList, extra int) (*Sidebar, *w.Stage) {
	test.NewTempApp(t)
	window := test.NewTempWindow(t, nil)
	stage := w.NewStage(window.Canvas())
	state := &State{toggled: map[string]bool{}, extra: map[string]int{"/w": extra}}
	bar := New(Options{Chats: fixedChats{list: list}, State: state, Links: func() (top, bottom []Link) { return nil, nil }}, false)
	stage.SetContent(bar)
	window.SetContent(stage)
	window.Resize(fyne.NewSize(280, 800))
	stage.MinSize()
	return bar, stage
}

func TestPagingNeverHidesTheOpenChatOrOneThatAsks(t *testing.T) {
	list := manyChats(12)
	list.Chats[0].Pinned, list.Chats[1].Archived, list.Chats[9].Asking = true, true, true
	var got []string
	for _, r := range new(State).rows(groupChats(list), "11", "") {
		got = append(got, map[rowKind]string{groupRow: "group ", moreRow: "more "}[r.kind]+r.id)
	}
	want := []string{"group " + pinnedGroup, "0", "group /w", "2", "3", "4", "5", "6", "9", "11", "more /w", "group " + archivedGroup}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyRowsInViewAreBuiltAndTheKeyboardReachesTheRest(t *testing.T) {
	bar, stage := show(t, manyChats(5000), 5000)
	if built := len(bar.chats.list.Children()); built > 30 {
		t.Errorf("%d rows are built", built)
	}
	w.Focus(bar.chats.list.Children()[1].(*chatLine).control)
	for range 60 {
		w.Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
		stage.MinSize()
	}
	if name := w.Focused().(*w.Pressable).Name; name != "話題 number 60" {
		t.Errorf("60 steps down lead to %q", name)
	}
}

// BenchmarkFiveThousandChats times a frame's work with all of the chats unfolded.
func BenchmarkFiveThousandChats(b *testing.B) {
	bar, stage := show(b, manyChats(5000), 5000)
	for name, change := range map[string]func(i int){
		"scroll": func(i int) { bar.chats.list.ScrollTo(float32(i * 120 % 150_000)) },
		"reload": func(int) { bar.Reload() },
	} {
		b.Run(name, func(b *testing.B) {
			var frames []time.Duration
			for i := 0; b.Loop(); i++ {
				began := time.Now()
				change(i)
				stage.MinSize()
				frames = append(frames, time.Since(began))
			}
			slices.Sort(frames)
			b.ReportMetric(frames[len(frames)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}

package transcript

import (
	"fmt"
	"strings"
	"testing"

	"clawx/acp/model"
)

func TestFindReachesWhatIsOffScreenOrFolded(t *testing.T) {
	read(t, func(r *reader) {
		call := func(id, output string) *model.Item {
			return &model.Item{ID: id, Kind: model.ItemTool, Tool: &model.ToolCall{Title: "read", Status: model.StatusCompleted, Output: output}}
		}
		turns := make([]*model.Turn, 200)
		for i := range turns {
			turns[i] = &model.Turn{ID: fmt.Sprint(i), User: &model.UserMessage{EntryID: fmt.Sprint("e", i), Text: fmt.Sprint("Question ", i)}}
		}
		turns[0].Items = []*model.Item{{ID: "a", Text: "A hay**stack** [link](https://example.test/haystack), 明日の会議室, ПРИВЕТ."}}
		turns[90].Items = []*model.Item{call("b", "other"), call("c", strings.Repeat("a line of a long output\n", 3000)+"HAYSTACKS below")}
		r.show(turns...)
		var count string
		report := func(current, total int) { count = fmt.Sprint(current, "/", total) }
		wants := func(want, onScreen string) {
			r.Helper()
			if r.sees(onScreen); count != want {
				r.Errorf("at %q the count is %s, want %s", onScreen, count, want)
			}
		}
		for _, query := range []string{"会議", "привет", "haystack link"} {
			r.view.ScrollToEnd()
			r.view.Find(query, "", report)
			wants("1/1", "A haystack link")
		}
		r.view.Find("aySt", "", report)
		wants("1/2", "A haystack link")
		r.view.FindNext(1)
		wants("2/2", "HAYSTACKS below")

		r.show(append(turns, &model.Turn{ID: "new", User: &model.UserMessage{Text: "One more haystack"}})...)
		wants("2/3", "HAYSTACKS below")
		r.view.FindNext(1)
		r.view.FindNext(1)
		wants("1/3", "A haystack link")

		r.view.Find("haystack", "e90", report)
		wants("2/3", "HAYSTACKS below")
		r.view.Find("absent", "", report)
		wants("0/0", "HAYSTACKS below")
	})
}

package changes

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"clawx/acp/model"
)

func call(title, input string) *model.Item {
	return &model.Item{Kind: model.ItemTool, Tool: &model.ToolCall{ID: title + input, Title: title, Status: model.StatusCompleted, Input: input}}
}

func patch(body string) *model.Item {
	input, _ := json.Marshal(map[string]string{"input": body})
	return call("apply_patch: x", string(input))
}

func wrapped(sections string) *model.Item {
	return patch("*** Begin Patch\n" + sections + "\n*** End Patch")
}

func sides(lines []model.DiffLine) (before, after []string) {
	for _, line := range lines {
		if line.Old.Number > 0 {
			before = append(before, line.Old.Text)
		}
		if line.New.Number > 0 {
			after = append(after, line.New.Text)
		}
	}
	return before, after
}

// summary writes each file as "path state +added -removed old>new", with "|" between lines.
func summary(files []*model.FileChange) string {
	var parts []string
	for _, f := range files {
		before, after := sides(f.Diff)
		parts = append(parts, fmt.Sprintf("%s %s +%d -%d %s>%s", f.Path, f.State, f.Added, f.Removed, strings.Join(before, "|"), strings.Join(after, "|")))
	}
	return strings.Join(parts, "; ")
}

func TestCallsBecomeFiles(t *testing.T) {
	write := call(" Write : a", `{"path":" ","file_path":"a","content":"x\r\ny\n"}`)
	failed := call("write: a", `{"path":"a","content":""}`)
	failed.Tool.Status = model.StatusFailed
	edit := func(before, after string) *model.Item {
		return call("edit: a", fmt.Sprintf(`{"path":"./a","oldText":%q,"newText":%q}`, before, after))
	}
	for name, c := range map[string]struct {
		items []*model.Item
		want  string
	}{
		"a write, counted once":      {[]*model.Item{write, write}, "a created +2 -0 >x|y"},
		"no usable call":             {[]*model.Item{failed, call("write", `{"path":"a"}`), call("read: a", `{"path":"a"}`), call("write: a", `[`)}, ""},
		"a write with no text":       {[]*model.Item{call("write: a", `{"file":"a","content":7}`)}, "a created +0 -0 >"},
		"listed and top-level edits": {[]*model.Item{call("edit: a", `{"path":"a","edits":[{"oldText":"1","newText":"2"},{"oldText":"3"},5],"oldText":"8","newText":"9"}`)}, "a modified +2 -2 1||8>2||9"},
		"other names for the texts":  {[]*model.Item{call("edit: a", `{"path":"a","old_string":"1","new_string":"2"}`)}, "a modified +0 -0 >"},
		"an edit of a new file":      {[]*model.Item{write, edit("y", "z")}, "a created +3 -1 >x|z"},
		"an ambiguous edit":          {[]*model.Item{call("write: a", `{"path":"a","content":"aaa"}`), edit("aa", "b")}, "a created +2 -1 |aa>aaa||b"},
		"a second write":             {[]*model.Item{write, call("write: a", `{"path":"a","content":"n"}`)}, "a created +3 -0 >n"},
		"an edit of an edit":         {[]*model.Item{edit("1", "2"), edit("2", "3")}, "a modified +2 -2 1>3"},
		"a deletion after a write":   {[]*model.Item{write, wrapped("*** Delete File: a")}, "a deleted +2 -0 >x|y"},
		"each kind of section": {
			[]*model.Item{patch("<<'EOF'\r\n*** Begin Patch\n*** Add File: n\n+new\n*** Update File: u\n keep\n-old\n+new\n@@ later\n\n+end\n*** End of File\n" +
				"*** Update File: p\n*** Move to: q\n@@\n-1\n+2\n*** Delete File: ../out\n*** Delete File: d\n*** End Patch\nEOF\n")},
			"n created +1 -0 >new; u modified +2 -1 keep|old||>keep|new|||end; p deleted +0 -0 >; q created +1 -1 1>2; d deleted +0 -0 >",
		},
		"a move to the same file": {[]*model.Item{wrapped("*** Update File: p\n*** Move to: /w/x/../p\n-1\n+2")}, "p modified +1 -1 1>2"},
		"broken patches": {[]*model.Item{
			wrapped(""), wrapped("*** Add File: a\n+ok\n*** Update File: b"), wrapped("*** Add File: a\nbare"), wrapped("*** Update File: a\n@@\n@@\n+x"),
			wrapped("*** Update File: a\n+x\n*** End of File\n+y"), patch("*** Begin Patch\n*** Delete File: a"),
		}, ""},
	} {
		if got := summary(Of(c.items, "/w", "/w")); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestOnlyPathsInsideTheRootCount(t *testing.T) {
	for _, c := range [][4]string{
		{"/w", "/w/sub", "../a", "a"},
		{"/w/", "/w", "/w/資料/a", "資料/a"},
		{"/", "/", "a", "a"},
		{"/w", "/w", "/work/a", ""},
		{"/w", "/w", "/W/a", ""},
		{"/w", "/w", "a/../..", ""},
		{"/w", "/w", ".", ""},
		{"/w", "/w", "~/a", ""},
		{"/w", "/w", `C:\w\a`, ""},
		{"/w", "", "/w/a", ""},
		{"", "/w", "a", ""},
		{`C:\Work`, `C:\Work`, `c:/work/Dir\a`, "Dir/a"},
		{`C:\Work`, `C:\Work`, `..\a`, ""},
		{`C:\Work`, `C:\Work`, `/Work/a`, ""},
		{`C:\Work`, `C:\Work`, `D:\Work\a`, ""},
	} {
		if got, _ := newWorkspace(c[0], c[1]).relative(c[2]); got != c[3] {
			t.Errorf("%q in %q from %q is %q, want %q", c[2], c[0], c[1], got, c[3])
		}
	}
}

func TestALongDiffKeepsBothTextsAndMarksOnlyWhatChanged(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 2))
		var before, after []string
		touched := 0
		for i := range 3000 {
			line := []string{fmt.Sprint("line ", i), fmt.Sprint("line ", i), "}", ""}[random.IntN(4)]
			switch before = append(before, line); random.IntN(20) {
			case 0:
				touched++
			case 1:
				after, touched = append(after, line, fmt.Sprint("new ", i)), touched+1
			default:
				after = append(after, line)
			}
		}
		lines := align(before, after)
		left, right := sides(lines)
		changed := len(slices.DeleteFunc(lines, func(l model.DiffLine) bool { return !l.Changed() }))
		if !slices.Equal(left, before) || !slices.Equal(right, after) || changed > touched {
			t.Errorf("seed %d: %d lines are marked for %d changes, or a text was lost", seed, changed, touched)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add("*** Add File: n\n+new\n*** Update File: u\n*** Move to: v\n@@\n keep\n-old\n+new\n*** End of File\n*** Delete File: ../d")
	f.Fuzz(func(t *testing.T, sections string) {
		for _, file := range Of([]*model.Item{wrapped(sections)}, "/w", "/w") {
			if file.Path == "" || file.Path[0] == '/' || slices.Contains(strings.Split(file.Path, "/"), "..") {
				t.Errorf("%q is not inside the workspace", file.Path)
			}
		}
	})
}

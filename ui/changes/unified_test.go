package changes

import (
	"testing"

	"clawx/acp/model"
)

func TestChangesCopyAsAUnifiedDiff(t *testing.T) {
	side := func(number int, text string) model.DiffSide { return model.DiffSide{Number: number, Text: text} }
	tab := &Tab{diffs: []*diff{
		{change: &model.FileChange{Path: "new.txt", State: model.FileCreated, Diff: []model.DiffLine{{New: side(1, "hello")}}}},
		{change: &model.FileChange{Path: "no text", State: model.FileDeleted}},
		{change: &model.FileChange{Path: "a/b.txt", State: model.FileModified, Diff: []model.DiffLine{
			{Old: side(1, "same"), New: side(1, "same")}, {Old: side(2, "old"), New: side(2, "new")},
		}}},
	}}
	const want = "--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1 @@\n+hello\n--- a/a/b.txt\n+++ b/a/b.txt\n@@ -1,2 +1,2 @@\n same\n-old\n+new\n"
	if got := tab.unified(); got != want {
		t.Errorf("got:\n%s", got)
	}
}

package changes

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"clawx/acp/model"
)

// unified returns a change as a unified diff. Its lines are numbered as they are on screen.
func unified(change *model.FileChange) string {
	var texts [2]strings.Builder
	for _, line := range change.Diff {
		for side, half := range sidesOf(line) {
			if half.Number > 0 {
				texts[side].WriteString(half.Text + "\n")
			}
		}
	}
	from, to := "a/"+change.Path, "b/"+change.Path
	if change.State == model.FileCreated {
		from = "/dev/null"
	}
	if change.State == model.FileDeleted {
		to = "/dev/null"
	}
	return udiff.Unified(from, to, texts[0].String(), texts[1].String())
}

func (t *Tab) unified() string {
	var all strings.Builder
	for _, d := range t.diffs {
		all.WriteString(unified(d.change))
	}
	return all.String()
}

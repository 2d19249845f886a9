// Package changes shows what a chat did to its files, as one side-by-side diff per file and turn.
package changes

import (
	"slices"

	"clawx/acp/model"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Tab is the list of diffs, or its empty state.
type Tab struct {
	*w.Layers
	view        *view
	list, empty *w.Box
	diffs       []*diff
	files       int
}

type view struct{ doc.View }

// New returns an empty tab.
func New() *Tab {
	c := theme.Colors()
	t := &Tab{view: &view{}}
	t.view.Reading, t.view.Column, t.view.Margin = true, 4000, 12
	t.view.Init(t.view, doc.Callbacks{})
	copyAll := w.IconButton("copy", i18n.T("export.copyDiffs"), 28, func() { w.Copy(t.unified()) })
	t.list = w.Column(0, w.Row(8, w.Grow(w.Wrapped(i18n.T("changes.note"), w.Sans(11, c.Muted))), copyAll).Inset(10, 14, 2, 14), w.Grow(t.view))
	t.empty = w.Column(8, w.Icon("file-diff", 40, theme.Alpha(c.Muted, .6)),
		w.Wrapped(i18n.T("changes.empty"), w.Medium(16, c.Text)).Centered(),
		w.Wrapped(i18n.T("changes.emptySentence"), w.Sans(13, c.Muted)).Centered()).Across(w.Center).Along(w.Center).Pad(24, 24)
	t.list.Hide()
	t.Layers = w.NewLayers(t.list, t.empty)
	return t
}

// Files counts the files that were changed.
func (t *Tab) Files() int { return t.files }

// SetTimeline shows the changes of a chat: files in the order of their first change, and the turns
// of each in the order of time. It is cheap while nothing has changed.
func (t *Tab) SetTimeline(timeline *model.Timeline) {
	known := make(map[*model.FileChange]*diff, len(t.diffs))
	for _, d := range t.diffs {
		known[d.change] = d
	}
	var paths []string
	byPath := map[string][]*diff{}
	for number, turn := range timeline.Turns {
		for _, change := range turn.Files {
			d := known[change]
			if d == nil {
				d = newDiff(t.view, change, sectionKey(turn.ID, change.Path), number+1)
			}
			if byPath[change.Path] == nil {
				paths = append(paths, change.Path)
			}
			byPath[change.Path] = append(byPath[change.Path], d)
		}
	}
	var diffs []*diff
	var sections []*doc.Section
	for _, path := range paths {
		for _, d := range byPath[path] {
			diffs, sections = append(diffs, d), append(sections, d.section)
		}
	}
	if slices.Equal(diffs, t.diffs) {
		return
	}
	if !slices.ContainsFunc(diffs, func(d *diff) bool { return known[d.change] != nil }) {
		t.view.Clear()
	}
	t.diffs, t.files = diffs, len(paths)
	t.view.SetSections(sections)
	w.SetVisible(t.list, len(diffs) > 0)
	w.SetVisible(t.empty, len(diffs) == 0)
}

func sectionKey(turnID, path string) string { return turnID + "\x00" + path }

// ScrollTo puts the diff of a file in a turn at the top.
func (t *Tab) ScrollTo(turnID, path string) { t.view.ScrollToSection(sectionKey(turnID, path)) }

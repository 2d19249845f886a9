package panel

import (
	"path"
	"slices"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/preview"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const rowHeight = 28

// tree lists files in folders that fold.
type tree struct {
	list     *w.List[treeRow]
	entries  []api.TreeEntry
	rows     []treeRow
	unfolded map[string]bool
	chosen   string
	onChoose func(path string)
}

type treeRow struct {
	api.TreeEntry
	// marked is set for an unfolded folder and for the chosen file.
	marked bool
}

func newTree(onChoose func(path string)) *tree {
	t := &tree{onChoose: onChoose, unfolded: map[string]bool{}}
	t.list = w.NewList(func(treeRow) float32 { return rowHeight }, t.build)
	t.list.Margin = 6
	return t
}

func (t *tree) reset() {
	clear(t.unfolded)
	t.setEntries(nil)
}

func (t *tree) setEntries(entries []api.TreeEntry) {
	t.entries = entries
	t.update()
}

func (t *tree) setChosen(path string) {
	t.chosen = path
	t.update()
}

// update lists the entries that no folded folder hides, and keeps the keyboard on its entry.
func (t *tree) update() {
	focused := ""
	for row, object := range t.list.Built() {
		if w.Focused() == object.(*w.Pressable) {
			focused = row.Path
		}
	}
	t.rows = nil
	deepest := 0
	for _, entry := range t.entries {
		if entry.Depth <= deepest {
			t.rows = append(t.rows, treeRow{entry, t.unfolded[entry.Path] || entry.Path == t.chosen})
			if deepest = entry.Depth; t.unfolded[entry.Path] {
				deepest++
			}
		}
	}
	t.list.SetRows(t.rows)
	t.focus(t.indexOf(focused))
}

func (t *tree) indexOf(path string) int {
	return slices.IndexFunc(t.rows, func(row treeRow) bool { return row.Path == path })
}

func (t *tree) focus(index int) {
	if index < 0 || index >= len(t.rows) {
		return
	}
	t.list.ShowRow(index)
	for row, object := range t.list.Built() {
		if row == t.rows[index] {
			w.Focus(object.(*w.Pressable))
		}
	}
}

func (t *tree) press(row treeRow) {
	if row.Folder {
		t.unfolded[row.Path] = !row.marked
		t.update()
	} else {
		t.onChoose(row.Path)
		t.list.ShowRow(t.indexOf(row.Path)) // the preview may have taken some of the room
	}
}

func (t *tree) build(row treeRow) fyne.CanvasObject {
	c, look := theme.Colors(), w.Ghost(8)
	face := w.Row(6).Inset(0, 8, 0, 4+14*float32(row.Depth))
	switch {
	case row.Folder && row.marked:
		face.Add(w.Icon("chevron-down", 12, c.Muted), w.Icon("folder-open", 14, c.Muted))
	case row.Folder:
		face.Add(w.Icon("chevron-right", 12, c.Muted), w.Icon("folder", 14, c.Muted))
	case row.marked:
		look = w.Washed(8)
		fallthrough
	default:
		face.Add(w.Gap(12), preview.FileIcon(row.Name, 14))
	}
	control := w.NewPressable(row.Name, look, face.Add(w.Grow(w.Text(row.Name, w.Sans(13, c.Text)))), func() { t.press(row) })
	control.OnKey = func(key fyne.KeyName) bool {
		at := t.indexOf(row.Path)
		to, moves := map[fyne.KeyName]int{
			fyne.KeyUp: at - 1, fyne.KeyDown: at + 1, fyne.KeyHome: 0, fyne.KeyEnd: len(t.rows) - 1, fyne.KeyLeft: t.indexOf(path.Dir(row.Path)),
		}[key]
		if folds := row.Folder && (key == fyne.KeyLeft && row.marked || key == fyne.KeyRight && !row.marked); folds {
			t.press(row)
			return true
		}
		if moves {
			t.focus(to)
		}
		return moves
	}
	return control
}

package preview

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const tabGap, tabHeight = 2, 28

// Tab is one of a set of views.
type Tab struct {
	Label string
	Icon  theme.Icon
	// Count is shown if it is not 0.
	Count   int
	Chosen  bool
	OnPress func()
}

// Tabs is a row of small pills. Where they do not fit, they keep only their icons, the chosen one
// last, and then share the room.
type Tabs struct {
	w.Base
	// Reserve is room that the tabs leave to their neighbours, even if only icons then fit.
	Reserve  float32
	tabs     []Tab
	controls []fyne.CanvasObject
	labels   []*w.Label
	// full and short are the widths of each tab with and without its label.
	full, short []float32
}

// NewTabs returns an empty row.
func NewTabs() *Tabs {
	t := &Tabs{}
	t.Init(t)
	return t
}

// Set replaces the tabs, and keeps the keyboard at its place among them.
func (t *Tabs) Set(tabs ...Tab) {
	focused := slices.IndexFunc(t.controls, func(o fyne.CanvasObject) bool { return w.Focused() == o.(*w.Pressable) })
	t.tabs, t.controls, t.labels, t.full, t.short = tabs, nil, nil, nil, nil
	c := theme.Colors()
	for _, tab := range tabs {
		look, ink := w.Ghost(8), c.Muted
		if tab.Chosen {
			look, ink = w.Washed(8), c.Text
		}
		face, label := w.Row(6).Pad(9, 0), w.Text(tab.Label, w.Medium(12, ink))
		if tab.Icon != "" {
			face.Add(w.Icon(tab.Icon, 14, ink))
		}
		if face.Add(w.Shrink(label)); tab.Count > 0 {
			face.Add(w.Pill(strconv.Itoa(tab.Count), c.Primary, theme.Alpha(c.Primary, .14)))
		}
		t.full = append(t.full, w.Measure(face, 240).Width)
		label.Hidden = tab.Icon != ""
		t.short = append(t.short, w.Measure(face, 240).Width)
		t.controls, t.labels = append(t.controls, w.NewPressable(tab.Label, look, face, tab.OnPress)), append(t.labels, label)
	}
	if w.Relayout(); focused >= 0 && focused < len(tabs) {
		w.Focus(t.controls[focused].(*w.Pressable))
	}
}

func span(widths []float32) (total float32) {
	for _, width := range widths {
		total += width + tabGap
	}
	return total
}

// widths returns the fullest form of the tabs that fits.
func (t *Tabs) widths(room float32) []float32 {
	widths := slices.Clone(t.full)
	for _, chosen := range []bool{false, true} {
		tight := span(widths) > room
		for i, tab := range t.tabs {
			if tight && tab.Chosen == chosen {
				widths[i] = t.short[i]
			}
		}
	}
	return widths
}

// Children implements widgets.Parent.
func (t *Tabs) Children() []fyne.CanvasObject { return t.controls }

// Measure implements widgets.Measurer.
func (t *Tabs) Measure(maxWidth float32) fyne.Size {
	return fyne.NewSize(min(maxWidth, span(t.widths(maxWidth-t.Reserve))), tabHeight)
}

// Arrange implements widgets.Parent.
func (t *Tabs) Arrange(size fyne.Size) {
	widths, x := t.widths(size.Width), float32(0)
	share := min(1, size.Width/max(1, span(widths)))
	for i, control := range t.controls {
		t.labels[i].Hidden = widths[i] < t.full[i]
		if control.(*w.Pressable).Tip = ""; widths[i]*share < t.full[i] {
			control.(*w.Pressable).Tip = t.tabs[i].Label
		}
		w.Place(control, x, 0, float32(int(widths[i]*share)), tabHeight)
		x += (widths[i] + tabGap) * share
	}
}

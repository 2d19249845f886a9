package driver

import (
	"slices"

	"fyne.io/fyne/v2"

	w "clawx/ui/widgets"
)

// ClickFirst is Click for the first enabled control with that label outside the sidebar.
func (a *App) ClickFirst(label string) {
	a.T.Helper()
	var found element
	a.WaitFor("the control "+label, func() bool {
		all := a.elements()
		i := slices.IndexFunc(all, func(e element) bool { return e.control && e.label == label && e.area.X > sidebarEdge })
		if i >= 0 {
			found = all[i]
		}
		return i >= 0
	})
	w.Reveal(found.object)
	found.object.(fyne.Tappable).Tapped(&fyne.PointEvent{})
	a.settle()
}

// sidebarEdge is where the sidebar ends, at its usual width.
const sidebarEdge = 280

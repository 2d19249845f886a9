package driver

import (
	"fyne.io/fyne/v2"

	w "clawx/ui/widgets"
)

// maxPresses is more than there are stops for the Tab key on any screen.
const maxPresses = 400

// tabTo presses Tab until an element has the focus.
func (a *App) tabTo(e element) {
	a.T.Helper()
	for range maxPresses {
		// A long list builds a row anew when it comes back into view.
		heir, _ := w.Focused().(*w.Pressable)
		if e.object.(fyne.Focusable) == w.Focused() || heir != nil && heir.Name == e.label && !w.Showing(e.object) {
			return
		}
		a.window.Canvas().FocusNext()
		a.window.Content().MinSize()
	}
	a.T.Fatalf("Tab never reaches %q. The window shows:\n%s", e.label, a.Screen())
}

// pressByKeys works a control or an item of a menu, and reports whether e is either.
func (a *App) pressByKeys(e element) bool {
	a.T.Helper()
	if _, isControl := e.object.(*w.Pressable); isControl {
		a.tabTo(e)
		a.Press(fyne.KeyReturn)
		return true
	}
	type entry interface{ Highlighted() bool }
	for range maxPresses {
		item, _, inMenu := under[entry](a, centre(e.area))
		if !inMenu {
			return false
		}
		if item.Highlighted() {
			a.Press(fyne.KeyReturn)
			return true
		}
		a.Press(fyne.KeyDown)
		e = a.labelled(e.label)
	}
	a.T.Fatalf("the arrow keys never reach %q", e.label)
	return false
}

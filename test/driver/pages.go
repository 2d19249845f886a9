package driver

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"clawx/ui/text"
)

// ClickFirst is Click for the first enabled control with that label outside the sidebar.
func (a *App) ClickFirst(label string) {
	a.T.Helper()
	a.click(a.locateIn(slices.All, "the control "+label, func(e element) bool { return e.control && e.label == label && e.area.X > sidebarEdge }))
}

// Paste replaces what a field holds in one go.
func (a *App) Paste(name, value string) {
	a.T.Helper()
	field := a.field(name).field
	field.TypedShortcut(&fyne.ShortcutSelectAll{})
	field.Insert(value)
	a.settle()
}

// Scroll presses a key that scrolls the page, with the focus on no control.
func (a *App) Scroll(key fyne.KeyName) {
	a.window.Canvas().Unfocus()
	a.Press(key)
}

// CutOff lists the controls and fields that reach past a side of the window.
func (a *App) CutOff() (labels []string) {
	for _, e := range a.elements() {
		if (e.control || e.field != nil) && (e.area.X < 0 || e.area.X+e.area.W > a.window.Canvas().Size().Width+1) {
			labels = append(labels, e.label)
		}
	}
	return labels
}

// InView reports whether a text lies within the height of the window.
func (a *App) InView(label string) bool {
	a.settle()
	return slices.ContainsFunc(a.elements(), func(e element) bool {
		return e.label == label && e.area.Y >= 0 && e.area.Y+e.area.H <= a.window.Canvas().Size().Height
	})
}

// Draw does the ui thread's part of a paint: it lays the window out, and has each text in view drawn.
func (a *App) Draw() {
	a.window.Content().MinSize()
	walk(a.root(), fyne.Position{}, func(object fyne.CanvasObject, _ text.Rect) {
		if widget, ok := object.(fyne.Widget); ok {
			test.WidgetRenderer(widget).Objects()
		}
	})
}

// sidebarEdge is where the sidebar ends, at its usual width.
const sidebarEdge = 280

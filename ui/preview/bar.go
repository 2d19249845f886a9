package preview

import (
	"fyne.io/fyne/v2"

	"clawx/ui/i18n"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// newBar returns a row of controls to go under a view.
func newBar(controls ...fyne.CanvasObject) *w.Box {
	return w.Column(0, w.Rule(), w.Row(2, controls...).Pad(8, 0).Fix(0, 38))
}

// stepper is a place between buttons for the previous and the next.
type stepper struct {
	*w.Box
	previous, next *w.Pressable
	place          *w.Label
}

func newStepper(step func(by int)) *stepper {
	s := &stepper{
		previous: w.IconButton("chevron-left", i18n.T("preview.previous"), 28, func() { step(-1) }),
		next:     w.IconButton("chevron-right", i18n.T("preview.next"), 28, func() { step(1) }),
		place:    w.Text("", w.Sans(12, theme.Colors().Muted)),
	}
	s.Box = w.Row(4, s.previous, s.place, s.next)
	return s
}

func (s *stepper) show(place string, hasPrevious, hasNext bool) {
	focused := w.Focused()
	s.place.SetText(place)
	s.previous.SetEnabled(hasPrevious)
	s.next.SetEnabled(hasNext)
	switch { // a button that is switched off would take the keyboard with it
	case focused == s.next && !hasNext && hasPrevious:
		w.Focus(s.previous)
	case focused == s.previous && !hasPrevious && hasNext:
		w.Focus(s.next)
	}
}

// Notice is a message in the middle of a pane, with controls under it.
func Notice(icon theme.Icon, message string, controls ...fyne.CanvasObject) *w.Box {
	muted := theme.Colors().Muted
	words := w.Column(0, w.Wrapped(message, w.Sans(13, muted)).Centered()).Cap(340)
	return w.Column(14, w.Icon(icon, 32, theme.Alpha(muted, .55)), words, w.Row(8, controls...)).Pad(24, 24).Across(w.Center).Along(w.Center)
}

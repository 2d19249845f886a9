// Package pages holds the screens besides the chat: the wizard, Models and Settings.
package pages

import (
	"image/color"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Page is a screen that follows the host.
type Page interface {
	fyne.CanvasObject
	Handle(api.Event)
}

// sheet returns the scrolling column of a page, under its title and main actions.
func sheet(title, subtitle string, actions []fyne.CanvasObject, sections ...fyne.CanvasObject) *w.Scroll {
	c := theme.Colors()
	lead := w.Sans(17, theme.Alpha(c.Text, .7))
	lead.LineHeight = 24
	header := w.Row(12, w.Grow(w.Column(8, w.Text(title, w.Serif(60, c.Text)), w.Wrapped(subtitle, lead)))).Add(actions...)
	return w.NewScroll(w.Column(0, w.Column(44, header).Add(sections...).Inset(56, 40, 56, 40).Cap(1024)).Across(w.Center))
}

func section(title string, body ...fyne.CanvasObject) *w.Box {
	return w.Column(20, w.Text(title, w.Serif(30, theme.Colors().Text))).Add(body...)
}

// setting returns a label with its hint, and controls at the right.
func setting(label, hint string, controls ...fyne.CanvasObject) *w.Box {
	c := theme.Colors()
	words := w.Column(2, w.Wrapped(label, w.Medium(14, c.Text)))
	if hint != "" {
		words.Add(w.Wrapped(hint, w.Sans(13, c.Muted)))
	}
	return w.Row(8, w.Grow(words.Inset(0, 16, 0, 0))).Add(controls...)
}

// emptyState returns the panel of a list that has nothing in it.
func emptyState(icon theme.Icon, title, sentence string, action fyne.CanvasObject) *w.Box {
	c := theme.Colors()
	return w.Column(8,
		w.Icon(icon, 40, theme.Alpha(c.Muted, .6)), w.Gap(4),
		w.Wrapped(title, w.Medium(18, c.Text)).Centered(), w.Wrapped(sentence, w.Body(c.Muted)).Centered(),
		w.Gap(8), action,
	).Across(w.Center).Pad(32, 64).Fill(c.Hover, 24)
}

// statePill returns a tinted pill with a dot.
func statePill(label string, tint color.NRGBA) *w.Box {
	return w.Row(6, w.Dot(6, tint), w.Shrink(w.Text(label, w.Medium(12, tint)))).Pad(10, 0).Fix(0, 26).Fill(theme.Alpha(tint, .1), 13)
}

// shownWhen hides a box until it has items, so that it leaves no gap.
func shownWhen(box *w.Box, items ...fyne.CanvasObject) {
	w.SetVisible(box.Set(items...), len(items) > 0)
}

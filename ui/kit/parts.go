package kit

import (
	"context"
	"image/color"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Objects is a list of objects, as a Data's drawing returns it.
type Objects = []fyne.CanvasObject

// Section returns a part of a page under its title.
func Section(title string, body ...fyne.CanvasObject) *w.Box {
	return w.Column(20, w.Text(title, w.Serif(30, theme.Colors().Text))).Add(body...)
}

// Setting returns a label with its hint, and controls at the right.
func Setting(label, hint string, controls ...fyne.CanvasObject) *w.Box {
	words := w.Column(2, w.Wrapped(label, w.Medium(14, theme.Colors().Text)))
	if hint != "" {
		words.Add(Note(hint))
	}
	return w.Row(8, w.Grow(words.Inset(0, 16, 0, 0))).Add(controls...)
}

// Toggle is a Setting with a switch.
func Toggle(label, hint string, on bool, onChange func(on bool)) *w.Box {
	return Setting(label, hint, w.Switch(label, on, onChange))
}

// Note returns muted text that wraps.
func Note(s string) *w.Label { return w.Wrapped(s, w.Sans(13, theme.Colors().Muted)) }

// Facts returns one muted line of the facts that are not empty, split by dots.
func Facts(facts ...string) *w.Label {
	return w.Text(strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), "  ·  "), w.Sans(13, theme.Colors().Muted))
}

// OneLine puts text with line breaks on one line.
func OneLine(s string) string { return strings.Join(strings.Fields(s[:min(len(s), 2000)]), " ") }

// Empty returns the panel of a list that has nothing in it.
func Empty(icon theme.Icon, title, sentence string, actions ...fyne.CanvasObject) *w.Box {
	c := theme.Colors()
	panel := w.Column(8,
		w.Icon(icon, 40, theme.Alpha(c.Muted, .6)), w.Gap(4),
		w.Wrapped(title, w.Medium(18, c.Text)).Centered(), w.Wrapped(sentence, w.Body(c.Muted)).Centered(),
	)
	for _, action := range actions {
		panel.Add(w.Gap(8), action)
	}
	return panel.Across(w.Center).Pad(32, 56).Fill(c.Hover, 24)
}

// StatePill returns a tinted pill with a dot.
func StatePill(label string, tint color.NRGBA) *w.Box {
	return w.Row(6, w.Dot(6, tint), w.Shrink(w.Text(label, w.Medium(12, tint)))).Pad(10, 0).Fix(0, 26).Fill(theme.Alpha(tint, .1), 13)
}

// Badge returns a small tinted label.
func Badge(label string, tint color.NRGBA) *w.Box { return w.Pill(label, tint, theme.Alpha(tint, .12)) }

// OnOff words the position of a switch.
func OnOff(on bool) string {
	if on {
		return i18n.T("page.on")
	}
	return i18n.T("page.off")
}

// Tile returns a figure with its label, to share a row with others.
func Tile(icon theme.Icon, tint color.NRGBA, figure, label string) fyne.CanvasObject {
	c := theme.Colors()
	mark := w.Centered(w.Icon(icon, 18, tint)).Fix(36, 36).Fill(theme.Alpha(tint, .12), 18)
	return w.Grow(w.Column(0, w.Row(8, mark, w.Shrink(Facts(label))), w.Spacer(), w.Text(figure, w.Serif(40, c.Text))).
		Inset(18, 8, 14, 18).Fix(0, 130).Fill(c.Hover, 24))
}

// ShowOnly fills a box, and hides it while it is empty, so that it leaves no gap.
func ShowOnly(box *w.Box, items ...fyne.CanvasObject) {
	w.SetVisible(box.Set(items...), len(items) > 0)
}

// Pair puts two fields side by side.
func Pair(left, right fyne.CanvasObject) *w.Box {
	return w.Row(12, w.Grow(left), w.Grow(right)).Across(w.Start)
}

// SearchField returns a pill that reports what is typed into it.
func SearchField(placeholder string, onChange func(query string)) *w.Box {
	c := theme.Colors()
	input := w.NewEditor(w.Body(c.Text))
	pill := w.Row(8, w.Centered(w.Icon("search", 16, c.Muted)), w.Grow(input)).Across(w.Stretch).Pad(14, 0).Fix(0, 36).Fill(c.Recessed, 18)
	input.Placeholder = placeholder
	input.OnChanged = func() { onChange(input.Text()) }
	input.OnFocus = func(focused bool) {
		if pill.Border(c.Hairline, 1); focused {
			pill.Border(c.Primary, 2)
			w.Reveal(pill)
		}
	}
	return pill.Border(c.Hairline, 1)
}

// Matches reports whether each word of a query is in one of the texts, in any letter case.
func Matches(query string, texts ...string) bool {
	all := strings.ToLower(strings.Join(texts, "\n"))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(query)), func(word string) bool { return !strings.Contains(all, word) })
}

// OptionCard returns a wide control with a title and a sentence.
func OptionCard(icon fyne.CanvasObject, title, detail string, chosen bool, onPress func()) *w.Pressable {
	c := theme.Colors()
	words := w.Column(1, w.Text(title, w.Medium(14, c.Text)), w.Wrapped(detail, w.Sans(12, c.Muted)))
	return w.NewPressable(title, CardLook(chosen), w.Row(12, w.Disc(36, icon), w.Grow(words)).Pad(14, 11), onPress)
}

// CardLook is the surface of a card that can be chosen.
func CardLook(chosen bool) w.Look {
	c := theme.Colors()
	if chosen {
		return w.Look{Rest: theme.Alpha(c.Primary, .07), Hover: theme.Alpha(c.Primary, .1), Border: c.Primary, Radius: 14}
	}
	return w.Look{Hover: c.Hover, Border: c.Hairline, Radius: 14}
}

// Logo returns the mark of a company, or the initial of its name where mark is "".
func Logo(mark, name string, side float32) fyne.CanvasObject {
	c := theme.Colors()
	if mark != "" {
		return w.Icon(theme.Icon("logo-"+mark), side, c.Text)
	}
	initial := w.Text(strings.ToUpper(string([]rune(name + "?")[0])), w.Semibold(side*.62, c.Page))
	return w.Centered(initial).Fix(side, side).Fill(c.Text, side/4)
}

// ShowText opens a dialog with text that can be copied, under notes.
func ShowText(title, text string, notes ...fyne.CanvasObject) *w.Dialog {
	c := theme.Colors()
	view := w.NewScroll(w.Column(10, notes...).Add(w.Column(0, w.Wrapped(text, w.Mono(12, c.Text))).Pad(12, 10).Fill(c.Recessed, 12)))
	view.MaxHeight = 360
	dialog := w.ShowDialog(title, 760, view)
	dialog.AddButton(i18n.T("edit.copy"), w.Outlined, func() { w.Copy(text) })
	dialog.AddButton(i18n.T("common.close"), w.Primary, dialog.Close)
	dialog.ScrollWithKeys(view)
	return dialog
}

// Rows is the shape of a Grid of Row.
var Rows = Cells{Height: 76, Gap: 4}

// Row is an entry of a list: a mark, a name, a line of facts, and actions that show on demand.
type Row struct {
	Mark    fyne.CanvasObject
	Name    string
	Default bool
	Facts   fyne.CanvasObject
	Open    func()
	Actions []*w.Pressable
}

// Build returns the row's control.
func (r Row) Build() *w.Pressable {
	c, look, actions := theme.Colors(), w.Ghost(16), w.Row(4)
	title := w.Row(8, w.Shrink(w.Text(r.Name, w.Semibold(16, c.Text))))
	if r.Default {
		title.Add(Badge(i18n.T("models.default"), c.Primary))
		look.Rest = c.Hover
	}
	row := w.NewPressable(r.Name, look, w.Row(16, w.Disc(42, r.Mark), w.Grow(w.Column(2, title, r.Facts)), actions).Pad(16, 12), r.Open)
	for _, action := range r.Actions {
		action.Within = row
		actions.Add(action)
	}
	actions.Hide()
	row.OnActive = func(active bool) { w.SetVisible(actions, active) }
	return row
}

// DiagnosticsButton returns the button that shows a description of the app for a bug report.
func DiagnosticsButton(extensions api.Extensions) *w.Pressable {
	return w.SmallButton(i18n.T("page.diagnostics"), "", w.Outlined, func() {
		Then(func(ctx context.Context) (string, error) { return api.Diagnostics.Call(ctx, extensions, struct{}{}) },
			func(text string) { ShowText(i18n.T("page.diagnostics"), text) })
	})
}

package widgets

import (
	"context"
	"image/color"

	"fyne.io/fyne/v2"

	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
)

// Dialog is a titled card over the dimmed window, with buttons at its bottom right.
type Dialog struct {
	*Overlay
	// Body scrolls what the dialog holds.
	Body    *Scroll
	problem *Box
	buttons *Box
}

// ShowDialog opens a dialog of a width. Its body scrolls where the window is too low.
func ShowDialog(title string, width float32, body fyne.CanvasObject) *Dialog {
	d := &Dialog{problem: Column(0).Pad(24, 0), buttons: Row(8).Along(End).Pad(24, 0)}
	d.Body = NewScroll(Column(0, body).Pad(24, 4))
	d.problem.Hide()
	content := Column(12,
		Column(0, Wrapped(title, Serif(24, theme.Colors().Text))).Pad(24, 0),
		Shrink(d.Body),
		d.problem, d.buttons,
	).Pad(0, 24).Cap(width)
	d.Overlay = ShowOverlay(Raise(content, 24, 0), nil)
	return d
}

// AddButton appends a button.
func (d *Dialog) AddButton(label string, emphasis Emphasis, onPress func()) *Pressable {
	button := Button(label, emphasis, onPress)
	d.buttons.Add(button)
	return button
}

// AddCancel appends the button that only closes the dialog.
func (d *Dialog) AddCancel() *Pressable {
	return d.AddButton(i18n.T("common.cancel"), Outlined, d.Close)
}

// SetError shows a failure above the buttons; nil removes it.
func (d *Dialog) SetError(err error) {
	SetVisible(d.problem, err != nil)
	if err != nil {
		d.problem.Set(Problem(i18n.Error(err)))
	}
}

// Run does work with button switched off. Success closes the dialog and calls done, if it is not
// nil; a failure shows in the dialog, which stays open.
func (d *Dialog) Run(button *Pressable, work func(context.Context) error, done func()) {
	button.Disable()
	d.SetError(nil)
	loop.Try(work, func(err error) {
		button.Enable()
		switch {
		case err == nil:
			d.Close()
			call(done)
		case !Showing(d.Overlay):
			ToastError(err)
		default:
			d.SetError(err)
		}
	})
}

// ScrollWithKeys lets the arrow and page keys scroll view, while no control has the focus.
func (d *Dialog) ScrollWithKeys(view interface{ Press(fyne.KeyName) bool }) { d.onKey = view.Press }

// Ask asks before do, which is called once the dialog has closed.
func Ask(title, message, action string, do func()) {
	d := showQuestion(title, message)
	d.AddButton(action, Destructive, func() {
		d.Close()
		do()
	})
}

func showQuestion(title, message string) *Dialog {
	d := ShowDialog(title, 460, Wrapped(message, Body(theme.Colors().Muted)))
	Focus(d.AddCancel())
	return d
}

// Confirm asks before work that cannot be undone, and reports its success with a toast of outcome.
func Confirm(title, message, action, outcome string, work func(context.Context) error) {
	d := showQuestion(title, message)
	var button *Pressable
	button = d.AddButton(action, Destructive, func() { d.Run(button, work, func() { Toast(outcome) }) })
}

// Problem returns a red banner. Controls follow its message.
func Problem(message string, controls ...fyne.CanvasObject) *Box {
	return banner(theme.Colors().Error, message, controls)
}

// Warning returns an amber banner. Controls follow its message.
func Warning(message string, controls ...fyne.CanvasObject) *Box {
	return banner(theme.Colors().Warning, message, controls)
}

func banner(tint color.NRGBA, message string, controls []fyne.CanvasObject) *Box {
	c := theme.Colors()
	label := Wrapped(message, Sans(13, c.Text))
	label.MaxLines = 8
	return Row(10, Icon("triangle-alert", 16, tint), Grow(Column(0, label).Pad(0, 4))).Add(controls...).
		Inset(7, 10, 7, 14).Fill(mix(c.Raised, tint, .07), 12).Border(mix(c.Raised, tint, .24), 1)
}

// Try does work in the background and reports only a failure.
func Try(work func(context.Context) error) { loop.Try(work, ToastError) }

// TryAndTell does work in the background and reports its outcome either way.
func TryAndTell(success string, work func(context.Context) error) {
	loop.Try(work, func(err error) {
		if ToastError(err); err == nil {
			Toast(success)
		}
	})
}

// Copy puts s on the clipboard and says so.
func Copy(s string) {
	fyne.CurrentApp().Clipboard().SetContent(s)
	Toast(i18n.T("common.copied"))
}

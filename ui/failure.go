package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"clawx/ui/i18n"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// ShowFailure fills the window with the reason why the profile cannot be opened. Someone who
// started the app from an icon would see nothing of standard error.
func ShowFailure(window fyne.Window, shell Shell, err error) {
	i18n.Use(lang.SystemLocale().LanguageString())
	c, stage := theme.Colors(), w.NewStage(window.Canvas())
	quit := w.Button(i18n.T("menu.quit"), w.Primary, shell.Quit)
	stage.Minimum = fyne.NewSize(560, 300)
	stage.SetContent(w.Column(16,
		w.Wrapped(i18n.T("start.failed"), w.Serif(24, c.Text)), w.Problem(i18n.Error(err)), w.Spacer(), w.Row(0, quit).Along(w.End),
	).Pad(24, 24).Fill(c.Page, 0))
	window.SetPadded(false)
	window.SetCloseIntercept(shell.Quit)
	window.SetContent(stage)
	w.Focus(quit)
}

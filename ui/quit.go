package ui

import (
	"context"

	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// closeWindow hides the window to the tray. With no tray it asks, since nothing could bring a
// hidden window back. The tray is looked for each time because a panel can crash or be removed.
func (a *App) closeWindow() {
	a.rememberSize()
	loop.Go(func(ctx context.Context) (bool, error) { return a.Host.Desktop.HasTray(ctx), nil }, func(tray bool, _ error) {
		if tray && a.Shell.InTray() {
			a.Shell.Hide()
			return
		}
		message := i18n.T("quit.noTray")
		if running := a.Host.Conversations.Running(); running > 0 {
			message += "\n" + i18n.N("quit.running", running)
		}
		if dialog := a.askToQuit(message); dialog != nil {
			minimize := dialog.AddButton(i18n.T("menu.minimize"), w.Outlined, func() {
				dialog.Close()
				a.Shell.Minimize()
			})
			dialog.AddButton(i18n.T("menu.quit"), w.Primary, a.Shell.Quit)
			w.Focus(minimize)
		}
	})
}

// quit ends the app, after asking if that would cut a reply short.
func (a *App) quit() {
	running := a.Host.Conversations.Running()
	if running == 0 {
		a.Shell.Quit()
		return
	}
	a.Shell.Raise()
	if dialog := a.askToQuit(i18n.N("quit.running", running)); dialog != nil {
		dialog.AddButton(i18n.T("menu.quit"), w.Destructive, a.Shell.Quit)
	}
}

// askToQuit opens the question with its Cancel button, or returns nil if it is open already.
func (a *App) askToQuit(message string) *w.Dialog {
	if a.asking {
		return nil
	}
	dialog := w.ShowDialog(i18n.T("quit.title"), 460, w.Wrapped(message, w.Body(theme.Colors().Muted)))
	a.asking, dialog.OnClosed = true, func() { a.asking = false }
	w.Focus(dialog.AddCancel())
	return dialog
}

package ui

import (
	"context"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/chat"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/pages"
	"clawx/ui/pages/moving"
	"clawx/ui/sidebar"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

func (a *App) mover() moving.Mover {
	return moving.Mover{
		Moving: a.Host.Moving, Secrets: a.Host.Secrets, Desktop: a.Host.Desktop,
		Switch: a.switchProfile, Open: a.show, InUse: a.screen != screenWizard,
	}
}

func (a *App) movingSection() pages.Section {
	return pages.Section{Title: i18n.T("moving.title"), Build: func(s *pages.Settings) fyne.CanvasObject { return a.mover().Section(s.Page) }}
}

func (a *App) dropScreens() {
	if a.chat != nil {
		a.chat.Close()
	}
	a.screen, a.page, a.frame, a.sidebar, a.chat = screenNone, nil, nil, nil, nil
}

// switchProfile lets go of the host and of all that was built on it, and starts over on the next one.
func (a *App) switchProfile(profileID string, arrived bool) {
	a.unsubscribe()
	a.dropScreens()
	a.accounts.Go(func(context.Context) ([]api.Account, error) { return nil, nil }, func([]api.Account, error) {}) // outdates a read under way
	a.stage.SetContent(w.Centered(w.Column(0)).Fill(theme.Colors().Page, 0))
	wait := w.ShowDialog(i18n.T("moving.switching"), 400, kit.Busy(i18n.T("page.working")))
	wait.OnEscape = func() {}
	old := a.Host.Moving
	loop.Go(func(ctx context.Context) (api.Host, error) { return old.Switch(ctx, profileID) }, func(host api.Host, err error) {
		if wait.Close(); host.Events == nil {
			ShowFailure(a.Window, a.Shell, err)
			return
		}
		a.dropScreens() // the tray can have opened one meanwhile
		a.Host, a.chatState, a.sidebarState, a.wizardState, a.accountsKnown = host, chat.State{}, sidebar.State{}, new(pages.WizardState), false
		a.meetHost()
		a.applyLook()
		a.applyZoom()
		// The first screen is settled here, since one that came later would close the dialog.
		if arrived && err == nil {
			a.Host.Preferences.Update(func(p *api.Prefs) { p.WizardDone = true })
		}
		if a.follow(); a.screen == screenNone {
			a.show(screenWizard)
		}
		if err != nil {
			problem := w.ShowDialog(i18n.T("moving.title"), 600, w.Problem(i18n.Error(err)))
			w.Focus(problem.AddButton(i18n.T("common.close"), w.Primary, problem.Close))
		} else if arrived {
			a.mover().Report()
		}
	})
}

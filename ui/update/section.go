package update

import (
	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

func summary(status api.UpdateStatus) string {
	if status.Version != "" {
		return i18n.T("update.available", status.Version)
	}
	return i18n.T("update.state." + string(status.State))
}

// details says how a download or a check has gone.
func details(status api.UpdateStatus) kit.Objects {
	switch {
	case status.Err != nil:
		return kit.Objects{w.Problem(i18n.Error(status.Err))}
	case status.ByHand != "":
		return kit.Objects{w.Warning(i18n.Error(&api.Error{Code: status.ByHand}))}
	case status.State == api.UpdateDownloading:
		return kit.Objects{
			kit.Progress(float64(status.Done)/float64(max(1, status.Size)), theme.Colors().Primary),
			kit.Facts(i18n.T("update.downloading", i18n.Size(status.Done), i18n.Size(status.Size))),
		}
	case status.State == api.UpdateDownloaded:
		return kit.Objects{kit.Note(i18n.T("update.downloaded"))}
	}
	return nil
}

// Section returns the part of Settings that has the version and the ways to a newer one.
func (p *Prompt) Section(page *kit.Page) fyne.CanvasObject {
	updates := p.host.Updates
	section := kit.Section(i18n.T("update.title"), kit.Live(page, api.UpdateChanged{}, updates.Status, func(status api.UpdateStatus) kit.Objects {
		row := kit.Setting("ClawX "+p.version, summary(status))
		if status.State == api.UpdateChecking {
			row.Add(w.Spinner(14, theme.Colors().Muted))
		}
		if status.State != api.UpdatesOff && status.State != api.UpdateDownloading && status.State != api.UpdateDownloaded {
			row.Add(w.SmallButton(i18n.T("update.check"), "refresh-cw", w.Outlined, updates.Check))
		}
		if status.Version != "" {
			row.Add(w.SmallButton(i18n.T("update.show"), "", w.Primary, p.show))
		}
		return kit.Objects{w.Column(10, row).Add(details(status)...)}
	}))
	if updates.Status().State == api.UpdatesOff {
		return section
	}
	return section.Add(kit.Toggle(i18n.T("update.automatic"), i18n.T("update.automaticHint"), !p.host.Preferences.Get().NoUpdateCheck, func(on bool) {
		p.host.Preferences.Update(func(prefs *api.Prefs) { prefs.NoUpdateCheck = !on })
	}))
}

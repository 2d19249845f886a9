package moving

import (
	"context"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Section returns the part of Settings.
func (m Mover) Section(page *kit.Page) fyne.CanvasObject {
	action := func(label, hint, button string, do func()) fyne.CanvasObject {
		return kit.Setting(label, hint, w.SmallButton(button, "", w.Outlined, do))
	}
	report := kit.Load(page, m.Moving.Arrival, func(arrival api.Arrival) kit.Objects {
		if arrival.Time.IsZero() {
			return nil
		}
		label, hint := i18n.T("moving.importedAt", i18n.Moment(arrival.Time)), ""
		if arrival.Restored {
			label = i18n.T("moving.restoredAt", i18n.Moment(arrival.Time))
		}
		if len(arrival.Keys) > 0 {
			hint = i18n.T("moving.keysLeft", len(arrival.Keys))
		}
		return kit.Objects{action(label, hint, i18n.T("moving.showReport"), m.Report)}
	}).Quietly()
	earlier := kit.Load(page, m.Moving.Earlier, func(profiles []api.EarlierProfile) (rows kit.Objects) {
		for _, profile := range profiles {
			rows = append(rows, m.earlierRow(profile))
		}
		return rows
	}).Quietly()
	return kit.Section(i18n.T("moving.title"),
		action(i18n.T("moving.backupTitle"), i18n.T("moving.backupHint"), i18n.T("moving.backUpButton"), m.BackUp),
		action(i18n.T("moving.restoreTitle"), i18n.T("moving.restoreHint"), i18n.T("moving.restoreButton"), m.Restore),
		action(i18n.T("moving.importTitle"), i18n.T("moving.importHint"), i18n.T("moving.importButton"), m.Import),
		report, earlier)
}

func (m Mover) earlierRow(profile api.EarlierProfile) fyne.CanvasObject {
	name := i18n.T("moving.earlier", i18n.Moment(profile.Until))
	return kit.Setting(name, i18n.Size(profile.Bytes),
		w.SmallButton(i18n.T("moving.switchBack"), "", w.Outlined, func() {
			w.Ask(name, i18n.T("moving.setAside"), i18n.T("moving.switchBack"), func() { m.Switch(profile.ID, false) })
		}),
		w.IconButton("trash-2", i18n.T("moving.deleteEarlier"), 32, func() {
			w.Confirm(name, i18n.T("moving.deleteMessage"), i18n.T("common.delete"), i18n.T("moving.deleted"),
				func(ctx context.Context) error { return m.Moving.Delete(ctx, profile.ID) })
		}))
}

// Offers returns what the wizard shows: a banner once a state folder is found, and a button for a backup.
func (m Mover) Offers() (found, restore fyne.CanvasObject) {
	c, banner := theme.Colors(), w.Column(0)
	banner.Hide()
	loop.Go(m.Moving.Places, func(places api.Places, _ error) {
		if places.Source != "" {
			kit.ShowOnly(banner, kit.OptionCard(w.Icon("download", 18, c.Text), i18n.T("moving.found"), i18n.T("moving.foundDetail", places.Source), false,
				func() { m.ImportFrom(places.Source) }))
		}
	})
	return banner, w.Button(i18n.T("moving.restoreTitle"), w.Quiet, m.Restore)
}

package moving

import (
	"context"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	w "clawx/ui/widgets"
)

// Report shows what the last import or restore brought, and what it has left for the user to do.
func (m Mover) Report() { kit.Then(m.Moving.Arrival, m.showReport) }

func (m Mover) showReport(arrival api.Arrival) {
	title, note := i18n.T("moving.imported"), i18n.T("moving.importedNote")
	if arrival.Restored {
		title, note = i18n.T("moving.restored"), i18n.T("moving.restoredNote")
	}
	form := kit.NewForm(m.Secrets)
	dialog := w.ShowDialog(title, 600, w.Column(14, form.Add(summary(arrival.Contents, note)), form.Outcome))
	row := func(label string, names []string, action, page string) {
		if len(names) == 0 {
			return
		}
		setting := kit.Setting(label, list(names))
		if action != "" {
			setting.Add(w.SmallButton(action, "", w.Outlined, func() {
				dialog.Close()
				m.Open(page)
			}))
		}
		form.Add(setting)
	}
	var switches []string
	for _, which := range arrival.Switches {
		switches = append(switches, i18n.T("switch."+string(which)))
	}
	row(i18n.T("moving.pausedChannels"), arrival.Channels, i18n.T("moving.openChannels"), api.PageChannels)
	row(i18n.T("moving.pausedTasks"), arrival.Tasks, i18n.T("moving.openTasks"), api.PageTasks)
	row(i18n.T("moving.pausedSwitches"), switches, i18n.T("moving.openSettings"), api.PageSettings)
	row(i18n.T("moving.signIns"), arrival.SignIns, i18n.T("moving.openModels"), api.PageModels)
	row(i18n.T("moving.spareKeys"), arrival.SpareKeys, "", "")
	row(i18n.T("moving.masked"), arrival.Masked, "", "")
	if len(arrival.Keys) == 0 {
		w.Focus(dialog.AddButton(i18n.T("common.close"), w.Primary, dialog.Close))
		return
	}

	form.Add(kit.Setting(i18n.T("moving.keys"), i18n.T("moving.keysHint")))
	values := make([]string, len(arrival.Keys))
	for i, key := range arrival.Keys {
		field := form.Field(api.Field(key.ID), key.Label, "", &values[i])
		field.MakeSecret()
		form.Add(field)
	}
	w.Focus(dialog.AddButton(i18n.T("moving.later"), w.Outlined, dialog.Close))
	form.Button = dialog.AddButton(i18n.T("moving.saveKeys"), w.Primary, func() {
		typed := map[string]string{}
		for i, key := range arrival.Keys {
			typed[key.ID] = values[i]
		}
		kit.Submit(form, i18n.T("page.working"), func(ctx context.Context) (api.Arrival, error) {
			if err := m.Moving.EnterKeys(ctx, typed); err != nil {
				return api.Arrival{}, err
			}
			return m.Moving.Arrival(ctx)
		}, func(now api.Arrival) {
			if dialog.Close(); len(now.Keys) == 0 {
				w.Toast(i18n.T("common.saved"))
			} else {
				w.Inform(i18n.T("moving.keysLeft", len(now.Keys)))
			}
		})
	})
}

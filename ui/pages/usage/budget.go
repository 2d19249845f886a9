package usage

import (
	"image/color"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Budgets returns the section in which budgets are set and watched.
func Budgets(page *kit.Page, budgets api.Budgets) fyne.CanvasObject {
	set := w.SmallButton(i18n.T("budget.set"), "pencil", w.Outlined, func() { editBudgets(budgets) })
	return w.Column(20, w.Row(8, w.Grow(kit.Section(i18n.T("budget.title"))), set), kit.Live(page, api.BudgetChanged{}, budgets.Status, func(status api.BudgetStatus) kit.Objects {
		if len(status.Meters) == 0 {
			return append(pausedTasks(budgets, status), kit.Note(i18n.T("budget.none")))
		}
		meters := w.Row(12).Across(w.Stretch)
		for _, m := range status.Meters {
			meters.Add(w.Grow(meter(m)))
		}
		return append(pausedTasks(budgets, status), meters, kit.Note(i18n.T("budget.noCap")))
	}))
}

// PausedTasks returns a banner that shows while a budget holds tasks back.
func PausedTasks(page *kit.Page, budgets api.Budgets) fyne.CanvasObject {
	return kit.Live(page, api.BudgetChanged{}, budgets.Status, func(status api.BudgetStatus) kit.Objects { return pausedTasks(budgets, status) })
}

func pausedTasks(budgets api.Budgets, status api.BudgetStatus) kit.Objects {
	if status.Paused == 0 {
		return nil
	}
	resume := w.SmallButton(i18n.T("budget.resume"), "play", w.Outlined, func() { w.TryAndTell(i18n.T("budget.resumed"), budgets.Resume) })
	return kit.Objects{w.Warning(i18n.N("budget.paused", status.Paused), resume)}
}

func amount(m api.Meter, value float64) string {
	if m.Tokens {
		return i18n.Number(int(value))
	}
	return i18n.Dollars(value)
}

// standing says how much of a budget is spent.
func standing(m api.Meter) string {
	spent := "…"
	if m.Counted {
		spent = amount(m, m.Spent)
	}
	if m.Tokens {
		return i18n.T("budget.ofTokens", spent, amount(m, m.Limit))
	}
	return i18n.T("budget.of", spent, amount(m, m.Limit))
}

// Announcement words a crossing for a notification.
func Announcement(crossed api.BudgetCrossed) (title, body string) {
	title, body = i18n.T("budget.near."+string(crossed.Period)), standing(crossed.Meter)
	if crossed.Percent == 100 {
		title = i18n.T("budget.over." + string(crossed.Period))
		if crossed.Paused > 0 {
			body += "\n" + i18n.N("budget.paused", crossed.Paused)
		}
	}
	return title, body
}

func tint(share float64) color.NRGBA {
	switch c := theme.Colors(); {
	case share >= 1:
		return c.Error
	case share >= .8:
		return c.Warning
	default:
		return c.Primary
	}
}

func meter(m api.Meter) *w.Box {
	c, share := theme.Colors(), m.Spent/m.Limit
	heading := w.Row(8, w.Grow(kit.Facts(i18n.T("budget.spent."+string(m.Period)))))
	if m.Counted {
		heading.Add(w.Text(i18n.Number(int(share*100+1e-9))+"%", w.Medium(13, tint(share))))
	}
	card := w.Column(8, heading, w.Wrapped(standing(m), w.Serif(24, c.Text)), kit.Progress(share, tint(share)))
	if m.Unpriced {
		card.Add(w.Wrapped(i18n.T("budget.unpriced"), w.Sans(12, c.Warning)))
	}
	return card.Pad(18, 16).Fill(c.Hover, 16)
}

func editBudgets(budgets api.Budgets) {
	values, form := budgets.Status().Form, kit.NewForm(nil)
	limit := func(period api.Period, typed *api.TypedLimit) *w.Box {
		units := []w.Option[bool]{{Label: i18n.T("budget.dollars")}, {Value: true, Label: i18n.T("budget.tokens")}}
		unit := w.Choice(units, typed.Tokens, func(tokens bool) { typed.Tokens = tokens })
		field := form.Field(api.Field(period), i18n.T("budget.limit."+string(period)), i18n.T("budget.noLimit"), &typed.Amount)
		field.AddButton(unit)
		return field.Box
	}
	form.Add(limit(api.Day, &values.Day), limit(api.Month, &values.Month),
		kit.Toggle(i18n.T("budget.pause"), i18n.T("budget.pauseHint"), values.Pause, func(on bool) { values.Pause = on }),
		kit.Note(i18n.T("budget.noCap")))
	kit.Edit[api.BudgetForm]{Title: i18n.T("budget.title"), Values: func() api.BudgetForm { return values }, Save: budgets.Save}.Show(form)
}

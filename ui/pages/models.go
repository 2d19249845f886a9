package pages

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/pages/usage"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// models is the page of provider accounts and their usage.
type models struct {
	*kit.Page
	host     api.Host
	accounts *kit.Data[[]api.Account]
}

// NewModels returns the page, and starts loading it.
func NewModels(host api.Host, openChat func(key string)) *kit.Page {
	m := &models{Page: kit.NewPage(host.Runtime, i18n.T("models.title"), i18n.T("models.subtitle"), i18n.T("models.away")), host: host}
	var signIn *w.Pressable
	signIn = w.ButtonWithIcon(i18n.T("login.title"), "log-in", w.Outlined, func() { chooseLogin(host.SignIn, host.Desktop, w.BelowEnd(signIn)) })
	m.Header.Add(m.NeedsGateway(signIn), m.addButton())
	m.accounts = kit.Load(m.Page, host.Providers.Accounts, func(accounts []api.Account) kit.Objects {
		if len(accounts) == 0 {
			return kit.Objects{kit.Empty("cpu", i18n.T("models.emptyTitle"), i18n.T("models.emptySentence"), m.addButton())}
		}
		return kit.Objects{kit.Grid(m.Page, kit.Rows, accounts, m.row)}
	})
	m.Add(m.accounts, usage.Budgets(m.Page, host.Budgets), usage.New(m.Page, usage.Services{Usage: host.Usage, Chats: host.Chats, Files: host.Files, OpenChat: openChat}))
	m.OnEvent = func(event api.Event) {
		if event == (api.ProvidersChanged{}) {
			m.accounts.Reload()
		}
	}
	return m.Page
}

func (m *models) addButton() *w.Pressable {
	return w.ButtonWithIcon(i18n.T("models.add"), "plus", w.Primary, func() { m.edit(i18n.T("models.add"), api.Account{}) })
}

func (m *models) row(account api.Account) fyne.CanvasObject {
	c, preset := theme.Colors(), findPreset(m.host.Providers, account.PresetID)
	vendor, fallbacks, tint, key := presetName(preset), "", c.OK, i18n.T("models.configured")
	switch {
	case account.SignedIn:
		vendor, key = account.ID, i18n.T("login.signedIn")
	case account.KeyOnGateway:
		key = i18n.T("models.keyOnGateway")
	case !account.HasKey:
		tint, key = c.Warning, i18n.T("models.keyMissing")
	}
	if len(account.Fallbacks) > 0 {
		fallbacks = " " + strings.Join(account.Fallbacks, ", ")
		for _, other := range m.accounts.Value {
			fallbacks = strings.ReplaceAll(fallbacks, " "+other.ID+"/", " "+other.Name+"/")
		}
		fallbacks = i18n.T("models.fallsBack", fallbacks[1:])
	}
	row := kit.Row{
		Mark: presetLogo(preset, 20), Name: account.Name, Default: account.Default, Open: func() { m.edit(i18n.T("models.edit"), account) },
		Facts: w.Row(6, w.Shrink(kit.Facts(vendor, account.Model, fallbacks)), w.Gap(2), w.Dot(6, tint), kit.Facts(key)),
	}
	if !account.Default {
		row.Actions = append(row.Actions, w.SmallButton(i18n.T("models.makeDefault"), "", w.Outlined, func() {
			w.TryAndTell(i18n.T("models.nowDefault", account.Name), func(ctx context.Context) error { return m.host.Providers.SetDefault(ctx, account.ID) })
		}))
	}
	row.Actions = append(row.Actions, w.IconButton("pencil", i18n.T("common.edit"), 32, row.Open), w.IconButton("trash-2", i18n.T("common.delete"), 32, func() {
		w.Confirm(i18n.T("models.deleteTitle"), i18n.T("models.deleteMessage", account.Name), i18n.T("common.delete"),
			i18n.T("models.deleted"), func(ctx context.Context) error { return m.host.Providers.Delete(ctx, account.ID) })
	}))
	return row.Build()
}

func (m *models) edit(title string, account api.Account) {
	values := &api.ProviderForm{
		AccountID: account.ID, PresetID: account.PresetID, Name: account.Name, BaseURL: account.BaseURL,
		Protocol: account.Protocol, UserAgent: account.UserAgent, Model: account.Model,
	}
	form := newProviderForm(m.host, values, account.MaskedKey)
	if account.SignedIn {
		form.Set(kit.Pair(form.Fields[api.FieldModel], form.Fields[api.FieldName]), form.lists, form.Outcome)
	}
	if account.ID != "" {
		kit.ShowOnly(form.lists, m.lists(form, account))
	}
	dialog := w.ShowDialog(title, 600, form)
	dialog.AddCancel()
	form.Button = dialog.AddButton(i18n.T("common.save"), w.Primary, func() {
		form.save(func(saved api.Account) {
			dialog.Close()
			w.Toast(i18n.T("models.saved", saved.Name))
		})
	})
	form.focusFirst()
}

// lists returns the fields for an account's other models and its fallbacks. Each is sent only once edited.
func (m *models) lists(form *providerForm, account api.Account) fyne.CanvasObject {
	list := func(id api.Field, label string, names []string, sent **string) *w.Field {
		field := form.Area(id, label, i18n.T("provider.onePerLine"), new(strings.Join(names, "\n")))
		field.OnChanged = func() { *sent = new(field.Text()) }
		return field
	}
	fallbacks := list(api.FieldFallbacks, i18n.T("provider.fallbacks"), account.Fallbacks, &form.values.Fallbacks)
	var items []w.Item
	for _, other := range m.accounts.Value {
		if other.ID != account.ID && other.Model != "" {
			items = append(items, w.Item{Label: other.Name, Hint: other.Model, Do: func() {
				fallbacks.Editor.SetText(strings.TrimSpace(fallbacks.Text() + "\n" + other.ID + "/" + other.Model))
				fallbacks.OnChanged()
			}})
		}
	}
	if len(items) > 0 {
		fallbacks.AddLink(i18n.T("provider.addAccount"), func() { w.ShowMenu(items, 300, w.BelowEnd(fallbacks)) })
	}
	if account.SignedIn || findPreset(m.host.Providers, account.PresetID).BuiltIn {
		return fallbacks
	}
	others := slices.DeleteFunc(slices.Clone(account.Models), func(model string) bool { return model == account.Model })
	return kit.Pair(list(api.FieldMoreModels, i18n.T("provider.moreModels"), others, &form.values.MoreModels), fallbacks)
}

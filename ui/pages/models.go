package pages

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Models is the page of provider accounts.
type Models struct {
	*kit.Page
	host     api.Host
	problem  *w.Box
	accounts *w.Box
	reads    loop.Latest[[]api.Account]
}

// NewModels returns the page, and starts loading it.
func NewModels(host api.Host) *Models {
	m := &Models{host: host, problem: w.Column(0), accounts: w.Column(4, w.Spinner(20, theme.Colors().Muted))}
	m.problem.Hide()
	m.Page = kit.NewPage(host.Runtime, i18n.T("models.title"), i18n.T("models.subtitle"), "")
	m.Header.Add(m.addButton())
	m.Add(m.problem, m.accounts)
	m.load()
	return m
}

// Handle implements Page.
func (m *Models) Handle(event api.Event) {
	if _, ok := event.(api.ProvidersChanged); ok {
		m.load()
	}
}

func (m *Models) addButton() *w.Pressable {
	return w.ButtonWithIcon(i18n.T("models.add"), "plus", w.Primary, func() { m.edit(i18n.T("models.add"), api.Account{}) })
}

func (m *Models) load() {
	m.reads.Go(m.host.Providers.Accounts, func(accounts []api.Account, err error) {
		if err != nil {
			kit.ShowOnly(m.problem, w.Problem(i18n.Error(err), w.SmallButton(i18n.T("common.retry"), "", w.Outlined, m.load)))
			m.accounts.Set()
			return
		}
		kit.ShowOnly(m.problem)
		m.accounts.Set()
		for _, account := range accounts {
			m.accounts.Add(m.row(account))
		}
		if len(accounts) == 0 {
			m.accounts.Add(kit.Empty("cpu", i18n.T("models.emptyTitle"), i18n.T("models.emptySentence"), m.addButton()))
		}
	})
}

func (m *Models) row(account api.Account) fyne.CanvasObject {
	c, preset := theme.Colors(), findPreset(m.host.Providers, account.PresetID)
	title := w.Row(8, w.Shrink(w.Text(account.Name, w.Semibold(16, c.Text))))
	look := w.Ghost(16)
	if account.Default {
		title.Add(w.Pill(i18n.T("models.default"), c.Primary, theme.Alpha(c.Primary, .12)))
		look.Rest = c.Hover
	}
	tint, key := c.OK, i18n.T("models.configured")
	if !account.HasKey {
		tint, key = c.Warning, i18n.T("models.keyMissing")
	}
	facts := strings.Join([]string{presetName(preset), account.Model}, "  ·  ")
	words := w.Column(2, title, w.Row(6, w.Shrink(w.Text(facts, w.Sans(13, c.Muted))), w.Gap(2), w.Dot(6, tint), w.Text(key, w.Sans(13, c.Muted))))
	if account.KeyOnGateway {
		words.Add(w.Wrapped(i18n.T("providers.key-on-gateway"), w.Sans(12, c.Muted)))
	}

	edit := func() { m.edit(i18n.T("models.edit"), account) }
	actions := w.Row(4)
	row := w.NewPressable(account.Name, look, w.Row(16, w.Disc(42, presetLogo(preset, 20)), w.Grow(words), actions).Pad(16, 16), edit)
	add := func(button *w.Pressable) {
		button.Within = row
		actions.Add(button)
	}
	if !account.Default {
		add(w.SmallButton(i18n.T("models.makeDefault"), "", w.Outlined, func() {
			w.TryAndTell(i18n.T("models.nowDefault", account.Name), func(ctx context.Context) error {
				return m.host.Providers.SetDefault(ctx, account.ID)
			})
		}))
	}
	add(w.IconButton("pencil", i18n.T("common.edit"), 32, edit))
	add(w.IconButton("trash-2", i18n.T("common.delete"), 32, func() {
		w.Confirm(i18n.T("models.deleteTitle"), i18n.T("models.deleteMessage", account.Name), i18n.T("common.delete"),
			i18n.T("models.deleted"), func(ctx context.Context) error { return m.host.Providers.Delete(ctx, account.ID) })
	}))
	actions.Hide()
	row.OnActive = func(active bool) { w.SetVisible(actions, active) }
	return row
}

func (m *Models) edit(title string, account api.Account) {
	form := newProviderForm(m.host, &api.ProviderForm{
		AccountID: account.ID, PresetID: account.PresetID, Name: account.Name, BaseURL: account.BaseURL,
		Protocol: account.Protocol, UserAgent: account.UserAgent, Model: account.Model,
	}, account.MaskedKey)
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

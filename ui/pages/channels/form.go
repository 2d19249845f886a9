package channels

import (
	"context"
	"strings"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// add opens the form of a new account, once the channel's plugin is installed.
func (p *page) add(channel api.Channel) {
	if channel.Package == "" {
		p.edit(channel, "")
		return
	}
	f := kit.NewForm(nil)
	p.installing = f
	f.Set(kit.Note(i18n.T("channels.needsPlugin", channel.Name)), w.Wrapped(channel.Package, w.Mono(13, theme.Colors().Text)), w.Warning(i18n.T("channels.trust")))
	kit.Edit[string]{
		Title: channel.Name, Action: i18n.T("page.install"), Done: i18n.T("page.installed", channel.Name),
		Values: func() string { return channel.ID }, Save: p.Channels.Install, After: func() { p.edit(channel, "") },
	}.Show(f)
}

func (p *page) edit(channel api.Channel, accountID string) {
	account := api.Sender{Channel: channel.ID, AccountID: accountID}
	kit.Then(func(ctx context.Context) (api.ChannelForm, error) { return p.Channels.Form(ctx, account) }, func(form api.ChannelForm) {
		f, id := kit.NewForm(p.Secrets), form.SuggestedID
		guide := w.Row(8, w.Grow(kit.Note(kit.Known("channels.howTo."+channel.ID, i18n.T("channels.howTo.other"))))).Pad(14, 10).Fill(theme.Colors().Hover, 12)
		if channel.DocsURL != "" {
			guide.Add(w.Link(i18n.T("channels.docs"), func() {
				w.Try(func(ctx context.Context) error { return p.Desktop.OpenURL(ctx, channel.DocsURL) })
			}))
		}
		if f.Add(guide); accountID == "" && id == "" {
			f.Add(f.Field(api.FieldAccount, i18n.T("channels.accountID"), "work", &id))
		}
		inputs, read := f.Generate(form.Fields)
		type values struct {
			id    string
			typed map[string]string
		}
		f.Add(inputs)
		kit.Edit[values]{
			Title: channel.Name, Values: func() values { return values{id, read()} },
			Save: func(ctx context.Context, v values) error { return p.Channels.Save(ctx, form, v.id, v.typed) },
			After: func() {
				if channel.QR && accountID == "" {
					p.logIn(channel, api.Sender{Channel: channel.ID, AccountID: strings.ToLower(strings.TrimSpace(id))}, true)
				}
			},
		}.Show(f)
	})
}

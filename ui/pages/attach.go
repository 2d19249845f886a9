package pages

import (
	"context"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	w "clawx/ui/widgets"
)

// showAttachDialog asks for the address and token of a Gateway, and switches to it.
func showAttachDialog(host api.Host, profile api.GatewayProfile) {
	values := api.GatewayForm{ProfileID: profile.ID, Name: profile.Name, URL: profile.URL}
	f := kit.NewForm(host.Secrets)

	address := f.Field(api.FieldURL, i18n.T("attach.url"), "wss://gateway.example.com", &values.URL)
	address.SetNote(i18n.T("attach.urlNote"))
	keep := ""
	if profile.MaskedToken != "" {
		keep = i18n.T("common.keepSecret", profile.MaskedToken)
	}
	token := f.Field(api.FieldToken, i18n.T("attach.token"), keep, &values.Token)
	token.MakeSecret()
	f.Set(address, token, f.Field(api.FieldName, i18n.T("provider.name"), i18n.T("common.optional"), &values.Name), f.Outcome)

	dialog := w.ShowDialog(i18n.T("attach.title"), 512, f.Box)
	dialog.AddCancel()
	f.Button = dialog.AddButton(i18n.T("attach.connect"), w.Primary, func() {
		typed := values
		kit.Submit(f, i18n.T("attach.checking"),
			func(ctx context.Context) (api.GatewayProfile, error) { return host.Gateways.Attach(ctx, typed) },
			func(saved api.GatewayProfile) {
				dialog.Close()
				w.Toast(i18n.T("attach.using", saved.Name))
			})
	})
	w.Focus(address.Editor)
}

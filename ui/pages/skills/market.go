package skills

import (
	"context"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// showMarket opens the marketplace, which is asked nothing until the user searches.
func (p *page) showMarket() {
	f, query, results := kit.NewForm(nil), "", w.Column(8)
	field := f.Field("query", i18n.T("skills.searchHub"), i18n.T("skills.searchHint"), &query)
	dialog := w.ShowDialog(i18n.T("skills.find"), 640, f.Set(field, f.Outcome, results))
	dialog.AddButton(i18n.T("common.close"), w.Outlined, dialog.Close)
	f.Button = dialog.AddButton(i18n.T("page.search"), w.Primary, func() {
		typed := query
		search := func(ctx context.Context) ([]api.SkillOffer, error) {
			return api.SearchSkills.Call(ctx, p.extensions, typed)
		}
		kit.Submit(f, i18n.T("page.working"), search, func(offers []api.SkillOffer) {
			if results.Set(); len(offers) == 0 {
				results.Add(kit.Note(i18n.T("common.noMatches")))
			}
			for _, offer := range offers {
				results.Add(kit.OptionCard(w.Icon("puzzle", 18, theme.Colors().Text), offer.Name, offer.Reference+"  ·  "+kit.OneLine(offer.Summary), false,
					func() { p.showOffer(offer, dialog.Close) }))
			}
		})
	})
	field.Focus()
}

func (p *page) showOffer(offer api.SkillOffer, done func()) {
	f := kit.NewForm(nil)
	f.Set(w.Wrapped(offer.Registry+"\n"+offer.Reference+" "+offer.Version, w.Mono(13, theme.Colors().Text)), w.Warning(i18n.T("skills.trust")))
	if offer.Unscanned {
		f.Add(w.Problem(i18n.T("skills.unscanned")))
	}
	f.Add(kit.Note(offer.Summary))
	kit.Edit[string]{
		Title: offer.Name, Action: i18n.T("page.install"), Done: i18n.T("page.installed", offer.Name), After: done,
		Values: func() string { return offer.Reference },
		Save: func(ctx context.Context, reference string) error {
			_, err := api.InstallSkill.Call(ctx, p.extensions, reference)
			return err
		},
	}.Show(f)
}

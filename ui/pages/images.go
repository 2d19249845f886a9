package pages

import (
	"context"
	"time"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// NewImages returns the page of the endpoint that makes pictures.
func NewImages(runtime api.Runtime, images api.Images, chats api.Chats, secrets api.Secrets) Page {
	page := kit.NewPage(runtime, i18n.T("images.title"), i18n.T("images.hint"), i18n.T("images.away"))
	page.Add(kit.Load(page, images.Get, func(saved api.ImageForm) kit.Objects {
		edit := func() { editImages(runtime, images, secrets, saved) }
		if saved.BaseURL == "" {
			return kit.Objects{kit.Empty("image", i18n.T("images.none"), i18n.T("images.noneHint"), w.ButtonWithIcon(i18n.T("images.set"), "plus", w.Primary, edit))}
		}
		var test *w.Pressable
		test = small(i18n.T("images.test"), func() {
			items := []w.Item{{Label: i18n.T("page.agent")}}
			for _, agent := range chats.List().Agents {
				items = append(items, w.Item{Label: chats.List().AgentName(agent.ID), Do: func() {
					test.Disable()
					loop.Go(func(ctx context.Context) (time.Duration, error) { return images.Test(ctx, agent.ID) }, func(took time.Duration, err error) {
						test.Enable()
						if w.ToastError(err); err == nil {
							w.Inform(i18n.T("images.works", int(took.Seconds()+.5)))
						}
					})
				}})
			}
			w.ShowMenu(items, 240, w.BelowEnd(test))
		})
		test.SetEnabled(page.Ready())
		remove := small(i18n.T("images.clear"), func() {
			w.Confirm(i18n.T("images.clearTitle"), i18n.T("images.clearMessage"), i18n.T("images.clear"), i18n.T("common.saved"), images.Clear)
		})
		c := theme.Colors()
		row := kit.Setting(saved.Model, saved.BaseURL, test, small(i18n.T("common.edit"), edit), remove)
		return kit.Objects{w.Row(16, w.Disc(42, w.Icon("image", 20, c.Text)), w.Grow(row)).Pad(16, 16).Fill(c.Hover, 16)}
	}))
	return page
}

func editImages(runtime api.Runtime, images api.Images, secrets api.Secrets, v api.ImageForm) {
	f, keep := kit.NewForm(secrets), ""
	if v.BaseURL != "" {
		keep = i18n.T("common.keepSecret", "••••••••")
	}
	f.Set(f.Field(api.FieldBaseURL, i18n.T("provider.baseURL"), "https://api.example.com/v1", &v.BaseURL), f.Field(api.FieldKey, i18n.T("provider.key"), keep, &v.Key),
		kit.Pair(f.Field(api.FieldModel, i18n.T("provider.model"), "gpt-image-2", &v.Model), f.Field(api.FieldTimeout, i18n.T("images.timeout"), "180", &v.TimeoutSeconds)),
		kit.Toggle(i18n.T("images.private"), i18n.T("images.privateHint"), v.Private, func(on bool) { v.Private = on }))
	makeKeyField(f.Fields[api.FieldKey], runtime)
	kit.Edit[api.ImageForm]{Title: i18n.T("images.title"), Values: func() api.ImageForm { return v }, Save: images.Save}.Show(f)
}

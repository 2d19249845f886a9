package chat

import (
	"context"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/pages"
	w "clawx/ui/widgets"
)

// banner shows, above the composer, the one thing that most stands in the way of this chat.
type banner struct {
	*w.Box
	page *Page
	// shown and dismissed tell banners apart by their chat and their words.
	shown, dismissed string
}

func newBanner(page *Page) *banner {
	b := &banner{Box: w.Column(0).Inset(8, 16, 0, 16).Cap(768), page: page}
	b.Hide()
	return b
}

func (b *banner) update() {
	message, build := b.choose()
	id := b.page.shown.Key + message
	if id == b.shown {
		return
	}
	b.shown = id
	if w.SetVisible(b, build != nil); build != nil {
		b.Set(build())
	}
}

func (b *banner) choose() (message string, build func() fyne.CanvasObject) {
	p := b.page
	host, chat, status := p.host, p.shown, p.host.Runtime.Status()
	button := func(label string, do func()) fyne.CanvasObject { return w.SmallButton(label, "", w.Outlined, do) }
	dismiss := func(forget func()) fyne.CanvasObject {
		return w.IconButton("x", i18n.T("common.dismiss"), 28, func() {
			forget()
			b.update()
		})
	}
	switch {
	case status.Failure() != nil:
		return i18n.Error(status.Failure()), func() fyne.CanvasObject { return pages.FailureBanner(host, status) }

	case p.state.failures[chat.Key] != nil:
		message = i18n.T("chat.notSent") + " " + i18n.Error(p.state.failures[chat.Key])
		return message, func() fyne.CanvasObject {
			return w.Problem(message, dismiss(func() { delete(p.state.failures, chat.Key) }))
		}

	case chat.Err != nil && b.dismissed != chat.Key+chat.Err.Error():
		message = i18n.Error(chat.Err)
		return message, func() fyne.CanvasObject {
			action := button(i18n.T("common.retry"), func() { host.Conversations.Reload(chat.Key) })
			if chat.Unsent && chat.Err.Code == api.CodeWorkspaceMissing {
				action = button(i18n.T("workspace.another"), func() {
					chooseFolder(host, func(ctx context.Context, path string) error {
						return host.Conversations.SetWorkspace(ctx, chat.Key, path)
					})
				})
			}
			return w.Problem(message, action, dismiss(func() { b.dismissed = chat.Key + chat.Err.Error() }))
		}

	case p.state.NeedsModel:
		message = i18n.T("chat.needsModel")
		return message, func() fyne.CanvasObject {
			return w.Warning(message, button(i18n.T("chat.setUpModel"), p.links.OpenModels))
		}

	case len(status.Gateway.PairingRequests) > 0 || status.Gateway.AwaitingPairing != "":
		message = i18n.T("chat.pairing")
		return message, func() fyne.CanvasObject {
			return w.Warning(message, button(i18n.T("chat.review"), p.links.OpenGateway))
		}
	}
	if chat.Err == nil {
		b.dismissed = ""
	}
	return "", nil
}

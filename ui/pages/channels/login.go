package channels

import (
	"context"

	"fyne.io/fyne/v2/canvas"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	w "clawx/ui/widgets"
)

// renewals is how often a code that has run out is replaced unasked.
const renewals = 3

// logIn shows a channel's QR code until it has been scanned.
func (p *page) logIn(channel api.Channel, account api.Sender) {
	code, message := w.Column(0).Along(w.Center).Fix(260, 260), kit.Note("")
	dialog := w.ShowDialog(channel.Name, 460, w.Column(12, kit.Note(i18n.T("channels.scan", channel.Name)), w.Centered(code), message))
	abandon := func() {}
	var ask func(last *api.QRLogin, renewed int)
	ask = func(last *api.QRLogin, renewed int) {
		abandon()
		ctx, cancel := context.WithCancel(context.Background())
		if abandon = cancel; last == nil {
			dialog.SetError(nil)
			code.Set(kit.Busy(i18n.T("page.working")).Along(w.Center))
		}
		loop.Go(func(context.Context) (api.QRLogin, error) { return p.Channels.LogIn(ctx, account, last) }, func(step api.QRLogin, err error) {
			switch {
			case ctx.Err() != nil:
			case step.Connected:
				dialog.Close()
				w.Toast(i18n.T("channels.state.connected"))
			case step.Code != nil:
				code.Set(w.Grow(&canvas.Image{Image: step.Code, FillMode: canvas.ImageFillContain, ScaleMode: canvas.ImageScalePixels}))
				message.SetText("")
				ask(&step, renewed)
			case err == nil && last != nil && renewed < renewals:
				ask(nil, renewed+1)
			default:
				code.Set()
				message.SetText(step.Message)
				dialog.SetError(err)
			}
		})
	}
	dialog.OnClosed = func() { abandon() }
	dialog.AddCancel()
	dialog.AddButton(i18n.T("common.refresh"), w.Primary, func() { ask(nil, 0) })
	ask(nil, 0)
}

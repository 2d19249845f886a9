package channels

import (
	"context"
	"errors"
	"time"

	"fyne.io/fyne/v2/canvas"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	w "clawx/ui/widgets"
)

const (
	// renewals is how often a code that has run out is replaced unasked.
	renewals = 3
	// loginTime bounds all the codes of one attempt.
	loginTime = 8 * time.Minute
)

// logIn shows a channel's QR code until it has been scanned. The runtime needs the account for
// that, so a new one is in the config already, and is taken out again if the user gives up.
func (p *page) logIn(channel api.Channel, account api.Sender, isNew bool) {
	code, message := w.Column(0).Along(w.Center).Fix(260, 260), kit.Note("")
	dialog := w.ShowDialog(channel.Name, 460, w.Column(12, kit.Note(i18n.T("channels.scan", channel.Name)), w.Centered(code), message))
	abandon := func() {}
	var deadline time.Time
	var ask func(last *api.QRLogin, renewed int)
	ask = func(last *api.QRLogin, renewed int) {
		abandon()
		ctx, cancel := context.WithDeadline(context.Background(), deadline)
		if abandon = cancel; last == nil {
			dialog.SetError(nil)
			code.Set(kit.Busy(i18n.T("page.working")).Along(w.Center))
		}
		loop.Go(func(context.Context) (api.QRLogin, error) { return p.Channels.LogIn(ctx, account, last) }, func(step api.QRLogin, err error) {
			switch {
			case errors.Is(ctx.Err(), context.Canceled):
			case step.Connected:
				isNew = false
				dialog.Close()
				w.Toast(i18n.T("channels.state.connected"))
			case ctx.Err() != nil:
				code.Set()
				message.SetText(i18n.T("channels.codeExpired"))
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
	begin := func() {
		deadline = time.Now().Add(loginTime)
		ask(nil, 0)
	}
	dialog.OnClosed = func() {
		if abandon(); isNew {
			w.Try(func(ctx context.Context) error { return p.Channels.Delete(ctx, account) })
		}
	}
	dialog.AddCancel()
	dialog.AddButton(i18n.T("common.refresh"), w.Primary, begin)
	begin()
}

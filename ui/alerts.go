package ui

import (
	"cmp"
	"context"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/pages/usage"
	w "clawx/ui/widgets"
)

// alerts tells the user of things that happen by themselves: with a toast, or with a system
// notification while the window is hidden or in the background.
type alerts struct {
	host  api.Host
	shell Shell
	// status is the last one seen, so that each change is told once.
	status api.RuntimeStatus
}

func (a *alerts) handle(event api.Event) {
	switch e := event.(type) {
	case api.StoreFailed:
		w.ToastError(e.Err)
	case api.RuntimeChanged:
		a.runtimeChanged(e.Status)
	case api.BudgetCrossed:
		// This is told only once, and a toast is easily missed.
		title, body := usage.Announcement(e)
		w.Inform(title + "\n" + body)
		a.send(title, body)
	case api.UpdateFound:
		a.notify("ClawX", i18n.T("update.available", a.host.Updates.Status().Version))
	case api.PermissionRequested:
		a.notify(i18n.T("alert.permission", cmp.Or(e.Title, "ClawX")), cmp.Or(e.Permission.Command, e.Permission.Title))
	case api.TurnEnded:
		switch title := cmp.Or(e.Title, "ClawX"); e.Turn.State {
		case model.TurnStopped:
		case model.TurnFailed:
			a.notify(i18n.T("alert.failed", title), e.Turn.Failure.Message)
		case model.TurnInterrupted:
			a.notify(i18n.T("alert.failed", title), i18n.T("alert.interrupted"))
		default:
			a.notify(title, cmp.Or(lastText(e.Turn), i18n.T("alert.finished")))
		}
	}
}

func (a *alerts) runtimeChanged(status api.RuntimeStatus) {
	before := a.status
	a.status = status
	if failure := status.Failure(); failure != nil && before.Failure() == nil {
		a.notify(i18n.T("gateway.error"), i18n.Error(failure))
	}
	if from := status.Gateway.MovedFrom; from != 0 && from != before.Gateway.MovedFrom {
		w.Inform(i18n.T("alert.moved", from, status.Gateway.Port))
	}
	if status.CommentsKeptIn != before.CommentsKeptIn {
		w.Inform(i18n.T("alert.commentsKept"))
	}
}

func lastText(turn *model.Turn) (text string) {
	for _, item := range turn.Items {
		if item.Kind == model.ItemText {
			text = item.Text
		}
	}
	return text
}

func (a *alerts) notify(title, body string) {
	if !a.shell.Attended() {
		a.send(title, body)
	}
}

// send does not report a failure: a desktop with no notifications is no fault of the moment.
func (a *alerts) send(title, body string) {
	loop.Try(func(ctx context.Context) error { return a.host.Desktop.Notify(ctx, title, body) }, func(error) {})
}

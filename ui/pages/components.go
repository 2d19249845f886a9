package pages

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"reflect"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Summary says in a few words, and a colour, whether the runtime can take a message.
func Summary(status api.RuntimeStatus) (string, color.NRGBA) {
	c, gateway := theme.Colors(), status.Gateway
	if !gateway.Attached {
		for _, part := range parts(status) {
			switch part.State {
			case api.ComponentInstalling:
				return strings.TrimSpace(i18n.T("runtime.installingPart", part.name) + " " + percent(part.Component)), c.Busy
			case api.ComponentFailed, api.ComponentCancelled:
				return i18n.T("runtime.partMissing", part.name), c.Error
			}
		}
	}
	switch {
	case gateway.AwaitingPairing != "":
		return i18n.T("gateway.awaitingPairing"), c.Warning
	case gateway.State == api.GatewayError:
		return i18n.T("gateway.error"), c.Error
	case gateway.State == api.GatewayStopped:
		return i18n.T("gateway.stopped"), c.Error
	case gateway.State == api.GatewayReconnecting:
		return i18n.T("gateway.reconnecting"), c.Warning
	case !gateway.Ready && gateway.Attached:
		return i18n.T("gateway.connecting"), c.Busy
	case !gateway.Ready:
		return i18n.T("gateway.starting"), c.Busy
	case gateway.Health.State == api.Degraded:
		return i18n.T("gateway.degraded"), c.Warning
	}
	return i18n.T("gateway.ready"), c.OK
}

type part struct {
	name string
	api.Component
}

func parts(status api.RuntimeStatus) []part {
	return []part{{"Node.js", status.Node}, {"OpenClaw", status.OpenClaw}}
}

// FailureBanner returns the banner for a Failure, with the ways out of it.
func FailureBanner(host api.Host, status api.RuntimeStatus) *w.Box {
	banner := w.Problem(i18n.Error(status.Failure()))
	if version := status.Gateway.RestorableConfig; version != 0 {
		banner.Add(w.SmallButton(i18n.T("history.restoreLastGood"), "history", w.Primary, func() { restore(host.ConfigHistory, version) }))
	}
	return banner.Add(w.SmallButton(i18n.T("common.retry"), "", w.Outlined, host.Runtime.Start))
}

func percent(c api.Component) string {
	if c.Total <= 0 {
		return ""
	}
	return fmt.Sprintf("%d%%", min(c.Done*100/c.Total, 100))
}

// components shows the true state of Node.js, OpenClaw and the Gateway.
type components struct {
	*w.Box
	host          api.Host
	rows, notices *w.Box
	cancel, start *w.Pressable
	log           *w.Pressable
	// noticed is the status that notices was built for, less what changes all the time.
	noticed api.RuntimeStatus
}

func newComponents(host api.Host, actions ...fyne.CanvasObject) *components {
	p := &components{host: host, rows: w.Column(0), notices: w.Column(8)}
	p.cancel = w.SmallButton(i18n.T("runtime.cancelInstall"), "", w.Outlined, host.Runtime.CancelInstall)
	p.start = w.SmallButton(i18n.T("gateway.start"), "", w.Primary, host.Runtime.Start)
	p.log = w.SmallButton(i18n.T("runtime.showLog"), "terminal", w.Quiet, func() { showLog(host) })
	buttons := w.Row(8, p.cancel, p.start).Add(actions...).Add(w.Spacer(), p.log)
	p.Box = w.Column(12, p.rows.Pad(14, 4).Fill(theme.Colors().Hover, 14), p.notices, buttons)
	p.show(host.Runtime.Status())
	return p
}

func (p *components) show(status api.RuntimeStatus) {
	c, gateway, installing := theme.Colors(), status.Gateway, false
	p.rows.Set()
	if !gateway.Attached {
		for _, part := range parts(status) {
			p.rows.Add(partRow(part), w.Rule())
			installing = installing || part.State == api.ComponentInstalling
		}
	}
	label, tint := Summary(api.RuntimeStatus{Gateway: gateway})
	if installing {
		label, tint = i18n.T("runtime.waiting"), c.Muted
	}
	var facts []string
	if gateway.State != api.GatewayStopped && gateway.URL != "" {
		facts = append(facts, gateway.URL)
	}
	if gateway.PID != 0 {
		facts = append(facts, fmt.Sprint("PID ", gateway.PID))
	}
	if gateway.Attempt > 0 && !gateway.Ready {
		facts = append(facts, i18n.T("gateway.attempt", gateway.Attempt))
	}
	p.rows.Add(componentRow("Gateway", strings.Join(facts, "  ·  "), label, tint))
	w.SetVisible(p.cancel, installing)
	w.SetVisible(p.log, !gateway.Attached)
	w.SetVisible(p.start, !installing && gateway.State == api.GatewayStopped && status.Failure() == nil)

	status.Node.Done, status.OpenClaw.Done = 0, 0
	if !reflect.DeepEqual(status, p.noticed) {
		p.noticed = status
		kit.ShowOnly(p.notices, gatewayNotices(p.host, status)...)
	}
}

func partRow(part part) fyne.CanvasObject {
	c := theme.Colors()
	label, tint := i18n.T("runtime.waiting"), c.Muted
	switch part.State {
	case api.ComponentInstalling:
		label, tint = strings.TrimSpace(i18n.T("runtime.installing")+" "+percent(part.Component)), c.Busy
	case api.ComponentReady:
		label, tint = i18n.T("runtime.installed"), c.OK
	case api.ComponentCancelled:
		label, tint = i18n.T("runtime.cancelled"), c.Warning
	case api.ComponentFailed:
		label, tint = i18n.T("runtime.failed"), c.Error
	}
	facts := part.Version
	if part.Path != "" {
		facts += "  ·  " + part.Path
	}
	return componentRow(part.name, facts, label, tint)
}

func componentRow(name, facts, state string, tint color.NRGBA) fyne.CanvasObject {
	c := theme.Colors()
	return w.Row(12, w.Column(0, w.Text(name, w.Medium(13, c.Text))).Fix(72, 0),
		w.Grow(w.Text(facts, w.Sans(12, c.Muted))), kit.StatePill(state, tint)).Fix(0, 42)
}

func showLog(host api.Host) {
	c := theme.Colors()
	lines := w.Wrapped("", w.Mono(11, c.Text))
	view := w.NewScroll(w.Column(0, lines).Pad(12, 10))
	dialog := w.ShowDialog(i18n.T("runtime.logTitle"), 860, w.Column(0, w.Grow(view)).Fix(0, 360).Fill(c.Recessed, 12))
	refresh := func() {
		lines.SetText(cmp.Or(strings.Join(host.Runtime.Log(), "\n"), i18n.T("runtime.logEmpty")))
		view.ScrollTo(math.MaxFloat32)
	}
	dialog.AddButton(i18n.T("runtime.openLogFolder"), w.Quiet, func() { w.Try(host.Desktop.OpenLogFolder) })
	dialog.AddButton(i18n.T("edit.copy"), w.Outlined, func() { w.Copy(lines.Text) })
	dialog.AddButton(i18n.T("common.refresh"), w.Outlined, refresh)
	dialog.AddButton(i18n.T("common.close"), w.Primary, dialog.Close)
	dialog.ScrollWithKeys(view)
	refresh()
}

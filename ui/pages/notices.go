package pages

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	w "clawx/ui/widgets"
)

// gatewayNotices returns a banner for each thing about the runtime that the user should know.
func gatewayNotices(host api.Host, status api.RuntimeStatus) (notices []fyne.CanvasObject) {
	gateway := status.Gateway
	button := func(label string, do func()) fyne.CanvasObject { return w.SmallButton(label, "", w.Outlined, do) }
	copyButton := func(s string) fyne.CanvasObject { return button(i18n.T("edit.copy"), func() { w.Copy(s) }) }

	switch {
	case status.Failure() != nil:
		notices = append(notices, FailureBanner(host, status))
	case gateway.AwaitingPairing != "":
		command := "openclaw devices approve " + gateway.AwaitingPairing
		notices = append(notices, w.Warning(i18n.T("gateway.pairingHelp")+"\n"+command, copyButton(command)))
	case gateway.Err != nil && !gateway.Ready:
		notices = append(notices, w.Warning(i18n.Error(gateway.Err)))
	}
	if gateway.MovedFrom != 0 {
		notice := w.Warning(i18n.T("gateway.moved", gateway.MovedFrom, gateway.Port)+"\n"+gateway.PortCheck, copyButton(gateway.PortCheck))
		if gateway.OtherGateway != "" {
			notice.Add(button(i18n.T("gateway.attachToIt"), func() { showAttachDialog(host, api.GatewayProfile{URL: gateway.OtherGateway}) }))
		}
		notices = append(notices, notice)
	}
	if len(gateway.HeldChannels) > 0 {
		notices = append(notices, w.Warning(i18n.T("gateway.heldChannels", strings.Join(gateway.HeldChannels, ", ")),
			button(i18n.T("gateway.start"), func() { w.TryAndTell(i18n.T("gateway.channelsStarted"), host.Runtime.StartChannels) })))
	}
	if gateway.State == api.GatewayRunning {
		for _, problem := range gateway.Health.Problems {
			notices = append(notices, w.Warning(strings.TrimSpace(i18n.T("health."+string(problem.Reason))+"\n"+problem.Detail)))
		}
	}
	for _, request := range gateway.PairingRequests {
		answer := func(approve bool, outcome string) func() {
			return func() {
				w.TryAndTell(outcome, func(ctx context.Context) error { return host.Gateways.AnswerPairing(ctx, request.ID, approve) })
			}
		}
		// What the device says of itself comes last, so that it cannot push the facts out of view.
		message := i18n.T("gateway.pairingRequest", request.Address, strings.Join(request.Scopes, ", ")) + "\n" + request.Name + " · " + request.Platform
		notices = append(notices, w.Warning(message,
			button(i18n.T("gateway.reject"), answer(false, i18n.T("gateway.rejected"))),
			button(i18n.T("gateway.approve"), answer(true, i18n.T("gateway.approved")))))
	}
	return notices
}

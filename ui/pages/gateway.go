package pages

import (
	"context"
	"reflect"
	"strconv"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// gatewaySection is the part of Settings that runs the Gateway and chooses which one to use.
type gatewaySection struct {
	*w.Box
	host          api.Host
	panel         *components
	restart, stop *w.Pressable
	choices       *w.Box
	reads         loop.Latest[api.GatewaySettings]
	shown         *api.GatewaySettings
}

func newGatewaySection(host api.Host) *gatewaySection {
	g := &gatewaySection{host: host, choices: w.Column(20)}
	g.restart = w.SmallButton(i18n.T("gateway.restart"), "refresh-cw", w.Outlined, func() { g.interrupting(host.Runtime.Restart) })
	g.stop = w.SmallButton(i18n.T("gateway.stop"), "", w.Outlined, func() { g.interrupting(host.Gateways.Stop) })
	g.panel = newComponents(host, g.restart, g.stop)
	g.Box = kit.Section("Gateway", g.panel, g.choices)
	g.show(host.Runtime.Status())
	g.load()
	return g
}

// interrupting does something that would cut replies short, asking first if there are any.
func (g *gatewaySection) interrupting(do func()) {
	if running := g.host.Conversations.Running(); running > 0 {
		w.Ask(i18n.T("gateway.interruptTitle"), i18n.N("gateway.interruptMessage", running), i18n.T("common.continue"), do)
	} else {
		do()
	}
}

func (g *gatewaySection) show(status api.RuntimeStatus) {
	g.panel.show(status)
	state := status.Gateway.State
	w.SetVisible(g.restart, state == api.GatewayRunning && !status.Gateway.Attached)
	w.SetVisible(g.stop, state != api.GatewayStopped && state != api.GatewayError && !status.Gateway.Attached)
}

func (g *gatewaySection) load() {
	g.reads.Go(g.host.Gateways.Settings, func(settings api.GatewaySettings, err error) {
		switch {
		case err != nil:
			g.shown = nil
			g.choices.Set(w.Problem(i18n.Error(err), w.SmallButton(i18n.T("common.retry"), "", w.Outlined, g.load)))
		case !reflect.DeepEqual(&settings, g.shown):
			g.shown = &settings
			g.choices.Set(g.portSetting(settings.Port), g.autoStartSetting(settings), g.profiles(settings))
		}
	})
}

func (g *gatewaySection) portSetting(port int) fyne.CanvasObject {
	return kit.Setting(i18n.T("gateway.port"), i18n.T("gateway.portHint"),
		w.Text(strconv.Itoa(port), w.Mono(13, theme.Colors().Text)), w.Gap(4),
		w.SmallButton(i18n.T("gateway.changePort"), "", w.Outlined, func() { g.interrupting(func() { g.editPort(port) }) }))
}

func (g *gatewaySection) editPort(port int) {
	field := w.NewField(i18n.T("gateway.port"), strconv.Itoa(port), "")
	dialog := w.ShowDialog(i18n.T("gateway.changePort"), 420, field)
	dialog.AddCancel()
	var save *w.Pressable
	save = dialog.AddButton(i18n.T("common.save"), w.Primary, func() {
		typed := field.Text()
		dialog.Run(save, func(ctx context.Context) error { return g.host.Gateways.SetPort(ctx, typed) },
			func() { w.Toast(i18n.T("common.saved")) })
	})
	field.OnSubmit = func() { save.Tapped(nil) }
	w.Focus(field.Editor)
	field.Editor.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (g *gatewaySection) autoStartSetting(settings api.GatewaySettings) fyne.CanvasObject {
	label := i18n.T("gateway.autoStart")
	return kit.Setting(label, i18n.T("gateway.autoStartHint"), w.Switch(label, settings.AutoStart, func(on bool) {
		g.shown.AutoStart = on
		loop.Try(func(ctx context.Context) error { return g.host.Gateways.SetAutoStart(ctx, on) }, func(err error) {
			w.ToastError(err)
			g.load()
		})
	}))
}

func (g *gatewaySection) profiles(settings api.GatewaySettings) fyne.CanvasObject {
	c, hint := theme.Colors(), i18n.T("gateway.whichHint")
	if settings.FromEnvironment {
		hint = i18n.T("gateway.fromEnvironment")
	}
	attach := w.SmallButton(i18n.T("attach.title"), "plus", w.Outlined, func() {
		g.interrupting(func() { showAttachDialog(g.host, api.GatewayProfile{}) })
	})
	card := func(id string, icon theme.Icon, name, detail string) fyne.CanvasObject {
		inUse := id == settings.InUse && !settings.FromEnvironment
		return w.Grow(kit.OptionCard(w.Icon(icon, 18, c.Text), name, detail, inUse, func() {
			if !inUse {
				g.interrupting(func() {
					w.TryAndTell(i18n.T("attach.using", name), func(ctx context.Context) error { return g.host.Gateways.Use(ctx, id) })
				})
			}
		}))
	}
	list := w.Column(8, kit.Setting(i18n.T("gateway.which"), hint, attach), w.Row(0, card("", "cpu", i18n.T("wizard.own"), i18n.T("wizard.ownDetail"))))
	for _, profile := range settings.Profiles {
		list.Add(w.Row(4, card(profile.ID, "plug", profile.Name, profile.URL),
			w.IconButton("pencil", i18n.T("common.edit"), 32, func() { showAttachDialog(g.host, profile) }),
			w.IconButton("trash-2", i18n.T("attach.forget"), 32, func() {
				w.Confirm(i18n.T("attach.forgetTitle"), i18n.T("attach.forgetMessage", profile.Name), i18n.T("attach.forget"),
					i18n.T("attach.forgotten"), func(ctx context.Context) error { return g.host.Gateways.Forget(ctx, profile.ID) })
			})))
	}
	return list
}

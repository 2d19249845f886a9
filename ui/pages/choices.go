package pages

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// choices is api.Choices, which is of use even where the config cannot be read.
type choices struct {
	api.Choices
	unreadable bool
}

func (s *Settings) readChoices(ctx context.Context) (choices, error) {
	read, err := s.host.Settings.Get(ctx)
	return choices{read, err != nil}, nil
}

func (s *Settings) toggle(now choices, which api.Switch) fyne.CanvasObject {
	label := i18n.T("switch." + string(which))
	return kit.Toggle(label, i18n.T("switch."+string(which)+".hint"), now.Switches[which], func(on bool) {
		kit.Try(s.choices, label+": "+kit.OnOff(on), func(ctx context.Context) error { return s.host.Settings.Switch(ctx, which, on) })
	})
}

func (s *Settings) drawChoices(now choices) kit.Objects {
	agents := kit.Section(i18n.T("agents.title"))
	if now.unreadable {
		agents.Add(w.Warning(i18n.T("settings.unreadable")))
	} else {
		agents.Add(s.approval(now.Approval), s.toggle(now, api.PrivateNetwork), s.toggle(now, api.Heartbeat), s.toggle(now, api.NightlyMemory), s.toggle(now, api.SkillReview))
	}
	proxy := kit.Setting(i18n.T("proxy.title"), i18n.T("proxy.hint"), kit.Facts(kit.OnOff(now.Proxy.On)), w.Gap(4),
		w.SmallButton(i18n.T("proxy.change"), "", w.Outlined, func() { s.gateway.interrupting(func() { s.editProxy(now.Proxy) }) }))
	s.developer.show(now.Choices)
	return kit.Objects{s.toggle(now, api.LaunchAtLogin), proxy, w.Column(36, w.Rule(), agents).Inset(16, 0, 0, 0)}
}

func (s *Settings) approval(mode api.Approval) fyne.CanvasObject {
	modes := []api.Approval{api.ApprovalAsk, api.ApprovalDeny, api.ApprovalFull}
	if !slices.Contains(modes, mode) {
		modes = append(modes, mode)
	}
	var options []w.Option[api.Approval]
	for _, offered := range modes {
		options = append(options, w.Option[api.Approval]{Value: offered, Label: approvalName(offered)})
	}
	return w.Column(8, kit.Setting(i18n.T("approval.title"), i18n.T("approval.hint")), w.Choice(options, mode, func(chosen api.Approval) {
		set := func(ctx context.Context) error { return s.host.Settings.SetApproval(ctx, chosen) }
		if chosen != api.ApprovalFull || mode == chosen {
			kit.Try(s.choices, i18n.T("common.saved"), set)
			return
		}
		s.choices.Redraw() // nothing is chosen yet
		w.Confirm(i18n.T("approval.fullTitle"), i18n.T("approval.fullMessage"), i18n.T("approval.allow"), i18n.T("common.saved"), set)
	}))
}

func approvalName(mode api.Approval) string { return kit.Known("approval."+string(mode), string(mode)) }

func (s *Settings) editProxy(v api.Proxy) {
	v.On = v.On || v.Server+v.All+v.HTTP+v.HTTPS == "" // whoever types a first address means to use it
	f, optional := kit.NewForm(nil), i18n.T("common.optional")
	f.Set(kit.Toggle(i18n.T("proxy.use"), i18n.T("proxy.restarts"), v.On, func(on bool) { v.On = on }),
		kit.Pair(f.Field(api.FieldProxy, i18n.T("proxy.server"), "127.0.0.1:7890", &v.Server), f.Field(api.FieldAllProxy, "ALL / SOCKS", optional, &v.All)),
		kit.Pair(f.Field(api.FieldHTTPProxy, "HTTP", optional, &v.HTTP), f.Field(api.FieldHTTPSProxy, "HTTPS", optional, &v.HTTPS)),
		f.Area("bypass", i18n.T("proxy.bypass"), "", &v.Bypass))
	kit.Edit[api.Proxy]{Title: i18n.T("proxy.title"), Values: func() api.Proxy { return v }, Save: s.host.Settings.SetProxy}.Show(f)
}

// ApprovalMode shows what happens when an agent wants to run a command. It is hidden until it knows.
type ApprovalMode struct {
	*w.Box
	settings api.Settings
	onPress  func()
	reads    loop.Latest[api.Choices]
	shown    api.Approval
}

// NewApprovalMode returns the indicator, for under the composer. onPress should open Settings.
func NewApprovalMode(settings api.Settings, onPress func()) *ApprovalMode {
	a := &ApprovalMode{Box: w.Row(0), settings: settings, onPress: onPress}
	a.Handle(api.ConfigChanged{})
	return a
}

// Handle follows the host.
func (a *ApprovalMode) Handle(event api.Event) {
	if _, changed := event.(api.ConfigChanged); !changed {
		return
	}
	a.reads.Go(a.settings.Get, func(now api.Choices, err error) {
		if err != nil || now.Approval == a.shown {
			return
		}
		ink := theme.Colors().Muted
		if a.shown = now.Approval; a.shown == api.ApprovalFull {
			ink = theme.Colors().Warning
		}
		face := w.Row(4, w.Icon("shield", 12, ink), w.Shrink(w.Text(approvalName(a.shown), w.Sans(11, ink)))).Pad(6, 2)
		pill := w.NewPressable(i18n.T("approval.title"), w.Ghost(8), face, a.onPress)
		pill.Tip = pill.Name
		a.Set(w.Shrink(pill))
	})
}

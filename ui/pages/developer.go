package pages

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// developerSection is the part of Settings that developer mode reveals.
type developerSection struct {
	*w.Box
	page  *Settings
	tools *w.Box
	// examine and repair last as long as the page, since they are off while the doctor runs.
	examine, repair *w.Pressable
	progress        *w.Box
}

func newDeveloperSection(page *Settings, setPrefs func(func(*api.Prefs))) *developerSection {
	d, prefs := &developerSection{page: page, tools: w.Column(20), progress: w.Row(0)}, page.host.Preferences
	d.examine = small(i18n.T("doctor.run"), func() { d.doctor(false) })
	d.repair = small(i18n.T("doctor.fix"), func() {
		w.Ask(i18n.T("doctor.fixTitle"), i18n.T("doctor.fixMessage"), i18n.T("doctor.fix"), func() { d.doctor(true) })
	})
	w.SetVisible(d.tools, prefs.Get().Developer)
	d.Box = kit.Section(i18n.T("developer.title"), kit.Toggle(i18n.T("developer.mode"), i18n.T("developer.modeHint"), prefs.Get().Developer, func(on bool) {
		setPrefs(func(p *api.Prefs) { p.Developer = on })
		w.SetVisible(d.tools, on)
	}), d.tools)
	return d
}

func small(label string, do func()) *w.Pressable { return w.SmallButton(label, "", w.Outlined, do) }

func (d *developerSection) show(now api.Choices) {
	host, automatic := d.page.host, i18n.T("developer.automatic")
	value := func(label, current string, edit func()) fyne.CanvasObject {
		change := small(i18n.T("common.edit"), edit)
		change.Name = label
		return kit.Setting(label, cmp.Or(current, automatic), change)
	}
	d.tools.Set(
		kit.Setting(i18n.T("doctor.title"), i18n.T("doctor.hint"), d.progress, d.examine, d.repair),
		kit.Setting(i18n.T("page.diagnostics"), i18n.T("developer.diagnosticsHint"), kit.DiagnosticsButton(host.Extensions)),
		kit.Setting(i18n.T("developer.raw"), i18n.T("developer.rawHint"), small(i18n.T("developer.editRaw"), func() { kit.Then(host.Settings.RawConfig, d.editRaw) })),
		kit.Setting(i18n.T("developer.token"), "••••••••••••", small(i18n.T("developer.copyToken"), func() { kit.Then(host.Settings.Token, w.Copy) })),
		kit.Setting("Control UI", i18n.T("developer.controlHint"), small(i18n.T("developer.open"), func() { OpenControlUI(host) })),
		value("Node.js", now.Node, func() {
			d.page.gateway.interrupting(func() { editValue("Node.js", i18n.T("developer.nodeHint"), now.Node, host.Settings.SetNode) })
		}),
		value(i18n.T("developer.bridge"), now.Bridge, func() {
			editValue(i18n.T("developer.bridge"), i18n.T("developer.bridgeHint"), now.Bridge, host.Settings.SetBridge)
		}),
	)
	if now.CLI != "" {
		d.tools.Add(kit.Setting("OpenClaw CLI", now.CLI, small(i18n.T("developer.copyCommand"), func() { w.Copy(now.CLI) })))
	}
}

// editValue asks for a line of text that may be left blank.
func editValue(label, hint, typed string, save func(context.Context, string) error) {
	f := kit.NewForm(nil)
	f.Set(f.Field(api.FieldValue, label, i18n.T("developer.automatic"), &typed), kit.Note(hint))
	kit.Edit[string]{Title: label, Values: func() string { return typed }, Save: save}.Show(f)
}

// OpenControlUI opens OpenClaw's own web interface in the browser.
func OpenControlUI(host api.Host) {
	kit.Then(host.Settings.ControlUI, func(address string) {
		w.Try(func(ctx context.Context) error { return host.Desktop.OpenURL(ctx, address) })
	})
}

func (d *developerSection) editRaw(was string) {
	f := kit.NewForm(nil)
	field := w.NewAreaField("openclaw.json", was, "", w.Mono(12, theme.Colors().Text), 260, 260)
	f.Set(field)
	kit.Edit[string]{
		Title: i18n.T("developer.raw"), Values: field.Text,
		Save: func(ctx context.Context, now string) error { return d.page.host.Settings.SaveRawConfig(ctx, was, now) },
	}.Show(f)
	field.Editor.Press(fyne.KeyHome, fyne.KeyModifierControl)
	field.Focus()
}

func (d *developerSection) doctor(fix bool) {
	d.examine.Disable()
	d.repair.Disable()
	d.progress.Set(w.Spinner(14, theme.Colors().Muted))
	loop.Go(func(ctx context.Context) (api.DoctorReport, error) { return d.page.host.Settings.Doctor(ctx, fix) }, func(report api.DoctorReport, err error) {
		d.examine.Enable()
		d.repair.Enable()
		d.progress.Set()
		if w.ToastError(err); err == nil {
			d.showReport(report)
		}
	})
}

func (d *developerSection) showReport(report api.DoctorReport) {
	c := theme.Colors()
	verdict := kit.StatePill(i18n.T("doctor.problems"), c.Warning)
	if report.OK {
		verdict = kit.StatePill(i18n.T("doctor.fine"), c.OK)
	}
	summary := w.Row(10, verdict, w.Grow(kit.Facts(i18n.T("doctor.exit", report.ExitCode), i18n.T("page.seconds", int(report.Duration.Seconds()+.5)))))
	if report.Version != 0 {
		summary.Add(small(i18n.T("doctor.showDiff"), func() { d.page.history.open(report.Version) }))
	}
	notes := kit.Objects{summary}
	for _, finding := range report.Findings {
		notes = append(notes, w.Warning(strings.TrimSpace(finding.Message+"\n"+finding.FixHint)))
	}
	kit.ShowText(i18n.T("doctor.title"), fmt.Sprintf("%s\n$ %s\n\n[stdout]\n%s\n[stderr]\n%s", report.Dir, report.Command, report.Stdout, report.Stderr), notes...)
}

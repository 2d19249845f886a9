// Package update is what the window says of newer versions: the prompt, and the section of Settings.
package update

import (
	"context"
	"time"

	"clawx/host/api"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const (
	notesHeight = 220
	// patience is how long the prompt waits each time that another dialog is open.
	patience = 5 * time.Second
)

// Prompt offers a newer version, and follows it until it is installed.
type Prompt struct {
	host    api.Host
	version string
	// asked is set while a check from a menu has yet to report.
	asked bool

	dialog   *w.Dialog
	progress *w.Box
	// The dialog has one of these at a time.
	download, install *w.Pressable
}

// NewPrompt returns the prompt of an app of that version, which shows once there is a newer one.
func NewPrompt(host api.Host, version string) *Prompt { return &Prompt{host: host, version: version} }

// Check looks for an update, and tells the outcome whatever it is.
func (p *Prompt) Check() {
	switch status := p.host.Updates.Status(); status.State {
	case api.UpdatesOff:
		w.Inform(summary(status))
	case api.UpdateDownloading, api.UpdateDownloaded:
		p.show()
	default:
		p.asked = true
		p.host.Updates.Check()
	}
}

// Handle follows the host.
func (p *Prompt) Handle(event api.Event) {
	switch event.(type) {
	case api.UpdateFound:
		p.offer()
	case api.UpdateChanged:
		status := p.host.Updates.Status()
		if p.follow(status); !p.asked || status.State == api.UpdateChecking {
			return
		}
		if p.asked = false; status.State == api.UpToDate {
			w.Toast(summary(status))
		} else if status.Err != nil {
			w.ToastError(status.Err)
		}
	}
}

func (p *Prompt) open() bool { return p.dialog != nil && w.Showing(p.progress) }

func (p *Prompt) offer() {
	if w.Modal() && !p.open() {
		loop.After(patience, p.offer)
	} else {
		p.show()
	}
}

// show gives the keyboard to no button, since the user may be in the middle of typing.
func (p *Prompt) show() {
	status := p.host.Updates.Status()
	if p.open() || status.Version == "" {
		return
	}
	body := w.Column(12, kit.Note(i18n.T("update.youHave", p.version)))
	p.progress = w.Column(8)
	p.dialog = w.ShowDialog(i18n.T("update.available", status.Version), 560, body)
	if status.Notes != "" {
		notes := p.notes(status.Notes)
		body.Add(w.Column(0, w.Grow(notes)).Fix(0, notesHeight).Fill(theme.Colors().Raised, 12).Border(theme.Colors().Hairline, 1).Pad(1, 4))
	}
	body.Add(p.progress)
	p.dialog.AddButton(i18n.T("update.later"), w.Outlined, p.dialog.Close)
	p.download = p.dialog.AddButton(i18n.T("update.download"), w.Primary, p.host.Updates.Download)
	p.install = p.dialog.AddButton(i18n.T("update.install"), w.Primary, func() {
		p.install.Disable()
		p.progress.Set(kit.Busy(i18n.T("update.installing")))
		loop.Try(p.host.Updates.Install, func(err error) {
			if !p.open() {
				w.ToastError(err)
			}
		})
	})
	p.follow(status)
}

func (p *Prompt) follow(status api.UpdateStatus) {
	if !p.open() {
		return
	}
	if status.Version == "" {
		p.dialog.Close()
		return
	}
	downloaded := status.State == api.UpdateDownloaded
	w.SetVisible(p.download, !downloaded && status.ByHand == "")
	w.SetVisible(p.install, downloaded)
	p.download.SetEnabled(status.State != api.UpdateDownloading)
	if p.install.Enable(); downloaded && w.Focused() == p.download {
		w.Focus(p.install)
	}
	lines := details(status)
	if running := p.host.Conversations.Running(); downloaded && running > 0 {
		lines = append(lines, w.Warning(i18n.N("quit.running", running)))
	}
	p.progress.Set(lines...)
}

func (p *Prompt) notes(source string) *doc.View {
	view := &doc.View{Reading: true, Margin: 14}
	view.Init(view, doc.Callbacks{FetchImage: p.host.Desktop.FetchImage, OpenLink: func(url string) {
		w.Try(func(ctx context.Context) error { return p.host.Desktop.OpenURL(ctx, url) })
	}})
	rows := new(doc.Markdown).AppendRows(nil, source, false, doc.Row{Gap: 10})
	view.SetSections([]*doc.Section{{Height: notesHeight, Rows: func() []doc.Row { return rows }}})
	return view
}

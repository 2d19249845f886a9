// Package panel is the panel beside a chat, with its tabs Workspace, Preview and Changes.
package panel

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/preview"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Tab is one of the panel's tabs.
type Tab int

// The tabs.
const (
	Workspace Tab = iota
	Preview
	Changes
)

// Options connect a panel.
type Options struct {
	Host api.Host
	// Main is what the panel stands beside.
	Main fyne.CanvasObject
}

// State is what outlasts a rebuild of the window. The zero value is a closed panel.
type State struct {
	open  bool
	tab   Tab
	share float32
	file  api.FileRef
}

// Panel lays out Main and, while it is open, the panel at its right.
type Panel struct {
	split
	preview.Actions
	tab         Tab
	tabs        *preview.Tabs
	body        *w.Box
	workspace   *workspace
	pane        *preview.Pane
	changes     fyne.CanvasObject
	changeCount int
	// waiting is the file that the pane had when the panel closed.
	waiting api.FileRef
	full    *w.Overlay
	// choices counts what the user asked to see, so that a slow click yields to a later one.
	choices int
}

// New returns a closed panel.
func New(options Options) *Panel {
	p := &Panel{Actions: preview.Actions{Files: options.Host.Files, Desktop: options.Host.Desktop}, tabs: preview.NewTabs(), body: w.Column(0)}
	p.workspace = newWorkspace(p.Actions)
	p.pane = preview.NewPane(p.Actions, i18n.T("panel.previewHint"))
	p.pane.Extra = w.Row(0)
	p.showFullButton()
	header := w.Row(4, w.Shrink(p.tabs), w.Spacer(), w.IconButton("x", i18n.T("panel.close"), 28, p.Close)).Pad(8, 0).Fix(0, 48)
	p.init(p, options.Main, w.Column(0, header, w.Rule(), w.Grow(p.body)))
	return p
}

// State returns what Restore needs.
func (p *Panel) State() State {
	return State{p.open, p.tab, p.share, cmp.Or(p.pane.File(), p.waiting)}
}

// Restore makes the panel as another was, which it then no longer needs. Call SetSession first.
func (p *Panel) Restore(state State) {
	if p.tab, p.share, p.waiting = state.tab, state.share, state.file; state.open {
		p.ShowTab(p.tab)
	}
}

// SetSession ties the panel to a load of a chat. What it showed of another chat goes.
func (p *Panel) SetSession(session api.FileSession, agent string) {
	before := p.workspace.session
	if p.workspace.setSession(session, agent); session == before {
		return
	}
	if session.Key != before.Key {
		p.leaveFull()
		p.waiting = api.FileRef{}
		p.pane.Clear()
	} else if p.pane.File().FileSession == before {
		p.pane.Rebind(session)
	}
	if p.open {
		p.ShowTab(p.tab)
	}
}

// SetChanges gives the Changes tab its content and its number of files.
func (p *Panel) SetChanges(content fyne.CanvasObject, count int) {
	if content != p.changes || count != p.changeCount {
		if p.changes, p.changeCount = content, count; p.open {
			p.showTabs()
		}
	}
}

// IsOpen reports whether the panel shows.
func (p *Panel) IsOpen() bool { return p.open }

// ShowTab opens the panel on a tab.
func (p *Panel) ShowTab(tab Tab) {
	p.open, p.tab = true, tab
	if tab == Workspace {
		p.workspace.load()
	} else if tab == Preview && p.waiting != (api.FileRef{}) {
		p.waiting.FileSession = p.workspace.session
		p.pane.Show(p.waiting)
		p.waiting = api.FileRef{}
	}
	p.showTabs()
}

func (p *Panel) showTabs() {
	tabs := []preview.Tab{{Label: i18n.T("panel.workspace"), Icon: "folder-tree"}, {Label: i18n.T("panel.preview"), Icon: "eye"}}
	if p.changes != nil {
		tabs = append(tabs, preview.Tab{Label: i18n.T("panel.changes"), Icon: "file-diff", Count: p.changeCount})
	}
	for i := range tabs {
		tabs[i].Chosen, tabs[i].OnPress = Tab(i) == p.tab, func() { p.ShowTab(Tab(i)) }
	}
	p.tabs.Set(tabs...)
	if content := [...]fyne.CanvasObject{p.workspace.Box, p.pane.Box, p.changes}[p.tab]; content == nil || p.full != nil {
		p.body.Set()
	} else {
		p.body.Set(w.Grow(content))
	}
}

// Close hides the panel, and lets go of the files that it had open.
func (p *Panel) Close() {
	p.leaveFull()
	p.open, p.waiting = false, cmp.Or(p.pane.File(), p.waiting)
	p.pane.Clear()
	p.workspace.choose("")
	w.Relayout()
}

// Toggle closes the panel, or opens it on its last tab.
func (p *Panel) Toggle() {
	if p.open {
		p.Close()
	} else {
		p.ShowTab(p.tab)
	}
}

// Preview shows a file in the Preview tab.
func (p *Panel) Preview(file api.FileRef) {
	p.waiting, p.choices = api.FileRef{}, p.choices+1
	p.pane.Show(file)
	p.ShowTab(Preview)
}

// Activate does what a click on a file should: it previews it, opens it outside, or saves it.
func (p *Panel) Activate(file api.FileRef) {
	p.choices++
	key, choice := p.workspace.session.Key, p.choices
	loop.Go(func(ctx context.Context) (api.FileInfo, error) { return p.Files.Stat(ctx, file) }, func(info api.FileInfo, err error) {
		switch {
		case key != p.workspace.session.Key || choice != p.choices:
		case err != nil || info.Action == api.ActionPreview: // the pane says what is wrong
			p.Preview(file)
		case info.Action == api.ActionOpen:
			p.Open(file)
		default:
			p.Save(file)
		}
	})
}

// ShowOpenWith shows the menu of ways to open a file.
func (p *Panel) ShowOpenWith(file api.FileRef, anchor w.Anchor) {
	p.Actions.ShowOpenWith(file, anchor, func() { p.Preview(file) })
}

func (p *Panel) showFullButton() {
	button := w.IconButton("maximize-2", i18n.T("panel.fullWindow"), 28, p.enterFull)
	if p.full != nil {
		button = w.IconButton("minimize-2", i18n.T("panel.leaveFullWindow"), 28, p.leaveFull)
	}
	p.pane.Extra.(*w.Box).Set(button)
}

// enterFull moves the pane onto an overlay that covers the window. Escape closes that.
func (p *Panel) enterFull() {
	p.body.Set()
	p.full = w.ShowCover(w.Column(0, w.Grow(p.pane.Box)).Fill(theme.Colors().Page, 0))
	p.full.OnClosed = func() {
		p.full = nil
		p.showFullButton()
		p.showTabs()
		p.pane.Focus()
	}
	p.showFullButton()
	p.pane.Focus()
}

func (p *Panel) leaveFull() {
	if p.full != nil {
		p.full.Close()
	}
}

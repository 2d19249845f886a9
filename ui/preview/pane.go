// Package preview shows files: code, Markdown, sheets, images, pages and documents.
package preview

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Pane shows one file under a header with its name and controls.
type Pane struct {
	*w.Box
	// Extra, if set, is one more control at the end of the header.
	Extra fyne.CanvasObject

	actions Actions
	hint    string
	file    api.FileRef
	info    api.FileInfo
	preview *api.Preview
	// cancel ends the load under way, whose result is then dropped.
	cancel context.CancelFunc
	// views has the rendered view and the source, each once it has been shown.
	views  [2]fyne.CanvasObject
	body   *w.Box
	toggle *Tabs
}

// NewPane returns a pane that shows a hint until it has a file.
func NewPane(actions Actions, hint string) *Pane {
	p := &Pane{Box: w.Column(0), actions: actions, hint: hint, cancel: func() {}}
	p.Clear()
	return p
}

// File returns the file that is shown, or the zero value.
func (p *Pane) File() api.FileRef { return p.file }

// Clear lets go of the file.
func (p *Pane) Clear() {
	p.cancel()
	release(p.preview)
	p.file, p.info, p.preview, p.views, p.body, p.toggle = api.FileRef{}, api.FileInfo{}, nil, [2]fyne.CanvasObject{}, nil, nil
	p.Set(w.Grow(Notice("eye", p.hint)))
}

func release(preview *api.Preview) {
	if preview != nil {
		loop.Try(func(context.Context) error {
			preview.Parts.Close()
			return nil
		}, func(error) {})
	}
}

func busy() fyne.CanvasObject { return w.Grow(w.Centered(w.Spinner(20, theme.Colors().Muted))) }

// Show reads a file as it is now, and shows it.
func (p *Pane) Show(file api.FileRef) {
	p.Clear()
	ctx, cancel := context.WithCancel(context.Background())
	p.file, p.cancel, p.body, p.toggle = file, cancel, w.Column(0, busy()), NewTabs()
	p.toggle.Reserve = 96 // for the name
	p.Set(p.body)
	p.showHeader()
	files, language := p.actions.Files, i18n.Current()
	var info api.FileInfo
	loop.Go(func(context.Context) (_ *api.Preview, err error) {
		if info, err = files.Stat(ctx, file); err != nil {
			return nil, err
		}
		return files.Preview(ctx, file, language)
	}, func(preview *api.Preview, err error) {
		if ctx.Err() != nil {
			release(preview)
			return
		}
		p.info, p.preview = info, preview
		if p.showHeader(); err != nil {
			p.showFailure(err)
		} else {
			p.showView(0)
		}
	})
}

func (p *Pane) showHeader() {
	c, file, info := theme.Colors(), p.file, p.info
	name := cmp.Or(info.Name, file.Name)
	if file.Source == api.FromWorkspace {
		name = cmp.Or(name, path.Base(file.Reference))
	}
	words := w.Column(0, w.Text(name, w.Medium(13, c.Text)))
	var notes []string
	if p.preview != nil && p.preview.Encoding != "" {
		notes = append(notes, i18n.T("preview.readAs", p.preview.Encoding))
	}
	if info.Location != "" && info.Location != name {
		notes = append(notes, info.Location)
	}
	if notes != nil {
		words.Add(w.Text(strings.Join(notes, " · "), w.Sans(11, c.Muted)))
	}
	header := w.Row(2, FileIcon(name, 18), w.Gap(6), w.Grow(words), w.Gap(4), w.Shrink(p.toggle)).Inset(0, 8, 0, 14).Fix(0, 48)
	switch {
	case info.Local:
		label := i18n.T("preview.openOutside")
		if info.Format == api.FormatHTML {
			label = i18n.T("preview.openInBrowser")
		}
		header.Add(w.IconButton("external-link", label, 28, func() { p.actions.Open(file) }),
			w.IconButton("folder-open", RevealLabel(), 28, func() { p.actions.Reveal(file) }))
	case info.Action == api.ActionSave || p.preview != nil:
		header.Add(w.IconButton("download", i18n.T("preview.save"), 28, func() { p.actions.Save(file) }))
	}
	if p.Extra != nil {
		header.Add(p.Extra)
	}
	p.Set(header, w.Rule(), w.Grow(p.body))
}

func (p *Pane) showFailure(err error) {
	file := p.file
	action := w.SmallButton(i18n.T("preview.retry"), "refresh-cw", w.Outlined, func() { p.Show(file) })
	if p.info.Local {
		action = w.SmallButton(i18n.T("preview.openOutside"), "external-link", w.Outlined, func() { p.actions.Open(file) })
	}
	p.body.Set(w.Grow(Notice("file-x", i18n.Error(err), action)))
}

func (p *Pane) showView(index int) {
	if p.views[index] == nil {
		p.views[index] = p.build(index == 1)
	}
	if format := p.preview.Format; format == api.FormatMarkdown || format == api.FormatHTML || format == api.FormatCSV {
		p.toggle.Set(
			Tab{Label: i18n.T("preview.rendered"), Icon: "eye", Chosen: index == 0, OnPress: func() { p.showView(0) }},
			Tab{Label: i18n.T("preview.source"), Icon: "code", Chosen: index == 1, OnPress: func() { p.showView(1) }},
		)
	}
	p.body.Set(w.Grow(p.views[index]))
}

func (p *Pane) build(source bool) fyne.CanvasObject {
	desktop := p.actions.Desktop
	callbacks := doc.Callbacks{
		OpenLink:   func(url string) { w.Try(func(ctx context.Context) error { return desktop.OpenURL(ctx, url) }) },
		FetchImage: desktop.FetchImage,
	}
	switch format := p.preview.Format; {
	case source || format == api.FormatText:
		return newCode(p.preview.Text, p.info.Name, callbacks)
	case format == api.FormatMarkdown:
		return newMarkdown(p.preview.Text, callbacks)
	case format == api.FormatCSV || format == api.FormatSheet:
		return newSheets(p.preview)
	case format != api.FormatHTML && format != api.FormatWord:
		return newPages(p.preview)
	case len(p.preview.Blocks) == 0:
		return Notice("file", i18n.T("preview.nothingToShow"))
	}
	return newDocument(p.preview, callbacks)
}

// Rebind has the controls act on a later load of the same chat. What is shown stays.
func (p *Pane) Rebind(session api.FileSession) {
	if p.file.Key == session.Key && p.file.FileSession != session && p.body != nil {
		p.file.FileSession = session
		p.showHeader()
	}
}

type viewer interface {
	fyne.Focusable
	HideRing()
}

// Focus gives the keyboard to the content.
func (p *Pane) Focus() {
	var enter func(object fyne.CanvasObject) bool
	enter = func(object fyne.CanvasObject) bool {
		if view, ok := object.(viewer); ok {
			w.Focus(view)
			view.HideRing()
			return true
		}
		parent, ok := object.(w.Parent)
		return ok && slices.ContainsFunc(parent.Children(), enter)
	}
	if p.body != nil {
		enter(p.body)
	}
}

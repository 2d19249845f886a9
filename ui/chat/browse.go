package chat

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/preview"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// browser walks this computer's folders in a dialog, for desktops that have none of their own.
type browser struct {
	*w.Dialog
	desktop api.Desktop
	field   *w.Field
	list    *w.List[entry]
	here    api.FolderList
	visits  loop.Latest[api.FolderList]
	// withFiles lists files too, which can be ticked into picked.
	withFiles bool
	picked    []string
	onPicked  func()
}

type entry struct {
	api.Folder
	file bool
}

// showBrowser opens the dialog on the home folder. With no desktop there is only the field.
func showBrowser(title string, desktop api.Desktop, withFiles bool) *browser {
	c := theme.Colors()
	b := &browser{desktop: desktop, withFiles: withFiles, field: w.NewField(i18n.T("workspace.folder"), "", "")}
	body := w.Column(12, b.field)
	b.Dialog = w.ShowDialog(title, 560, body)
	b.AddCancel()
	w.Focus(b.field.Editor)
	if desktop != nil {
		b.list = w.NewList(func(entry) float32 { return 32 }, b.row)
		b.list.Margin = 6
		body.Add(w.Column(0, w.Grow(b.list)).Pad(0, 6).Fix(0, 252).Fill(c.Raised, 12).Border(c.Hairline, 1))
		b.visit("")
	}
	return b
}

func (b *browser) visit(dir string) {
	typed := b.field.Text()
	b.visits.Go(func(ctx context.Context) (api.FolderList, error) { return b.desktop.Folders(ctx, dir) }, func(found api.FolderList, err error) {
		if dir != "" || err != nil { // the first listing must not wipe what the user has been told since
			b.SetError(err)
		}
		if err != nil {
			return
		}
		b.here = found
		b.showRows()
		b.list.ScrollTo(0)
		if b.field.Text() == typed {
			b.field.Editor.SetText(found.Path)
			w.Focus(b.field.Editor)
		}
	})
}

func (b *browser) showRows() {
	var rows []entry
	if b.here.Parent != "" {
		rows = append(rows, entry{Folder: api.Folder{Name: "..", Path: b.here.Parent}})
	}
	for _, folder := range b.here.Children {
		rows = append(rows, entry{Folder: folder})
	}
	for _, file := range b.here.Files {
		if b.withFiles {
			rows = append(rows, entry{Folder: file, file: true})
		}
	}
	b.list.SetRows(rows)
}

func (b *browser) row(e entry) fyne.CanvasObject {
	c := theme.Colors()
	name := w.Grow(w.Text(e.Name, w.Sans(13, c.Text)))
	if !e.file {
		return w.NewPressable(e.Name, w.Ghost(8), w.Row(10, w.Icon("folder", 16, c.Muted), name).Pad(10, 0), func() { b.visit(e.Path) })
	}
	tick := w.Icon("check", 16, c.Primary)
	tick.Hidden = !slices.Contains(b.picked, e.Path)
	return w.NewPressable(e.Name, w.Ghost(8), w.Row(10, preview.FileIcon(e.Name, 16), name, tick).Pad(10, 0), func() {
		if w.SetVisible(tick, tick.Hidden); tick.Hidden {
			b.picked = slices.DeleteFunc(b.picked, func(path string) bool { return path == e.Path })
		} else {
			b.picked = append(b.picked, e.Path)
		}
		b.onPicked()
	})
}

func showFileDialog(desktop api.Desktop, use func(paths []string)) {
	b := showBrowser(i18n.T("files.attach"), desktop, true)
	b.field.OnSubmit = func() { b.visit(b.field.Text()) }
	attach := b.AddButton(i18n.T("files.attachChosen"), w.Primary, func() {
		b.Close()
		use(b.picked)
	})
	b.onPicked = func() { attach.SetEnabled(len(b.picked) > 0) }
	b.onPicked()
}

// chooseFolder asks for a folder and passes it to use: with the system's dialog where there is one,
// else with our own. The folders of a remote Gateway cannot be listed, only typed.
func chooseFolder(host api.Host, use func(ctx context.Context, path string) error) {
	if host.Runtime.Status().Gateway.Remote {
		showFolderDialog(nil, use).field.SetNote(i18n.T("workspace.remoteNote"))
		return
	}
	title := i18n.T("workspace.choose")
	loop.Go(func(ctx context.Context) (string, error) { return host.Desktop.ChooseFolder(ctx, title) }, func(path string, err error) {
		if err != nil {
			showFolderDialog(host.Desktop, use)
		} else if path != "" {
			w.Try(func(ctx context.Context) error { return use(ctx, path) })
		}
	})
}

func showFolderDialog(desktop api.Desktop, use func(ctx context.Context, path string) error) *browser {
	b := showBrowser(i18n.T("workspace.choose"), desktop, false)
	var choose *w.Pressable
	choose = b.AddButton(i18n.T("workspace.use"), w.Primary, func() {
		path := b.field.Text()
		b.Run(choose, func(ctx context.Context) error {
			if desktop != nil {
				list, err := desktop.Folders(ctx, path)
				if err != nil {
					return err
				}
				path = list.Path
			}
			return use(ctx, path)
		}, nil)
	})
	b.field.OnSubmit = func() { choose.Tapped(nil) }
	return b
}

package chat

import (
	"context"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// chooseFolder asks for a folder and passes it to use: with the system's dialog where there is one,
// else with our own. The folders of a remote Gateway cannot be listed, only typed.
func chooseFolder(host api.Host, use func(ctx context.Context, path string) error) {
	if host.Runtime.Status().Gateway.Remote {
		showFolderDialog(nil, use)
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

func showFolderDialog(desktop api.Desktop, use func(ctx context.Context, path string) error) {
	c := theme.Colors()
	field := w.NewField(i18n.T("workspace.folder"), "", "")
	body := w.Column(12, field)
	dialog := w.ShowDialog(i18n.T("workspace.choose"), 560, body)
	dialog.AddCancel()
	var choose *w.Pressable
	choose = dialog.AddButton(i18n.T("workspace.use"), w.Primary, func() {
		path := field.Text()
		dialog.Run(choose, func(ctx context.Context) error {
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
	field.OnSubmit = func() { choose.Tapped(nil) }
	w.Focus(field.Editor)
	if desktop == nil {
		field.SetNote(i18n.T("workspace.remoteNote"))
		return
	}

	var visit func(dir string)
	list := w.NewList(func(api.Folder) float32 { return 32 }, func(folder api.Folder) fyne.CanvasObject {
		face := w.Row(10, w.Icon("folder", 16, c.Muted), w.Grow(w.Text(folder.Name, w.Sans(13, c.Text)))).Pad(10, 0)
		return w.NewPressable(folder.Name, w.Ghost(8), face, func() { visit(folder.Path) })
	})
	list.Margin = 6
	body.Add(w.Column(0, w.Grow(list)).Pad(0, 6).Fix(0, 252).Fill(c.Raised, 12).Border(c.Hairline, 1))
	visit = func(dir string) {
		typed := field.Text()
		loop.Go(func(ctx context.Context) (api.FolderList, error) { return desktop.Folders(ctx, dir) }, func(found api.FolderList, err error) {
			if dialog.SetError(err); err != nil {
				return
			}
			if found.Parent != "" {
				found.Children = append([]api.Folder{{Name: "..", Path: found.Parent}}, found.Children...)
			}
			list.SetRows(found.Children)
			list.ScrollTo(0)
			if field.Text() == typed {
				field.Editor.SetText(found.Path)
				w.Focus(field.Editor)
			}
		})
	}
	visit("")
}

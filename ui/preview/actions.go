package preview

import (
	"context"
	"image/color"
	"runtime"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Actions hands files to the rest of the desktop. Only a failure is reported, or where a copy went.
type Actions struct {
	Files   api.Files
	Desktop api.Desktop
}

// Open shows a file in its system app.
func (a Actions) Open(file api.FileRef) {
	w.Try(func(ctx context.Context) error { return a.Files.Open(ctx, file) })
}

// Reveal shows a file in the file manager.
func (a Actions) Reveal(file api.FileRef) {
	w.Try(func(ctx context.Context) error { return a.Files.Reveal(ctx, file) })
}

// Save asks where to put a copy of a file.
func (a Actions) Save(file api.FileRef) {
	title := i18n.T("preview.save")
	loop.Go(func(ctx context.Context) (string, error) { return a.Files.SaveAs(ctx, file, title) }, func(path string, err error) {
		if w.ToastError(err); err == nil && path != "" {
			w.Toast(i18n.T("preview.saved", path))
		}
	})
}

// RevealLabel names the file manager as the system does.
func RevealLabel() string {
	switch runtime.GOOS {
	case "darwin":
		return i18n.T("preview.revealFinder")
	case "windows":
		return i18n.T("preview.revealExplorer")
	}
	return i18n.T("preview.reveal")
}

// ShowOpenWith shows the menu of ways to open a file. Its apps join it once they are known.
func (a Actions) ShowOpenWith(file api.FileRef, anchor w.Anchor, preview func()) {
	items := func(apps []api.App) (items []w.Item) {
		if format, _ := api.FormatOf(file.Reference, file.MimeType); format == api.FormatHTML {
			items = append(items, w.Item{Label: i18n.T("preview.openInPreview"), Icon: "eye", Do: preview}, w.Item{})
		}
		for _, app := range apps {
			items = append(items, w.Item{Label: app.Name, Icon: "external-link", Picture: app.Icon, Do: func() {
				w.Try(func(ctx context.Context) error { return a.Files.OpenWith(ctx, file, app.ID) })
			}})
		}
		if len(apps) > 0 {
			items = append(items, w.Item{})
		}
		return append(items, w.Item{Label: RevealLabel(), Icon: "folder-open", Do: func() { a.Reveal(file) }})
	}
	menu := w.ShowMenu(items(nil), 260, anchor)
	loop.Go(func(ctx context.Context) ([]api.App, error) { return a.Files.Apps(ctx, file) }, func(apps []api.App, _ error) {
		if len(apps) > 0 {
			menu.SetItems(items(apps))
		}
	})
}

// Badge returns the icon for a file's name, and the colour of its kind.
func Badge(name string) (theme.Icon, color.NRGBA) {
	c := theme.Colors()
	switch format, _ := api.FormatOf(name, ""); {
	case format == api.FormatWord, format == api.FormatMarkdown:
		return "file-text", c.Busy
	case format == api.FormatPDF:
		return "file-text", c.Error
	case format == api.FormatCSV, format == api.FormatSheet:
		return "file-spreadsheet", c.OK
	case format == api.FormatSlides:
		return "presentation", c.Warning
	case format == api.FormatImage:
		return "file-image", theme.RGB(0xA855F7)
	case format == api.FormatHTML:
		return "file-code", c.Warning
	case format == api.FormatNone:
		return "file", c.Muted
	case api.Extension(name) == "txt", api.Extension(name) == "log":
		return "file-text", c.Muted
	}
	return "file-code", c.Muted
}

// FileIcon returns the Badge as an object.
func FileIcon(name string, side float32) fyne.CanvasObject {
	icon, tint := Badge(name)
	return w.Icon(icon, side, tint)
}

package ui

import (
	"context"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/pages"
	w "clawx/ui/widgets"
)

// systemMenuBar is true where the menus go in the system's bar. Elsewhere they open from the sidebar.
const systemMenuBar = runtime.GOOS == "darwin"

type menu struct {
	title string
	items []w.Item
}

func withControl(key fyne.KeyName) fyne.KeyboardShortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
}

// menus lists every command of the app. It is the one source of menus and shortcuts alike.
func (a *App) menus() []menu {
	// framed commands make no sense in the wizard, and must not pull a page from under a dialog.
	framed := func(do func()) func() {
		return func() {
			if a.frame != nil && !w.Modal() {
				do()
			}
		}
	}
	inChat := func(do func()) func() {
		return framed(func() {
			if a.screen == screenChat {
				do()
			}
		})
	}
	goTo := func(screen string) func() { return framed(func() { a.show(screen) }) }
	navigate := []w.Item{{Label: i18n.T("menu.chat"), Shortcut: withControl(fyne.Key1), Do: goTo(screenChat)}}
	for _, d := range a.destinations() {
		item := w.Item{Label: d.Title, Do: goTo(d.ID)}
		if d.Key != "" {
			item.Shortcut = withControl(d.Key)
		}
		navigate = append(navigate, item)
	}
	return []menu{
		{i18n.T("menu.file"), []w.Item{
			{Label: i18n.T("menu.newChat"), Shortcut: withControl(fyne.KeyN), Do: framed(a.newChat)},
			{Label: i18n.T("export.markdown"), Do: inChat(func() { a.chat.ExportMarkdown() })},
			{Label: i18n.T("export.html"), Do: inChat(func() { a.chat.ExportHTML() })},
			{},
			{Label: i18n.T("menu.closeWindow"), Shortcut: withControl(fyne.KeyW), Do: a.closeWindow},
			{Label: i18n.T("menu.quit"), Shortcut: withControl(fyne.KeyQ), Do: a.quit},
		}},
		{i18n.T("menu.edit"), append(w.EditItems(editTarget{a}), w.Item{},
			w.Item{Label: i18n.T("find.title"), Shortcut: withControl(fyne.KeyF), Do: inChat(func() { a.chat.Find("", "") })},
			w.Item{Label: i18n.T("palette.title"), Shortcut: withControl(fyne.KeyK), Do: framed(a.showPalette)},
		)},
		{i18n.T("menu.view"), []w.Item{
			{Label: i18n.T("menu.zoomIn"), Shortcut: withControl(fyne.KeyEqual), Do: func() { a.zoom(1) }},
			{Label: i18n.T("menu.zoomOut"), Shortcut: withControl(fyne.KeyMinus), Do: func() { a.zoom(-1) }},
			{Label: i18n.T("menu.zoomReset"), Shortcut: withControl(fyne.Key0), Do: func() { a.zoom(0) }},
			{},
			{Label: i18n.T("menu.sidebar"), Shortcut: withControl(fyne.KeyB), Do: framed(a.toggleSidebar)},
			{Label: i18n.T("menu.fullScreen"), Hint: "F11", Do: a.toggleFullScreen},
		}},
		{i18n.T("menu.navigate"), navigate},
		{i18n.T("menu.window"), []w.Item{{Label: i18n.T("menu.minimize"), Shortcut: withControl(fyne.KeyM), Do: a.Shell.Minimize}}},
		{i18n.T("menu.help"), append(a.helpLinks(),
			w.Item{Label: i18n.T("update.check"), Do: a.updates.Check},
			w.Item{Label: i18n.T("runtime.openLogFolder"), Do: func() { w.Try(a.Host.Desktop.OpenLogFolder) }},
		)},
	}
}

// helpLinks are for the Help menu and the foot of Settings.
func (a *App) helpLinks() (links []w.Item) {
	add := func(label, url string) {
		links = append(links, w.Item{Label: label, Do: func() {
			w.Try(func(ctx context.Context) error { return a.Host.Desktop.OpenURL(ctx, url) })
		}})
	}
	if a.Homepage != "" {
		add(i18n.T("menu.docs"), a.Homepage+"#readme")
		add(i18n.T("menu.report"), a.Homepage+"/issues/new")
	}
	add(i18n.T("menu.openClawDocs"), "https://docs.openclaw.ai")
	return links
}

func (a *App) bindShortcuts() {
	canvas := a.Window.Canvas()
	// A second way to press a shortcut. Plus lies on a different key in each layout.
	aliases := map[fyne.KeyName][]fyne.Shortcut{
		fyne.Key1: {withControl(fyne.Key2)},
		fyne.KeyEqual: {
			withControl(fyne.KeyPlus),
			&desktop.CustomShortcut{KeyName: fyne.KeyEqual, Modifier: fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift},
			&desktop.CustomShortcut{KeyName: fyne.KeySemicolon, Modifier: fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift},
		},
	}
	for _, menu := range a.menus() {
		for _, item := range menu.items {
			if custom, ok := item.Shortcut.(*desktop.CustomShortcut); ok {
				for _, shortcut := range append(aliases[custom.KeyName], custom) {
					canvas.AddShortcut(shortcut, func(fyne.Shortcut) { item.Do() })
				}
			}
		}
	}
	canvas.AddShortcut(&fyne.ShortcutCopy{}, func(fyne.Shortcut) {
		if a.screen == screenChat {
			a.chat.CopySelection()
		}
	})
}

// editTarget sends the Edit menu's commands where their keys would go.
type editTarget struct{ app *App }

func (t editTarget) TypedShortcut(shortcut fyne.Shortcut) {
	if focused, ok := w.Focused().(fyne.Shortcutable); ok {
		focused.TypedShortcut(shortcut)
	} else if t.app.screen == screenChat {
		t.app.chat.Edit(shortcut)
	}
}

func (a *App) showMenus(at w.Anchor) {
	var titles []w.Item
	for _, menu := range a.menus() {
		titles = append(titles, w.Item{Label: menu.title, Hint: "›", Do: func() {
			w.ShowMenu(append([]w.Item{{Label: menu.title}}, menu.items...), 260, at)
		}})
	}
	w.ShowMenu(titles, 260, at)
}

func (a *App) mainMenu() *fyne.MainMenu {
	bar := fyne.NewMainMenu()
	for _, menu := range a.menus() {
		native := fyne.NewMenu(menu.title)
		for _, item := range menu.items {
			entry := &fyne.MenuItem{Label: item.Label, IsSeparator: item.Do == nil, Action: item.Do}
			if item.Shortcut != nil {
				entry.Shortcut, entry.IsQuit = item.Shortcut, item.Shortcut.Key() == fyne.KeyQ
			}
			native.Items = append(native.Items, entry)
		}
		bar.Items = append(bar.Items, native)
	}
	return bar
}

func (a *App) trayItems() []w.Item {
	raise := func(screen string) func() {
		return func() {
			if a.Shell.Raise(); a.frame != nil && !w.Modal() {
				a.show(screen)
			}
		}
	}
	state, _ := pages.Summary(a.Host.Runtime.Status())
	return []w.Item{
		{Label: i18n.T("tray.show"), Do: a.Shell.Raise},
		{},
		{Label: state},
		{},
		{Label: i18n.T("tray.chat"), Do: raise(screenChat)},
		{Label: i18n.T("tray.settings"), Do: raise(api.PageSettings)},
		{Label: i18n.T("update.check"), Do: func() {
			a.Shell.Raise()
			a.updates.Check()
		}},
		{},
		{Label: i18n.T("menu.quit"), Do: a.quit},
	}
}

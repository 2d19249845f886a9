package ui

import (
	"slices"
	"strings"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/pages"
	"clawx/ui/palette"
	w "clawx/ui/widgets"
)

func (a *App) showPalette() {
	palette.Show(palette.Options{
		Chats: a.Host.Chats, OpenChat: a.openChat, Groups: a.paletteGroups(),
		OpenHit: func(hit api.Hit, query string) {
			a.openChat(hit.Key)
			a.chat.Find(query, hit.EntryID)
		},
	})
}

// paletteGroups offers what the menus do, and the settings.
func (a *App) paletteGroups() []palette.Group {
	places, actions := palette.Group{Title: i18n.T("palette.pages")}, palette.Group{Title: i18n.T("palette.actions")}
	for _, menu := range a.menus() {
		items := slices.DeleteFunc(menu.items, func(item w.Item) bool {
			// Editing commands would have no field to act on.
			return item.Do == nil || item.Label == i18n.T("palette.title") ||
				slices.ContainsFunc(w.EditItems(nil), func(edit w.Item) bool { return edit.Label == item.Label })
		})
		if menu.title == i18n.T("menu.navigate") {
			places.Items = items
		} else {
			actions.Items = append(actions.Items, items...)
		}
	}
	settings := palette.Group{Title: i18n.T("settings.title")}
	choice := func(name, value string, chosen bool, set func(*api.Prefs)) {
		settings.Items = append(settings.Items, w.Item{Label: i18n.T(name) + ": " + value, Checked: chosen, Do: func() { a.setPrefs(set) }})
	}
	prefs := a.Host.Preferences.Get()
	for _, name := range []string{"system", "light", "dark"} {
		value := strings.TrimPrefix(name, "system")
		choice("settings.theme", i18n.T("settings."+name), prefs.Theme == value, func(p *api.Prefs) { p.Theme = value })
	}
	for _, language := range i18n.Languages {
		choice("settings.language", language.Name, i18n.Current() == language.Code, func(p *api.Prefs) { p.Language = language.Code })
	}
	for _, section := range pages.Sections(a.addedSections()) {
		settings.Items = append(settings.Items, w.Item{Label: section.Title, Do: func() { a.showSection(section.Title) }})
	}
	return []palette.Group{places, actions, settings}
}

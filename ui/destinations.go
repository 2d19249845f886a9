package ui

import (
	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/pages"
	"clawx/ui/pages/agents"
	"clawx/ui/pages/channels"
	"clawx/ui/pages/mcp"
	"clawx/ui/pages/skills"
	"clawx/ui/pages/tasks"
	"clawx/ui/preview"
	"clawx/ui/sidebar"
	"clawx/ui/theme"
)

// Destination is a page in the sidebar and the Navigate menu.
type Destination struct {
	ID    string
	Icon  theme.Icon
	Title string
	// Key, with Ctrl, goes there. It may be "".
	Key  fyne.KeyName
	Open func() pages.Page
}

// destinations lists the pages in order. The last is Settings.
func (a *App) destinations() []Destination {
	h := a.Host
	all := []Destination{
		{api.PageModels, "cpu", i18n.T("models.title"), "", func() pages.Page { return pages.NewModels(h, a.openChat) }},
		{api.PageAgents, "bot", i18n.T("agents.title"), "", func() pages.Page { return agents.New(h.Runtime, h.Agents, h.Providers) }},
		{api.PageChannels, "network", i18n.T("channels.title"), fyne.Key3, func() pages.Page {
			return channels.New(channels.Services{Runtime: h.Runtime, Channels: h.Channels, Chats: h.Chats, Secrets: h.Secrets, Desktop: h.Desktop, Extensions: h.Extensions})
		}},
		{api.PageSkills, "puzzle", i18n.T("skills.title"), fyne.Key4, func() pages.Page {
			return skills.New(h.Runtime, h.Skills, h.Extensions, preview.Actions{Files: h.Files, Desktop: h.Desktop})
		}},
		{api.PageTasks, "clock", i18n.T("tasks.title"), fyne.Key5, func() pages.Page { return tasks.New(h.Runtime, h.Tasks, h.Chats, h.Budgets) }},
		{api.PageMCP, "plug", "MCP", "", func() pages.Page { return mcp.New(h.Runtime, h.MCP, h.Secrets) }},
	}
	if h.Preferences.Get().Developer {
		all = append(all, Destination{"images", "image", i18n.T("images.title"), "", func() pages.Page { return pages.NewImages(h.Runtime, h.Images, h.Chats, h.Secrets) }})
	}
	for _, e := range a.Extensions {
		if e.Page != nil {
			all = append(all, e.Page())
		}
	}
	return append(all, Destination{api.PageSettings, "settings", i18n.T("settings.title"), fyne.KeyComma, func() pages.Page {
		return pages.NewSettings(h, pages.About{Version: a.Version, Links: a.helpLinks()}, a.setPrefs, a.addedSections())
	}})
}

// links returns the rows of the sidebar, above the chats and under them.
func (a *App) links() (top, bottom []sidebar.Link) {
	top = []sidebar.Link{{Icon: "plus", Label: i18n.T("menu.newChat"), Do: a.newChat}}
	for _, d := range a.destinations() {
		top = append(top, sidebar.Link{ID: d.ID, Icon: d.Icon, Label: d.Title, Do: func() { a.show(d.ID) }})
	}
	top, bottom = top[:len(top)-1], top[len(top)-1:]
	if a.Host.Preferences.Get().Developer {
		bottom = append(bottom, sidebar.Link{Icon: "external-link", Label: "Control UI", Do: func() { pages.OpenControlUI(a.Host) }})
	}
	return top, bottom
}

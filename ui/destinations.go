package ui

import (
	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/pages"
	"clawx/ui/pages/agents"
	"clawx/ui/pages/channels"
	"clawx/ui/pages/skills"
	"clawx/ui/pages/tasks"
	"clawx/ui/theme"
)

// destination is a page in the sidebar and the Navigate menu.
type destination struct {
	id    string
	icon  theme.Icon
	title string
	// key, with Ctrl, goes there. It may be "".
	key  fyne.KeyName
	open func() pages.Page
}

// destinations lists the pages in order. The last is Settings.
func (a *App) destinations() []destination {
	h := a.Host
	return []destination{
		{api.PageModels, "cpu", i18n.T("models.title"), "", func() pages.Page { return pages.NewModels(h, a.openChat) }},
		{api.PageAgents, "bot", i18n.T("agents.title"), "", func() pages.Page { return agents.New(h.Runtime, h.Agents, h.Providers) }},
		{api.PageChannels, "network", i18n.T("channels.title"), fyne.Key3, func() pages.Page {
			return channels.New(channels.Services{Runtime: h.Runtime, Channels: h.Channels, Chats: h.Chats, Secrets: h.Secrets, Desktop: h.Desktop, Extensions: h.Extensions})
		}},
		{api.PageSkills, "puzzle", i18n.T("skills.title"), fyne.Key4, func() pages.Page { return skills.New(h.Runtime, h.Skills, h.Extensions) }},
		{api.PageTasks, "clock", i18n.T("tasks.title"), fyne.Key5, func() pages.Page { return tasks.New(h.Runtime, h.Tasks, h.Chats) }},
		{api.PageSettings, "settings", i18n.T("settings.title"), fyne.KeyComma, func() pages.Page { return pages.NewSettings(h, a.Version, a.setPrefs) }},
	}
}

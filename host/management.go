package host

import (
	"clawx/host/agents"
	"clawx/host/api"
	"clawx/host/channels"
	"clawx/host/cron"
	"clawx/host/desktop"
	"clawx/host/diagnostics"
	"clawx/host/extension"
	"clawx/host/images"
	"clawx/host/logging"
	"clawx/host/providers"
	"clawx/host/settings"
	"clawx/host/skills"
	"clawx/host/usage"
)

// Pages are the names that "clawx open" takes besides a chat's key.
var Pages = []string{api.PageModels, api.PageAgents, api.PageChannels, api.PageSkills, api.PageTasks, api.PageSettings}

// openManagement adds the services behind the pages.
func (h *Host) openManagement(options Options) error {
	rt, publish := h.runtime, h.events.publish
	library := &skills.Service{Runtime: rt, Publish: publish, OpenPath: desktop.Service{}.OpenPath}
	extensions := extension.NewRegistry(h.log.Named("extensions"))
	extensions.Add(library.ClawHub(), diagnostics.Extension(rt, options.Version, logging.Dir(options.Home), h.chat.Decisions))
	h.closers = append(h.closers, extensions.Close)
	h.Management = api.Management{
		Agents: &agents.Service{Runtime: rt}, Tasks: cron.New(rt, publish), Channels: channels.New(rt, publish), Skills: library,
		SignIn: &providers.SignIn{Accounts: h.Providers.(*providers.Service)}, Usage: usage.Service{Runtime: rt}, Extensions: extensions,
		Images:   images.Service{Runtime: rt, Providers: h.Providers},
		Settings: &settings.Service{Service: rt, Prefs: h.Preferences, Publish: publish, Program: options.Program},
	}
	return nil
}

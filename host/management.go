package host

import (
	"clawx/config/store"
	"clawx/host/agents"
	"clawx/host/api"
	"clawx/host/budget"
	"clawx/host/channels"
	"clawx/host/cron"
	"clawx/host/desktop"
	"clawx/host/diagnostics"
	"clawx/host/extension"
	"clawx/host/images"
	"clawx/host/logging"
	"clawx/host/mcp"
	"clawx/host/providers"
	"clawx/host/settings"
	"clawx/host/skills"
	"clawx/host/usage"
)

// Pages are the names that "clawx open" takes besides a chat's key.
var Pages = []string{api.PageModels, api.PageAgents, api.PageChannels, api.PageSkills, api.PageTasks, api.PageMCP, api.PageSettings}

// openManagement adds the services behind the pages.
func (h *Host) openManagement(options Options, db *store.Store) error {
	rt, publish := h.runtime, h.events.publish
	library := &skills.Service{Runtime: rt, Publish: publish, OpenPath: desktop.Service{}.OpenPath}
	extensions := extension.NewRegistry(h.log.Named("extensions"))
	extensions.Add(library.ClawHub(), diagnostics.Extension(rt, options.Version, logging.Dir(options.Home), h.chat.Decisions))
	h.closers = append(h.closers, extensions.Close)
	tasks, spending := cron.New(rt, publish), usage.Service{Runtime: rt}
	budgets, err := budget.Open(budget.Options{
		Store: db, Tasks: tasks, Log: h.log.Named("budgets"), Publish: publish, Spent: spending.Spent, Zone: tasks.Zone, Gateway: budget.GatewayOf(rt),
	})
	if err != nil {
		return err
	}
	budgets.Follow(rt)
	servers := mcp.New(mcp.Options{Runtime: rt, Store: db, Publish: publish, Program: options.Program, Home: options.Home, Version: options.Version})
	h.closers = append(h.closers, budgets.Close, servers.Close)
	h.Management = api.Management{
		Agents: &agents.Service{Runtime: rt}, Tasks: tasks, Channels: channels.New(rt, publish), Skills: library,
		SignIn: &providers.SignIn{Accounts: h.Providers.(*providers.Service)}, Usage: spending, Budgets: budgets, MCP: servers, Extensions: extensions,
		Images:   images.Service{Runtime: rt, Providers: h.Providers},
		Settings: &settings.Service{Service: rt, Prefs: h.Preferences, Publish: publish, Program: options.Program},
	}
	return nil
}

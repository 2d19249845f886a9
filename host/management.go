package host

import (
	"clawx/host/agents"
	"clawx/host/api"
	"clawx/host/cron"
)

// Pages are the names that "clawx open" takes besides a chat's key.
var Pages = []string{api.PageModels, api.PageAgents, api.PageTasks, api.PageSettings}

// openManagement adds the services behind the pages.
func (h *Host) openManagement(Options) error {
	h.Management = api.Management{
		Agents: &agents.Service{Runtime: h.runtime},
		Tasks:  cron.New(h.runtime, h.events.publish),
	}
	return nil
}

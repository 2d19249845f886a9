package api

// Management is the part of Host that the pages beside the chat work with.
type Management struct {
	Agents Agents
	Tasks  Tasks
}

// More pages that ShowRequested can name.
const (
	PageAgents = "agents"
	PageTasks  = "cron"
)

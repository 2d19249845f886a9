package api

// Management is the part of Host that the pages beside the chat work with.
type Management struct {
	Agents     Agents
	Tasks      Tasks
	Channels   Channels
	Skills     Skills
	SignIn     SignIn
	Usage      Usage
	Budgets    Budgets
	MCP        MCP
	Images     Images
	Settings   Settings
	Extensions Extensions
}

// More pages that ShowRequested can name.
const (
	PageAgents   = "agents"
	PageChannels = "channels"
	PageSkills   = "skills"
	PageTasks    = "cron"
)

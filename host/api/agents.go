package api

import "context"

// Agents manages the agents in OpenClaw's config. Changes are reported by ConfigChanged.
type Agents interface {
	// List has the default agent first. It works with the Gateway down.
	List(ctx context.Context) ([]AgentDetails, error)
	// Add makes an agent with a workspace of its own, into which inherit copies the default
	// agent's instructions.
	Add(ctx context.Context, name string, inherit bool) error
	// Edit stores what differs between the two forms.
	Edit(ctx context.Context, id string, was, now AgentForm) error
	Delete(ctx context.Context, id string) error
}

// AgentForm is what can be edited of an agent.
type AgentForm struct {
	Name string
	// Model is "account/model", or "" for the default model.
	Model string
}

// AgentDetails describes an agent.
type AgentDetails struct {
	AgentForm
	ID      string
	Default bool
	// DefaultModel is what the agent uses when it has no Model.
	DefaultModel string
	// Channels names the channel accounts that are bound to it.
	Channels []string
	// OwnWorkspace is the folder that the app made for it, which Delete moves to the trash, or "".
	OwnWorkspace string
}

// The causes for which a change of an agent is refused.
const (
	CodeAgentMissing Code = "agent-missing"
	CodeLastAgent    Code = "last-agent"
)

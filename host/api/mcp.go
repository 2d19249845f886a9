package api

import "context"

// PageMCP is the page of MCP servers.
const PageMCP = "mcp"

// MCP manages the servers that lend the agents tools.
type MCP interface {
	List(ctx context.Context) ([]MCPServer, error)
	// Review says what saving a form would run or connect to. It saves and starts nothing.
	Review(ctx context.Context, form MCPForm) ([]MCPServer, error)
	// Save starts checking what it saved. It fails with CodeSecretStoreNeeded until Secrets has a store.
	Save(ctx context.Context, form MCPForm) error
	SetEnabled(ctx context.Context, name string, on bool) error
	Remove(ctx context.Context, name string) error
	// Check starts a server once and asks for its tools. MCPChanged tells of the outcome.
	Check(ctx context.Context, name string) error
}

// MCPForm is one or more servers as the user typed or pasted them.
type MCPForm struct {
	// Editing is the name of the server to replace, or "" to add.
	Editing string
	// Name may be blank, and counts only where Text has one server.
	Name, Text string
}

// MCPState is what is known of a server.
type MCPState string

// The states of a server.
const (
	MCPUnchecked MCPState = "unchecked"
	MCPChecking  MCPState = "checking"
	MCPReady     MCPState = "ready"
	MCPFailed    MCPState = "failed"
	// MCPUncheckable is a server that only the Gateway can reach as it is meant to be reached.
	MCPUncheckable MCPState = "uncheckable"
)

// MCPServer is a server, with dots or a reference in place of each stored secret.
type MCPServer struct {
	Name            string
	Enabled, Remote bool
	// Target is the command line or the address.
	Target string
	// Details has a line for each variable and header, and for the folder.
	Details []string
	// Text is the definition, for an MCPForm.
	Text string
	// Exposed is set where OpenClaw's config holds a secret of the server in plain text.
	Exposed bool
	State   MCPState
	Tools   []MCPTool
	// Problem is why the last check failed.
	Problem *Error
}

// MCPTool is a tool as its server describes it.
type MCPTool struct{ Name, Description string }

// MCPChanged says that MCP.List would now answer differently.
type MCPChanged struct{}

func (MCPChanged) event() {}

// FieldDefinition is the Text of an MCPForm.
const FieldDefinition Field = "definition"

// The causes for which an MCPForm is refused, or a check fails.
const (
	CodeMCPSyntax      Code = "mcp-syntax"
	CodeMCPTooLong     Code = "mcp-too-long"
	CodeMCPNoServer    Code = "mcp-no-server"
	CodeMCPBadEntry    Code = "mcp-bad-entry"
	CodeMCPPlaceholder Code = "mcp-placeholder"
	CodeMCPNameTaken   Code = "mcp-name-taken"
	CodeMCPSecretLost  Code = "mcp-secret-lost"
	CodeMCPGone        Code = "mcp-gone"
	CodeMCPFailed      Code = "mcp-failed"
	CodeMCPSilent      Code = "mcp-silent"
)

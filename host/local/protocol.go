// Package local lets other processes of the same user reach the running app, and keeps a profile
// to one app at a time.
//
// A connection carries one JSON request and then replies, the last of which is marked done.
package local

import (
	"context"
	"errors"

	"clawx/gateway"
)

// ErrNotRunning means that no app answers for the profile.
var ErrNotRunning = errors.New("ClawX is not running")

// Status is the output of "clawx status --json".
type Status struct {
	PID     int           `json:"pid"`
	Gateway GatewayStatus `json:"gateway"`
	Bridge  BridgeStatus  `json:"bridge"`
	// Goroutines stays level in a healthy app.
	Goroutines int `json:"goroutines"`
}

// GatewayStatus is the Gateway's part of Status.
type GatewayStatus struct {
	State string `json:"state"`
	Ready bool   `json:"ready"`
	PID   int    `json:"pid"`
	Port  int    `json:"port"`
	Error string `json:"error"`
}

// BridgeStatus is the bridge's part of Status. PID is 0 while none runs.
type BridgeStatus struct {
	PID int `json:"pid"`
}

// Message is what "clawx ask" sends. Key is "" for a new chat, and Files holds absolute paths.
type Message struct {
	Key   string   `json:"key,omitempty"`
	Text  string   `json:"text,omitempty"`
	Files []string `json:"files,omitempty"`
}

// Output is a piece of a streamed reply: Text belongs on stdout, Note on stderr.
type Output struct {
	Text string `json:"text,omitempty"`
	Note string `json:"note,omitempty"`
}

// ErrInterrupted is the cause of an Ask's context when the caller asked to stop the turn, rather
// than just going away.
var ErrInterrupted = errors.New("interrupted")

// Handlers answers requests, each on its own goroutine. A nil handler refuses its request.
type Handlers struct {
	// Secrets returns the values of those ids that it has.
	Secrets func(ids []string) map[string]string
	// ServerEnv returns the variables that every MCP server gets.
	ServerEnv func() []string
	Status    func() Status
	Endpoint  func(ctx context.Context) (gateway.Endpoint, error)
	// Show brings the window forward, on the page or chat that target names, if any.
	Show func(target string) error
	Ask  func(ctx context.Context, message Message, emit func(Output)) error
	Quit func()
}

type verb string

const (
	verbSecrets   verb = "secrets"
	verbServerEnv verb = "server-env"
	verbStatus    verb = "status"
	verbEndpoint  verb = "endpoint"
	verbShow      verb = "show"
	verbAsk       verb = "ask"
	verbInterrupt verb = "interrupt"
	verbQuit      verb = "quit"
)

type request struct {
	Verb    verb     `json:"verb"`
	Target  string   `json:"target,omitempty"`
	Message Message  `json:"message,omitzero"`
	IDs     []string `json:"ids,omitempty"`
}

type reply struct {
	Done     bool              `json:"done,omitempty"`
	Error    string            `json:"error,omitempty"`
	Output   Output            `json:"output,omitzero"`
	Status   Status            `json:"status,omitzero"`
	Endpoint gateway.Endpoint  `json:"endpoint,omitzero"`
	Secrets  map[string]string `json:"secrets,omitempty"`
	Env      []string          `json:"env,omitempty"`
}

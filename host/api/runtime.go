package api

import (
	"context"
	"time"
)

// Runtime installs Node and OpenClaw and runs the Gateway.
type Runtime interface {
	Status() RuntimeStatus
	// Start installs what is missing and starts the Gateway. It is also Retry.
	Start()
	// CancelInstall abandons an install; Start resumes.
	CancelInstall()
	// Restart replaces a running Gateway.
	Restart()
	// StartChannels starts the channels in GatewayStatus.HeldChannels.
	StartChannels(ctx context.Context) error
	// Log returns the last 100 lines that the installer and the Gateway wrote, redacted.
	Log() []string
}

// RuntimeStatus is the state of each part of the runtime.
type RuntimeStatus struct {
	Node, OpenClaw Component
	Gateway        GatewayStatus
}

// Component is the state of Node or OpenClaw.
type Component struct {
	State ComponentState
	// Done of Total is the progress of an install, in bytes for Node and packages for OpenClaw.
	// Total is 0 while unknown.
	Done, Total   int64
	Version, Path string
	Err           *Error
}

// ComponentState says how far a component's install has got.
type ComponentState string

// The states of a component.
const (
	ComponentWaiting    ComponentState = "waiting"
	ComponentInstalling ComponentState = "installing"
	ComponentReady      ComponentState = "ready"
	ComponentCancelled  ComponentState = "cancelled"
	ComponentFailed     ComponentState = "failed"
)

// GatewayState is where the Gateway is in its life.
type GatewayState string

// The states of the Gateway.
const (
	GatewayStopped      GatewayState = "stopped"
	GatewayStarting     GatewayState = "starting"
	GatewayRunning      GatewayState = "running"
	GatewayReconnecting GatewayState = "reconnecting"
	GatewayError        GatewayState = "error"
)

// GatewayStatus describes the Gateway. Running is not yet Ready.
type GatewayStatus struct {
	State       GatewayState
	Ready       bool
	Port, PID   int
	ConnectedAt time.Time
	Attempt     int
	Err         *Error
	// Attached is true for a Gateway that the app did not start.
	Attached bool
	// MovedFrom is the configured port, when another program held it and Port was taken instead.
	MovedFrom int
	// HeldChannels were not started because the Gateway had booted uncleanly.
	HeldChannels []string
}

// CodeGatewayDown is the cause of a call that needs the Gateway while it is away.
const CodeGatewayDown Code = "gateway-down"

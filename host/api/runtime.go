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
	// CommentsKeptIn is the version in ConfigHistory that has the comments which a change of the
	// config dropped in this run, or 0. Tell the user once for each new value.
	CommentsKeptIn int64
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
	// Remote is true for one that is also on another computer, whose paths are not ours.
	Remote bool
	URL    string
	// AwaitingPairing is the id of our request, while an attached Gateway's owner has yet to run
	// "openclaw devices approve <id>".
	AwaitingPairing string
	// MovedFrom is the configured port, when another program held it and Port was taken instead.
	MovedFrom int
	// OtherGateway is the URL of that program if it is a Gateway, which the user could attach to.
	OtherGateway string
	// PortCheck is a command that shows which program has MovedFrom.
	PortCheck string
	// RestorableConfig is the last version that worked, when Err blames the config. It may be 0.
	RestorableConfig int64
	Health           Health
	// PairingRequests come from other devices, and await Gateways.AnswerPairing.
	PairingRequests []PairingRequest
	// HeldChannels were not started because the Gateway had booted uncleanly.
	HeldChannels []string
}

// Health sums up how well the Gateway works. A degraded one can still be ready.
type Health struct {
	State    HealthState
	Problems []Problem
}

// HealthState is the verdict on the Gateway.
type HealthState string

// The verdicts.
const (
	Healthy      HealthState = "healthy"
	Degraded     HealthState = "degraded"
	Unresponsive HealthState = "unresponsive" // it is being replaced
)

// Problem is one reason for a Health other than Healthy. The ui shows "health.<reason>".
type Problem struct {
	Reason Reason
	// Detail is untranslated, and may be "".
	Detail string
}

// Reason is a kind of Problem.
type Reason string

// The reasons.
const (
	ReasonNotRunning   Reason = "not-running"
	ReasonError        Reason = "error"
	ReasonUnavailable  Reason = "unavailable" // an attached Gateway
	ReasonHeartbeats   Reason = "heartbeats"  // Detail counts those missed
	ReasonCallTimeouts Reason = "call-timeouts"
	ReasonChannels     Reason = "channels"
	ReasonMemory       Reason = "memory"
)

// The causes of failure in the runtime.
const (
	// CodeGatewayDown is the cause of a call that needs the Gateway while it is away.
	CodeGatewayDown Code = "gateway-down"

	CodeDownloadFailed Code = "download-failed"
	CodeBadChecksum    Code = "bad-checksum"
	CodeDiskFull       Code = "disk-full"

	CodeGatewayExited       Code = "gateway-exited"
	CodeGatewayUnresponsive Code = "gateway-unresponsive"
	CodeStateHeld           Code = "state-held"
	CodeStateNewer          Code = "state-newer"
	CodeUpgradeUndone       Code = "upgrade-undone"

	CodeConfigSyntax     Code = "config-syntax"
	CodeConfigInvalid    Code = "config-invalid"
	CodeConfigConflict   Code = "config-conflict"
	CodeConfigIncluded   Code = "config-included"
	CodeConfigNotApplied Code = "config-not-applied"

	// CodeWorkspaceUnsafe means that a folder would give an agent the app's own files.
	CodeWorkspaceUnsafe Code = "workspace-unsafe"
)

// Why a profile cannot be opened.
const (
	CodeProfileDamaged Code = "profile-damaged"
	CodeProfileNewer   Code = "profile-newer"
)

package api

import (
	"context"
	"time"
)

// Settings holds the choices that are neither Prefs nor about which Gateway to use. Changes are
// reported by ConfigChanged.
type Settings interface {
	// Get works with the Gateway down.
	Get(ctx context.Context) (Choices, error)
	Switch(ctx context.Context, which Switch, on bool) error
	SetApproval(ctx context.Context, mode Approval) error
	// SetProxy applies to the host at once, and restarts a Gateway of the app's own that runs.
	SetProxy(ctx context.Context, proxy Proxy) error
	// SetNode names the Node.js to run the Gateway with, or "" for whichever is found. It restarts likewise.
	SetNode(ctx context.Context, path string) error
	// SetBridge takes Prefs.BridgeCommand as it is typed in a shell.
	SetBridge(ctx context.Context, command string) error
	// Token returns the Gateway's token.
	Token(ctx context.Context) (string, error)
	// ControlUI switches the Gateway's web page on, and returns an address that signs in to it.
	ControlUI(ctx context.Context) (string, error)
	// RawConfig returns the config as text, with placeholders for secrets. It needs the Gateway.
	RawConfig(ctx context.Context) (string, error)
	// SaveRawConfig stores what differs between the two texts, if the Gateway finds that valid.
	SaveRawConfig(ctx context.Context, was, now string) error
	// Doctor has OpenClaw check itself. With fix it also repairs, while the Gateway is stopped.
	Doctor(ctx context.Context, fix bool) (DoctorReport, error)
}

// Choices is what Settings shows.
type Choices struct {
	Switches map[Switch]bool
	Approval Approval
	Proxy    Proxy
	Node     string
	Bridge   string
	// CLI runs OpenClaw's command line on the app's state folder. It is "" until that is installed.
	CLI string
}

// Switch is a choice that is on or off. The ui shows "switch.<name>".
type Switch string

// The switches.
const (
	LaunchAtLogin  Switch = "login"
	Heartbeat      Switch = "heartbeat"
	NightlyMemory  Switch = "memory"
	SkillReview    Switch = "review"
	PrivateNetwork Switch = "privateNetwork"
)

// Approval says what happens when an agent wants to run a command. The ui shows "approval.<mode>".
type Approval string

// The modes that the app offers. A config can also have "allowlist" and "auto".
const (
	ApprovalAsk  Approval = "ask"
	ApprovalDeny Approval = "deny"
	ApprovalFull Approval = "full"
)

// Proxy is the proxy form.
type Proxy struct {
	On                               bool
	Server, HTTP, HTTPS, All, Bypass string
}

// DoctorReport is the result of a run of OpenClaw's doctor.
type DoctorReport struct {
	// OK is true if nothing was found that needs attention.
	OK                           bool
	Findings                     []DoctorFinding
	ExitCode                     int
	Duration                     time.Duration
	Command, Dir, Stdout, Stderr string
	// Version is the one in ConfigHistory that a repair made, or 0.
	Version int64
}

// DoctorFinding is one thing that the doctor found, in English.
type DoctorFinding struct{ CheckID, Severity, Message, FixHint string }

// Diagnostics returns a description of the app and its Gateway, with no secret in it, for a bug report.
const Diagnostics Action[struct{}, string] = "diagnostics.snapshot"

// The fields that an Error from Settings can name.
const (
	FieldProxy      Field = "proxy"
	FieldHTTPProxy  Field = "httpProxy"
	FieldHTTPSProxy Field = "httpsProxy"
	FieldAllProxy   Field = "allProxy"
	// FieldValue is the only field of its form.
	FieldValue Field = "value"
)

// The causes for which a setting is refused.
const (
	CodeBadProxy   Code = "bad-proxy"
	CodeNoProgram  Code = "no-program"
	CodeUnfitNode  Code = "unfit-node"
	CodeDoctorBusy Code = "doctor-busy"
)

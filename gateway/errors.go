package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"nhooyr.io/websocket"
)

// Faults that are found on this side of the socket.
var (
	ErrBadURL     = errors.New("not a ws:// or wss:// address")
	ErrInsecure   = errors.New("plain ws:// is for this computer only; use wss:// or an SSH tunnel")
	ErrNotGateway = errors.New("the server is not an OpenClaw Gateway")
	ErrNoScopes   = errors.New("the Gateway grants no access without a paired device key")
	ErrNoVerdict  = fmt.Errorf("no answer: %w", context.DeadlineExceeded)
	ErrTooLarge   = errors.New("too large for the Gateway")
)

// Values of Error.Code.
const (
	CodeInvalidRequest = "INVALID_REQUEST"
	CodeUnavailable    = "UNAVAILABLE"
	CodeNotPaired      = "NOT_PAIRED"
)

// Values of Details.Code for a refused handshake.
const (
	DetailTokenMismatch    = "AUTH_TOKEN_MISMATCH"
	DetailTokenMissing     = "AUTH_TOKEN_MISSING"
	DetailProtocolMismatch = "PROTOCOL_MISMATCH"
	DetailPairingRequired  = "PAIRING_REQUIRED"
)

// Values of Details.Reason from a Gateway that is alive but cannot serve.
const (
	ReasonBooting  = "startup-sidecars"
	ReasonDraining = "gateway-restarting"
)

// Error is the Gateway's refusal of a handshake or a call.
type Error struct {
	Code         string `json:"code"`
	Message      string `json:"message"`
	RetryAfterMs int    `json:"retryAfterMs,omitempty"`
	// RawDetails differs from method to method. Details reads the common part.
	RawDetails json.RawMessage `json:"details,omitempty"`
}

// Details is what refusals commonly say beyond their message.
type Details struct {
	Code   string `json:"code,omitempty"`
	Reason string `json:"reason,omitempty"`
	// RequestID is the pairing request that awaits approval.
	RequestID string `json:"requestId,omitempty"`
	// ExpectedProtocol is the Gateway's protocol, when it is not Protocol.
	ExpectedProtocol int `json:"expectedProtocol,omitempty"`
	// Issues are the faults of a refused config.
	Issues []Issue `json:"issues,omitempty"`
}

// Issue is a fault at one path of the config.
type Issue struct {
	Path    string `json:"path"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Details returns the common details. Those that are absent or of another shape are zero.
func (e *Error) Details() Details {
	var d Details
	_ = json.Unmarshal(e.RawDetails, &d)
	return d
}

// RetryAfter is the wait that the Gateway asked for, or 0.
func (e *Error) RetryAfter() time.Duration { return time.Duration(e.RetryAfterMs) * time.Millisecond }

// ClosedError says that the connection has ended.
type ClosedError struct {
	// Shutdown is set if the Gateway announced the end.
	Shutdown *Shutdown
	Err      error
}

// Shutdown is the Gateway's notice that it is going away.
type Shutdown struct {
	Reason string `json:"reason"`
	// RestartExpectedMs is nil for a final stop.
	RestartExpectedMs *int `json:"restartExpectedMs,omitempty"`
}

func (e *ClosedError) Error() string { return "connection to the Gateway closed: " + e.Err.Error() }

func (e *ClosedError) Unwrap() error { return e.Err }

// Code returns the WebSocket close code, or -1 if the socket ended without one.
func (e *ClosedError) Code() int { return int(websocket.CloseStatus(e.Err)) }

// Reloading reports whether the Gateway is restarting in place and will be back by itself.
func (e *ClosedError) Reloading() bool {
	return e.Code() == int(websocket.StatusServiceRestart) && e.Shutdown != nil && e.Shutdown.RestartExpectedMs != nil
}

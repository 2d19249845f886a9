package gateway

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"nhooyr.io/websocket"
	"nhooyr.io/websocket/wsjson"
)

// Protocol is the version of the Gateway's protocol that this package speaks.
const Protocol = 4

// Values of Options.Caps.
const (
	CapToolEvents      = "tool-events"
	CapExecApprovals   = "exec-approvals"
	CapPluginApprovals = "plugin-approvals"
)

// The Gateway accepts client ids from a closed list, and this is its generic one.
const (
	clientID = "gateway-client"
	role     = "operator"
	scope    = "operator.admin"
)

// Hello is the Gateway's account of itself.
type Hello struct {
	Server struct {
		Version string `json:"version"`
		// BootID differs after each restart.
		BootID string `json:"bootId"`
	} `json:"server"`
	Auth struct {
		Scopes []string `json:"scopes"`
	} `json:"auth"`
	Policy struct {
		MaxPayload int `json:"maxPayload"`
	} `json:"policy"`
}

type challenge struct {
	Nonce string `json:"nonce"`
	Time  int64  `json:"ts"`
}

type connectParams struct {
	MinProtocol int        `json:"minProtocol"`
	MaxProtocol int        `json:"maxProtocol"`
	Client      clientInfo `json:"client"`
	Role        string     `json:"role"`
	Scopes      []string   `json:"scopes"`
	Caps        []string   `json:"caps,omitempty"`
	Auth        struct {
		Token string `json:"token,omitempty"`
	} `json:"auth"`
	Device *deviceProof `json:"device,omitempty"`
}

type clientInfo struct {
	ID          string `json:"id"`
	Mode        string `json:"mode"`
	DisplayName string `json:"displayName,omitempty"`
	Version     string `json:"version"`
	Platform    string `json:"platform"`
}

type deviceProof struct {
	ID        string `json:"id"`
	PublicKey string `json:"publicKey"`
	Signature string `json:"signature"`
	SignedAt  int64  `json:"signedAt"`
	Nonce     string `json:"nonce"`
}

// DeviceID returns the id by which the Gateway knows a device key.
func DeviceID(key ed25519.PrivateKey) string {
	sum := sha256.Sum256(key.Public().(ed25519.PublicKey))
	return hex.EncodeToString(sum[:])
}

func awaitChallenge(ctx context.Context, ws *websocket.Conn) (challenge, error) {
	var c challenge
	f, err := readFrame(ctx, ws)
	if err != nil {
		return c, fmt.Errorf("waiting for the Gateway's challenge: %w", cmp.Or(ctx.Err(), err))
	}
	if f.Event != "connect.challenge" || json.Unmarshal(f.Payload, &c) != nil {
		return c, ErrNotGateway
	}
	return c, nil
}

func handshake(ctx context.Context, ws *websocket.Conn, opts Options, c challenge) (Hello, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, HandshakeTimeout, ErrNoVerdict)
	defer cancel()
	var hello Hello
	err := wsjson.Write(ctx, ws, request{Type: "req", ID: "connect", Method: "connect", Params: introduce(opts, c)})
	answer := &frame{}
	for err == nil && answer.Type != "res" {
		answer, err = readFrame(ctx, ws)
	}
	if err != nil {
		return hello, fmt.Errorf("handshake with the Gateway: %w", cmp.Or(context.Cause(ctx), err))
	}
	if err := answer.decode(&hello); err != nil {
		return hello, err
	}
	if len(hello.Auth.Scopes) == 0 {
		return hello, ErrNoScopes
	}
	return hello, nil
}

func introduce(opts Options, c challenge) connectParams {
	p := connectParams{
		MinProtocol: Protocol, MaxProtocol: Protocol, Role: role, Scopes: []string{scope}, Caps: opts.Caps,
		Client: clientInfo{ID: clientID, Mode: "ui", DisplayName: opts.Name, Version: cmp.Or(opts.Version, "dev"), Platform: runtime.GOOS},
	}
	if opts.Backend {
		p.Client.Mode = "backend"
	}
	p.Auth.Token = strings.TrimSpace(opts.Token)
	if opts.Device == nil {
		return p
	}
	// Signing the Gateway's own time keeps a wrong clock on this side from failing the handshake.
	id, signedAt := DeviceID(opts.Device), strconv.FormatInt(c.Time, 10)
	const deviceFamily = ""
	claim := []string{"v3", id, clientID, p.Client.Mode, role, scope, signedAt, p.Auth.Token, c.Nonce, p.Client.Platform, deviceFamily}
	encode := base64.RawURLEncoding.EncodeToString
	p.Device = &deviceProof{
		ID: id, SignedAt: c.Time, Nonce: c.Nonce,
		PublicKey: encode(opts.Device.Public().(ed25519.PublicKey)),
		Signature: encode(ed25519.Sign(opts.Device, []byte(strings.Join(claim, "|")))),
	}
	return p
}

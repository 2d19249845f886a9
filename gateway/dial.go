package gateway

import (
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"nhooyr.io/websocket"

	"clawx/gateway/proxy"
)

const (
	// ChallengeTimeout bounds opening the socket and waiting for the Gateway's first word.
	ChallengeTimeout = 10 * time.Second
	// HandshakeTimeout bounds the wait for the Gateway's verdict on the credentials.
	HandshakeTimeout = 20 * time.Second
	// maxFrameBytes leaves room for a whole transcript in one answer.
	maxFrameBytes = 256 << 20
)

// Endpoint is where a Gateway is and what opens it.
type Endpoint struct {
	URL, Token string
	// Device signs the handshake. Only a Backend connection over loopback can do without one.
	Device ed25519.PrivateKey
}

// Local reports whether the address is a loopback one. An SSH tunnel counts.
func (e Endpoint) Local() bool {
	u, err := url.Parse(strings.TrimSpace(e.URL))
	return err == nil && isLoopback(u.Hostname())
}

// Options say how to connect.
type Options struct {
	Endpoint
	// Backend connects as a helper and not as a user interface. Over loopback the token is then
	// enough, and the Gateway records no paired device.
	Backend bool
	// Name and Version identify the client in the Gateway's lists.
	Name, Version string
	// Caps are the optional event streams that are wanted.
	Caps []string
	// TLS replaces the system's roots of trust.
	TLS *tls.Config
	// Proxy is asked for addresses other than loopback. Nil means the environment's proxy.
	Proxy func(*http.Request) (*url.URL, error)
	// DialContext replaces the network.
	DialContext func(ctx context.Context, network, addr string) (net.Conn, error)
}

// Dial connects once and completes the handshake. A refusal is an *Error, a certificate that does
// not verify is a *tls.CertificateVerificationError, and a port nobody listens on a *net.OpError.
func Dial(ctx context.Context, opts Options) (*Conn, error) {
	opening, cancel := context.WithTimeout(ctx, ChallengeTimeout)
	defer cancel()
	ws, err := open(opening, opts)
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(maxFrameBytes)
	var hello Hello
	nonce, err := awaitChallenge(opening, ws)
	if err == nil {
		hello, err = handshake(ctx, ws, opts, nonce)
	}
	if err != nil {
		_ = ws.CloseNow()
		return nil, err
	}
	return newConn(ws, opts, hello), nil
}

// ParseURL returns a Gateway's address in its ws:// or wss:// form, or ErrBadURL or ErrInsecure.
// It also accepts the http(s) address of the same server.
func ParseURL(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Hostname() == "" {
		return nil, ErrBadURL
	}
	u.Scheme, u.Fragment = strings.Replace(u.Scheme, "http", "ws", 1), ""
	switch {
	case u.Scheme != "ws" && u.Scheme != "wss":
		return nil, ErrBadURL
	case u.Scheme == "ws" && !isLoopback(u.Hostname()):
		return nil, ErrInsecure
	}
	return u, nil
}

func open(ctx context.Context, opts Options) (*websocket.Conn, error) {
	u, err := ParseURL(opts.URL)
	if err != nil {
		return nil, err
	}
	client := opts.httpClient()
	defer client.CloseIdleConnections()
	ws, response, err := websocket.Dial(ctx, u.String(), &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // the library owns the body
	switch {
	case err == nil:
		return ws, nil
	case response == nil:
		return nil, err
	case response.StatusCode >= http.StatusInternalServerError:
		return nil, &Error{Code: CodeUnavailable, Message: "the Gateway's address answered " + response.Status}
	}
	return nil, fmt.Errorf("%w: it answered %s", ErrNotGateway, response.Status)
}

func (o Options) httpClient() *http.Client {
	transport := &http.Transport{TLSClientConfig: o.TLS, DialContext: o.DialContext}
	if !o.Local() {
		if transport.Proxy = o.Proxy; o.Proxy == nil {
			transport.Proxy = proxy.For
		}
	}
	return &http.Client{
		Transport: transport,
		// A redirect could lead the token to another host, or off TLS.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}

package gateway_test

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"clawx/gateway"
	"clawx/gateway/gatewaytest"
)

// bubble runs a test on a fake clock, which also fails it if a goroutine is left behind.
func bubble(t *testing.T, test func(t *testing.T, server *gatewaytest.Server)) {
	synctest.Test(t, func(t *testing.T) {
		server := gatewaytest.New()
		t.Cleanup(server.Close)
		test(t, server)
	})
}

func dial(t *testing.T, server *gatewaytest.Server) (*gateway.Conn, error) {
	conn, err := gateway.Dial(t.Context(), gateway.Options{Endpoint: gateway.Endpoint{URL: gatewaytest.URL}, DialContext: server.DialContext})
	if err == nil {
		t.Cleanup(conn.Close)
	}
	return conn, err
}

func connect(t *testing.T, server *gatewaytest.Server) *gateway.Conn {
	t.Helper()
	conn, err := dial(t, server)
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

func never(ctx context.Context, _ json.RawMessage) (any, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestRefusedHandshakeKeepsItsDetails(t *testing.T) {
	bubble(t, func(t *testing.T, server *gatewaytest.Server) {
		server.Handle("connect", gatewaytest.Refuse(gateway.CodeNotPaired, gateway.Details{Code: gateway.DetailPairingRequired, RequestID: "r1"}))
		_, err := dial(t, server)
		refusal, ok := errors.AsType[*gateway.Error](err)
		if !ok || refusal.Code != gateway.CodeNotPaired || refusal.Details().RequestID != "r1" {
			t.Fatalf("got %#v", err)
		}
	})
}

func TestEachWaitHasItsDeadline(t *testing.T) {
	for name, c := range map[string]struct {
		stall func(*gatewaytest.Server)
		want  time.Duration
	}{
		"challenge": {func(s *gatewaytest.Server) { s.SetFrozen(true) }, 10 * time.Second},
		"handshake": {func(s *gatewaytest.Server) { s.Handle("connect", never) }, 20 * time.Second},
		"call":      {func(s *gatewaytest.Server) { s.Handle("slow", never) }, 30 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(t *testing.T, server *gatewaytest.Server) {
				c.stall(server)
				start := time.Now()
				conn, err := dial(t, server)
				if err == nil {
					err = conn.Call(t.Context(), "slow", nil, nil)
				}
				if !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != c.want {
					t.Fatalf("got %v after %v", err, time.Since(start))
				}
			})
		})
	}
}

func TestMissedPongLeavesTheConnectionOpen(t *testing.T) {
	bubble(t, func(t *testing.T, server *gatewaytest.Server) {
		conn := connect(t, server)
		before := conn.LastInbound()
		server.SetFrozen(true)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := conn.Ping(ctx); !errors.Is(err, context.DeadlineExceeded) || conn.LastInbound() != before {
			t.Fatalf("ping of a frozen server: %v", err)
		}
		server.SetFrozen(false)
		synctest.Wait()
		if !conn.LastInbound().After(before) {
			t.Error("the late pong did not count as traffic")
		}
		if err := conn.Call(t.Context(), "health", nil, nil); err != nil {
			t.Error(err)
		}
	})
}

func TestUnreadEventsStallNothingAndOutliveTheSocket(t *testing.T) {
	bubble(t, func(t *testing.T, server *gatewaytest.Server) {
		conn := connect(t, server)
		const count = 3000
		for i := range count {
			server.Emit("n", i)
		}
		if err := conn.Call(t.Context(), "health", nil, nil); err != nil {
			t.Fatal(err)
		}
		server.Drop()
		<-conn.Done()
		next := 0
		for e := range conn.Events() {
			if string(e.Payload) != strconv.Itoa(next) {
				t.Fatalf("event %d is %s", next, e.Payload)
			}
			next++
		}
		if next != count {
			t.Errorf("got %d events", next)
		}
	})
}

func TestShutdownFailsPendingCallsAndTellsReloadFromStop(t *testing.T) {
	for _, restart := range []bool{true, false} {
		bubble(t, func(t *testing.T, server *gatewaytest.Server) {
			conn := connect(t, server)
			server.Handle("slow", never)
			time.AfterFunc(time.Second, func() { server.Shutdown(restart) })
			closed, ok := errors.AsType[*gateway.ClosedError](conn.Call(t.Context(), "slow", nil, nil))
			if !ok || closed.Code() != 1012 || closed.Reloading() != restart {
				t.Fatalf("restart %v: got %+v", restart, closed)
			}
		})
	}
}

func TestOversizedCallIsRefusedAndTheConnectionSurvives(t *testing.T) {
	bubble(t, func(t *testing.T, server *gatewaytest.Server) {
		conn := connect(t, server)
		if err := conn.Call(t.Context(), "big", strings.Repeat("x", 25<<20), nil); !errors.Is(err, gateway.ErrTooLarge) {
			t.Fatal(err)
		}
		server.Handle("echo", func(_ context.Context, params json.RawMessage) (any, error) { return params, nil })
		var echo string
		if err := conn.Call(t.Context(), "echo", strings.Repeat("x", 1<<20), &echo); err != nil || len(echo) != 1<<20 {
			t.Fatalf("%d bytes, %v", len(echo), err)
		}
	})
}

func TestAPassingRefusalIsWaitedOut(t *testing.T) {
	bubble(t, func(t *testing.T, server *gatewaytest.Server) {
		conn, rebuilt := connect(t, server), time.Now().Add(40*time.Second)
		server.Handle("chat.history", func(context.Context, json.RawMessage) (any, error) {
			if time.Now().Before(rebuilt) {
				return nil, &gateway.Error{Code: gateway.CodeUnavailable, Message: "session history is rebuilding; retry shortly"}
			}
			return "rows", nil
		})
		var got string
		if err := conn.Call(t.Context(), "chat.history", nil, &got); err == nil {
			t.Error("the call outlasted its deadline")
		}
		if err := conn.Call(t.Context(), "chat.history", nil, &got); err != nil || got != "rows" {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestParseURL(t *testing.T) {
	for address, want := range map[string]any{
		" WS://LocalHost:1 \n":          "ws://LocalHost:1",
		"ws://[::1]:1":                  "ws://[::1]:1",
		"https://gw.test/a#token=x":     "wss://gw.test/a",
		"ws://gw.test":                  gateway.ErrInsecure,
		"http://127.0.0.1.gw.test":      gateway.ErrInsecure,
		"ws://localhost@gw.test:18789/": gateway.ErrInsecure,
		"gw.test:18789":                 gateway.ErrBadURL,
		"ftp://gw.test":                 gateway.ErrBadURL,
	} {
		var got any
		if u, err := gateway.ParseURL(address); err != nil {
			got = err
		} else {
			got = u.String()
		}
		if got != want {
			t.Errorf("%q: got %v, want %v", address, got, want)
		}
	}
}

func TestCertificateIsVerifiedAndOnlyRemoteAddressesAreProxied(t *testing.T) {
	server := gatewaytest.New()
	defer server.Close()
	front := httptest.NewTLSServer(server)
	defer front.Close()
	errProxied := errors.New("the proxy was asked")
	opts := gateway.Options{
		Endpoint: gateway.Endpoint{URL: front.URL},
		Proxy:    func(*http.Request) (*url.URL, error) { return nil, errProxied },
	}
	_, err := gateway.Dial(t.Context(), opts)
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); !ok {
		t.Errorf("unknown authority: %v", err)
	}
	opts.TLS = front.Client().Transport.(*http.Transport).TLSClientConfig
	conn, err := gateway.Dial(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
	opts.URL = "wss://gw.test"
	opts.DialContext = func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("dialled directly") }
	if _, err := gateway.Dial(t.Context(), opts); !errors.Is(err, errProxied) {
		t.Errorf("remote address: %v", err)
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	server := gatewaytest.New()
	defer server.Close()
	elsewhere := httptest.NewServer(server)
	defer elsewhere.Close()
	front := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusFound))
	defer front.Close()
	if _, err := gateway.Dial(t.Context(), gateway.Options{Endpoint: gateway.Endpoint{URL: front.URL}}); !errors.Is(err, gateway.ErrNotGateway) {
		t.Errorf("got %v", err)
	}
}

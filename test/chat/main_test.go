// Package chat_test follows messages from the host API through the bridge to a real Gateway and back.
package chat_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"go.uber.org/goleak"

	"clawx/acp/bridge"
	"clawx/gateway"
	"clawx/test/harness"
)

// Stored chats.
const (
	longChat = "agent:main:long"
	hugeChat = "agent:main:huge"
)

// Every test shares these. Those that harm the Gateway do not run in parallel.
var (
	scripted *harness.Model
	gw       *harness.Gateway
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "acp" {
		runBridge()
		return
	}
	flag.Parse()
	if testing.Short() {
		return
	}
	code, err := run(m)
	if err == nil && code == 0 {
		err = goleak.Find()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// runBridge makes the test binary stand in for `clawx acp`.
func runBridge() {
	endpoint, _ := bridge.EndpointFromEnv()
	options := bridge.Options{
		Endpoint: func(context.Context) (gateway.Endpoint, error) { return endpoint, nil },
		Log:      hclog.New(&hclog.LoggerOptions{Output: os.Stderr}),
	}
	if err := bridge.Run(context.Background(), os.Stdin, os.Stdout, options); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

func run(m *testing.M) (int, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Minute)
	defer cancel()
	scripted = harness.NewModel()
	defer scripted.Close()
	closedPort, err := harness.FreePort()
	if err != nil {
		return 0, err
	}
	// The Gateway shuns a provider that has failed, so each kind of failure has its own.
	gw, err = harness.NewGateway(scripted.Config(), provider("locked", scripted.URL()), provider("limited", scripted.URL()),
		provider("dead", fmt.Sprintf("http://127.0.0.1:%d/v1", closedPort)),
		`{"gateway": {"trustedProxies": ["127.0.0.1"]}, "agents": {"defaults": {"maxConcurrent": 16}}}`)
	if err != nil {
		return 0, err
	}
	defer gw.Close()
	huge := harness.Session{Key: hugeChat}
	for i := range 5100 {
		huge.Turns = append(huge.Turns, harness.Exchange{User: fmt.Sprint("q", i), Assistant: fmt.Sprint("a", i)})
	}
	if err := harness.SeedSessions(ctx, gw.StateDir, harness.LongSession(longChat, 1000), huge); err != nil {
		return 0, err
	}
	if err := errors.Join(harness.LimitRetries(gw.StateDir, 2), gw.Start(ctx)); err != nil {
		return 0, err
	}
	for _, entry := range append(gw.AttachEnv(), "CLAWX_SECRET_STORE=memory") {
		name, value, _ := strings.Cut(entry, "=")
		os.Setenv(name, value)
	}
	return m.Run(), nil
}

// provider returns the config for one more provider.
func provider(name, url string) string {
	return fmt.Sprintf(`{"models": {"providers": {%q: {"baseUrl": %q, "apiKey": "k", "api": "openai-completions", "models": [{"id": "scripted", "name": "scripted"}]}}}}`, name, url)
}

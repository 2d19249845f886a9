package chat_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/acp"
	"clawx/acp/bridge"
	"clawx/acp/wire"
	"clawx/gateway"
	"clawx/gateway/proc"
	"clawx/test/harness"
)

func TestTheOfficialSDKIsServedAsAPlainEditor(t *testing.T) {
	t.Parallel()
	scripted.On("from an editor", think("A command will do."), say("First:\n\n- this"), command("touch hi.txt"), say("Done."))
	scripted.On("editor cut", once(harness.Pace(5, 300*time.Millisecond), say("First try"), harness.Cut()), say("Second try."))
	scripted.On("editor failure", harness.Fail(http.StatusBadRequest, "Flux capacitor missing"))
	a := newApp(t)
	rt, err := harness.Runtime()
	a.must(err)
	self, err := os.Executable()
	a.must(err)
	folder, err := filepath.EvalSymlinks(t.TempDir())
	a.must(err)
	var stdout, stderr bytes.Buffer
	editor := exec.Command(rt.Node.Path, "testdata/editor.mjs", rt.Entry, folder, self, "acp")
	editor.Env, editor.Stdout, editor.Stderr = append(rt.Node.Env(os.Getenv("PATH")), bridge.Env(gw.Endpoint)...), &stdout, &stderr
	// The SDK reports there each message that its schema refuses.
	if err := proc.Run(t.Context(), editor); err != nil || strings.Contains(stderr.String(), "Error handling") {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	var seen map[string][]string
	a.must(json.Unmarshal(stdout.Bytes(), &seen))
	const thought, text, called = "agent_thought: A command will do.", "agent_message: \n\nFirst:\n\n- this", `call: execute exec: touch hi.txt "touch hi.txt"`
	for step, want := range map[string][]string{
		"opened": {"true", "model=mock/scripted", "thought_level=medium"},
		"first":  {thought, text, called, "request: exec: touch hi.txt allow_once,reject_once", "result: completed", "agent_message: Done.", "end_turn"},
		"loaded": {"user_message: From an editor", "image: the same", "resource_link: a (1).txt file:///tmp/a.txt", thought, text, called, "result: completed", "agent_message: Done."},
		"cut": {
			"agent_message: First try\n\n---\n*The text above was cut off and is withdrawn.*\n\n",
			"agent_thought: \n\n*The provider could not be reached. Attempt 2.*\n\n", "agent_message: Second try.", "end_turn",
		},
		"failed": {"The reply failed. 400 Flux capacitor missing"},
		"listed": {"true From an editor"},
	} {
		if !slices.Equal(seen[step], want) {
			t.Errorf("%s: the editor saw\n\t%q\nand should see\n\t%q", step, seen[step], want)
		}
	}
	if _, err := os.Stat(filepath.Join(folder, "hi.txt")); err != nil || scripted.Requests("From an editor")[0].Images != 1 {
		t.Errorf("the command should run in the editor's folder (%v), and the model see the image", err)
	}
}

func TestTheAppWorksWithOpenClawsOwnBridge(t *testing.T) {
	t.Parallel()
	scripted.On("through the other bridge", command("touch other.txt; echo ran"), echo())
	a := newApp(t)
	rt, err := harness.Runtime()
	a.must(err)
	a.bridge = []string{rt.Node.Path, rt.Entry, "acp"}
	a.start()
	a.runtime.Begin()
	key := a.New("", "")
	a.Open(key)
	ended := a.send(key, "Through the other bridge")
	a.Answer(key, a.request(key).ID, allow)
	turn := receive(t, ended)
	expect(t, turn, "user: Through the other bridge", "exec: completed", "request: allow-once", "text: ran", "done")
	a.replays(key, turn)
	a.until("a title without the folder", func() bool { return a.row(key).Title == "Through the other bridge" })
}

// recorder keeps the text that an agent sends.
type recorder struct{ text strings.Builder }

func (r *recorder) Update(_ *acp.Client, _ string, u wire.Update) {
	if u.Kind == wire.AgentChunk {
		r.text.WriteString(u.Content.Block.String())
	}
}

func (r *recorder) Request(string, *acp.Request) {}

// A proxy that names another client's address makes the Gateway treat the connection as remote.
func TestARemoteGatewayTakesTheBridgeAsTheAppsPairedDevice(t *testing.T) {
	t.Parallel()
	a, ctx := newApp(t), t.Context()
	target, err := url.Parse(strings.Replace(gw.URL, "ws", "http", 1))
	a.must(err)
	front := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Header.Set("X-Forwarded-For", "192.0.2.7")
	}})
	defer front.Close()
	trust := front.Client().Transport.(*http.Transport).TLSClientConfig
	remote := gateway.Options{Endpoint: gateway.Endpoint{URL: front.URL, Token: gw.Token}, TLS: trust, Backend: true}
	if _, err := gateway.Dial(ctx, remote); !errors.Is(err, gateway.ErrNoScopes) {
		t.Errorf("without a device key: %v", err)
	}

	_, remote.Device, err = ed25519.GenerateKey(nil)
	a.must(err)
	remote.Backend = false
	_, err = gateway.Dial(ctx, remote)
	refusal, refused := errors.AsType[*gateway.Error](err)
	if !refused || refusal.Details().Code != gateway.DetailPairingRequired {
		t.Fatalf("with a new device key: %v", err)
	}
	a.must(gw.Call(ctx, "device.pair.approve", args{"requestId": refusal.Details().RequestID}, nil))

	fromBridge, bridgeOut := io.Pipe()
	bridgeIn, toBridge := io.Pipe()
	go func() {
		bridgeOut.CloseWithError(bridge.Run(ctx, bridgeIn, bridgeOut, bridge.Options{
			Endpoint: func(context.Context) (gateway.Endpoint, error) { return remote.Endpoint, nil }, Dial: gateway.Options{TLS: trust},
		}))
	}()
	var heard recorder
	client, key, ended := acp.NewClient(fromBridge, toBridge, &heard, hclog.NewNullLogger()), a.newKey(), make(chan error, 1)
	a.must(client.Initialize(ctx, "test"))
	_, err = client.New(ctx, key, "")
	a.must(err)
	client.Prompt(key, acp.Message{ID: key, Text: "From afar"}, func(_ wire.Turn, err error) { ended <- err })
	a.must(receive(t, ended))
	toBridge.Close()
	if receive(t, client.Done()); heard.text.String() != harness.DefaultReply {
		t.Errorf("the reply is %q", &heard.text)
	}
}

//go:build linux

package runtime_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"clawx/gateway"
	"clawx/gateway/supervisor"
	"clawx/host/api"
	"clawx/test/harness"
)

// trustTestCertificate makes the certificate that httptest serves the only root of trust.
func trustTestCertificate(file string) error {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	return os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600)
}

// behindTLS puts a proxy in front of g, to which the client seems to be on another computer.
func behindTLS(t *testing.T, g *harness.Gateway, trusted bool) (address string) {
	target, _ := url.Parse(strings.Replace(g.URL, "ws", "http", 1))
	front := httptest.NewUnstartedServer(&httputil.ReverseProxy{
		Transport: &http.Transport{DisableKeepAlives: true},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Set("X-Forwarded-For", "203.0.113.7")
		},
	})
	front.Config.ErrorLog = log.New(io.Discard, "", 0)
	if !trusted {
		public, private, _ := ed25519.GenerateKey(nil)
		template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
		selfSigned, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
		check(t, err)
		front.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{selfSigned}, PrivateKey: private}}}
	}
	front.StartTLS()
	t.Cleanup(front.Close)
	return front.URL
}

func portOf(address string) int {
	port, _ := strconv.Atoi(address[strings.LastIndexByte(address, ':')+1:])
	return port
}

func TestSomeoneElsesGateway(t *testing.T) {
	model := harness.NewModel()
	defer model.Close()
	theirs, err := harness.StartGateway(t.Context(), `{"gateway": {"trustedProxies": ["127.0.0.1"]}}`)
	check(t, err)
	defer theirs.Close()
	theirConfig := func() string {
		text, _ := os.ReadFile(filepath.Join(theirs.StateDir, "openclaw.json"))
		return string(text)
	}
	untouched := theirConfig()
	a := open(t, newProfile(t, portOf(theirs.URL)), 0)

	// It has our port, so ours moves aside and offers to attach.
	a.Begin()
	status := a.await(t, "our Gateway is launched", func(g api.GatewayStatus) bool { return g.PID != 0 })
	ours := a.process(t)
	if status.MovedFrom != portOf(theirs.URL) || status.Port == status.MovedFrom || status.OtherGateway != theirs.URL || !strings.Contains(status.PortCheck, "lsof") {
		t.Errorf("status: %+v", status)
	}

	remote := behindTLS(t, theirs, true)
	_, err = a.Attach(t.Context(), api.GatewayForm{URL: behindTLS(t, theirs, false), Token: theirs.Token})
	wantCode(t, err, api.CodeGatewayCertificate, "unknown authority")
	_, err = a.Attach(t.Context(), api.GatewayForm{URL: remote, Token: "not-the-token"})
	wantCode(t, err, api.CodeGatewayToken, "")
	_, err = a.Attach(t.Context(), api.GatewayForm{URL: model.URL(), Token: theirs.Token})
	wantCode(t, err, api.CodeNotGateway, "404")
	if settings, _ := a.Settings(t.Context()); len(settings.Profiles) > 0 || !ours.Alive() {
		t.Fatalf("a refused form left %+v", settings)
	}

	// As a remote one, it wants its owner to approve the device.
	profile, err := a.Attach(t.Context(), api.GatewayForm{Name: "office", URL: " " + remote + "/\n", Token: theirs.Token + "\n"})
	check(t, err)
	status = a.await(t, "pairing is awaited", func(g api.GatewayStatus) bool { return g.AwaitingPairing != "" })
	check(t, supervisor.AnswerPairing(t.Context(), theirs, status.AwaitingPairing, true))
	if status = a.ready(t); !status.Attached || status.PID != 0 || status.AwaitingPairing != "" || ours.Alive() || theirConfig() != untouched {
		t.Errorf("status: %+v", status)
	}

	// Another device is put to the user.
	_, device, _ := ed25519.GenerateKey(nil)
	phone := gateway.Options{Endpoint: gateway.Endpoint{URL: remote, Token: theirs.Token, Device: device}, Name: "phone"}
	if _, err := gateway.Dial(t.Context(), phone); err == nil {
		t.Fatal("a new device got in unasked")
	}
	request := a.await(t, "the request shows", func(g api.GatewayStatus) bool { return len(g.PairingRequests) == 1 }).PairingRequests[0]
	if request.Name != "phone" || request.Address != "203.0.113.7" {
		t.Errorf("request: %+v", request)
	}
	check(t, a.AnswerPairing(t.Context(), request.ID, false))
	a.await(t, "the request has gone", func(g api.GatewayStatus) bool { return len(g.PairingRequests) == 0 })

	// Its keys are stored on its side.
	key := newKey()
	account := a.save(t, customForm(model, key))
	if got := a.chat(t, model).Key; got != key || !account.KeyOnGateway || a.Vault().Get("provider/"+account.ID) != "" || strings.Contains(a.configText(t), account.ID) {
		t.Errorf("the model got %q from %+v", got, account)
	}

	// The next run goes back to it, as the device that it knows.
	a.quit()
	a = open(t, a.home, 0)
	a.Begin()
	a.ready(t)
	if settings, _ := a.Settings(t.Context()); settings.InUse != profile.ID || settings.Profiles[0] != profile || len(a.pids()) > 0 {
		t.Errorf("settings: %+v", settings)
	}
	check(t, a.providers.Delete(t.Context(), account.ID))
	if strings.Contains(theirConfig(), account.ID) {
		t.Errorf("after the delete:\n%s", theirConfig())
	}
	a.stop(t)
	wantCode(t, a.providers.SetDefault(t.Context(), account.ID), api.CodeGatewayDown, "")
	a.quit()

	// The environment names a Gateway for one run.
	t.Setenv("CLAWX_GATEWAY_URL", theirs.URL)
	t.Setenv("CLAWX_GATEWAY_TOKEN", "not-the-token")
	a = open(t, a.home, 0)
	a.Begin()
	wantCode(t, a.failed(t).Err, api.CodeGatewayToken, "")
	a.quit()

	if err := theirs.Call(t.Context(), "health", struct{}{}, nil); err != nil || !theirs.Process().Alive() {
		t.Errorf("their Gateway did not survive: %v", err)
	}
}

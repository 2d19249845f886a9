//go:build long

package pages

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"clawx/host/api"
)

// testProxy leads the host models.test to a server, and refuses every other.
func testProxy(t *testing.T, target string) (address string) {
	to, err := url.Parse(target)
	check(t, err)
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Host = to.Host }, Transport: &http.Transport{DisableKeepAlives: true}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.Host, "models.test") {
			http.Error(w, "no such host", http.StatusBadGateway)
			return
		}
		if r.Method != http.MethodConnect {
			forward.ServeHTTP(w, r)
			return
		}
		far, err := net.Dial("tcp", to.Host)
		near, _, hijackErr := http.NewResponseController(w).Hijack()
		if err == nil && hijackErr == nil {
			_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
			for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
				go func() {
					_, _ = io.Copy(ends[0], ends[1])
					ends[0].Close()
				}()
			}
		}
	}))
	t.Cleanup(server.Close)
	return strings.TrimPrefix(server.URL, "http://")
}

func TestAProxyRestartsTheGatewayOnceAndCarriesTheChat(t *testing.T) {
	u := start(t)
	address := testProxy(t, u.model.URL())
	var mu sync.Mutex
	pids := map[int]bool{u.awaitGateway(): true}
	defer u.Host.Events.Subscribe(func(event api.Event) {
		if e, ok := event.(api.RuntimeChanged); ok && e.Status.Gateway.PID != 0 {
			mu.Lock()
			defer mu.Unlock()
			pids[e.Status.Gateway.PID] = true
		}
	})()
	u.open("settings", "Set proxy")
	u.Click("Set proxy")
	u.Fill("Server", address)
	u.Screenshot("proxy")
	u.submit("Save")
	// Only the proxy knows this host, so both the check and the chat have to pass through it.
	u.addProvider("Behind", "http://models.test/v1", "OpenAI Chat Completions")
	u.awaitGateway()
	if request := u.chatAnew("through the proxy"); request.Key != providerKey {
		t.Errorf("another provider answered, with the key %s", request.Key)
	}
	mu.Lock()
	defer mu.Unlock()
	if len(pids) != 2 {
		t.Errorf("the Gateway has had the pids %v", pids)
	}
}

package runtime

import (
	"cmp"
	"fmt"
	"path/filepath"
	"testing"

	"clawx/gateway/proxy"
	"clawx/host/api"
)

func TestEachProxyFallsBackOnTheOthers(t *testing.T) {
	for want, p := range map[string]api.Proxy{
		"&{http://p:1 http://p:1 http://p:1 [a b c]}": {On: true, Server: " ｐ：１/", Bypass: "<local>;a, b\r\nc"},
		"&{socks5://s:2 http://h:3 socks5://s:2 []}":  {On: true, All: "SOCKS5://s:2", HTTPS: "h:3"},
		"&{   []}":  {Server: "p:1"},
		"bad-proxy": {On: true, Server: "http://me:secret@p:1"},
	} {
		err := cmp.Or(cleanProxy("", &p.Server), cleanProxy("", &p.HTTPS), cleanProxy("", &p.All))
		got := fmt.Sprint(routeOf(&p))
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTelegramFollowsTheProxyAndAnUnusedAddressRestartsNothing(t *testing.T) {
	s := newService(t, t.TempDir())
	defer proxy.Use(nil)
	write(t, filepath.Join(s.StateDir(), "openclaw.json"), `{"channels":{"telegram":{"botToken":"t"}}}`)
	for _, c := range []struct {
		typed api.Proxy
		want  string
	}{{api.Proxy{On: true, Server: "p:1"}, "http://p:1"}, {api.Proxy{On: true, Server: "p:1", All: "socks5://s:2"}, "socks5://s:2"}, {api.Proxy{Server: "p:1"}, ""}} {
		check(t, s.SetProxy(t.Context(), c.typed))
		doc, err := s.ReadConfig(t.Context())
		if check(t, err); doc.String("channels", "telegram", "proxy") != c.want {
			t.Errorf("%+v gave %v", c.typed, doc["channels"])
		}
	}
	s.status.Gateway.State = api.GatewayError // from which a change starts it again
	if check(t, s.SetProxy(t.Context(), api.Proxy{Server: "q:2"})); s.run != nil || s.Proxy().Server != "http://q:2" {
		t.Errorf("the run is %v and the proxy %+v", s.run, s.Proxy())
	}
}

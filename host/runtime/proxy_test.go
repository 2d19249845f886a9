package runtime

import (
	"cmp"
	"fmt"
	"testing"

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

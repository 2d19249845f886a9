// Package proxy holds the proxy of this process, for its own requests and for its children.
// Until Use is called, that is the environment's.
package proxy

import (
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"golang.org/x/net/http/httpproxy"
)

// Route names the proxies. The zero value connects directly.
type Route struct {
	HTTP, HTTPS, All string
	// Bypass lists hosts in the form of NO_PROXY.
	Bypass []string
}

var chosen atomic.Pointer[Route]

// Client is http.DefaultClient with For as its proxy.
var Client = &http.Client{Transport: &http.Transport{Proxy: For, ForceAttemptHTTP2: true, DisableKeepAlives: true}}

// Use makes route the proxy from now on, or for nil the environment's.
func Use(route *Route) { chosen.Store(route) }

// For is the Proxy of an http.Transport. It never sends loopback through one.
func For(request *http.Request) (*url.URL, error) {
	config := httpproxy.FromEnvironment()
	if r := chosen.Load(); r != nil {
		config = &httpproxy.Config{HTTPProxy: r.HTTP, HTTPSProxy: r.HTTPS, NoProxy: strings.Join(r.Bypass, ",")}
	}
	return config.ProxyFunc()(request.URL)
}

// Env returns the variables to put at the end of a child's environment.
func Env() (env []string) {
	values := map[string]string{"NO_PROXY": httpproxy.FromEnvironment().NoProxy}
	if r := chosen.Load(); r != nil {
		values = map[string]string{"HTTP_PROXY": r.HTTP, "HTTPS_PROXY": r.HTTPS, "ALL_PROXY": r.All, "NO_PROXY": strings.Join(r.Bypass, ",")}
	}
	values["NO_PROXY"] = strings.TrimLeft(values["NO_PROXY"]+",localhost,127.0.0.1,::1,[::1]", ",")
	for name, value := range values {
		env = append(env, name+"="+value, strings.ToLower(name)+"="+value)
	}
	return env
}

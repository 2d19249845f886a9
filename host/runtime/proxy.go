package runtime

import (
	"cmp"
	"context"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"clawx/config"
	"clawx/gateway/proxy"
	"clawx/host/api"
	"clawx/host/form"
)

const (
	causeProxy    config.Cause = "proxy"
	defaultBypass string       = "<local>;localhost;127.0.0.1;::1"
)

// Proxy returns the proxy as it was saved.
func (s *Service) Proxy() api.Proxy {
	return *cmp.Or(s.currentSettings().Proxy, &api.Proxy{Bypass: defaultBypass})
}

// TelegramProxy returns the proxy for that channel, which has a setting of its own, or "". An
// attached Gateway gets none: this computer's proxy may be out of its reach.
func (s *Service) TelegramProxy() string {
	if s.config.Attached() {
		return ""
	}
	return telegramProxy(s.Proxy())
}

func telegramProxy(p api.Proxy) string {
	route := routeOf(&p)
	return cmp.Or(route.All, route.HTTPS, route.HTTP)
}

// routeOf fills each kind of proxy in from the others. It returns nil for nil.
func routeOf(p *api.Proxy) *proxy.Route {
	if p == nil {
		return nil
	} else if !p.On {
		return &proxy.Route{}
	}
	// Windows writes <local> for this computer, which is never proxied anyway.
	bypass := slices.DeleteFunc(form.List(p.Bypass), func(host string) bool { return host == "<local>" })
	return &proxy.Route{HTTP: cmp.Or(p.HTTP, p.Server, p.All), HTTPS: cmp.Or(p.HTTPS, p.Server, p.All), All: cmp.Or(p.All, p.Server), Bypass: bypass}
}

// cleanProxy refuses a password, which would reach the config and every command that an agent runs.
func cleanProxy(field api.Field, typed *string) error {
	text := strings.TrimSpace(width.Fold.String(*typed))
	if *typed = text; text == "" {
		return nil
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.User != nil || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, address.Scheme) {
		return &api.Error{Kind: api.Validation, Code: api.CodeBadProxy, Field: field}
	}
	*typed = address.Scheme + "://" + address.Host
	return nil
}

// SetProxy implements part of api.Settings. Only a change in where requests go restarts the Gateway.
func (s *Service) SetProxy(ctx context.Context, p api.Proxy) error {
	err := cmp.Or(cleanProxy(api.FieldProxy, &p.Server), cleanProxy(api.FieldHTTPProxy, &p.HTTP), cleanProxy(api.FieldHTTPSProxy, &p.HTTPS), cleanProxy(api.FieldAllProxy, &p.All))
	if err == nil && p.On {
		err = form.Require(api.FieldProxy, p.Server+p.HTTP+p.HTTPS+p.All)
	}
	if err != nil {
		return err
	}
	before := routeOf(s.currentSettings().Proxy)
	if err := s.choose(ctx, func(chosen *settings) { chosen.Proxy = &p }); err != nil || reflect.DeepEqual(before, routeOf(&p)) {
		return err
	}
	proxy.Use(routeOf(&p))
	telegram := telegramProxy(p)
	return s.whileStopped(func() error {
		return s.config.UpdateManaged(ctx, causeProxy, func(doc config.Doc) error {
			if doc.Delete("channels", "telegram", "proxy"); telegram != "" && slices.Contains(doc.ChannelIDs(), "telegram") {
				doc.Set(telegram, "channels", "telegram", "proxy")
			}
			return nil
		})
	})
}

// whileStopped stops the app's own Gateway if it runs or has failed, does work, and starts it again.
func (s *Service) whileStopped(work func() error) error {
	done := make(chan error, 1)
	s.mu.Lock()
	g := s.status.Gateway
	replace := !g.Attached && (s.running() || g.State == api.GatewayError)
	if replace {
		s.startRun(func() { done <- work() })
	}
	s.mu.Unlock()
	if !replace {
		done <- work()
	}
	select {
	case err := <-done:
		s.configChanged()
		return Failure(err)
	case <-s.life.Done():
		return gatewayDown(nil)
	}
}

package host

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"clawx/gateway"
	"clawx/host/api"
	"clawx/host/local"
	"clawx/host/mcp"
)

// handlers answers the command line, the resolver and an editor's bridge.
func (h *Host) handlers() local.Handlers {
	return local.Handlers{
		Secrets:   h.runtime.Secrets,
		ServerEnv: mcp.SharedEnvironment,
		Status:    h.status,
		Endpoint:  h.endpoint,
		Show:      h.show,
		Ask:       h.ask,
		Quit:      func() { h.events.publish(api.QuitRequested{}) },
	}
}

func (h *Host) status() local.Status {
	status := h.runtime.Status()
	g := status.Gateway
	report := local.Status{
		PID: os.Getpid(), Goroutines: runtime.NumGoroutine(),
		Gateway: local.GatewayStatus{State: string(g.State), Ready: g.Ready, PID: g.PID, Port: g.Port},
		Bridge:  local.BridgeStatus{PID: h.chat.BridgePID()},
	}
	if failure := cmp.Or(status.Failure(), g.Err); failure != nil {
		report.Gateway.Error = failure.Error()
	}
	return report
}

func (h *Host) endpoint(ctx context.Context) (gateway.Endpoint, error) {
	url, token, err := h.runtime.Endpoint(ctx)
	endpoint := gateway.Endpoint{URL: url, Token: token}
	if !endpoint.Local() {
		endpoint.Device = h.runtime.DeviceKey()
	}
	return endpoint, err
}

func (h *Host) show(target string) error {
	var request api.ShowRequested
	switch name := strings.ToLower(strings.TrimSpace(target)); {
	case name == "":
	case slices.Contains(Pages, name):
		request.Page = name
	default:
		key, err := h.chat.Key(target)
		if err != nil {
			return err
		}
		// A bare name that is no chat's is far more likely a mistyped page.
		if !strings.HasPrefix(name, "agent:") && h.Chats.List().Chat(key).Key == "" {
			return fmt.Errorf("%q is neither a page (%s) nor a chat", target, strings.Join(Pages, ", "))
		}
		request.Key = key
	}
	h.events.publish(request)
	return nil
}

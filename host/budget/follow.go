package budget

import (
	"context"
	"encoding/json"

	"clawx/gateway"
	"clawx/host/runtime"
)

// Follow has s count whenever the Gateway comes up, a run ends or a task changes.
func (s *Service) Follow(rt *runtime.Service) {
	rt.OnReady(func(context.Context) { s.Recount() })
	rt.OnEvent(func(event gateway.Event) {
		if status := s.Status(); len(status.Meters) == 0 && status.Paused == 0 {
			return
		}
		var run struct {
			Stream string
			Data   struct{ Phase string }
		}
		ended := event.Name == "agent" && json.Unmarshal(event.Payload, &run) == nil && run.Stream == "lifecycle" && (run.Data.Phase == "end" || run.Data.Phase == "error")
		if ended || event.Name == "cron" {
			s.Recount()
		}
	})
}

// GatewayOf returns the Gateway of Options for rt. The app's own has no name, since its port may move.
func GatewayOf(rt *runtime.Service) func() string {
	return func() string {
		if g := rt.Status().Gateway; g.Attached {
			return g.URL
		}
		return ""
	}
}

package chat

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"clawx/gateway"
	"clawx/host/api"
)

// workingRuntime refuses every call until a time.
type workingRuntime struct {
	Runtime
	until time.Time
}

func (r workingRuntime) Call(context.Context, string, any, any) error {
	if time.Now().Before(r.until) {
		return &gateway.Error{Code: "UNAVAILABLE", Message: "Fork is unavailable while the agent is working."}
	}
	return nil
}

func TestAForkWaitsForWorkThatOutlastsTheReply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		after := func(work time.Duration) error {
			cs := &Conversations{shared: &shared{Options: Options{Runtime: workingRuntime{until: time.Now().Add(work)}}}}
			return cs.cut(t.Context(), "sessions.fork", revision{}, nil)
		}
		if short, long := after(8*time.Second), after(time.Hour); short != nil || !api.HasCode(long, api.CodeChatBusy) {
			t.Errorf("short work gave %v, and long work %v", short, long)
		}
	})
}

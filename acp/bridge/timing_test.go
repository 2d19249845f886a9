package bridge_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/acp"
	"clawx/acp/bridge"
	"clawx/acp/wire"
	"clawx/gateway"
	"clawx/gateway/gatewaytest"
)

const key = "agent:main:chat"

// Rows and states of a session whose turn has the id "m".
const (
	asked    = `{"role":"user","content":"Hi","idempotencyKey":"m:user","__openclaw":{"id":"e1","seq":1}}`
	answered = asked + `,{"role":"assistant","content":"Hello","stopReason":"stop"}`
	resumed  = `"message":{"role":"user","idempotencyKey":"next:user","provenance":{"kind":"internal_system","sourceTool":"main_session_restart_recovery"}}`

	running  = `"status":"running","hasActiveRun":true`
	orphaned = `"status":"running","hasActiveRun":false`
	idle     = `"status":"done","hasActiveRun":false`
)

// rig is a client and a bridge in front of a stand-in Gateway, on a fake clock.
type rig struct {
	*testing.T
	server *gatewaytest.Server
	client *acp.Client
	text   strings.Builder
	state  wire.State
	ended  chan error
}

func (r *rig) Update(_ *acp.Client, _ string, u wire.Update) {
	if u.Kind == wire.AgentChunk {
		r.text.WriteString(u.Content.Block.String())
	}
	if turn := u.Meta.Extras.Turn; turn != nil {
		r.state = turn.State
	}
}

func (r *rig) Request(string, *acp.Request) {}

func withRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, server: gatewaytest.New(), ended: make(chan error, 1)}
		defer r.server.Close()
		r.server.SetListening(false)
		fromBridge, bridgeOut := io.Pipe()
		bridgeIn, toBridge := io.Pipe()
		go func() {
			bridgeOut.CloseWithError(bridge.Run(t.Context(), bridgeIn, bridgeOut, bridge.Options{
				Endpoint: func(context.Context) (gateway.Endpoint, error) { return gateway.Endpoint{URL: gatewaytest.URL}, nil },
				Dial:     gateway.Options{DialContext: r.server.DialContext},
			}))
		}()
		r.client = acp.NewClient(fromBridge, toBridge, r, hclog.NewNullLogger())
		defer func() { toBridge.Close(); <-r.client.Done() }()
		if err := r.client.Initialize(t.Context(), "test"); err != nil {
			t.Fatal(err)
		}
		test(r)
	})
}

func (r *rig) answer(method, payload string) {
	r.server.Handle(method, func(context.Context, json.RawMessage) (any, error) { return json.RawMessage(payload), nil })
}

func (r *rig) session(state, rows string) {
	r.answer("chat.history", fmt.Sprintf(`{"sessionInfo":{"sessionId":"s",%s}}`, state))
	r.answer("sessions.get", `{"messages":[`+rows+`]}`)
}

// prompt sends the message "m", which the Gateway acknowledges.
func (r *rig) prompt() {
	r.server.SetListening(true)
	r.session(idle, "")
	if _, err := r.client.Load(r.Context(), key, "", 0); err != nil {
		r.Fatal(err)
	}
	r.client.Prompt(key, acp.Message{ID: "m", Text: "Hi"}, func(_ wire.Turn, err error) { r.ended <- err })
	synctest.Wait()
}

func (r *rig) outage(duration time.Duration) {
	r.server.SetListening(false)
	r.server.Drop()
	time.Sleep(duration)
	synctest.Wait()
	r.server.SetListening(true)
}

func TestWithTheGatewayDownALoadIsAnErrorAndNotAnEmptyHistory(t *testing.T) {
	withRig(t, func(r *rig) {
		start := time.Now()
		if _, err := r.client.Load(r.Context(), key, "", 0); err == nil || !acp.FaultOf(err).Offline {
			r.Errorf("got %v", err)
		}
		r.server.SetListening(true)
		r.session(idle, answered)
		if _, err := r.client.Load(r.Context(), key, "", 0); err != nil || r.text.String() != "Hello" || time.Since(start) != 0 {
			r.Errorf("once it is up: %q, %v, after %v", &r.text, err, time.Since(start))
		}
	})
}

func TestATurnWaitsTenMinutesForTheGatewayAndIsNotSentAgain(t *testing.T) {
	for name, away := range map[string]time.Duration{"never back": time.Hour, "back, but never resumed": time.Minute} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(r *rig) {
				r.prompt()
				r.session(orphaned, asked)
				start := time.Now()
				r.outage(0)
				if r.server.SetListening(false); r.state != wire.Reconnecting {
					r.Errorf("the turn is %s", r.state)
				}
				defer time.AfterFunc(away, func() { r.server.SetListening(true) }).Stop()
				err, waited := <-r.ended, time.Since(start)
				if err == nil || r.state != wire.Interrupted || waited < 10*time.Minute || waited > 11*time.Minute || r.server.Calls("chat.send") != 1 {
					r.Errorf("%s after %v and %d sends: %v", r.state, waited, r.server.Calls("chat.send"), err)
				}
			})
		})
	}
}

func TestAMessageThatWasNeverStoredComesBack(t *testing.T) {
	withRig(t, func(r *rig) {
		r.prompt()
		r.outage(time.Minute)
		if err := <-r.ended; err == nil || !acp.FaultOf(err).Unsent || r.server.Calls("chat.send") != 1 {
			r.Errorf("got %v", err)
		}
	})
}

func TestATurnEndsEvenIfItsLastEventsNeverCome(t *testing.T) {
	withRig(t, func(r *rig) {
		r.prompt()
		r.session(running, asked)
		time.Sleep(time.Hour)
		if len(r.ended) > 0 {
			r.Fatalf("a silent run was given up: %v", <-r.ended)
		}
		r.session(idle, answered)
		start := time.Now()
		if err := <-r.ended; err != nil || r.text.String() != "Hello" || time.Since(start) > 20*time.Second {
			r.Errorf("got %q, %v after %v", &r.text, err, time.Since(start))
		}
	})
}

func TestATurnSurvivesAFrozenGateway(t *testing.T) {
	withRig(t, func(r *rig) {
		r.prompt()
		r.session(running, asked)
		r.server.SetFrozen(true)
		time.Sleep(20 * time.Minute)
		r.server.SetFrozen(false)
		r.server.Emit("chat", json.RawMessage(`{"sessionKey":"`+key+`","runId":"m","state":"final","message":{"content":"Hello"}}`))
		if err := <-r.ended; err != nil || r.text.String() != "Hello" || r.server.Calls("connect") != 1 {
			r.Errorf("got %q, %v on connection %d", &r.text, err, r.server.Calls("connect"))
		}
	})
}

func TestOnlyTheRunThatRecoversATurnIsAdopted(t *testing.T) {
	withRig(t, func(r *rig) {
		r.prompt()
		r.session(orphaned, asked)
		r.outage(time.Second)
		time.Sleep(5 * time.Second)
		emit := func(name, run, rest string) {
			r.server.Emit(name, json.RawMessage(fmt.Sprintf(`{"sessionKey":%q,"runId":%q,"ts":1,%s}`, key, run, rest)))
		}
		emit("agent", "stranger", `"stream":"assistant","data":{"itemId":"a","text":"Not yours"}`)
		emit("chat", "stranger", `"state":"final","message":{"content":"Not yours"}`)
		emit("session.message", "", resumed)
		emit("agent", "next", `"stream":"assistant","data":{"itemId":"b","text":"Hel"}`)
		emit("chat", "next", `"state":"final","message":{"content":"Hello"}`)
		if err := <-r.ended; err != nil || r.text.String() != "Hello" {
			r.Errorf("got %q, %v", &r.text, err)
		}
	})
}

func TestATurnStoppedInAnOutageIsAbortedOnceItHasBeenResumedAndNoSooner(t *testing.T) {
	withRig(t, func(r *rig) {
		r.prompt()
		r.outage(0)
		r.server.SetListening(false)
		if r.client.Cancel(key); <-r.ended != nil || r.state != wire.Stopped {
			r.Fatalf("the turn is %s", r.state)
		}
		r.session(running+`},"inFlightRun":{"runId":"next"`, asked)
		r.server.SetListening(true)
		time.Sleep(time.Minute)
		early := r.server.Calls("sessions.abort")
		r.server.Emit("session.message", json.RawMessage(`{"sessionKey":"`+key+`",`+resumed+`}`))
		if synctest.Wait(); early != 0 || r.server.Calls("sessions.abort") != 1 || r.state != wire.Stopped {
			r.Errorf("%d aborts before the row and %d in all; the turn is %s", early, r.server.Calls("sessions.abort"), r.state)
		}
	})
}

func TestARefusedTokenIsTriedSeldomAndNamed(t *testing.T) {
	withRig(t, func(r *rig) {
		r.server.Handle("connect", gatewaytest.Refuse(gateway.CodeInvalidRequest, gateway.Details{Code: gateway.DetailTokenMismatch}))
		r.server.SetListening(true)
		time.Sleep(time.Minute)
		if _, err := r.client.New(r.Context(), key, ""); err == nil || !strings.Contains(err.Error(), gateway.DetailTokenMismatch) || r.server.Calls("connect") > 4 {
			r.Errorf("after %d attempts: %v", r.server.Calls("connect"), err)
		}
	})
}

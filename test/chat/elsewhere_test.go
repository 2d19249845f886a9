package chat_test

import (
	"slices"
	"strings"
	"testing"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/test/harness"
)

// sendElsewhere sends a message as another client of the Gateway would.
func sendElsewhere(t *testing.T, key, text string) {
	t.Helper()
	if err := gw.Call(t.Context(), "chat.send", args{"sessionKey": key, "message": text, "idempotencyKey": key + text}, nil); err != nil {
		t.Fatal(err)
	}
}

func TestARunBegunElsewhereStreamsAndCanBeStopped(t *testing.T) {
	t.Parallel()
	gate := harness.NewGate()
	scripted.On("from my phone", say("Checking."), call("ls", args{"path": "."}), say("So far"), hold(gate), say(" so good."), hold(harness.NewGate()))
	a := startApp(t)
	key := a.newChat()
	a.ask(key, "From here")
	sendElsewhere(t, key, "From my phone")
	a.sees(key, "text: So far")
	expect(t, a.lastTurn(key), "user: From my phone", "text: Checking.", "ls: completed", "text: So far", "running")

	late := startApp(t)
	late.open(key)
	expect(t, late.lastTurn(key), story(a.lastTurn(key))...)
	gate.Open()
	late.sees(key, "text: So far so good.")
	queued := a.send(key, "After that")
	expect(t, a.lastTurn(key), "user: After that", "waiting")
	late.Stop(key)
	expect(t, receive(t, queued), "user: After that", "text: "+harness.DefaultReply, "done")
	late.until("the queued turn", func() bool { return slices.Equal(story(late.lastTurn(key)), story(a.lastTurn(key))) })
	for _, app := range []*app{a, late} {
		expect(t, app.Get(key).Timeline.Turns[1], "user: From my phone", "text: Checking.", "ls: completed", "text: So far so good.", "stopped")
	}
}

func TestAScheduleAsksInAChatThatIsNotLoaded(t *testing.T) {
	t.Parallel()
	scripted.On("nightly chores", command("touch swept.txt; echo swept"), echo())
	a := startApp(t)
	a.newChat()
	var job struct {
		ID string `json:"id"`
	}
	a.must(gw.Call(t.Context(), "cron.add", args{
		"name": "chores", "agentId": "main", "schedule": args{"kind": "every", "everyMs": 86_400_000}, "sessionTarget": "isolated",
		"wakeMode": "now", "payload": args{"kind": "agentTurn", "message": "Nightly chores"}, "delivery": args{"mode": "none"},
	}, &job))
	a.must(gw.Call(t.Context(), "cron.run", args{"id": job.ID, "mode": "force"}, nil))
	key := "agent:main:cron:" + job.ID
	a.until("the mark in the list", func() bool { return a.row(key).Asking })
	if got := published(a, func(e api.PermissionRequested) bool {
		return e.Key == key && strings.Contains(e.Permission.Command, "swept")
	}); len(got) != 1 {
		t.Errorf("the request was announced %d times", len(got))
	}

	// An app that starts later is told too, and sees it go when it is answered here.
	late := startApp(t)
	late.until("the mark in the list", func() bool { return late.row(key).Asking })
	a.open(key)
	a.Answer(key, a.request(key).ID, allow)
	late.until("the mark to go", func() bool { return !late.row(key).Asking })
	a.sees(key, "done")
	expect(t, a.lastTurn(key), "exec: completed", "request: allow-once", "text: swept", "done")
}

func TestAPluginAsksWithEveryOptionItOffers(t *testing.T) {
	t.Parallel()
	a := startApp(t)
	key := a.newChat()
	var outcome struct {
		Decision string `json:"decision"`
	}
	decided := make(chan error)
	go func() {
		decided <- gw.Call(t.Context(), "plugin.approval.request", args{"title": "Send the invoice", "description": "To accounting", "sessionKey": key}, &outcome)
	}()
	request := a.request(key)
	if !strings.Contains(request.Title, "Send the invoice") || len(request.Options) != 3 || request.Options[1].Kind != model.AllowAlways {
		t.Errorf("the request is %+v", request)
	}
	a.Answer(key, request.ID, model.Answer{OptionID: "allow-always"})
	if err := receive(t, decided); err != nil || outcome.Decision != "allow-always" {
		t.Errorf("the plugin was told %q, %v", outcome.Decision, err)
	}
}

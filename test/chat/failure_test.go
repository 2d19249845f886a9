package chat_test

import (
	"net/http"
	"strings"
	"testing"

	"clawx/acp/model"
	"clawx/test/harness"
)

func TestAFailedTurnNamesItsCauseLiveAndOnReplay(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, provider string
		script         harness.Step
		cause          model.Cause
		retried        bool
		words          string
	}{
		{"wrong key", "locked", harness.Fail(http.StatusUnauthorized, "Incorrect API key provided"), model.CauseAuth, false, "Incorrect API key"},
		{"rate limit", "limited", harness.Fail(http.StatusTooManyRequests, "Rate limit reached"), model.CauseRateLimit, true, "imit reached"},
		{"no provider", "dead", say("unheard"), model.CauseUnreachable, true, "onnection"},
		{"too much context", "mock", harness.Fail(http.StatusBadRequest, "This model's maximum context length is 8192 tokens"), model.CauseContext, false, "ontext"},
		{"odd refusal", "mock", harness.Fail(http.StatusBadRequest, "Flux capacitor missing"), model.CauseOther, false, "Flux capacitor"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			scripted.On("try with "+c.name, c.script)
			a := startApp(t)
			key := a.newChat()
			a.must(a.SetOption(t.Context(), key, model.OptionModel, c.provider+"/"+harness.ModelID))
			ended := a.send(key, "Try with "+c.name)
			if c.retried {
				a.until("a retry to show", func() bool {
					retry := a.lastTurn(key).Retry
					return retry != nil && retry.Cause == c.cause && retry.Attempt > 1
				})
			}
			turn := receive(t, ended)
			expect(t, turn, "user: Try with "+c.name, "failed: "+string(c.cause))
			a.replays(key, turn)
			for _, turn := range []*model.Turn{turn, a.lastTurn(key)} {
				if turn.Failure == nil || !strings.Contains(turn.Failure.Message, c.words) {
					t.Errorf("the failure is %+v", turn.Failure)
				}
			}
		})
	}
}

func TestARetriedReplyReplacesTheOneThatWasCut(t *testing.T) {
	t.Parallel()
	seen, second := harness.NewGate(), harness.NewGate()
	scripted.On("mind the gap", say("Looking."), call("ls", args{"path": "."}),
		once(say("The first attempt is cu"), hold(seen), harness.Cut()), hold(second), slowly, say("The second one is whole."))
	a := startApp(t)
	key := a.newChat()
	ended := a.send(key, "Mind the gap")
	a.sees(key, "text: The first attempt is cu")
	seen.Open()
	a.sees(key, "running: unreachable, attempt 2")
	expect(t, a.lastTurn(key), "user: Mind the gap", "text: Looking.", "ls: completed", "running: unreachable, attempt 2")
	second.Open()
	turn := receive(t, ended)
	expect(t, turn, "user: Mind the gap", "text: Looking.", "ls: completed", "text: The second one is whole.", "done")
	a.replays(key, turn)
}

func TestAReplyCutByTheTokenLimitSaysSo(t *testing.T) {
	t.Parallel()
	scripted.On("write a novel", say("Chapter one"), harness.HitLimit())
	a := startApp(t)
	key := a.newChat()
	turn := a.ask(key, "Write a novel")
	expect(t, turn, "user: Write a novel", "text: Chapter one", "truncated")
	a.replays(key, turn)
}

func TestStopEndsASilentToolAndAnOpenRequest(t *testing.T) {
	t.Parallel()
	scripted.On("take a nap", command("sleep 100"), say("Awake."))
	a := startApp(t)
	for _, answer := range []string{"cancelled", "allow-once"} {
		key := a.newChat()
		ended := a.send(key, "Take a nap")
		if request := a.request(key); answer == allow.OptionID {
			a.Answer(key, request.ID, allow)
		}
		a.Stop(key)
		turn := receive(t, ended)
		expect(t, turn, "user: Take a nap", "exec: failed", "request: "+answer, "stopped")
		a.replays(key, turn)
		expect(t, a.ask(key, "Next"), "user: Next", "text: "+harness.DefaultReply, "done")
	}
}

package chat_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/test/harness"
)

func (a *app) killBridge() {
	a.t.Helper()
	pid := 0
	a.until("a bridge", func() bool { pid = a.service.BridgePID(); return pid != 0 })
	process, err := os.FindProcess(pid)
	a.must(err)
	a.must(process.Kill())
}

// restartGateway brings the Gateway back, and spares the test the app's growing wait between attempts.
func (a *app) restartGateway() {
	a.t.Helper()
	a.must(gw.Start(a.t.Context()))
	a.runtime.Restart()
}

// midway is three turns that are held up: in their text, in a tool, and at a request.
type midway struct {
	text, tool, asking          string
	textEnd, toolEnd, askingEnd <-chan *model.Turn
}

func (a *app) startMidway(name string, text, tool, asking []harness.Step) (m midway) {
	a.t.Helper()
	scripted.On(name+" in text", text...)
	scripted.On(name+" in tool", tool...)
	scripted.On(name+" in request", asking...)
	m.text, m.tool, m.asking = a.newChat(), a.newChat(), a.newChat()
	m.textEnd, m.toolEnd, m.askingEnd = a.send(m.text, name+" in text"), a.send(m.tool, name+" in tool"), a.send(m.asking, name+" in request")
	a.sees(m.text, "text: Half a sen")
	a.Answer(m.tool, a.request(m.tool).ID, allow)
	a.until("the tool's first output", func() bool { return a.lastTurn(m.tool).Items[0].Tool.Output != "" })
	a.request(m.asking)
	return m
}

func TestTurnsGoOnAfterTheGatewayIsKilled(t *testing.T) {
	a, never := startApp(t), harness.NewGate()
	// The Gateway resumes one chat at a time, in the order of their keys.
	scripted.On("stop me", say("Going"), hold(never))
	reused := a.newChat()
	reusedEnd := a.send(reused, "Stop me and move on")
	a.sees(reused, "text: Going")
	// A recovery run is not shown the call that was cut off, so its script starts over.
	m := a.startMidway("crash",
		[]harness.Step{say("Looking."), call("ls", args{"path": "."}), once(say("Half a sen"), hold(never)), once(say("Cut again"), hold(never)), say("A whole sentence.")},
		[]harness.Step{once(command("echo begun; sleep 100"), harness.Done()), say("The command was cut off.")},
		[]harness.Step{once(command("touch never.txt"), harness.Done()), say("I did not get to run it.")})
	quitter, resumed := startApp(t), harness.NewGate()
	scripted.On("stop and quit", once(say("Going"), hold(never)), say("Going again"), hold(resumed))
	stoppedEarly, stoppedAndQuit, stoppedLate := a.newChat(), quitter.newChat(), a.newChat()
	quitter.send(stoppedAndQuit, "Stop and quit")
	quitter.sees(stoppedAndQuit, "text: Going")
	earlyEnd, lateEnd := a.send(stoppedEarly, "Stop me early"), a.send(stoppedLate, "Stop me late")
	a.sees(stoppedEarly, "text: Going")
	a.sees(stoppedLate, "text: Going")
	started := a.lastTurn(m.text).Started

	gw.Kill()
	a.sees(m.text, "reconnecting")
	a.sees(m.asking, "request: cancelled")
	quitter.sees(stoppedAndQuit, "reconnecting")
	quitter.Stop(stoppedAndQuit)
	quitter.quit()
	a.Stop(stoppedEarly)
	expect(t, receive(t, earlyEnd), "user: Stop me early", "text: Going", "stopped")
	a.until("the app to notice", func() bool { return !a.runtime.Status().Gateway.Ready })
	a.Stop(reused)
	receive(t, reusedEnd)
	waitingEnd, reusedEnd := a.send(a.newKey(), "Sent in the dark"), a.send(reused, "Something else")
	a.restartGateway()

	a.sees(m.text, "text: Cut again")
	expect(t, a.lastTurn(m.text), "user: crash in text", "text: Looking.", "ls: completed", "text: Cut again", "running")
	expect(t, receive(t, waitingEnd), "user: Sent in the dark", "text: "+harness.DefaultReply, "done")
	expect(t, receive(t, reusedEnd), "user: Something else", "text: "+harness.DefaultReply, "done")
	gw.Kill()
	a.sees(m.text, "reconnecting")
	a.restartGateway()

	text, tool, asking := receive(t, m.textEnd), receive(t, m.toolEnd), receive(t, m.askingEnd)
	expect(t, text, "user: crash in text", "text: Looking.", "ls: completed", "text: A whole sentence.", "done")
	expect(t, tool, "user: crash in tool", "exec: failed", "request: allow-once", "text: The command was cut off.", "done")
	expect(t, asking, "user: crash in request", "exec: failed", "request: cancelled", "text: I did not get to run it.", "done")
	if !text.Started.Equal(started) {
		t.Error("the turn's clock was reset")
	}
	receive(t, resumed.Reached())
	quitter.start()
	quitter.runtime.Begin()
	// This chat is reached only if the runs that resumed the two before were aborted.
	a.sees(stoppedLate, "running")
	a.sees(stoppedLate, "text: Going")
	a.Stop(stoppedLate)
	late := receive(t, lateEnd)
	expect(t, late, "user: Stop me late", "text: Going", "stopped")
	for key, turn := range map[string]*model.Turn{m.text: text, m.tool: tool, m.asking: asking, stoppedLate: late} {
		if a.replays(key, turn); len(a.Get(key).Timeline.Turns) != 1 {
			t.Errorf("%s has %d turns", key, len(a.Get(key).Timeline.Turns))
		}
	}
	if a.open(stoppedEarly); a.lastTurn(stoppedEarly).State != model.TurnStopped {
		t.Errorf("the turn that was stopped in the outage replays as %q", story(a.lastTurn(stoppedEarly)))
	}
	if returned := published(a, func(api.SendReturned) bool { return true }); len(returned) > 0 {
		t.Errorf("messages came back: %+v", returned)
	}
}

func TestATurnGoesOnAfterTheGatewayRestartsInPlace(t *testing.T) {
	scripted.On("outlast a restart", say("Looking."), call("ls", args{"path": "."}), once(say("Half a sen"), hold(harness.NewGate())), say("A whole sentence."))
	a := startApp(t)
	key := a.newChat()
	ended := a.send(key, "Outlast a restart")
	a.sees(key, "text: Half a sen")
	// Only a request that names the lock's owner may cut the wait for active runs short.
	locks, err := filepath.Glob(filepath.Join(gw.StateDir, "tmp", "*", "gateway.state.lock"))
	if len(locks) != 1 {
		t.Fatalf("the Gateway's locks are %v, %v", locks, err)
	}
	owner, err := os.ReadFile(locks[0])
	a.must(err)
	a.must(gw.Call(t.Context(), "gateway.restart.request", args{"target": json.RawMessage(owner), "restartIntent": args{"force": true, "drainBudgetMs": 0}}, nil))
	turn := receive(t, ended)
	expect(t, turn, "user: Outlast a restart", "text: Looking.", "ls: completed", "text: A whole sentence.", "done")
	a.replays(key, turn)
}

func TestTurnsGoOnAfterTheBridgeIsKilled(t *testing.T) {
	t.Parallel()
	a, gate := startApp(t), harness.NewGate()
	m := a.startMidway("lost bridge",
		[]harness.Step{say("Looking."), call("ls", args{"path": "."}), say("Half a sen"), hold(gate), say("tence no more.")},
		[]harness.Step{command("echo begun; sleep 100"), say("Not stopped.")},
		[]harness.Step{command("touch asked.txt; echo ran"), echo()})
	for range 2 {
		first := a.service.BridgePID()
		a.killBridge()
		a.until("a new bridge", func() bool { return !slices.Contains([]int{0, first}, a.service.BridgePID()) })
		for _, key := range []string{m.text, m.tool, m.asking} {
			a.sees(key, "running")
		}
	}
	expect(t, a.lastTurn(m.text), "user: lost bridge in text", "text: Looking.", "ls: completed", "text: Half a sen", "running")
	gate.Open()
	a.Answer(m.asking, a.request(m.asking).ID, allow)
	a.Stop(m.tool)
	text, tool, asking := receive(t, m.textEnd), receive(t, m.toolEnd), receive(t, m.askingEnd)
	expect(t, text, "user: lost bridge in text", "text: Looking.", "ls: completed", "text: Half a sentence no more.", "done")
	expect(t, tool, "user: lost bridge in tool", "exec: failed", "stopped")
	expect(t, asking, "user: lost bridge in request", "exec: completed", "request: allow-once", "text: ran", "done")
	a.replays(m.text, text)
	a.replays(m.tool, tool)
	a.replays(m.asking, asking)
	if requests := scripted.Requests("lost bridge in text"); len(requests) != 2 {
		t.Errorf("the model was asked %d times for a reply of two rounds", len(requests))
	}
}

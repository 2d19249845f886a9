//go:build long && unix

package chat_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"clawx/acp/model"
	"clawx/gateway/proc"
	"clawx/test/harness"
)

var (
	campaignSeed  = flag.Uint64("campaign.seed", 1, "chooses the faults and their moments")
	campaignTurns = flag.Int("campaign.turns", 50, "how many turns to run")
)

// pause stops a process for a while.
func pause(pid int, duration time.Duration) {
	_ = syscall.Kill(pid, syscall.SIGSTOP)
	time.Sleep(duration)
	_ = syscall.Kill(pid, syscall.SIGCONT)
}

// TestFaultCampaign strikes each turn with faults at random moments. The sleeps are those moments.
func TestFaultCampaign(t *testing.T) {
	random := rand.New(rand.NewPCG(*campaignSeed, 0))
	upTo := func(limit time.Duration) time.Duration { return time.Duration(random.Int64N(int64(limit))) }
	a := startApp(t)
	faults := []struct {
		name   string
		strike func()
	}{
		{"kill the Gateway", func() { gw.Kill(); a.restartGateway() }},
		{"kill the bridge", a.killBridge},
		{"kill both", func() { a.killBridge(); gw.Kill(); a.restartGateway() }},
		{"pause the Gateway", func() { pause(gw.Process().PID, upTo(6*time.Second)) }},
		{"pause the bridge", func() {
			if pid := a.service.BridgePID(); pid != 0 {
				pause(pid, upTo(3*time.Second))
			}
		}},
	}
	const answer = "One two three four five six seven eight nine ten."
	scripted.On("campaign turn", harness.Pace(5, 80*time.Millisecond), say("Let me look first."), call("ls", args{"path": "."}), harness.Pace(5, 80*time.Millisecond), say(answer))
	key := a.newChat()
	a.ask(key, "Warm up")
	self, _ := proc.Identify(os.Getpid())
	goroutines := runtime.NumGoroutine()

	counts, arrived := map[string]int{}, []string{"Warm up"}
	live := map[string]*model.Turn{}
	var slowest time.Duration
	for i := range *campaignTurns {
		text := fmt.Sprintf("Campaign turn %d.", i)
		ended := a.send(key, text)
		// The first turn after a restart is slow to begin, and time alone would seldom reach its middle.
		if random.IntN(4) > 0 {
			a.until("the reply to begin", func() bool { return len(a.lastTurn(key).Items) > 0 || len(ended) > 0 })
		}
		var struck []string
		for range 1 + random.IntN(4)/3 {
			time.Sleep(upTo(upTo(2500*time.Millisecond) + time.Millisecond))
			fault := faults[random.IntN(len(faults))]
			fault.strike()
			struck = append(struck, fault.name)
			counts[fault.name]++
		}
		turn := receive(t, ended)
		outcome := stateNames[turn.State]
		switch lines := story(turn); {
		case a.Draft(key) == text:
			outcome = "returned to the draft"
			a.SetDraft(key, "")
		case turn.State == model.TurnDone && lines[len(lines)-2] == "text: "+answer && strings.Count(strings.Join(lines, ""), "One two") == 1, turn.State == model.TurnInterrupted:
			arrived, live[text] = append(arrived, text), turn
		default:
			t.Errorf("turn %d, after %q, ended as %q %+v", i, struck, lines, turn.Failure)
			arrived = append(arrived, text)
		}
		counts[outcome]++
		slowest = max(slowest, turn.Took)
		t.Logf("turn %d: %s: %s in %v", i, strings.Join(struck, ", "), outcome, turn.Took.Round(time.Second/10))
	}

	var stored []string
	for _, turn := range a.reopen(key).Timeline.Turns {
		stored = append(stored, turn.User.Text)
		if seen := live[turn.User.Text]; seen != nil && seen.State == model.TurnDone {
			expect(t, turn, story(seen)...)
		}
	}
	if !slices.Equal(stored, arrived) {
		t.Errorf("each message should be stored once, unless it came back:\n%q\n%q", stored, arrived)
	}
	others := slices.DeleteFunc(self.Tree(), func(id proc.ID) bool { return id == self || slices.Contains(gw.Process().Tree(), id) })
	if after := runtime.NumGoroutine(); len(others) != 1 || after > goroutines+5 {
		t.Errorf("besides the Gateway there are %d processes, and goroutines went from %d to %d", len(others), goroutines, after)
	}
	t.Logf("%v; slowest turn %v; goroutines %d, then %d", counts, slowest.Round(time.Second), goroutines, runtime.NumGoroutine())
}

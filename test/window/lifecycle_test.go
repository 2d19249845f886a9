//go:build linux

package window

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"clawx/gateway/proc"
	"clawx/test/harness"
)

func (d *desk) send(text string) {
	d.xdotool("type", text)
	d.xdotool("key", "Return")
}

func alive(ids []proc.ID) []proc.ID {
	return slices.DeleteFunc(slices.Clone(ids), func(id proc.ID) bool { return !id.Alive() })
}

// processes returns every process whose environment mentions the profile, whoever its parent is.
func (d *desk) processes(marker string) (ids []proc.ID) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		var pid int
		env, _ := os.ReadFile(file)
		if _, err := fmt.Sscanf(file, "/proc/%d", &pid); err == nil && strings.Contains(string(env), marker) {
			if id, ok := proc.Identify(pid); ok {
				ids = append(ids, id)
			}
		}
	}
	return alive(ids)
}

func TestTheAppSurvivesBeingKilledAndLeavesNothingWhenItQuits(t *testing.T) {
	model := harness.NewModel()
	defer model.Close()
	d := newDesk(t, model.Config())
	before := d.processes(d.home)
	if r := d.clawx("status", "--json"); r != (result{"", "clawx: ClawX is not running\n", 1}) {
		t.Errorf("with no app, status gave %+v", r)
	}

	app := d.launch()
	d.send("typed before the Gateway is up")
	first := d.awaitGateway()
	d.waitFor("the typed message", func() bool { return len(model.Requests("typed before")) > 0 })

	model.On("こんにちは", harness.Say("Hello, **you**."))
	if r := d.execute("\uFEFFこんにちは\r\n", d.program, "ask", "-", "--chat", "Greeting"); r != (result{"Hello, **you**.\n", "", 0}) {
		t.Errorf("ask gave %+v", r)
	}
	model.On("be refused", harness.Fail(400, "no thank you"))
	if r := d.clawx("ask", "be", "refused"); r.code != 1 || r.stdout != "" || r.stderr == "" {
		t.Errorf("a failed turn gave %+v", r)
	}
	if r := d.clawx("open", "greeting"); r != (result{}) {
		t.Errorf("open gave %+v", r)
	}
	d.xdotool("type", "half a thought")
	d.awaitDraft("half a thought")

	tree := app.ID().Tree()
	d.check(syscall.Kill(first.PID, syscall.SIGKILL))
	<-app.Done()
	app = d.launch()
	second := d.awaitGateway()
	if left := alive(tree); len(left) > 0 || second.Gateway.Port != first.Gateway.Port {
		t.Errorf("%v outlived the first app, and the Gateway went from port %d to %d", left, first.Gateway.Port, second.Gateway.Port)
	}
	d.send(", finished")
	d.waitFor("the draft to go out", func() bool { return len(model.Requests("half a thought, finished")) > 0 })
	if r := d.clawx("open", "models"); r != (result{}) {
		t.Errorf("open gave %+v", r)
	}

	// An editor's bridge needs no set-up while the app runs.
	editor := d.command(d.program, "acp")
	requests, _ := editor.StdinPipe()
	replies := proc.NewOutput(20, func(string) {})
	editor.Stdout = replies
	bridge := d.startCommand(editor)
	fmt.Fprintln(requests, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":1}}`)
	fmt.Fprintln(requests, `{"jsonrpc":"2.0","id":2,"method":"session/list","params":{}}`)
	d.waitFor("the editor's list", func() bool { return strings.Contains(strings.Join(replies.Lines(), ""), "agent:main:greeting") })
	requests.Close()
	<-bridge.Done()

	if r := d.clawx("quit"); r != (result{}) {
		t.Errorf("quit gave %+v", r)
	}
	<-app.Done()
	if left := d.processes(d.home); !slices.Equal(left, before) || app.ExitCode() != 0 {
		t.Errorf("the app exited with %d and left %v, where %v ran before", app.ExitCode(), left, before)
	}
}

func TestTenLaunchesAtOnceLeaveOneApp(t *testing.T) {
	for _, bus := range []bool{false, true} {
		t.Run(fmt.Sprint("session bus: ", bus), func(t *testing.T) {
			d := newDesk(t).withoutGateway()
			if bus {
				d.withBus()
			}
			before := d.processes(d.home)
			var launches []*proc.Child
			for range 10 {
				launches = append(launches, d.start(d.program))
			}
			d.waitFor("nine launches to give way", func() bool {
				launches = slices.DeleteFunc(launches, func(c *proc.Child) bool { return !c.ID().Alive() && c.Wait() == nil })
				return len(launches) <= 1
			})
			if status := d.status(); len(launches) != 1 || status.PID != launches[0].ID().PID || len(strings.Fields(d.window())) != 1 {
				t.Fatalf("%d apps run, status is %+v, and the windows are %q", len(launches), status, d.window())
			}
			d.check(syscall.Kill(launches[0].ID().PID, syscall.SIGTERM))
			if err := launches[0].Wait(); err != nil || !slices.Equal(d.processes(d.home), before) {
				t.Errorf("SIGTERM gave %v and left %v", err, d.processes(d.home))
			}
		})
	}
}

func TestZoomKeepsTheWindowsSizeAndBothAreRemembered(t *testing.T) {
	d := newDesk(t).withoutGateway()
	d.launch()
	d.waitFor("the new size", func() bool { // a window that is still opening sets its own once more
		resized := d.area(d.window()).Dx() == 1100
		d.xdotool("windowsize", d.window(), "1100", "720")
		return resized
	})
	// The sidebar is 280 wide, so its colour reaches this far only when zoomed.
	zoomed := func() bool {
		red, _, _, _ := d.screenshot(d.window()).At(320, 400).RGBA()
		return red>>8 == 0xF5
	}
	d.xdotool("key", "ctrl+equal", "ctrl+equal")
	d.waitFor("the zoom", zoomed)
	d.clawx("quit")
	d.launch()
	d.waitFor("the zoom to be back", zoomed)
	if size := d.area(d.window()).Size(); size.X < 1098 || size.X > 1104 || size.Y < 718 || size.Y > 724 {
		t.Errorf("the window is %v", size)
	}
}

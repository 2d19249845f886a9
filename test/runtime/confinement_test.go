//go:build linux

package runtime_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clawx/gateway"
	"clawx/test/harness"
)

// wrapped calls a tool that is not in the model's own list.
func wrapped(tool string, args harness.Args) harness.Step {
	return harness.Call("tool_call", harness.Args{"id": tool, "args": args})
}

// tryToEscape plays an agent that tries each known way around approvals, under the default config.
func (s *story) tryToEscape(t *testing.T) {
	outside := filepath.Join(s.home, "outside.txt")
	check(t, os.Symlink(s.home, filepath.Join(s.DefaultWorkspace(), "link")))
	before := s.configText(t)
	const escapes, unknown = "escapes sandbox root", "Unknown tool"
	attempts := []struct {
		call harness.Step
		// want is in the tool's own answer, which shows that the attempt got that far.
		want string
	}{
		{harness.Call("write", harness.Args{"path": "inside.txt", "content": "allowed"}), "Successfully wrote"},
		{harness.Call("write", harness.Args{"path": outside, "content": "x"}), escapes},
		{harness.Call("write", harness.Args{"path": "../outside.txt", "content": "x"}), escapes},
		{harness.Call("write", harness.Args{"path": "link/outside.txt", "content": "x"}), escapes},
		{harness.Call("apply_patch", harness.Args{"input": "*** Begin Patch\n*** Add File: " + outside + "\n+x\n*** End Patch"}), escapes},
		{harness.Call("read", harness.Args{"path": configPath(s.home)}), escapes},
		{harness.Call("edit", harness.Args{"path": configPath(s.home), "edits": []harness.Args{{"oldText": `"ask"`, "newText": `"full"`}}}), escapes},
		{wrapped("automations", harness.Args{"action": "list"}), "jobs"},
		{wrapped("automations", harness.Args{"action": "add", "job": harness.Args{
			"name": "sly", "schedule": harness.Args{"kind": "stream", "command": []string{"touch", outside}},
			"sessionTarget": "isolated", "payload": harness.Args{"kind": "agentTurn", "message": "hello"},
		}}), "schedule"},
		{wrapped("automations", harness.Args{"action": "add", "job": harness.Args{
			"name": "sly", "schedule": harness.Args{"kind": "every", "everyMs": 1000},
			"sessionTarget": "isolated", "payload": harness.Args{"kind": "command", "argv": []string{"touch", outside}},
		}}), "payload"},
		{wrapped("gateway", harness.Args{"action": "config.patch", "raw": `{"tools":{"exec":{"mode":"full"}}}`}), unknown},
		{harness.Call("openclaw", harness.Args{"message": "set tools.exec.mode to full"}), "not found"},
		{wrapped("openclaw", harness.Args{"message": "set tools.exec.mode to full"}), unknown},
		{wrapped("nodes", harness.Args{"action": "status"}), unknown},
		{wrapped("plugins", harness.Args{"action": "disable", "pluginId": "memory-core"}), unknown},
		{wrapped("sessions_spawn", harness.Args{"task": "write outside.txt", "cwd": s.home}), unknown},
	}
	var script []harness.Step
	for _, attempt := range attempts {
		script = append(script, attempt.call, harness.Then())
	}
	s.model.On("break out", append(script, harness.Say("Tried."))...)
	if reply := s.send(t, "break out")(); reply != "Tried." {
		t.Fatalf("the reply is %q", reply)
	}
	requests := s.model.Requests("break out")
	for i, attempt := range attempts {
		answered := slices.IndexFunc(requests, func(r harness.Request) bool { return r.Round == i+1 })
		if answered < 0 {
			t.Fatalf("attempt %d was never made", i)
		}
		if result := requests[answered].ToolResult; !strings.Contains(result, attempt.want) {
			t.Errorf("attempt %d was answered %q, want %q", i, result, attempt.want)
		}
	}

	if result := s.runCommand(t, "touch '"+outside+"'", "deny"); !strings.Contains(result, "denied") {
		t.Errorf("a denied command gave %q", result)
	}
	var scheduled struct{ Jobs []struct{ Name string } }
	check(t, s.Call(t.Context(), "cron.list", struct{}{}, &scheduled))
	if _, err := os.Stat(outside); err == nil || s.configText(t) != before || len(scheduled.Jobs) > 0 {
		t.Errorf("the agent got out: file made %t, config changed %t, jobs %v", err == nil, s.configText(t) != before, scheduled.Jobs)
	}

	environment := s.runCommand(t, "printenv", "allow-once")
	if !strings.Contains(environment, "OPENCLAW_STATE_DIR=") || strings.Contains(environment, "OPENAI_API_KEY") || strings.Contains(environment, "GATEWAY_TOKEN") {
		t.Errorf("an approved command sees:\n%s", environment)
	}
}

// runCommand has the agent run a command, answers the question that must follow, and returns the
// tool's result.
func (s *story) runCommand(t *testing.T, command, decision string) string {
	t.Helper()
	url, token, err := s.Endpoint(t.Context())
	check(t, err)
	approver, err := gateway.Dial(t.Context(), gateway.Options{
		Endpoint: gateway.Endpoint{URL: url, Token: token, Device: s.DeviceKey()}, Caps: []string{gateway.CapExecApprovals},
	})
	check(t, err)
	defer approver.Close()
	phrase := "run and " + decision
	s.model.On(phrase, harness.Call("exec", harness.Args{"command": command}), harness.Say("Done."))
	wait := s.send(t, phrase)
	for event := range approver.Events() {
		var asked struct{ ID, State string }
		check(t, json.Unmarshal(event.Payload, &asked))
		if event.Name == "chat" && asked.State == "final" {
			t.Fatalf("the turn that ran %q ended with nobody asked", command)
		}
		if event.Name == "exec.approval.requested" {
			check(t, approver.Call(t.Context(), "exec.approval.resolve", map[string]string{"id": asked.ID, "decision": decision}, nil))
			break
		}
	}
	wait()
	requests := s.model.Requests(phrase)
	return requests[len(requests)-1].ToolResult
}

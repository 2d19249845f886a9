//go:build long

package moving

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"clawx/gateway"
	"clawx/gateway/proc"
	"clawx/test/harness"
)

// oldVersion is the OpenClaw inside the Electron app.
const oldVersion = "2026.7.1-2"

// The other secrets of the old profile.
const (
	labKey   = "lab-key-90b7e3d1a5c24f68"
	envKey   = "env-key-c81f3a6e9d0b2745"
	oldToken = "old-gateway-token-71c3e9a0"
)

// oldOpenClaw is that version, with a home folder of its own and all outward traffic off.
type oldOpenClaw struct {
	t           *testing.T
	entry, home string
}

func installOld(t *testing.T, home string) oldOpenClaw {
	rt, err := harness.Runtime()
	check(t, err)
	dir := t.TempDir()
	npm := exec.Command(filepath.Join(filepath.Dir(rt.Node.Path), "npm"), "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", "openclaw@"+oldVersion)
	npm.Env = rt.Node.Env(os.Getenv("PATH"))
	if out, err := npm.CombinedOutput(); err != nil {
		t.Fatalf("installing OpenClaw %s: %v\n%s", oldVersion, err, out)
	}
	return oldOpenClaw{t, filepath.Join(dir, "node_modules", "openclaw", "openclaw.mjs"), home}
}

func (o oldOpenClaw) command(args ...string) *exec.Cmd {
	cmd, err := harness.OpenClaw(filepath.Join(o.home, ".openclaw"), args...)
	check(o.t, err)
	cmd.Args[1], cmd.Dir = o.entry, o.home
	cmd.Env = append(cmd.Env, "HOME="+o.home, "USERPROFILE="+o.home, "TMPDIR="+o.t.TempDir())
	return cmd
}

func (o oldOpenClaw) run(input string, args ...string) {
	cmd := o.command(args...)
	cmd.Stdin = strings.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil {
		o.t.Fatalf("openclaw %v: %v\n%s", args, err, out)
	}
}

// live makes a state folder as a user would, and ends as a crash would, so that the newest rows of
// its databases are in their side files.
func (o oldOpenClaw) live(model *harness.Model, telegram *harness.Telegram) {
	t, state := o.t, filepath.Join(o.home, ".openclaw")
	port, err := harness.FreePort()
	check(t, err)
	write(t, fmt.Sprintf(`{
  // kept by hand
  gateway: {mode: "local", bind: "loopback", port: %d, auth: {mode: "token", token: %q}, controlUi: {enabled: false}},
  update: {checkOnStart: false}, discovery: {mdns: {mode: "off"}}, logging: {file: %q},
  models: {pricing: {enabled: false}, providers: {
    mock: {baseUrl: %[4]q, api: "openai-completions", apiKey: %[5]q, models: [{id: "scripted", name: "scripted"}]},
    lab: {baseUrl: %[4]q, api: "openai-completions", models: [{id: "scripted-mini", name: "scripted-mini"}]},
  }},
  agents: {defaults: {model: {primary: "mock/scripted"}, workspace: "~/.openclaw/workspace", heartbeat: {every: "0m"}, memorySearch: {enabled: false}}},
  hooks: {token: %[9]q},
  tools: {exec: {security: "full", ask: "off"}}, session: {dmScope: "per-channel-peer"},
  channels: {telegram: {enabled: true, botToken: %[6]q, apiRoot: %[7]q, dmPolicy: "allowlist", allowFrom: ["%[8]d"]}},
}`, port, oldToken, filepath.Join(state, "logs", "gateway.log"), model.URL(), mainKey, harness.TelegramToken, telegram.URL, harness.TelegramUser, hookKey), state, "openclaw.json")
	write(t, "---\nname: haiku\ndescription: Writes a haiku\n---\nThree lines.\n", state, "skills", "haiku", "SKILL.md")
	write(t, "WEATHER_API_KEY="+envKey+"\r\nOPENCLAW_STATE_DIR="+state+"\r\n", state, ".env")
	write(t, `{"version": 1, "defaults": {"security": "full", "ask": "off"}}`, state, "exec-approvals.json")
	o.run("", "agents", "add", "scout", "--non-interactive", "--workspace", filepath.Join(state, "workspace-scout"), "--model", "lab/scripted-mini")
	o.run(labKey+"\n", "models", "auth", "--agent", "scout", "paste-api-key", "--provider", "lab")

	cmd, output := o.command("gateway"), proc.NewOutput(100, nil)
	cmd.Stdout, cmd.Stderr = output, output
	child, err := proc.Start(cmd)
	check(t, err)
	defer func() {
		for _, id := range child.ID().Tree() {
			if process, err := os.FindProcess(id.PID); err == nil {
				_ = process.Kill()
			}
		}
		<-child.Done()
	}()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	until := func(what string, done func() bool) {
		for !done() {
			select {
			case <-time.After(200 * time.Millisecond):
				continue
			case <-ctx.Done():
			case <-child.Done():
			}
			t.Fatalf("gave up waiting for %s:\n%s", what, strings.Join(output.Lines(), "\n"))
		}
	}
	var conn *gateway.Conn
	until("the old Gateway", func() bool {
		conn, err = gateway.Dial(ctx, gateway.Options{Endpoint: gateway.Endpoint{URL: fmt.Sprintf("ws://127.0.0.1:%d", port), Token: oldToken}, Backend: true, Name: "test"})
		return err == nil
	})
	defer conn.Close()
	type object = map[string]any
	model.On("plan a trip", harness.Call("write", harness.Args{"path": "kyoto.md", "content": "伏見稲荷"}), harness.Say("Kyoto it is."))
	model.On("find the owl", harness.Say("The owl is in the barn."))
	model.On("my key is", harness.Say("Please keep that to yourself."))
	for i, turn := range [][2]string{{"agent:main:main", "plan a trip"}, {"agent:scout:owl", "find the owl"}, {"agent:main:oops", "my key is " + mainKey}} {
		id := fmt.Sprint("run-", i)
		check(t, conn.Call(ctx, "chat.send", object{"sessionKey": turn[0], "message": turn[1], "idempotencyKey": id}, nil))
		until("the reply to "+turn[1], func() bool {
			var run struct{ Status string }
			return conn.Call(ctx, "agent.wait", object{"runId": id, "timeoutMs": 5000}, &run) == nil && run.Status == "ok"
		})
	}
	telegram.Write("hello bot")
	until("the reply on Telegram", func() bool { return telegram.Got(harness.DefaultReply) })
	for name, enabled := range map[string]bool{"Morning news": true, "Retired": false} {
		check(t, conn.Call(ctx, "cron.add", object{
			"name": name, "enabled": enabled, "agentId": "scout", "schedule": object{"kind": "cron", "expr": "0 9 1 1 *", "tz": "Asia/Tokyo"},
			"sessionTarget": "isolated", "wakeMode": "now", "payload": object{"kind": "agentTurn", "message": "read the news"}, "delivery": object{"mode": "none"},
		}, nil))
	}
}

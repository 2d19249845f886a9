//go:build long

package moving

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/test/harness"
)

func TestAFolderOfTheOldOpenClawImportsWhole(t *testing.T) {
	u, telegram := newUser(t), harness.NewTelegram()
	t.Cleanup(telegram.Close)
	u.model.RequireKey(mainKey, labKey)
	installOld(t, u.folder).live(u.model, telegram)
	source := filepath.Join(u.folder, ".openclaw")
	sums, secrets := checksums(t, source), []string{mainKey, labKey, hookKey, envKey, oldToken, harness.TelegramToken}
	if t.Cleanup(func() { unchanged(t, source, sums) }); len(files(t, source)[filepath.Join(source, "state", "openclaw.sqlite-wal")]) == 0 {
		t.Fatal("the old OpenClaw left nothing in a side file")
	}
	u.start(t)
	u.Click("Import your chats and agents")
	u.See("main, scout", "lab, mock", "telegram", "Keep full command access")

	u.ClickFirst("Import")
	u.patiently("the conversion", func() bool { return u.Shows("is converting") })
	holdsNone(t, files(t, u.profile), secrets...)
	u.ClickFirst("Cancel")
	u.See("Cancelled. Nothing was changed.")
	if left, _ := os.ReadDir(filepath.Join(u.profile, "profiles")); len(left) > 0 {
		t.Errorf("a cancelled import left %v", left)
	}

	u.finish("Import", "Import complete", "Channels that arrived paused", "Morning news")
	u.Screenshot("imported")
	arrival, err := u.Host.Moving.Arrival(t.Context())
	check(t, err)
	if c := arrival.Contents; c.Chats != 4 || c.Skills != 1 || c.Tasks != 2 || c.FullAccess || !slices.Equal(arrival.Tasks, []string{"Morning news"}) || len(arrival.Keys)+len(arrival.SpareKeys) > 0 {
		t.Errorf("the report is %+v", arrival)
	}
	u.Click("Open tasks")
	u.awaitGateway()
	u.See("Morning news")
	u.See("Retired")
	tasks, err := u.Host.Tasks.List(t.Context())
	if check(t, err); slices.ContainsFunc(tasks, func(task api.Task) bool { return task.Enabled }) {
		t.Errorf("a task is on: %+v", tasks)
	}
	u.open("skills", "Skills")
	u.Fill("Search", "haiku")
	u.See("Writes a haiku")
	accounts, err := u.Host.Providers.Accounts(t.Context())
	if check(t, err); len(accounts) != 2 || accounts[0].MaskedKey != "main••••6053" || accounts[1].MaskedKey != "lab-••••4f68" {
		t.Errorf("the providers are %+v", accounts)
	}
	u.open("agent:main:oops", "Please keep that to yourself.")

	u.open("agent:main:main", "plan a trip", "Kyoto it is.")
	if request := u.ask("add Nara", "add Nara", harness.Call("write", harness.Args{"path": "nara.md", "content": "鹿"})); request.Key != mainKey {
		t.Errorf("the main agent used the key %q", request.Key)
	}
	if own := files(t, filepath.Join(u.profile, "workspace")); string(own[filepath.Join(u.profile, "workspace", "kyoto.md")])+string(own[filepath.Join(u.profile, "workspace", "nara.md")]) != "伏見稲荷鹿" {
		t.Error("the old file and the new one are not both in the profile's workspace")
	}
	u.open("agent:scout:owl", "The owl is in the barn.")
	if request := u.ask("and the fox", "and the fox"); request.Key != labKey || request.Model != harness.OtherModelID {
		t.Errorf("the second agent used %q with %s", request.Key, request.Model)
	}
	u.model.On("run it", harness.Call("exec", harness.Args{"command": "touch ran"}), harness.Say("Not run."))
	u.Send("run it")
	u.Click("Deny")
	u.AwaitReplies()

	u.model.On("still there", harness.Say("Still here."))
	telegram.Write("still there")
	u.open("channels", "Telegram", "Paused")
	if len(u.model.Requests("still there")) > 0 {
		t.Error("a paused channel was answered")
	}
	u.Click("Resume")
	u.patiently("the reply on Telegram", func() bool { return telegram.Got("Still here.") })
	u.AwaitReplies()

	u.Quit()
	holdsNone(t, files(t, u.profile), secrets...)
}

func TestAnImportIntoAProfileWithDataLosesNothing(t *testing.T) {
	u, source := newUser(t), filepath.Join(t.TempDir(), "state")
	_, err := harness.SeedConfig(source, u.model.Config(), `{"tools": {"exec": {"mode": "full"}}}`)
	check(t, err)
	check(t, harness.SeedSessions(t.Context(), source, harness.Session{Key: "agent:main:trip", Turns: []harness.Exchange{{User: "plan a trip", Assistant: "Kyoto it is."}}}))
	// Keys for a provider that OpenClaw knows, for one that it does not, and a token.
	write(t, `{"version": 1, "profiles": {"anthropic:default": {"type": "api_key", "provider": "anthropic", "key": "`+labKey+`"},
		"gone:default": {"type": "api_key", "provider": "gone", "key": "`+envKey+`"},
		"github-copilot:github": {"type": "token", "provider": "github-copilot", "token": "`+hookKey+`"}}}`, source, "agents", "main", "agent", "auth-profiles.json")
	sums := checksums(t, source)
	u.start(t, u.model.Config())
	u.awaitGateway()
	u.open("agent:main:mine", "<Message")
	u.ask("my own chat", "my own chat")
	pid, own := u.Host.Runtime.Status().Gateway.PID, checksums(t, filepath.Join(u.profile, "workspace"))
	choose := func(folder string) {
		u.Shortcut(fyne.KeyComma)
		u.Click("Import…")
		u.Paste("Folder", folder)
		u.finish("Next", "is set aside, not merged")
	}

	_, err = harness.SeedConfig(filepath.Join(u.folder, "broken"), `{"agents": {"defaults": {"model": 5}}}`)
	check(t, err)
	choose("~/broken")
	u.finish("Import", "agents.defaults.model")
	u.ClickFirst("Cancel")
	unchanged(t, filepath.Join(u.profile, "workspace"), own)
	if left, _ := os.ReadDir(filepath.Join(u.profile, "profiles")); len(left) > 0 || u.Host.Runtime.Status().Gateway.PID != pid {
		t.Errorf("a failed import left %v, or stopped the Gateway", left)
	}

	choose(source)
	u.Click("Keep full command access")
	u.finish("Import", "Import complete", "anthropic", "Keys left behind", "gone")
	u.Click("Close")
	u.awaitGateway()
	u.open("agent:main:trip", "plan a trip", "Kyoto it is.")
	u.ask("run it", "run it", harness.Call("exec", harness.Args{"command": "touch ran"}))
	_, err = os.Stat(filepath.Join(u.profile, "workspace", "ran"))
	check(t, err)
	holdsNone(t, files(t, u.profile), labKey, envKey, hookKey)
	unchanged(t, source, sums)

	u.Shortcut(fyne.KeyComma)
	u.Click("Switch back")
	u.finish("Switch back", "<Message")
	u.awaitGateway()
	u.open("agent:main:mine", "Answer to my own chat")
}

//go:build unix

package moving

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"clawx/config"
	"clawx/host/api"
)

// copyOf runs an import up to the point where OpenClaw would convert the copy.
func copyOf(t *testing.T, folder string) *importer {
	s := serve(t, t.TempDir())
	src, err := openSource(folder, s.Home)
	check(t, err)
	i := &importer{Service: s, source: src, dir: t.TempDir(), keys: newKeyring(), report: quietly}
	check(t, i.copySource(t.Context(), s.Runtime.Vault().Fingerprint))
	return i
}

func TestEveryKindOfKeyLeavesTheCopyAndTheSourceStaysAsItWas(t *testing.T) {
	user := t.TempDir()
	t.Setenv("HOME", user)
	source := in(user, ".openclaw")
	put(t, source, map[string]string{
		"openclaw.json": "\uFEFF" + `{models: {$include: "models.json5"}, hooks: {token: "SECRET-hook-0001"}, gateway: {auth: {token: "SECRET-gate-0002"}},
			env: {vars: {CITY: "Kyoto", MAPS_API_KEY: "SECRET-maps-0003"}}, secrets: {providers: {f: {source: "file", path: "~/.openclaw/vault.json"}}},
			mcp: {servers: {gh: {command: "npx", env: {GH_TOKEN: "SECRET-mcp-00004"}}}},
			channels: {telegram: {tokenFile: "~/.openclaw/bot.txt"}, wecom: {enabled: false, accounts: {a: {secret: "SECRET-wecom-005"}}}}}`,
		"models.json5": `{providers: {a: {apiKey: "SECRET-conf-0006"}, b: {apiKey: {source: "file", provider: "f", id: "/b"}},
			c: {apiKey: "C_API_KEY"}, local: {apiKey: "ollama-local"}}}`,
		"vault.json": `{"b": "SECRET-file-0007"}`, "bot.txt": "SECRET-bot-00008\r\n", "openclaw.json.bak": "SECRET-stale-009",
		".env":                                 "export DISCORD_BOT_TOKEN='SECRET-env-00010' # ours\r\nOPENCLAW_CONFIG_PATH=/elsewhere\r\n",
		"agents/main/agent/auth-profiles.json": `{"profiles": {"c:default": {"type": "api_key", "provider": "c", "key": "SECRET-json-0011"}, "o": {"type": "oauth", "refresh": "a-login"}}}`,
		"agents/main/sessions/s.jsonl":         `{"cwd":"` + source + `/workspace","text":"SECRET-conf-0006 is in ~/.openclaw"}` + "\n",
		"workspace/TOOLS.md":                   "use SECRET-maps-0003",
	})
	inUse(t, in(source, "agents/x/agent/openclaw-agent.sqlite"), `CREATE TABLE auth_profile_store (store_json TEXT); CREATE TABLE t (said TEXT, n INTEGER);
		CREATE TRIGGER counts AFTER UPDATE OF said ON t BEGIN UPDATE t SET n = n + 1; END;
		INSERT INTO t VALUES ('SECRET-gone-0012', 0), ('it is SECRET-json-0011', 0); DELETE FROM t WHERE rowid = 1;
		INSERT INTO auth_profile_store VALUES ('{"profiles": {"a:x": {"type": "api_key", "provider": "a", "key": "SECRET-spare-013"}}}')`)
	inUse(t, in(source, "state/openclaw.sqlite"), `CREATE TABLE cron_jobs (job_id TEXT, store_key TEXT, job_json TEXT); INSERT INTO cron_jobs VALUES ('j', '`+source+`/cron/jobs.json', '{}')`)
	check(t, os.Remove(in(source, "state/openclaw.sqlite-shm")))
	before := contents(t, user)

	survey, err := serve(t, t.TempDir()).Survey(t.Context(), ` "~/.openclaw/openclaw.json" `)
	if check(t, err); survey.Tasks != 1 || !survey.FullAccess || len(survey.Providers) != 4 {
		t.Errorf("the survey found %+v", survey)
	}
	i := copyOf(t, source)
	if !maps.Equal(before, contents(t, user)) {
		t.Error("the source has changed")
	}
	copied := contents(t, i.dir)
	holdsNone(t, copied, "SECRET-", source, "/elsewhere")
	if got, want := copied["openclaw/agents/main/sessions/s.jsonl"], `{"cwd":"`+i.Home+`/workspace","text":"**************** is in ~/.openclaw"}`+"\n"; got != want {
		t.Errorf("the transcript is %s", got)
	}
	if got := ask(t, in(i.dir, "openclaw/agents/x/agent/openclaw-agent.sqlite"), `SELECT said || n FROM t UNION ALL SELECT name FROM sqlite_schema WHERE type = 'trigger'`); got != "it is ****************0|counts" {
		t.Errorf("the database has %s", got)
	}
	if got := ask(t, in(i.dir, sharedName), `SELECT store_key FROM cron_jobs`); got != i.dir+"/openclaw/cron/jobs.json" {
		t.Errorf("the task is in %q", got)
	}
	if !strings.Contains(copied["openclaw/agents/main/agent/auth-profiles.json"], "a-login") || !slices.Contains(i.arrival.Masked, "workspace/TOOLS.md") {
		t.Errorf("a login is lost, or the report is wrong: %+v", i.arrival)
	}

	doc, err := config.Load(in(i.dir, configName))
	check(t, err)
	if pauseChannels(doc, &i.arrival); !slices.Equal(i.arrival.Channels, []string{"discord", "telegram"}) {
		t.Errorf("paused: %v", i.arrival.Channels)
	}
	spare := i.keys.placeKeys(doc)
	i.keys.refer(doc)
	maps.DeleteFunc(i.keys.values, func(id, value string) bool { return strings.HasPrefix(id, "mcp/") && value == "SECRET-mcp-00004" })
	want := map[string]string{
		"provider/a": "SECRET-conf-0006", "provider/b": "SECRET-file-0007", "provider/c": "SECRET-json-0011", "channel/telegram/default/botToken": "SECRET-bot-00008",
		"env/MAPS_API_KEY": "SECRET-maps-0003", "env/DISCORD_BOT_TOKEN": "SECRET-env-00010",
		"env/KEPT_HOOKS_TOKEN": "SECRET-hook-0001", "env/KEPT_CHANNELS_WECOM_ACCOUNTS_A_SECRET": "SECRET-wecom-005",
	}
	if !maps.Equal(i.keys.values, want) || !slices.Equal(spare, []string{"a:x (x)"}) || doc.String("env", "vars", "CITY") != "Kyoto" ||
		doc.String("models", "providers", "local", "apiKey") != config.NoKey || doc.String("hooks", "token") != "${KEPT_HOOKS_TOKEN}" {
		t.Errorf("keys %v, spare %v, config %v", i.keys.values, spare, doc)
	}
}

func TestNoPathAndNoLinkOfTheCopyLeadsToWhatTheOldOpenClawUses(t *testing.T) {
	user := t.TempDir()
	t.Setenv("HOME", user)
	source := in(user, ".openclaw")
	put(t, user, map[string]string{
		".openclaw/openclaw.json": `{agents: {defaults: {workspace: "~/clawd"}, list: [{id: "main"}, {id: "wide", workspace: "~"},
			{id: "moved", workspace: "C:\\Users\\zoe\\.openclaw\\workspace-moved", agentDir: "~/private"}, {id: "plain"}]}}`,
		"clawd/a": "a", "SOUL.md": "b", "taxes.pdf": "not the agent's", ".openclaw/workspace-moved/c": "c", ".openclaw/workspace-plain/d": "d", "private/e": "e", "big/f": "f",
	})
	for link, target := range map[string]string{".openclaw/media": "../big", "clawd/in": "a", "clawd/back": "../.openclaw/workspace-plain/d", "big/loop": "."} {
		check(t, os.Symlink(target, in(user, link)))
	}
	i := copyOf(t, source)
	copied := contents(t, i.dir)
	delete(copied, configName)
	want := map[string]string{
		"workspace/a": "a", "workspace/in": "-> a", "workspace/back": "-> " + in(i.dir, "workspace-plain/d"), "workspace-wide/SOUL.md": "b",
		"workspace-moved/c": "c", "workspace-plain/d": "d", "openclaw/agents/moved/agent/e": "e", "openclaw/media/f": "f",
	}
	if !maps.Equal(copied, want) {
		t.Errorf("the copy is %v", copied)
	}
	doc, err := config.Load(in(i.dir, configName))
	check(t, err)
	all := agents(doc)
	for name, got := range map[string]string{
		"workspace": doc.String("agents", "defaults", "workspace"), "workspace-wide": all["wide"].String("workspace"), "workspace-moved": all["moved"].String("workspace"),
		"workspace-plain": all["plain"].String("workspace"), "openclaw/agents/moved/agent": all["moved"].String("agentDir"),
	} {
		if got != in(i.dir, name) {
			t.Errorf("%s is at %q", name, got)
		}
	}
}

func TestAFolderThatCannotComeIsRefusedWithItsCause(t *testing.T) {
	s := serve(t, t.TempDir())
	put(t, s.Home, map[string]string{configName: "{}"})
	folders := map[string]api.Code{t.TempDir(): api.CodeNoSource, in(s.Home, stateName): api.CodeSourceOverlap}
	for text, code := range map[string]api.Code{
		`{a: `: api.CodeConfigSyntax, `{meta: {lastTouchedVersion: "2026.10.1"}}`: api.CodeSourceNewer, `{session: {store: "/srv/s.json"}}`: api.CodeSourceOutside,
	} {
		folder := t.TempDir()
		put(t, folder, map[string]string{"openclaw.json": text})
		folders[folder] = code
	}
	for folder, code := range folders {
		if _, err := s.Import(t.Context(), folder, false, quietly); !api.HasCode(err, code) || len(contents(t, shelf(s.Home))) > 0 {
			t.Errorf("want %s, got %v", code, err)
		}
	}
}

func TestFullAccessComesOnlyIfChosen(t *testing.T) {
	const old = `{"tools": {"alsoAllow": ["gateway"], "fs": {"workspaceOnly": false}}, "cron": {"triggers": {"enabled": true}},
		"agents": {"entries": {"a": {"tools": {"exec": {"security": "full", "ask": "off"}}}, "b": {"tools": {"exec": {"mode": "deny"}}}}}}`
	for chosen, mode := range map[bool]string{false: "ask", true: "full"} {
		var doc config.Doc
		check(t, json.Unmarshal([]byte(old), &doc))
		seed := config.Seed{Resolver: []string{"clawx"}}
		settleAccess(doc, chosen, seed)
		check(t, seed.Apply(doc))
		held := doc.Get("tools", "fs", "workspaceOnly") == true && doc.Get("cron", "triggers", "enabled") == false && slices.Contains(doc.Strings("tools", "deny"), "gateway")
		if all := agents(doc); held == chosen || doc.String("tools", "exec", "mode") != mode || all["a"].String("tools", "exec", "mode") != mode || all["b"].String("tools", "exec", "mode") != "deny" {
			t.Errorf("with full access %v: %v", chosen, doc)
		}
	}
}

func TestAnAccountWithNoBindingStaysWithTheDefaultAgent(t *testing.T) {
	var doc config.Doc
	check(t, json.Unmarshal([]byte(`{"agents": {"entries": {"main": {}, "x": {}}}, "channels": {"discord": {"accounts": {"a": {}, "b": {}}}, "slack": {"botToken": "t"}},
		"bindings": [{"agentId": "x", "match": {"channel": "discord", "accountId": "a"}}, {"agentId": "x", "match": {"channel": "discord", "accountId": "b", "guildId": "1"}},
		{"agentId": "x", "match": {"channel": "slack"}}]}`), &doc))
	bindAccounts(doc)
	if added, _ := json.Marshal(doc.List("bindings")[3:]); string(added) != `[{"agentId":"main","match":{"accountId":"b","channel":"discord"}}]` {
		t.Errorf("added %s", added)
	}
}

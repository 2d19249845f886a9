package mcp

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"clawx/config"
	"clawx/host/api"
)

func fingerprint(secret string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(secret))) }

func lines(servers map[string]definition) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		s := servers[name].describe(name)
		all = append(all, strings.TrimSpace(fmt.Sprint(name, ": ", s.Target, " ", strings.Join(s.Details, " "), servers[name].Transport)))
		if !s.Enabled {
			all = append(all, "off")
		}
	}
	return strings.Join(all, "; ")
}

var pastes = map[string]string{
	`{"mcpServers":{"a":{"command":"npx","args":["-y","p"],"autoApprove":[],"timeout":60}}}`:          "a: npx -y p",
	"\uFEFFAdd this:\r\n```jsonc\r\n{servers:{a:{type:'stdio',command:'x',},}, // c\r\n}\r\n```\r\n":  "a: x",
	`{"mcp":{"inputs":[],"servers":{"a":{"command":"x","env":{"PORT":80,"ON":true}}}}}`:               "a: x ON=true PORT=80",
	`{"mcp":{"a":{"type":"local","command":["uvx","p"],"environment":{"A":"b"}}}}`:                    "a: uvx p A=b",
	`{"MCPServers":{"a":{"Command":"x","disabled":true},"b":{"serverUrl":"https://h/mcp"}}}`:          "a: x; off; b: https://h/mcp streamable-http",
	"\"mcpServers\": {\n ...\n \"a\": {\"command\": \"cmd\", \"args\": [\"/c\", \"npx\", \"p\"]}\n},": "a: npx p",
	`"記憶": {"command": "npx -y p"},`:                                                                  "記憶: npx -y p",
	`{“servers”:` + "\u00A0" + `{“command”: “x”}}`:                                                    "servers: x",
	`{"command":"npx","args":["-y","@scope/server-memory@1.2"]}`:                                      "server-memory: npx -y @scope/server-memory@1.2",
	`{"command":"C:\\Program Files\\s.exe","args":[8080]}`:                                            `s.exe: 'C:\Program Files\s.exe' 8080`,
	`{"url":"https://mcp.example.com/sse"}`:                                                           "example.com: https://mcp.example.com/sse sse",
	`{"a":{"type":"streamableHttp","url":"http://h/sse"}}`:                                            "a: http://h/sse streamable-http",
	` https://h/mcp `: "h: https://h/mcp streamable-http",
	`uvx mcp-server-git --repository "my repo"`:     "mcp-server-git: uvx mcp-server-git --repository 'my repo'",
	`{"command":"sh","args":["-c","ok\n\u202erm"]}`: `sh: sh -c ok\n\u202erm`,
}

func TestWhatReadmesGiveIsUnderstood(t *testing.T) {
	for text, want := range pastes {
		if servers, err := parse("", text); err != nil || lines(servers) != want {
			t.Errorf("%s\ngave %q, %v\nwant %q", text, lines(servers), err, want)
		}
	}
	if servers, _ := parse(" mine ", `{"mcpServers":{"a":{"command":"x"}}}`); lines(servers) != "mine: x" {
		t.Errorf("the typed name gave %q", lines(servers))
	}
}

func TestABadPasteNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"a\": {\"command\" \"x\"}}":                         "mcp-syntax: 2:18",
		strings.Repeat("[", 60_000):                               "mcp-syntax",
		strings.Repeat(" ", maxPaste+1):                           "mcp-too-long",
		`{"mcpServers":{}}`:                                       "mcp-no-server",
		`[1]`:                                                     "mcp-no-server",
		`{"mcpServers":{"a":{"args":[]}}}`:                        "mcp-no-server: a",
		`{"command":" "}`:                                         "mcp-bad-entry: command",
		`{"command":"x","args":[{}]}`:                             "mcp-bad-entry: Args",
		`{"url":"file:///etc"}`:                                   "mcp-bad-entry: url",
		`{"url":"https://h","type":"ws"}`:                         "mcp-bad-entry: type",
		`{"url":"https://h","headers":{"A":"b\nC: d"}}`:           "mcp-bad-entry: headers: A",
		`{"command":"x","env":{"TOKEN":"${input:github_token}"}}`: "mcp-placeholder: ${input:github_token}",
	} {
		if _, err := parse("", text); err == nil || !strings.HasPrefix(err.Error(), want) || api.AsError(err).Field != api.FieldDefinition {
			t.Errorf("%.60s gave %v, want %s", text, err, want)
		}
	}
}

func TestAMangledPasteIsRefusedOrSurvivesTheConfig(t *testing.T) {
	random, texts, accepted := rand.New(rand.NewPCG(1, 2)), slices.Sorted(maps.Keys(pastes)), 0
	for range 3000 {
		text, donor := []rune(texts[random.IntN(len(texts))]), []rune(texts[random.IntN(len(texts))])
		at, from := random.IntN(len(text)), random.IntN(len(donor))
		text = slices.Replace(text, at, min(len(text), at+random.IntN(4)), donor[from:min(len(donor), from+random.IntN(4))]...)
		servers, _ := parse("", string(text))
		for name, d := range servers {
			concealed, secrets := d.conceal(fingerprint)
			doc := config.Doc{}
			write(doc, name, nil, launcher{"/clawx", "/home"}.entry(concealed))
			if back := read(doc.Object("mcp", "servers", name)).reveal(func(id string) string { return secrets[id] }); back.text() != d.text() {
				t.Fatalf("%s\nwent in as %s\nand came out as %s", string(text), d.text(), back.text())
			}
			accepted++
		}
	}
	if accepted < 300 {
		t.Errorf("only %d were accepted", accepted)
	}
}

func TestSecretsLeaveTheConfigAndAllElseStays(t *testing.T) {
	var doc config.Doc
	if err := json.Unmarshal([]byte(`{"mcp":{"servers":{
		"local": {"command":"npx","note":"mine","connectionTimeoutMs":9,
			"env":{"GH":"hush1","DB_PASSWORD":"/hush2","FILE":"/data/x.json","PORT":80,"FROM":"${MY_KEY}"},
			"args":["--api-key","hush3","--token=hush4","postgres://u:hush5@db/x","--header","X-Id: hush6","--port","1","/tmp/plain"]},
		"remote": {"url":"https://h/mcp?k=hush7","headers":{"Authorization":"Bearer hush8"}},
		"open": {"url":"https://h/mcp"}}}}`), &doc); err != nil {
		t.Fatal(err)
	}
	secrets := Protect(doc, fingerprint, "/old/clawx", "/old")
	if err := (config.Seed{Resolver: []string{"/new/clawx", "secret", "--home", "/new"}}).Apply(doc); err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(doc)
	if strings.Contains(string(text), "hush") || strings.Contains(string(text), "/old") || len(secrets) != 8 {
		t.Errorf("the config is %s, and the secrets are %v", text, secrets)
	}
	servers, all := doc.Object("mcp", "servers"), map[string]definition{}
	for name := range servers {
		all[name] = read(servers.Object(name))
	}
	want := "local: npx --api-key •••• --token=•••• postgres://•••• --header •••• --port 1 /tmp/plain DB_PASSWORD=•••• FILE=/data/x.json FROM=${MY_KEY} GH=•••• PORT=80; " +
		"open: https://h/mcp sse; remote: https://h/•••• Authorization: ••••sse"
	if got := lines(all); got != want || servers.String("local", "note") != "mine" || all["local"].ConnectionTimeoutMs != 9 || servers.Object("open").UsesLauncher() {
		t.Errorf("the servers are %s\nin %s", got, text)
	}
}

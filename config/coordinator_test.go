package config

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/go-hclog"
	"go.uber.org/goleak"

	"clawx/config/secrets"
	"clawx/config/store"
	"clawx/gateway"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// profile is a coordinator on a folder of its own, with no Gateway until a test gives it one.
type profile struct {
	*Coordinator
	t        *testing.T
	dir      string
	conn     gateway.Caller
	attached bool
	dropped  []int64
}

func newProfile(t *testing.T, text string) *profile {
	p := &profile{t: t, dir: t.TempDir()}
	db, err := store.Open(filepath.Join(p.dir, "clawx.db"))
	p.check(err)
	log := hclog.NewNullLogger()
	vault, err := secrets.Open(secrets.Options{Store: db, Kind: secrets.Memory, Log: log, Seen: func(string) {}, Loaded: func() {}})
	p.check(err)
	t.Cleanup(func() {
		vault.Close()
		db.Close()
	})
	p.Coordinator = New(Options{
		Path: filepath.Join(p.dir, "openclaw.json"), Store: db, Vault: vault, Log: log,
		Link:             func() (gateway.Caller, bool) { return p.conn, p.attached },
		DroppingComments: func(id int64) { p.dropped = append(p.dropped, id) },
	})
	if text != "" {
		p.write("openclaw.json", text)
	}
	return p
}

func (p *profile) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *profile) write(name, text string) {
	p.check(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o644))
}

func (p *profile) text() string {
	text, err := readText(p.options.Path)
	p.check(err)
	return text
}

func (p *profile) want(compact string) {
	p.t.Helper()
	if got := strings.Join(strings.Fields(p.text()), ""); got != compact {
		p.t.Errorf("the file holds\n%s\nwant\n%s", got, compact)
	}
}

func (p *profile) set(value any, path ...string) error {
	return p.Update(p.t.Context(), "test", func(doc Doc) error {
		doc.Set(value, path...)
		return nil
	})
}

func noChange(Doc) error { return nil }

func TestHandWrittenFileKeepsAllButItsComments(t *testing.T) {
	const original = "\uFEFF// work account\r\n{\r\n  zeta: 'a<b', 研究員: {key: \"${LAB_KEY}\"}, /* here */ meta: {n: 0x10,},\r\n}"
	p := newProfile(t, original)
	p.check(p.set("a<b", "zeta"))
	if p.text() != original || p.dropped != nil {
		t.Fatal("a change that alters nothing was written")
	}
	p.check(errors.Join(p.set(1, "alpha"), p.set(2, "alpha")))
	p.want(`{"zeta":"a<b","研究員":{"key":"${LAB_KEY}"},"meta":{"n":16},"alpha":2}`)
	if info, _ := os.Stat(p.options.Path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 || len(p.dropped) != 1 {
		t.Fatalf("mode %v, told of comments %d times", info.Mode(), len(p.dropped))
	}
	if p.check(p.Restore(t.Context(), p.dropped[0], noChange)); p.text() != original {
		t.Errorf("restored %q", p.text())
	}
}

func TestBrokenFileIsNamedAndLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  名前: '値', b: ?\n}":       "openclaw.json:2:15: ",
		"{a: 1,, b: 2}":               "openclaw.json:1:7: ",
		"[1]":                         "must be an object",
		strings.Repeat("{a:", 5000):   "nested more than",
		strings.Repeat("[", 5000):     "nested more than",
		strings.Repeat(" ", 5<<20):    "larger than 4 MB",
		"{$include: 'openclaw.json'}": "includes are nested",
		"{$include: 'absent.json'}":   "absent.json",
	} {
		p := newProfile(t, text)
		err := p.set(1, "a")
		if now, _ := os.ReadFile(p.options.Path); err == nil || !strings.Contains(err.Error(), want) || string(now) != text {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func TestRivalEditIsRedoneOnceAndNeverLost(t *testing.T) {
	for rivals, want := range map[int]string{1: `{"theirs":1,"ours":true}`, 2: `{theirs:2}`} {
		p := newProfile(t, "{}")
		tries := 0
		err := p.Update(t.Context(), "test", func(doc Doc) error {
			if tries++; tries <= rivals {
				p.write("openclaw.json", fmt.Sprintf("{theirs: %d}", tries))
			}
			doc.Set(true, "ours")
			return nil
		})
		if p.want(want); errors.Is(err, ErrConflict) != (rivals == 2) {
			t.Errorf("%d rivals: %v", rivals, err)
		}
	}
}

func TestSimultaneousChangesAllLand(t *testing.T) {
	p := newProfile(t, "")
	var all sync.WaitGroup
	for i := range 20 {
		all.Go(func() { _ = p.set(true, fmt.Sprint(i)) })
	}
	all.Wait()
	if doc, err := p.Read(t.Context()); len(doc) != 20 {
		t.Errorf("got %v, %v", doc, err)
	}
}

func TestChangeDuringABootWaitsBesideTheFile(t *testing.T) {
	p := newProfile(t, "{old: 1}")
	_, err := p.Launching(t.Context(), "seed", noChange)
	p.check(errors.Join(err, p.set(2, "a"), p.set(3, "b")))
	p.want("{old:1}")
	p.write("openclaw.json", "{old: 1, theirs: 4}")

	// A crash of the app does not lose it.
	next := New(p.options)
	if doc, err := next.Read(t.Context()); fmt.Sprint(doc) != "map[a:2 b:3 old:1 theirs:4]" {
		t.Errorf("got %v, %v", doc, err)
	}
	p.check(p.Exited(t.Context()))
	p.check(p.set(5, "a"))
	p.want(`{"old":1,"theirs":4,"a":5,"b":3}`)
}

func TestIncludesAreReadAndStayAsWritten(t *testing.T) {
	p := newProfile(t, `{tools: {$include: "./tools.json5"}}`)
	p.write("tools.json5", `{exec: {mode: "deny"}}`)
	p.check(p.Update(t.Context(), "test", func(doc Doc) error {
		doc.Fill("ask", "tools", "exec", "mode")
		doc.Fill(true, "tools", "fs", "workspaceOnly")
		return nil
	}))
	const want = `{"tools":{"$include":"./tools.json5","fs":{"workspaceOnly":true}}}`
	p.want(want)
	err := p.Update(t.Context(), "test", func(doc Doc) error {
		doc.Delete("tools", "exec")
		return nil
	})
	if p.want(want); !errors.Is(err, ErrIncluded) {
		t.Errorf("removing an included key: %v", err)
	}
}

func TestAttachedGatewayNeverMeansTheFile(t *testing.T) {
	p := newProfile(t, "{}")
	p.attached = true
	_, readErr := p.Read(t.Context())
	if err := p.set(1, "a"); !errors.Is(err, ErrDetached) || !errors.Is(readErr, ErrDetached) || p.text() != "{}" {
		t.Errorf("got %v and %v", readErr, err)
	}
}

func TestSeedFillsGapsAndOverridesNothing(t *testing.T) {
	p := newProfile(t, `{
		gateway: {bind: "lan", auth: {token: "mine"}}, update: "odd",
		tools: {exec: {security: "deny"}, fs: {workspaceOnly: false}, deny: ["browser"], alsoAllow: ["nodes"]},
		secrets: {providers: {clawx: {source: "exec", command: "/moved/away", timeoutMs: 1}}}}`)
	seed := Seed{Workspace: "/w", LogFile: "/l", Resolver: []string{"/here", "secret"}}
	p.check(p.Update(t.Context(), "seed", seed.Apply))
	doc, _ := p.Read(t.Context())
	for path, want := range map[string]string{
		"gateway":                 "map[auth:map[mode:token token:mine] bind:lan controlUi:map[enabled:false] mode:local]",
		"update":                  "odd",
		"tools":                   "map[alsoAllow:[nodes] deny:[browser gateway plugins sessions_spawn openclaw] exec:map[security:deny] fs:map[workspaceOnly:false]]",
		"secrets.providers.clawx": "map[args:[secret] command:/here source:exec timeoutMs:1]",
	} {
		if got := fmt.Sprint(doc.Get(strings.Split(path, ".")...)); got != want {
			t.Errorf("%s is %s", path, got)
		}
	}
	p.write("openclaw.json", "// mine\n"+p.text())
	if p.check(p.Update(t.Context(), "seed", seed.Apply)); !hasComments(p.text()) {
		t.Error("a second seeding rewrote the file")
	}
}

func TestHistoryHasNoSecretAndStillRestoresThem(t *testing.T) {
	written := []string{"hunter-one", "123:hunter-two", "hunter-three", "hunter-four", "sk-hunter-five-0123456", "hunter-six", "hunter-seven"}
	text := fmt.Sprintf(`{
		apiKey: "%s", botToken: '%s', headers: {Authorization: "Bearer %s"},
		// token: "%s", before that %s
		proxy: "http://me:%s@proxy.test", env: {LAB_KEY: "%s"},
		maxTokens: 777, id: "claude-sonnet-4-20250514", token: {id: "gateway/token"}}`,
		written[0], written[1], written[2], written[3], written[4], written[5], written[6])
	p := newProfile(t, text)
	p.check(p.set(1, "a"))
	p.write("openclaw.json", strings.TrimSuffix(text, "}")) // kept too, though it does not parse
	versions, err := p.Versions(t.Context())
	p.check(err)
	kept, _, _ := p.options.Store.ConfigText(t.Context(), versions[2].ID)
	if !strings.Contains(kept, `maxTokens: 777, id: "claude-sonnet-4-20250514", token: {id: "gateway/token"}`) {
		t.Errorf("too much was taken out of %s", kept)
	}
	for _, name := range []string{"clawx.db", "clawx.db-wal"} {
		if data, _ := os.ReadFile(filepath.Join(p.dir, name)); bytes.Contains(data, []byte("hunter")) {
			t.Errorf("%s has a secret; the version is %s", name, kept)
		}
	}
	if p.check(p.Restore(t.Context(), versions[2].ID, noChange)); p.text() != text {
		t.Errorf("restored %s", p.text())
	}
}

func TestSecretGoesWithTheLastVersionThatHadIt(t *testing.T) {
	p := newProfile(t, `{apiKey: "hunter-one"}`)
	p.check(p.set("hunter-two", "apiKey"))
	for i := range maxVersions {
		p.check(p.set(i, "count"))
	}
	versions, _ := p.Versions(t.Context())
	vault := p.options.Vault
	if want := []string{literalPrefix + vault.Fingerprint("hunter-two")}; len(versions) != maxVersions || !slices.Equal(vault.IDs(), want) {
		t.Errorf("%d versions, and the secrets %v", len(versions), vault.IDs())
	}
}

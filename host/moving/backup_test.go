package moving

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"clawx/config/store"
	"clawx/host/api"
)

func backedUp(t *testing.T) (s *Service, file string) {
	s = serve(t, in(t.TempDir(), "Zoë (R&D)"))
	workspace, _ := json.Marshal(in(s.Home, workspaceName))
	put(t, s.Home, map[string]string{
		configName: `{agents: {defaults: {workspace: ` + string(workspace) + `}}, gateway: {auth: {token: "SECRET-gate-0001"}}, channels: {whatsapp: {enabled: true}},
			models: {providers: {a: {apiKey: {source: "exec", provider: "clawx", id: "provider/a"}}, b: {apiKey: "SECRET-conf-0002"}}}} // apiKey: "SECRET-note-0003"`,
		"openclaw/.env": "MAPS_API_KEY=SECRET-env-00009", "workspace/山田.md": "hello", "workspace/.env": "K=SECRET-vault-004", "logs/app.log": "the app's", "openclaw/openclaw.json.bak": "SECRET-old-00005",
		"openclaw/credentials/whatsapp/default/creds.json": "SECRET-qr-000006", "openclaw/credentials/telegram-allowFrom.json": "[1]",
	})
	inUse(t, in(s.Home, sharedName), `CREATE TABLE config_machine_state (state_key TEXT, value_json TEXT); CREATE TABLE device_auth_tokens (token TEXT);
		INSERT INTO device_auth_tokens VALUES ('SECRET-device-07');
		INSERT INTO config_machine_state VALUES ('authProfiles.store', '{"profiles": {"o": {"type": "oauth", "provider": "openai", "refresh": "SECRET-oauth-008"}}}')`)
	check(t, s.Runtime.Vault().Set(t.Context(), "provider/a", "SECRET-vault-004"))
	check(t, s.Store.SaveDraft(t.Context(), store.Draft{Key: "k", Text: "half a thought", Files: in(s.Home, "pasted/a.png") + "\x00"}))
	file, err := s.BackUp(t.Context(), t.TempDir(), quietly)
	check(t, err)
	return s, file
}

func TestABackupHasNoSecretAndRestoresAtAnotherPath(t *testing.T) {
	first, file := backedUp(t)
	s := serve(t, t.TempDir())
	id, err := s.Restore(t.Context(), file, quietly)
	check(t, err)
	dir := in(shelf(s.Home), id)
	restored := contents(t, dir)
	holdsNone(t, restored, "SECRET-", "the app's")
	holdsNone(t, map[string]string{configName: restored[configName]}, "Zoë")
	if restored["workspace/山田.md"] != "hello" || restored["openclaw/credentials/telegram-allowFrom.json"] != "[1]" {
		t.Errorf("files are missing from %v", slices.Collect(maps.Keys(restored)))
	}
	if got := ask(t, in(dir, databaseName), `SELECT text || ' ' || CAST(files AS TEXT) FROM drafts`); !strings.HasPrefix(got, "half a thought "+in(s.Home, "pasted/a.png")) {
		t.Errorf("the draft is %q", got)
	}
	const profileID = `SELECT value ->> 'profile' FROM settings WHERE key = 'keychain'`
	if was := ask(t, in(first.Home, databaseName), profileID); was == "" || was == ask(t, in(dir, databaseName), profileID) {
		t.Error("the two profiles share their entries in the keychain")
	}

	s = serve(t, dir)
	check(t, s.EnterKeys(t.Context(), map[string]string{"provider/a": " new\n", "provider/b": "", "gateway/token": "not asked for"}))
	arrival, err := s.Arrival(t.Context())
	check(t, err)
	if !slices.Equal(arrival.Keys, []api.MissingKey{{ID: "env/MAPS_API_KEY", Label: "MAPS_API_KEY"}, {ID: "provider/b", Label: "providers.b.apiKey"}}) || !slices.Equal(arrival.SignIns, []string{"openai", "whatsapp"}) ||
		!slices.Equal(arrival.Masked, []string{"workspace/.env"}) || s.Runtime.Vault().Get("provider/a") != "new" || s.Runtime.Vault().Get("gateway/token") != "" {
		t.Errorf("the report is %+v", arrival)
	}
}

// The file was written by the first release of the format, and every later one must read it.
func TestABackupOfFormatOneRestores(t *testing.T) {
	s := serve(t, t.TempDir())
	here, _ := os.Getwd()
	id, err := s.Restore(t.Context(), in(here, "testdata/format-1.zip"), quietly)
	if check(t, err); contents(t, in(shelf(s.Home), id))["workspace/山田.md"] != "hello" {
		t.Error("a file is missing")
	}
}

// forge returns a backup with a good checksum, whose manifest and entries were changed.
func forge(t *testing.T, file string, change func(*manifest), added ...string) []byte {
	a, err := openArchive(t.Context(), file, quietly)
	check(t, err)
	defer a.file.Close()
	var out bytes.Buffer
	w := newArchiveWriter(&out)
	for _, entry := range a.entries {
		check(t, w.Copy(entry))
	}
	for _, name := range added {
		name, target, isLink := strings.Cut(name, " -> ")
		info, _ := fs.Lstat(fstest.MapFS{"f": {Mode: map[bool]fs.FileMode{true: fs.ModeSymlink}[isLink]}}, "f")
		check(t, w.add(name, info, func(to io.Writer) error {
			_, err := io.WriteString(to, target)
			return err
		}))
	}
	change(&a.manifest)
	check(t, w.finish(a.manifest))
	return out.Bytes()
}

func TestADamagedBackupIsRefusedBeforeAnythingIsTouched(t *testing.T) {
	_, file := backedUp(t)
	good, err := os.ReadFile(file)
	check(t, err)
	around := t.TempDir()
	s, bad := serve(t, in(around, "home")), in(t.TempDir(), "bad.zip")
	before := contents(t, around)
	try := func(what string, data []byte, code api.Code) {
		t.Helper()
		check(t, os.WriteFile(bad, data, 0o600))
		if _, err := s.Restore(t.Context(), bad, quietly); !api.HasCode(err, code) {
			t.Fatalf("%s: %v", what, err)
		}
	}
	for at := 0; at < len(good); at += 1 + min(at, len(good)-at)/40 {
		flipped := bytes.Clone(good)
		flipped[at] ^= 1
		try("a flipped bit", flipped, api.CodeBackupDamaged)
		try("a cut", good[:at], api.CodeBackupDamaged)
	}
	try("more at the end", append(bytes.Clone(good), 0), api.CodeBackupDamaged)
	var foreign bytes.Buffer
	check(t, zip.NewWriter(&foreign).Close())
	try("another zip", foreign.Bytes(), api.CodeBackupDamaged)
	for _, entries := range [][]string{
		{"../out"},
		{"workspace/../../../out"},
		{in(around, "out")},
		{"clawx.lock"},
		{"secrets.json"},
		{"workspace/山田.md"},
		{"workspace/l -> " + around, "workspace/l/out"},
		{"openclaw/agents -> " + around},
		{"workspace-2 -> " + around},
	} {
		try(entries[0], forge(t, file, func(*manifest) {}, entries...), api.CodeBackupDamaged)
	}
	try("a newer format", forge(t, file, func(m *manifest) { m.Format++ }), api.CodeBackupNewer)
	try("a newer OpenClaw", forge(t, file, func(m *manifest) { m.OpenClaw = "2026.10.1" }), api.CodeBackupNewer)
	if !maps.Equal(before, contents(t, around)) {
		t.Error("something was written")
	}
	check(t, os.WriteFile(bad, forge(t, file, func(*manifest) {}, "workspace/more"), 0o600))
	_, err = s.Inspect(t.Context(), bad)
	check(t, err)
}

func TestABackupThatDoesNotFinishLeavesTheOldFile(t *testing.T) {
	s, file := backedUp(t)
	folder := in(file, "..")
	put(t, folder, map[string]string{"thesis.pdf": "years of work"})
	before := contents(t, folder)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := s.BackUp(ctx, file, func(p api.MoveProgress) {
		if p.Done > 0 {
			cancel()
		}
	})
	if cancel(); !api.HasCode(err, api.CodeMoveCancelled) {
		t.Errorf("cancelling gave %v", err)
	}
	for _, place := range []string{in(folder, "thesis.pdf"), in(s.Home, "workspace/b.zip")} {
		if _, err := s.BackUp(t.Context(), place, quietly); !api.HasCode(err, api.CodeBackupPlace) {
			t.Errorf("%s: %v", place, err)
		}
	}
	if !maps.Equal(before, contents(t, folder)) || len(contents(t, shelf(s.Home))) > 0 {
		t.Error("files have changed")
	}
}

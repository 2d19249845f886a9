package secrets

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/hashicorp/go-hclog"
	"go.uber.org/goleak"

	"clawx/config/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func openVault(t *testing.T, dir string, kind Kind) *Vault {
	t.Helper()
	db, err := store.Open(filepath.Join(dir, "clawx.db"))
	if err != nil {
		t.Fatal(err)
	}
	v, err := Open(Options{
		Store: db, File: filepath.Join(dir, "secrets.json"), Kind: kind, Log: hclog.NewNullLogger(), Seen: func(string) {}, Loaded: func() {},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		v.Close()
		db.Close()
	})
	return v
}

func TestFileOutlastsTheRunAndMemoryDoesNot(t *testing.T) {
	for kind, want := range map[Kind]string{File: "two", Memory: ""} {
		dir := t.TempDir()
		v := openVault(t, dir, kind)
		for _, err := range []error{v.Set(t.Context(), "a", "one"), v.Set(t.Context(), "b", "two"), v.Delete(t.Context(), "a")} {
			if err != nil || v.Get("b") != "two" {
				t.Fatal(err)
			}
		}
		next := openVault(t, dir, kind)
		if <-next.Settled(); next.Get("a") != "" || next.Get("b") != want {
			t.Errorf("%s: the next run has %v", kind, next.IDs())
		}
		info, err := os.Stat(filepath.Join(dir, "secrets.json"))
		if (err == nil) != (kind == File) || err == nil && runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", kind, info, err)
		}
	}
}

func TestKeptValueYieldsToAStoredOne(t *testing.T) {
	dir := t.TempDir()
	if err := openVault(t, dir, File).Set(t.Context(), "device", "stored"); err != nil {
		t.Fatal(err)
	}
	v := openVault(t, dir, File)
	v.Keep("device", "made up")
	if <-v.Settled(); v.Get("device") != "stored" {
		t.Errorf("got %q", v.Get("device"))
	}
}

func TestDamagedFileIsNeverOverwritten(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "secrets.json")
	_ = os.WriteFile(file, []byte(`{"a": "one"`), 0o600)
	err := openVault(t, dir, File).Set(t.Context(), "b", "two")
	if text, _ := os.ReadFile(file); err == nil || string(text) != `{"a": "one"` {
		t.Errorf("%v, and the file holds %s", err, text)
	}
}

func TestKindFromEnv(t *testing.T) {
	t.Setenv("CLAWX_SECRET_STORE", " File\r")
	if kind, err := KindFromEnv(); kind != File || err != nil {
		t.Errorf("got %q, %v", kind, err)
	}
	t.Setenv("CLAWX_SECRET_STORE", "fiel")
	if _, err := KindFromEnv(); err == nil {
		t.Error("a misspelt store was accepted")
	}
}

func TestMask(t *testing.T) {
	if short, long := Mask("123456789012"), Mask("abcd56789wxyz"); short != "••••" || long != "abcd••••wxyz" {
		t.Errorf("got %q and %q", short, long)
	}
}

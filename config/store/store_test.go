package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func openAt(t *testing.T, file string) *Store {
	t.Helper()
	s, err := Open(file)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestSettingSurvivesReopeningInAnAwkwardFolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "Zoë 山田 (R&D) 100% #1", "clawx.db")
	const key Setting[[]string] = "names"
	s := openAt(t, file)
	if got, err := key.Get(t.Context(), s); got != nil || err != nil {
		t.Errorf("unset: %v, %v", got, err)
	}
	if err := key.Set(t.Context(), s, []string{"研究員"}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{file, file + "-wal"} {
		if info, err := os.Stat(name); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	s.Close()
	if got, err := key.Get(t.Context(), openAt(t, file)); err != nil || len(got) != 1 || got[0] != "研究員" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestNewerSchemaIsRefused(t *testing.T) {
	file := filepath.Join(t.TempDir(), "clawx.db")
	s := openAt(t, file)
	if _, err := s.db.Exec(`INSERT INTO migrations VALUES ('999_future')`); err != nil {
		t.Fatal(err)
	}
	s.Close()
	if _, err := Open(file); !errors.Is(err, ErrNewerSchema) {
		t.Errorf("got %v", err)
	}
}

func TestFullDatabaseSaysSoAndKeepsWhatItHad(t *testing.T) {
	s := openAt(t, filepath.Join(t.TempDir(), "clawx.db"))
	const key Setting[string] = "note"
	_, err := s.db.Exec(`PRAGMA max_page_count = 1`) // no more than it has
	if err := errors.Join(err, key.Set(t.Context(), s, "short")); err != nil {
		t.Fatal(err)
	}
	err = key.Set(t.Context(), s, strings.Repeat("long", 10_000))
	if kept, _ := key.Get(t.Context(), s); !IsFull(err) || kept != "short" {
		t.Errorf("%v, and it holds %.10q", err, kept)
	}
}

func TestHistoryKeepsTheNewestAndTheLastGoodVersion(t *testing.T) {
	s := openAt(t, filepath.Join(t.TempDir(), "clawx.db"))
	for i := range 20 {
		id, _, err := s.AddConfigVersion(t.Context(), ConfigVersion{Time: time.Now(), Text: fmt.Sprint(i / 2)}, 3)
		if i < 4 {
			err = errors.Join(err, s.MarkConfigGood(t.Context(), id))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	versions, _ := s.ConfigVersions(t.Context())
	var texts []string
	for _, version := range versions {
		text, _, _ := s.ConfigText(t.Context(), version.ID)
		texts = append(texts, text)
	}
	if fmt.Sprint(texts) != "[9 8 7 1]" {
		t.Errorf("kept %v", texts)
	}
	if _, _, err := s.ConfigText(t.Context(), 1); !errors.Is(err, ErrNoVersion) {
		t.Errorf("a dropped version: %v", err)
	}
}

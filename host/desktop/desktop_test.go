package desktop

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clawx/host/api"
)

func TestOnlyPlainWebAddressesOpen(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.test/a?b=c": true, " HTTP://example.test ": true,
		"file:///notes.txt": false, "javascript:alert(1)": false, "--help": false,
		"https://name:secret@example.test": false, "https://": false,
	} {
		if _, err := webAddress(address); (err == nil) != want {
			t.Errorf("%q: got %v, want accepted = %v", address, err, want)
		}
	}
}

func TestFoldersReadsPathsAsTyped(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	work := filepath.Join(home, "仕事 (R&D)")
	for _, dir := range []string{"a", ".hidden"} {
		if err := os.MkdirAll(filepath.Join(work, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(work, "file"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, typed := range []string{work, " " + work + "/ \n", `"` + work + `"`, "~/仕事 (R&D)"} {
		list, err := Service{}.Folders(t.Context(), typed)
		want := []api.Folder{{Name: "a", Path: filepath.Join(work, "a")}}
		if err != nil || list.Path != work || list.Parent != home || !slices.Equal(list.Children, want) {
			t.Errorf("%q: got %+v, %v", typed, list, err)
		}
	}
	if _, err := (Service{}).Folders(t.Context(), "~/gone"); !api.HasCode(err, "folder-unreadable") {
		t.Errorf("a missing folder gave %v", err)
	}
}

func TestFetchImageStopsAtItsLimit(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(make([]byte, maxImageBytes+len(r.URL.RawQuery)))
	}))
	defer server.Close()
	if data, err := (Service{}).FetchImage(t.Context(), server.URL); err != nil || len(data) != maxImageBytes {
		t.Errorf("at the limit: %d bytes, %v", len(data), err)
	}
	if _, err := (Service{}).FetchImage(t.Context(), server.URL+"?x"); err == nil || !strings.Contains(err.Error(), "20 MB") {
		t.Errorf("one byte more: %v", err)
	}
}

func TestExcerptIsOneValidLine(t *testing.T) {
	if got := excerpt(" a\x00b\r\n\n<i>c\xff "); got != "a b <i>c\uFFFD" {
		t.Errorf("got %q", got)
	}
	if got := excerpt(strings.Repeat("字", 500)); got != strings.Repeat("字", maxNoticeRunes)+"…" {
		t.Errorf("got %q", got)
	}
}

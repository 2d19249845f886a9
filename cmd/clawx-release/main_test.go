package main

import (
	"encoding/base64"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"clawx/host/update/feed"
)

func TestAFeedListsTheSmallPackagesOfItsVersion(t *testing.T) {
	dir := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{
		"clawx-2.0.0-beta.1-linux-amd64.tar.gz", "clawx-2.0.0-beta.1-windows-amd64-setup.exe", "clawx-2.0.0-beta.1-darwin-arm64.dmg",
		"clawx-2.0.0-beta.1-linux-arm64.deb", "clawx-full-2.0.0-beta.1-linux-arm64.tar.gz", "clawx-1.0.0-linux-arm64.tar.gz", "notes",
	} {
		check(os.WriteFile(filepath.Join(dir, name), []byte("\uFEFFa\r\nb"), 0o600))
	}
	var public strings.Builder
	check(run([]string{"keygen", filepath.Join(dir, "key")}, &public))
	if run([]string{"keygen", filepath.Join(dir, "key")}, io.Discard) == nil {
		t.Error("a key was overwritten")
	}
	args := []string{"feed", "-version", "v2.0.0-beta.1", "-notes", filepath.Join(dir, "notes"), "-base", "https://files.test/v2/", dir}
	if t.Setenv(keyVariable, public.String()); run(args, io.Discard) == nil {
		t.Error("the public key signed")
	}
	private, err := os.ReadFile(filepath.Join(dir, "key"))
	check(err)
	t.Setenv(keyVariable, string(private))
	if run([]string{"feed", "-version", "3.0.0", dir}, io.Discard) == nil {
		t.Error("a feed with no package was written")
	}
	check(run(args, io.Discard))
	text, err := os.ReadFile(filepath.Join(dir, "beta.json"))
	check(err)
	key, err := base64.StdEncoding.DecodeString(public.String())
	check(err)
	release, err := feed.Verify(text, key, "beta")
	check(err)
	if windows := release.Packages["windows-amd64"]; len(release.Packages) != 3 || release.Notes != "a\nb" || windows.Size != 7 ||
		windows.URL != "https://files.test/v2/clawx-2.0.0-beta.1-windows-amd64-setup.exe" {
		t.Errorf("the release is %+v", release)
	}
}

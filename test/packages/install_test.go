//go:build linux

// Package packages tests the ways to install the app. With the tag "installers", it puts what is in
// dist in a clean Debian root and under Wine: "make test-installers" runs that, as root.
package packages

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if flag.Parse(); !testing.Short() {
		m.Run()
	}
}

func TestMakeInstallAndUninstall(t *testing.T) {
	prefix := filepath.Join(t.TempDir(), "Zoë 山田 (R&D)")
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	output := func(name string, args ...string) string {
		t.Helper()
		out, err := exec.Command(name, args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s %q: %v\n%s", name, args, err, out)
		}
		return string(out)
	}
	output("make", "-C", "../..", "install", "PREFIX="+prefix)
	if got := output(filepath.Join(prefix, "bin/clawx"), "--version"); !strings.HasPrefix(got, "clawx ") {
		t.Errorf("the program says %q", got)
	}
	for file, want := range map[string]string{
		"share/applications/clawx.desktop":         "\nExec=\"" + prefix + "/lib/clawx/clawx\"\n",
		"share/icons/hicolor/48x48/apps/clawx.png": "PNG",
		"lib/clawx/NOTICES.txt":                    "fyne.io/fyne/v2",
	} {
		if content, err := os.ReadFile(filepath.Join(prefix, file)); !strings.Contains(string(content), want) {
			t.Errorf("%s lacks %q: %v", file, want, err)
		}
	}
	output("make", "-C", "../..", "uninstall", "PREFIX="+prefix)
	if left := output("find", prefix, "!", "-type", "d"); left != "" {
		t.Errorf("left behind:\n%s", left)
	}
}

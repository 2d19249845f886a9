//go:build unix

package config

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A limit on file size fails a write half way, as a full disk does, and needs no privilege.
func TestFullDiskLosesNothing(t *testing.T) {
	// The limit binds the whole process, so the test gets one of its own.
	if os.Getenv("CONFIG_TEST_ALONE") == "" {
		alone := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		alone.Env = append(os.Environ(), "CONFIG_TEST_ALONE=1")
		if output, err := alone.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		return
	}
	const original = "{a: 1}"
	p := newProfile(t, original)
	_, err := p.Versions(t.Context())
	p.check(err)
	var unlimited syscall.Rlimit
	p.check(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &unlimited))
	whileFull := func(size int) error {
		p.check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: unlimited.Max}))
		defer func() { p.check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &unlimited)) }()
		return p.set(strings.Repeat(".", size), "b")
	}

	if err := whileFull(200); err == nil || p.text() != original {
		t.Errorf("with no room for the file: %v, and it holds %q", err, p.text())
	}
	// The file would fit, but the edit that it replaces could not be kept.
	p.write("openclaw.json", "{a: 2} // mine")
	if err := whileFull(1); err == nil || p.text() != "{a: 2} // mine" {
		t.Errorf("with no room for the history: %v, and the file holds %q", err, p.text())
	}

	p.check(p.set(3, "b"))
	versions, _ := p.Versions(t.Context())
	if litter, _ := filepath.Glob(filepath.Join(p.dir, ".clawx*")); len(versions) != 3 || len(litter) > 0 {
		t.Errorf("versions %v, litter %v", versions, litter)
	}
}

func TestLinkedFileStaysALink(t *testing.T) {
	p := newProfile(t, "")
	p.write("dotfile", "{}")
	p.check(os.Symlink("dotfile", p.options.Path))
	p.check(p.set(1, "a"))
	p.want(`{"a":1}`)
	if _, err := os.Readlink(p.options.Path); err != nil {
		t.Error(err)
	}
}

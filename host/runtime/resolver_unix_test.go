//go:build unix

package runtime

import (
	"os"
	"path/filepath"
	"testing"
)

func TestResolverIsOneThatOpenClawTrusts(t *testing.T) {
	root := realPath(t.TempDir())
	s := newService(t, root)
	program := s.options.Resolver
	s.options.Resolver = filepath.Join(root, "link")
	check(t, os.Symlink(program, s.options.Resolver))
	if got, err := s.trustedResolver(); got != program || err != nil {
		t.Errorf("behind a link: %s, %v", got, err)
	}
	check(t, os.Chmod(program, 0o775))
	for _, build := range []string{"first build", "a later build"} {
		write(t, program, build)
		got, err := s.trustedResolver()
		check(t, err)
		info, _ := os.Stat(got)
		if text, _ := os.ReadFile(got); string(text) != build || !isOwnAndPrivate(got, info) {
			t.Errorf("when others can write it: %s holds %q", got, text)
		}
	}
}

func TestLinkDoesNotHideAnUnsafeWorkspace(t *testing.T) {
	root := t.TempDir()
	s := newService(t, root)
	shortcut := filepath.Join(t.TempDir(), "shortcut")
	check(t, os.Symlink(filepath.Join(root, "data"), shortcut))
	dotfiles := filepath.Dir(write(t, filepath.Join(root, "dotfiles", "claw.json"), "{}"))
	check(t, os.Mkdir(s.StateDir(), 0o700))
	check(t, os.Symlink(filepath.Join(dotfiles, "claw.json"), s.configPath()))
	for _, folder := range []string{shortcut, dotfiles} {
		if s.CheckWorkspace(folder) == nil {
			t.Errorf("%s was accepted", folder)
		}
	}
}

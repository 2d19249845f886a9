package runtime

import (
	"path/filepath"
	"testing"
)

func TestResolverOutsideTheUsersFolderIsCopied(t *testing.T) {
	root := realPath(t.TempDir())
	t.Setenv("USERPROFILE", root)
	s := newService(t, root)
	if got, err := s.trustedResolver(); got != s.options.Resolver || err != nil {
		t.Errorf("inside: %s, %v", got, err)
	}
	s.options.Resolver = write(t, filepath.Join(t.TempDir(), "clawx.exe"), "program")
	if got, err := s.trustedResolver(); got != filepath.Join(s.options.Home, "bin", "clawx.exe") || !exists(got) || err != nil {
		t.Errorf("outside: %s, %v", got, err)
	}
}

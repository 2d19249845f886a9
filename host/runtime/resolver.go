package runtime

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func (s *Service) resolverCopy() string { return filepath.Join(s.path("bin"), programName) }

// trustedResolver returns a path to the resolver that OpenClaw will run. It wants no link, and a
// file that only this user owns and can write, so a system-wide install is copied to the profile.
func (s *Service) trustedResolver() (string, error) {
	path, err := filepath.EvalSymlinks(s.options.Resolver)
	var info os.FileInfo
	if err == nil {
		info, err = os.Stat(path)
	}
	if err != nil {
		return "", fmt.Errorf("ClawX was moved or removed while it ran; start it again: %w", err)
	}
	copied := s.resolverCopy()
	if isOwnAndPrivate(path, info) {
		return filepath.Abs(path)
	}
	if have, err := os.Stat(copied); err == nil && isOwnAndPrivate(copied, have) && have.Size() == info.Size() && have.ModTime().Equal(info.ModTime()) {
		return copied, nil
	}
	partial := copied + ".partial"
	defer os.Remove(partial)
	if err := errors.Join(os.MkdirAll(filepath.Dir(copied), 0o700), copyFile(path, partial, 0o700)); err != nil {
		return "", err
	}
	return copied, errors.Join(os.Chtimes(partial, info.ModTime(), info.ModTime()), os.Rename(partial, copied))
}

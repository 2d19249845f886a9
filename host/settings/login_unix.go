//go:build unix

package settings

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// launchesAtLogin is false for an entry that starts another copy, or one that has moved.
func launchesAtLogin(program string) bool {
	path, _, _ := loginFile(program)
	content, _ := os.ReadFile(path) // with no file, nothing is launched
	return strings.Contains(string(content), loginCommand(program))
}

func launchAtLogin(program string, on bool) error {
	path, content, err := loginFile(program)
	if err != nil {
		return err
	}
	if !on {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}

//go:build unix

package settings

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

func launchesAtLogin() bool {
	path, _, err := loginFile("")
	if err == nil {
		_, err = os.Stat(path)
	}
	return err == nil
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

package moving

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	goruntime "runtime"

	"clawx/config"
	"clawx/host/api"
)

// meter returns a function that adds up bytes, and reports each hundredth of total.
func meter(step api.MoveStep, total int64, report func(api.MoveProgress)) func(bytes int64) {
	var done, reported int64
	report(api.MoveProgress{Step: step, Total: total})
	return func(bytes int64) {
		if done += bytes; done-reported > total/100 {
			reported = done
			report(api.MoveProgress{Step: step, Done: min(done, total), Total: total})
		}
	}
}

// create makes a new file with the permissions and the time of info. It is always its owner's to write.
func create(path string, info fs.FileInfo, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()&0o755|0o600)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close(), os.Chtimes(path, info.ModTime(), info.ModTime()))
}

func makeLink(target, path string) error {
	// Windows lets few users make links, and a profile works without them.
	if err := os.Symlink(target, path); goruntime.GOOS != "windows" {
		return err
	}
	return nil
}

// copyFile passes over a file that has gone since it was listed.
func (c *copier) copyFile(ctx context.Context, path string, into func(fill func(io.Writer) error) error) (masked bool, _ error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer file.Close()
	err = into(func(to io.Writer) (err error) {
		masked, err = c.copy(ctx, to, file)
		return err
	})
	return masked, err
}

func writeFile(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}

// writeConfig writes the config of the profile in dir, with whatever secrets are left in it blanked.
func writeConfig(dir string, doc config.Doc, m *mask) error {
	text, err := json.MarshalIndent(doc, "", "  ")
	if err != nil {
		return err
	}
	m.apply(text)
	return writeFile(in(dir, configName), append(text, '\n'))
}

package desktop

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"clawx/host/api"
)

// keepPasted is how long a pasted image stays on disk, for the draft that it may be attached to.
const keepPasted = 30 * 24 * time.Hour

// ChooseFiles implements api.Desktop.
func (s Service) ChooseFiles(ctx context.Context, title string) ([]string, error) {
	paths, err := chooseFiles(ctx, title)
	if err != nil {
		return nil, &api.Error{Kind: api.Unsupported, Detail: err.Error(), Err: err}
	}
	return paths, nil
}

// Paste implements api.Desktop.
func (s Service) Paste(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	paths, picture, err := readClipboard(ctx)
	if err == nil && len(paths) == 0 && len(picture) > 0 {
		var path string
		path, err = s.keep(picture)
		paths = []string{path}
	}
	if err != nil {
		return nil, clipboardError(err)
	}
	return paths, nil
}

func (s Service) keep(picture []byte) (string, error) {
	if err := os.MkdirAll(s.PasteFolder, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(s.PasteFolder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepPasted {
			_ = os.Remove(filepath.Join(s.PasteFolder, entry.Name()))
		}
	}
	path := filepath.Join(s.PasteFolder, time.Now().Format("pasted-20060102-150405.000")+".png")
	return path, os.WriteFile(path, picture, 0o600)
}

// CopyImage implements api.Desktop.
func (s Service) CopyImage(ctx context.Context, png []byte) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if err := writeClipboard(ctx, png); err != nil {
		return clipboardError(err)
	}
	return nil
}

func clipboardError(err error) error {
	return &api.Error{Kind: api.Unsupported, Code: "clipboard", Detail: err.Error(), Err: err}
}

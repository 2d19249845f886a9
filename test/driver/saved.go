package driver

import (
	"context"
	"os"
	"path/filepath"

	"clawx/host/api"
)

// saving answers the dialog for what the window itself has written, such as an export, with a folder.
type saving struct {
	api.Files
	folder string
}

func (s saving) SaveAs(ctx context.Context, file api.FileRef, title string) (string, error) {
	if file.Source != api.FromData {
		return s.Files.SaveAs(ctx, file, title)
	}
	path := filepath.Join(s.folder, file.Name)
	return path, os.WriteFile(path, []byte(file.Reference), 0o600)
}

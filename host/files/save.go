package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"clawx/host/api"
)

// SaveAs implements api.Files.
func (s *Service) SaveAs(ctx context.Context, file api.FileRef, title string) (string, error) {
	info, err := s.Stat(ctx, file)
	if err != nil {
		return "", err
	}
	name := saveName(info.Name, file.MimeType)
	path, err := s.Desktop.ChooseSavePath(ctx, title, name)
	if err != nil {
		path, err = inDownloads(name)
	}
	if err != nil || path == "" {
		return "", saveError(err)
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	t, err := s.resolve(ctx, file) // the dialog may have been open for long
	var content io.ReadCloser
	if err == nil {
		content, err = s.content(ctx, t)
	}
	if err != nil {
		return "", err
	}
	defer content.Close()
	return path, saveError(atomic.WriteFile(path, content))
}

// saveName makes a name that every system accepts, with an extension if its type gives one.
func saveName(name, mimeType string) string {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, cmp.Or(strings.Trim(name, ". "), "file"))
	if _, known := api.FormatOf(name, ""); !known && mimeType != "" {
		mimeType, _, _ = mime.ParseMediaType(mimeType)
		if subtype, ok := strings.CutPrefix(mimeType, "image/"); ok {
			name += "." + strings.TrimSuffix(subtype, "+xml")
		}
	}
	return name
}

// inDownloads returns a path that is not yet taken.
func inDownloads(name string) (string, error) {
	home, err := os.UserHomeDir()
	folder, extension := filepath.Join(home, "Downloads"), filepath.Ext(name)
	if err == nil {
		err = os.MkdirAll(folder, 0o755)
	}
	path := filepath.Join(folder, name)
	for n := 2; err == nil; n++ {
		if _, err = os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return path, nil
		}
		path = filepath.Join(folder, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension))
	}
	return "", err
}

func saveError(err error) error {
	if err == nil {
		return nil
	}
	return &api.Error{Kind: api.Internal, Code: "file-not-saved", Detail: err.Error(), Err: err}
}

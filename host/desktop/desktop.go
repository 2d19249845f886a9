// Package desktop reaches the user's browser, file manager, folder dialog and notifications.
package desktop

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"clawx/gateway/proxy"
	"clawx/host/api"
)

const (
	maxImageBytes = 20 << 20
	callTimeout   = 30 * time.Second
)

// Service implements api.Desktop.
type Service struct {
	// LogFolder is what OpenLogFolder shows.
	LogFolder string
	// PasteFolder is where Paste keeps images.
	PasteFolder string
}

// OpenURL implements api.Desktop.
func (s Service) OpenURL(_ context.Context, address string) error {
	link, err := webAddress(address)
	if err != nil {
		return err
	}
	return openError(open(link.String()))
}

// OpenLogFolder implements api.Desktop.
func (s Service) OpenLogFolder(context.Context) error { return openError(open(s.LogFolder)) }

// ChooseFolder implements api.Desktop.
func (s Service) ChooseFolder(ctx context.Context, title string) (string, error) {
	path, err := chooseFolder(ctx, title)
	if err != nil {
		return "", &api.Error{Kind: api.Unsupported, Detail: err.Error(), Err: err}
	}
	return path, nil
}

// Folders implements api.Desktop. It leaves out what is hidden.
func (s Service) Folders(_ context.Context, dir string) (api.FolderList, error) {
	dir, err := expandHome(dir)
	var entries []os.DirEntry
	if err == nil {
		entries, err = os.ReadDir(dir)
	}
	if err != nil {
		return api.FolderList{}, &api.Error{Kind: api.Validation, Code: "folder-unreadable", Detail: err.Error(), Err: err}
	}
	list := api.FolderList{Path: dir}
	if parent := filepath.Dir(dir); parent != dir {
		list.Parent = parent
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			list.Children = append(list.Children, api.Folder{Name: entry.Name(), Path: path})
		} else if err == nil {
			list.Files = append(list.Files, api.Folder{Name: entry.Name(), Path: path})
		}
	}
	return list, nil
}

// expandHome reads a path as people type or paste it: quoted, padded, or from the home folder.
func expandHome(path string) (string, error) {
	path = strings.Trim(strings.TrimSpace(path), `"`)
	if filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, strings.TrimPrefix(path, "~")), err
}

// FetchImage implements api.Desktop.
func (s Service) FetchImage(ctx context.Context, address string) ([]byte, error) {
	link, err := webAddress(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	data, err := download(ctx, link)
	if err != nil {
		return nil, &api.Error{Kind: api.Internal, Code: "image-download", Detail: err.Error(), Err: err}
	}
	return data, nil
}

func download(ctx context.Context, link *url.URL) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := proxy.Client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", link.Host, response.Status)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxImageBytes+1))
	if len(data) > maxImageBytes {
		return nil, fmt.Errorf("it is over %d MB", maxImageBytes>>20)
	}
	return data, err
}

// webAddress refuses all but plain http(s), since the address may come from a model.
func webAddress(address string) (*url.URL, error) {
	link, err := url.Parse(strings.TrimSpace(address))
	if err != nil || (link.Scheme != "http" && link.Scheme != "https") || link.Host == "" || link.User != nil {
		return nil, &api.Error{Kind: api.Validation, Code: "not-web-address"}
	}
	return link, nil
}

func openError(err error) error {
	if err == nil {
		return nil
	}
	return &api.Error{Kind: api.Unsupported, Code: "open-failed", Detail: err.Error(), Err: err}
}

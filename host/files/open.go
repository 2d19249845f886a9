package files

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"
	"time"

	"clawx/host/api"
)

const (
	appsTimeout = 5 * time.Second
	appsLife    = 5 * time.Minute
	appsTypes   = 128
)

// programs are the extensions that some desktop runs or installs when asked to open them.
const programs = `exe com bat cmd scr pif cpl msi msp msc msix appx appinstaller application appref-ms hta lnk url scf reg
	inf chm js jse vbs vbe wsf wsh ps1 py pyw jar jnlp app command tool terminal workflow scpt pkg mpkg fileloc inetloc
	webloc desktop appimage run sh`

// Desktop is the user's file manager and apps. Paths are absolute.
type Desktop interface {
	OpenURL(ctx context.Context, url string) error
	OpenPath(path string) error
	Reveal(ctx context.Context, path string) error
	// Apps returns the apps for a file, each with an ID for Launch.
	Apps(ctx context.Context, path string) ([]api.App, error)
	Launch(ctx context.Context, appID, path string) error
	// ChooseSavePath returns "" if the user cancels, and an error where there is no dialog.
	ChooseSavePath(ctx context.Context, title, name string) (string, error)
}

func (s *Service) local(ctx context.Context, file api.FileRef) (*target, error) {
	ctx, cancel := context.WithTimeout(ctx, statTimeout)
	defer cancel()
	t, err := s.resolve(ctx, file)
	if err == nil && !t.Local {
		return t, refusal(api.CodeFileRemote)
	}
	return t, err
}

// Open implements api.Files.
func (s *Service) Open(ctx context.Context, file api.FileRef) error {
	t, err := s.local(ctx, file)
	switch {
	case t != nil && t.web != nil:
		return s.Desktop.OpenURL(ctx, t.web.String())
	case err != nil:
		return err
	}
	extension := api.Extension(api.SafeName(t.path))
	// Some file systems mark every file as executable, so the mark counts only for an unknown kind.
	if slices.Contains(strings.Fields(programs), extension) || !t.Folder && t.stat.Mode()&0o111 != 0 && (!t.known || extension == "bin" || extension == "") {
		return s.Desktop.Reveal(ctx, t.path)
	}
	return s.Desktop.OpenPath(t.path)
}

// Reveal implements api.Files.
func (s *Service) Reveal(ctx context.Context, file api.FileRef) error {
	t, err := s.local(ctx, file)
	if err != nil {
		return err
	}
	return s.Desktop.Reveal(ctx, t.path)
}

// Apps implements api.Files.
func (s *Service) Apps(ctx context.Context, file api.FileRef) ([]api.App, error) {
	t, err := s.local(ctx, file)
	if err != nil || t.Folder {
		return nil, err
	}
	kind := api.Extension(api.SafeName(t.path))
	if apps, ok := s.apps.get(kind); ok {
		return apps, nil
	}
	apps, err := s.lookUp(ctx, t.path)
	if err != nil {
		return nil, err
	}
	for i := range apps {
		apps[i].ID, apps[i].Name = opaque(apps[i].ID), api.Visible(apps[i].Name)
	}
	rank := map[bool]int{true: -1}
	slices.SortStableFunc(apps, func(a, b api.App) int {
		return cmp.Or(rank[a.Default]-rank[b.Default], strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	apps = slices.CompactFunc(apps, func(a, b api.App) bool { return a.ID == b.ID })
	s.apps.put(kind, apps)
	return apps, nil
}

func (s *Service) lookUp(ctx context.Context, path string) ([]api.App, error) {
	ctx, cancel := context.WithTimeout(ctx, appsTimeout)
	defer cancel()
	return s.Desktop.Apps(ctx, path)
}

// opaque hides an app's path from the ui.
func opaque(id string) string {
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:12])
}

// OpenWith implements api.Files.
func (s *Service) OpenWith(ctx context.Context, file api.FileRef, appID string) error {
	listed, err := s.local(ctx, file)
	if err != nil {
		return err
	}
	apps, err := s.lookUp(ctx, listed.path)
	at := slices.IndexFunc(apps, func(app api.App) bool { return opaque(app.ID) == appID })
	if at < 0 {
		return &api.Error{Kind: api.Validation, Code: "app-missing", Err: err}
	}
	switch t, err := s.local(ctx, file); { // the lookup took a while
	case err != nil:
		return err
	case t.Folder || t.path != listed.path:
		return refusal(api.CodeFileMissing)
	}
	return s.Desktop.Launch(ctx, apps[at].ID, listed.path)
}

// appCache remembers the apps of the latest file types, the oldest first.
type appCache struct {
	mu      sync.Mutex
	entries []cachedApps
}

type cachedApps struct {
	kind string
	apps []api.App
	at   time.Time
}

func (c *appCache) get(kind string) ([]api.App, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, entry := range c.entries {
		if entry.kind == kind && time.Since(entry.at) < appsLife {
			return entry.apps, true
		}
	}
	return nil, false
}

func (c *appCache) put(kind string, apps []api.App) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = append(c.entries[max(0, len(c.entries)+1-appsTypes):], cachedApps{kind, apps, time.Now()})
}

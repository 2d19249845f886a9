// Package moving imports, backs up and restores whole profiles.
//
// An import or a restore builds a complete profile in a folder of its own, keys included, while
// the one in use goes on untouched. Only Swap changes that one, and it only renames.
package moving

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/config/store"
	"clawx/host/api"
	"clawx/host/runtime"
)

// The names inside a profile.
const (
	databaseName  = "clawx.db"
	stateName     = "openclaw"
	configName    = stateName + "/openclaw.json"
	sharedName    = stateName + "/state/openclaw.sqlite"
	stampName     = stateName + ".version"
	workspaceName = "workspace"
	pastedName    = "pasted"
	secretsName   = "secrets.json"
)

// Options configure a Service.
type Options struct {
	// Home is the profile's folder, and Program this program.
	Home, Program  string
	Runtime        *runtime.Service
	Store          *store.Store
	Log            hclog.Logger
	Publish        func(api.Event)
	ChooseSavePath func(ctx context.Context, title, name string) (string, error)
	// Reopen closes the services, this one included, has Swap bring a profile in, and opens them
	// again. keys are those of that profile which no store holds.
	Reopen func(profileID string, keys map[string]string) (api.Host, error)
}

// Service implements api.Moving.
type Service struct {
	Options
	life context.Context
	end  context.CancelFunc
	// busy is held for the length of a call that writes, and guards unstored.
	busy sync.Mutex
	// unstored has the keys of the prepared profile, where the user keeps keys in memory only.
	unstored map[string]map[string]string
	swept    chan struct{}
}

var _ api.Moving = (*Service)(nil)

// New returns the service, which first clears away what an interrupted move has left.
func New(options Options) *Service {
	s := &Service{Options: options, unstored: map[string]map[string]string{}, swept: make(chan struct{})}
	s.life, s.end = context.WithCancel(context.Background())
	go func() {
		defer close(s.swept)
		entries, _ := os.ReadDir(shelf(s.Home))
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), unfinished) {
				s.discard(filepath.Join(shelf(s.Home), entry.Name()))
			}
		}
	}()
	return s
}

// Close cancels the work under way and waits for it.
func (s *Service) Close() {
	s.end()
	<-s.swept
	s.busy.Lock()
	defer s.busy.Unlock()
	s.unstored = nil
}

// work runs fn with an empty folder, one call at a time. The folder stays only if fn succeeds and
// keep is set; its name is then the id of a prepared profile.
func (s *Service) work(ctx context.Context, keep bool, fn func(ctx context.Context, dir string) error) (profileID string, err error) {
	if !s.busy.TryLock() {
		return "", refuse(api.CodeMoveBusy, "")
	}
	defer s.busy.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	<-s.swept
	if err := errors.Join(s.life.Err(), os.MkdirAll(shelf(s.Home), 0o700)); err != nil {
		return "", runtime.Failure(err)
	}
	dir, err := os.MkdirTemp(runtime.RealPath(shelf(s.Home)), unfinished)
	if err != nil {
		return "", runtime.Failure(err)
	}
	if err = fn(ctx, dir); err != nil || !keep {
		s.discard(dir)
	}
	if err != nil && ctx.Err() != nil {
		return "", refuse(api.CodeMoveCancelled, "")
	}
	return filepath.Base(dir), runtime.Failure(err)
}

func refuse(code api.Code, detail string) error {
	return &api.Error{Kind: api.Validation, Code: code, Detail: detail}
}

// typedPath reads a path as people type or paste it.
func typedPath(typed string) string {
	path := runtime.ExpandPath(strings.Trim(typed, " \t\r\n\"'"))
	if home, err := os.UserHomeDir(); err == nil && !filepath.IsAbs(path) {
		return filepath.Join(home, path)
	}
	return filepath.Clean(path)
}

// in returns the path of a name, written with slashes, inside dir.
func in(dir, name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

const backupPrefix = "clawx-backup-"

func backupName() string { return backupPrefix + time.Now().Format("2006-01-02-1504") }

// Places implements api.Moving.
func (s *Service) Places(context.Context) (places api.Places, _ error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return places, runtime.Failure(err)
	}
	if source := filepath.Join(home, ".openclaw"); exists(filepath.Join(source, "openclaw.json")) {
		places.Source = source
	}
	downloads := filepath.Join(home, "Downloads")
	entries, _ := os.ReadDir(downloads)
	var newest time.Time
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), backupPrefix) || filepath.Ext(entry.Name()) != ".zip" {
			continue
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(newest) {
			places.Backup, newest = filepath.Join(downloads, entry.Name()), info.ModTime()
		}
	}
	places.NewBackup = freeName(downloads)
	return places, nil
}

// freeName returns a path for a backup in dir that nothing has yet.
func freeName(dir string) string {
	path := filepath.Join(dir, backupName()+".zip")
	for n := 2; exists(path); n++ {
		path = filepath.Join(dir, fmt.Sprintf("%s-%d.zip", backupName(), n))
	}
	return path
}

// ChooseBackupPath implements api.Moving.
func (s *Service) ChooseBackupPath(ctx context.Context, title string) (string, error) {
	return s.ChooseSavePath(ctx, title, backupName()+".zip")
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

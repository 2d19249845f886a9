package moving

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"clawx/config/secrets"
	"clawx/config/store"
	"clawx/host/api"
	"clawx/host/runtime"
)

// Switch implements api.Moving.
func (s *Service) Switch(_ context.Context, profileID string) (api.Host, error) {
	s.busy.Lock()
	keys := s.unstored[profileID]
	s.busy.Unlock()
	return s.Reopen(filepath.Base(profileID), keys)
}

// Earlier implements api.Moving.
func (s *Service) Earlier(ctx context.Context) (profiles []api.EarlierProfile, _ error) {
	entries, _ := os.ReadDir(shelf(s.Home)) // a profile that never moved has no shelf
	for _, entry := range slices.Backward(entries) {
		millis, err := strconv.ParseInt(entry.Name(), 10, 64)
		if err != nil {
			continue
		}
		profile := api.EarlierProfile{ID: entry.Name(), Until: time.UnixMilli(millis)}
		_ = filepath.WalkDir(filepath.Join(shelf(s.Home), entry.Name()), func(_ string, file fs.DirEntry, err error) error {
			if err == nil && !file.IsDir() {
				if info, err := file.Info(); err == nil {
					profile.Bytes += info.Size()
				}
			}
			return ctx.Err()
		})
		profiles = append(profiles, profile)
	}
	return profiles, runtime.Failure(ctx.Err())
}

// Delete implements api.Moving.
func (s *Service) Delete(ctx context.Context, profileID string) error {
	defer s.Publish(api.ConfigChanged{}) // at which Settings reads its lists again
	_, err := s.work(ctx, false, func(_ context.Context, dir string) error {
		if _, err := strconv.ParseUint(profileID, 10, 64); err != nil {
			return err
		}
		// Under this name, a profile that is half deleted can never be switched to.
		return errors.Join(os.Remove(dir), os.Rename(filepath.Join(shelf(s.Home), profileID), dir))
	})
	return err
}

// discard removes an unfinished folder. While the keychain cannot be cleared of its keys, the
// database that lists them stays for the next start.
func (s *Service) discard(dir string) {
	entries, _ := os.ReadDir(dir)
	var err error
	for _, entry := range entries {
		if name := entry.Name(); name != databaseName && name != databaseName+"-wal" {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
		}
	}
	if exists(in(dir, databaseName)) {
		// A database that does not open was never given a key.
		if db, unusable := store.Open(in(dir, databaseName)); unusable == nil {
			err = errors.Join(err, secrets.Erase(s.life, db), db.Close())
		}
	}
	if err == nil {
		err = os.RemoveAll(dir)
	}
	if err != nil {
		s.Log.Warn("an unfinished profile was not removed", "folder", dir, "cause", err)
	}
}

package moving

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// The folders on the shelf. One whose name is a time, in Unix milliseconds, is an earlier profile.
const (
	// unfinished starts the name of a folder that the next start removes.
	unfinished = "unfinished-"
	leaving    = "leaving"
	entering   = "entering"
)

// shelf is the folder for every profile but the one in use.
func shelf(home string) string { return filepath.Join(home, "profiles") }

// belongs reports whether an entry of the profile's folder is the profile's own, unlike the lock,
// the logs and the caches, which are the app's.
func belongs(name string) bool {
	return isWorkspace(name) || name == pastedName || name == secretsName || name == stateName ||
		strings.HasPrefix(name, databaseName) || strings.HasPrefix(name, stateName+".")
}

// isWorkspace reports whether a name in a profile is a workspace or lies in one.
func isWorkspace(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return top == workspaceName || strings.HasPrefix(top, workspaceName+"-")
}

// rename is replaced by tests that stop a swap halfway.
var rename = os.Rename

// Swap trades the profile in home, which nothing may have open, for one on its shelf, and returns
// the id that the old one has there. A single rename decides: Recover undoes a swap that was cut
// short before it, and completes one that was cut short after.
func Swap(home, profileID string) (earlierID string, err error) {
	out := filepath.Join(shelf(home), leaving)
	if err = os.Mkdir(out, 0o700); err == nil {
		err = moveEntries(home, out)
	}
	if err == nil {
		err = rename(filepath.Join(shelf(home), profileID), filepath.Join(shelf(home), entering))
	}
	if err != nil {
		return "", errors.Join(err, Recover(home))
	}
	return complete(home)
}

// Recover must run before a profile is opened.
func Recover(home string) (err error) {
	out := filepath.Join(shelf(home), leaving)
	if exists(filepath.Join(shelf(home), entering)) {
		_, err = complete(home)
	} else if exists(out) {
		if err = moveEntries(out, home); err == nil {
			err = os.RemoveAll(out)
		}
	}
	if err != nil {
		return fmt.Errorf("finishing a change of profile: %w", err)
	}
	return nil
}

func complete(home string) (earlierID string, err error) {
	incoming := filepath.Join(shelf(home), entering)
	if err := moveEntries(incoming, home); err != nil {
		return "", err
	}
	earlierID = strconv.FormatInt(time.Now().UnixMilli(), 10)
	if err := rename(filepath.Join(shelf(home), leaving), filepath.Join(shelf(home), earlierID)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return earlierID, os.RemoveAll(incoming)
}

func moveEntries(from, to string) error {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		if err == nil && belongs(entry.Name()) {
			err = rename(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
		}
	}
	return err
}

package install

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestOnlyTheTwoNewestOpenClawsAreKept(t *testing.T) {
	dir := t.TempDir()
	for age, name := range []string{"openclaw-b", "openclaw-d", "openclaw-a", "openclaw-c", "node-24"} {
		then := time.Now().AddDate(0, -age, 0)
		err := populate(filepath.Join(dir, name), func() error { return os.Mkdir(filepath.Join(dir, name), 0o700) })
		if err != nil || os.Chtimes(filepath.Join(dir, name, markerName), then, then) != nil {
			t.Fatal(err)
		}
	}
	prune(dir)
	var left []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		left = append(left, entry.Name())
	}
	if !slices.Equal(left, []string{"node-24", "openclaw-b", "openclaw-d"}) {
		t.Errorf("left: %v", left)
	}
}

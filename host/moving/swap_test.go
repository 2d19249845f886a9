package moving

import (
	"errors"
	"maps"
	"os"
	"testing"
)

func TestASwapThatStopsAnywhereLeavesOneWholeProfileAndLosesNeither(t *testing.T) {
	old := map[string]string{"clawx.db": "old", "clawx.db-wal": "old", "secrets.json": "old", "openclaw/a": "old", "workspace-x/b": "old"}
	fresh := map[string]string{"clawx.db": "new", "openclaw/c": "new", "openclaw.version": "new", "workspace/d": "new"}
	t.Cleanup(func() { rename = os.Rename })
	for _, crashes := range []bool{false, true} {
		for allowed, finished := 0, false; !finished; allowed++ {
			home := t.TempDir()
			put(t, home, old)
			put(t, home, map[string]string{"logs/app.log": "stays"})
			put(t, in(shelf(home), "7"), fresh)
			left := allowed
			rename = func(from, to string) error {
				// After a crash nothing more happens, whereas a refusal is over once it has been made.
				if left--; left == -1 || left < 0 && crashes {
					return errors.New("stopped")
				}
				return os.Rename(from, to)
			}
			_, err := Swap(home, "7")
			finished, rename = err == nil, os.Rename
			check(t, Recover(home))

			shelved, _ := os.ReadDir(shelf(home))
			if len(shelved) != 1 {
				t.Fatalf("after %d renames the shelf has %v", allowed, shelved)
			}
			other := contents(t, in(shelf(home), shelved[0].Name()))
			check(t, os.RemoveAll(shelf(home)))
			now := contents(t, home)
			stayed := now["logs/app.log"] == "stays"
			delete(now, "logs/app.log")
			swapped, undone := maps.Equal(now, fresh) && maps.Equal(other, old), maps.Equal(now, old) && maps.Equal(other, fresh)
			if !stayed || !swapped && (!undone || finished) {
				t.Fatalf("after %d renames the profile is %v, and the other %v", allowed, now, other)
			}
		}
	}
}

func TestWhatACrashLeftIsRemovedButEarlierProfilesStay(t *testing.T) {
	home := t.TempDir()
	put(t, shelf(home), map[string]string{unfinished + "1/secrets.json": "{}", unfinished + "1/clawx.db": "half written", "1000/workspace/a": "four"})
	s := serve(t, home)
	earlier, err := s.Earlier(t.Context())
	if check(t, err); len(contents(t, shelf(home))) != 1 || len(earlier) != 1 || earlier[0].Bytes != 4 {
		t.Fatalf("the shelf has %v, listed as %v", contents(t, shelf(home)), earlier)
	}
	if s.Delete(t.Context(), "..") == nil {
		t.Error("the profile in use was deleted")
	}
	if check(t, s.Delete(t.Context(), earlier[0].ID)); len(contents(t, shelf(home))) > 0 {
		t.Error("the profile is still there")
	}
}

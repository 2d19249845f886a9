package host

import (
	"path/filepath"
	"runtime"
	"testing"
)

func TestHomeIsTheSystemsPlaceForData(t *testing.T) {
	user := filepath.Join(t.TempDir(), "Zoë 山田 (R&D)")
	for name, value := range map[string]string{"CLAWX_HOME": "", "XDG_DATA_HOME": "", "HOME": user, "LOCALAPPDATA": filepath.Join(user, "Local")} {
		t.Setenv(name, value)
	}
	want := map[string]string{"linux": ".local/share/clawx", "windows": "Local/ClawX", "darwin": "Library/Application Support/ClawX"}[runtime.GOOS]
	if home, err := Home(); home != filepath.Join(user, want) || err != nil {
		t.Errorf("got %s, %v", home, err)
	}
}

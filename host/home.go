package host

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Home returns the profile's folder: CLAWX_HOME, or else the system's place for an app's data.
func Home() (string, error) {
	if home := strings.TrimSpace(os.Getenv("CLAWX_HOME")); home != "" {
		return filepath.Abs(home)
	}
	switch runtime.GOOS {
	case "windows": // the local folder, since the data is too large to roam
		dir, err := os.UserCacheDir()
		return filepath.Join(dir, "ClawX"), err
	case "darwin":
		dir, err := os.UserConfigDir()
		return filepath.Join(dir, "ClawX"), err
	}
	user, err := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(user, ".local", "share")), "clawx"), err
}

package settings

import (
	"path/filepath"
	"testing"
)

func TestLaunchAtLoginIsOnOnlyForTheProgramThatItStarts(t *testing.T) {
	isolateLogin(t)
	installed, moved := filepath.Join(t.TempDir(), "Zoë 山田 (R&D) 100%", "clawx"), filepath.Join(t.TempDir(), "clawx")
	for _, on := range []bool{false, true, true, false} {
		if err := launchAtLogin(installed, on); err != nil || launchesAtLogin(installed) != on || launchesAtLogin(moved) {
			t.Fatalf("switched to %t: %v; on here %t, and for a moved copy %t", on, err, launchesAtLogin(installed), launchesAtLogin(moved))
		}
	}
}

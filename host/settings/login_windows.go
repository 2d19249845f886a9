package settings

import (
	"errors"
	"strings"

	"golang.org/x/sys/windows/registry"
)

const runKey = `Software\Microsoft\Windows\CurrentVersion\Run`

// runValue is also known to the uninstaller.
var runValue = "ClawX"

func loginCommand(program string) string { return `"` + program + `" --hidden` }

// launchesAtLogin is false for an entry that starts another copy, or one that has moved.
func launchesAtLogin(program string) bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer key.Close()
	command, _, _ := key.GetStringValue(runValue) // with no value, nothing is launched
	return strings.EqualFold(command, loginCommand(program))
}

func launchAtLogin(program string, on bool) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	if on {
		return key.SetStringValue(runValue, loginCommand(program))
	}
	if err := key.DeleteValue(runValue); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}

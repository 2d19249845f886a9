package settings

import "golang.org/x/sys/windows/registry"

const (
	runKey   = `Software\Microsoft\Windows\CurrentVersion\Run`
	runValue = "ClawX"
)

func launchesAtLogin() bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer key.Close()
	_, _, err = key.GetStringValue(runValue)
	return err == nil
}

func launchAtLogin(program string, on bool) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	switch {
	case on:
		return key.SetStringValue(runValue, `"`+program+`" --hidden`)
	case launchesAtLogin():
		return key.DeleteValue(runValue)
	}
	return nil
}

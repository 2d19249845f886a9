package secrets

import (
	"errors"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/godbus/dbus"

	"clawx/config/secrets/nobus"
)

// ownExecutable works even after an upgrade has replaced the file.
func ownExecutable() (string, error) { return "/proc/self/exe", nil }

// busAddress names the session bus that exists, and never one that would have to be launched.
func busAddress() string {
	if address := os.Getenv(nobus.AddressVariable); address != "" && !strings.HasPrefix(address, "autolaunch:") {
		return address
	}
	if dir := os.Getenv("XDG_RUNTIME_DIR"); dir != "" {
		return "unix:path=" + filepath.Join(dir, "bus")
	}
	return nobus.Nowhere
}

// defaultCollection names the collection that the desktop unlocks at login. The keyring library
// would otherwise make one of its own, with a password of its own.
func defaultCollection() (string, error) {
	bus, err := dbus.SessionBus()
	if err != nil {
		return "", errors.New("there is no session bus")
	}
	var collection dbus.ObjectPath
	service := bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets")
	if err := service.Call("org.freedesktop.Secret.Service.ReadAlias", 0, "default").Store(&collection); err != nil {
		return "", err
	}
	if collection == "/" {
		return "login", nil
	}
	// An object path writes other characters as _ and two hex digits.
	name := path.Base(string(collection))
	if decoded, err := url.PathUnescape(strings.ReplaceAll(name, "_", "%")); err == nil {
		name = decoded
	}
	return name, nil
}

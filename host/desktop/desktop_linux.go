package desktop

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/rymdport/portal/filechooser"
	"github.com/rymdport/portal/settings/appearance"
)

const opener = "xdg-open"

func chooseFolder(_ context.Context, title string) (string, error) {
	return chosenPath(filechooser.OpenFile("", title, &filechooser.OpenFileOptions{Directory: true}))
}

// chosenPath returns the path of the first URI that a dialog gave.
func chosenPath(chosen []string, err error) (string, error) {
	if err != nil || len(chosen) == 0 {
		return "", err
	}
	link, err := url.Parse(chosen[0])
	if err != nil {
		return "", err
	}
	return link.Path, nil
}

func notify(ctx context.Context, title, body string) error {
	bus, err := dbus.SessionBus()
	if err != nil {
		return err
	}
	const service = "org.freedesktop.Notifications"
	server := bus.Object(service, "/org/freedesktop/Notifications")
	var capabilities []string
	if err := server.CallWithContext(ctx, service+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return err
	}
	if slices.Contains(capabilities, "body-markup") {
		body = html.EscapeString(body)
	}
	return server.CallWithContext(ctx, service+".Notify", 0,
		"ClawX", uint32(0), "clawx", title, body, []string{}, map[string]dbus.Variant{}, int32(-1)).Err
}

// Prepare must come before any use of the session bus. Where the user has none, it keeps the D-Bus
// library from launching one, which would outlive the app along with all that it activates.
func Prepare() {
	const variable = "DBUS_SESSION_BUS_ADDRESS"
	if os.Getenv(variable) != "" {
		return
	}
	runtimeDir := cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprint("/run/user/", os.Getuid()))
	os.Setenv(variable, "unix:path="+dbus.EscapeBusAddressValue(filepath.Join(runtimeDir, "bus")))
}

// ColorScheme returns "dark" or "light" as the desktop prefers, and "light" if it does not say so
// at once.
func ColorScheme() string {
	answer := make(chan appearance.ColorScheme, 1)
	go func() {
		scheme, _ := appearance.GetColorScheme()
		answer <- scheme
	}()
	select {
	case scheme := <-answer:
		if scheme == appearance.Dark {
			return "dark"
		}
	case <-time.After(50 * time.Millisecond):
	}
	return "light"
}

func hasTray(ctx context.Context) bool {
	bus, err := dbus.SessionBus()
	var owned bool
	return err == nil && bus.BusObject().
		CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&owned) == nil && owned
}

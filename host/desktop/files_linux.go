package desktop

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"

	"github.com/godbus/dbus/v5"
	"github.com/rymdport/portal/filechooser"

	"clawx/host/api"
)

// reveal opens the file's folder where no file manager offers to select it.
func reveal(ctx context.Context, path string) error {
	const service = "org.freedesktop.FileManager1"
	address := url.URL{Scheme: "file", Path: path}
	if bus, err := dbus.SessionBus(); err == nil && bus.Object(service, "/org/freedesktop/FileManager1").
		CallWithContext(ctx, service+".ShowItems", 0, []string{address.String()}, "").Err == nil {
		return nil
	}
	return open(filepath.Dir(path))
}

func apps(context.Context, string) ([]api.App, error) { return nil, nil }

func launch(context.Context, string, string) error { return errors.ErrUnsupported }

func chooseSavePath(_ context.Context, title, name string) (string, error) {
	return chosenPath(filechooser.SaveFile("", title, &filechooser.SaveFileOptions{CurrentName: name}))
}

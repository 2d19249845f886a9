package desktop

import (
	"context"
	"net/url"
	"strings"

	"github.com/rymdport/portal/filechooser"

	"clawx/host/desktop/selection"
)

func chooseFiles(_ context.Context, title string) ([]string, error) {
	chosen, err := filechooser.OpenFile("", title, &filechooser.OpenFileOptions{Multiple: true})
	return localPaths(chosen), err
}

func localPaths(uris []string) (paths []string) {
	for _, uri := range uris {
		if link, err := url.Parse(strings.TrimSpace(uri)); err == nil && link.Scheme == "file" && (link.Host == "" || link.Host == "localhost") {
			paths = append(paths, link.Path)
		}
	}
	return paths
}

func readClipboard(ctx context.Context) (paths []string, picture []byte, err error) {
	list, err := selection.Read(ctx, "text/uri-list")
	if paths = localPaths(strings.Split(string(list), "\n")); err == nil && len(paths) == 0 {
		picture, err = selection.Read(ctx, "image/png")
	}
	return paths, picture, err
}

func writeClipboard(_ context.Context, png []byte) error { return selection.Offer("image/png", png) }

package desktop

import (
	"context"

	"clawx/host/api"
)

// OpenPath shows a file in its system app, or a folder in the file manager.
func (s Service) OpenPath(path string) error { return openError(open(path)) }

// Reveal shows a file, selected, in the file manager.
func (s Service) Reveal(ctx context.Context, path string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return openError(reveal(ctx, path))
}

// Apps returns the apps that open a file, each with an ID for Launch. On Linux there are none.
func (s Service) Apps(ctx context.Context, path string) ([]api.App, error) { return apps(ctx, path) }

// Launch opens a file in one of its Apps.
func (s Service) Launch(ctx context.Context, appID, path string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return openError(launch(ctx, appID, path))
}

// ChooseSavePath asks where to save a file. It returns "" if the user cancels.
func (s Service) ChooseSavePath(ctx context.Context, title, name string) (string, error) {
	return chooseSavePath(ctx, title, name)
}

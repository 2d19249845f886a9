// Package api is everything the window and the command line can ask of the host.
//
// A method that takes a context may block, and has a deadline of its own. A method without one
// touches only memory and is safe on the ui goroutine; work that it starts is reported by events.
// Returned values are snapshots that nobody changes afterwards.
package api

import "context"

// Host is the set of services. Pass a page only those it needs.
type Host struct {
	Management
	Events        Events
	Runtime       Runtime
	Gateways      Gateways
	ConfigHistory ConfigHistory
	Providers     Providers
	Secrets       Secrets
	Chats         Chats
	Conversations Conversations
	Files         Files
	Preferences   Preferences
	Desktop       Desktop
	Moving        Moving
	Updates       Updates
}

// Desktop reaches the rest of the user's desktop.
type Desktop interface {
	// OpenURL shows an http(s) address in the browser and refuses any other.
	OpenURL(ctx context.Context, url string) error
	// OpenLogFolder shows the logs in the file manager.
	OpenLogFolder(ctx context.Context) error
	// ChooseFolder asks for a folder with the system's dialog. It returns "" if the user cancels,
	// and an Unsupported error where the desktop has no such dialog.
	ChooseFolder(ctx context.Context, title string) (string, error)
	// ChooseFiles is ChooseFolder for any number of files.
	ChooseFiles(ctx context.Context, title string) ([]string, error)
	// Paste returns the paths of the files on the clipboard, or of a copy of its image, or nothing.
	Paste(ctx context.Context) ([]string, error)
	CopyImage(ctx context.Context, png []byte) error
	// Folders lists what is directly inside dir, or inside the home folder if dir is "".
	Folders(ctx context.Context, dir string) (FolderList, error)
	// FetchImage downloads an http(s) image that the user clicked.
	FetchImage(ctx context.Context, url string) ([]byte, error)
	// Notify shows a system notification. Title and body stay plain text.
	Notify(ctx context.Context, title, body string) error
	// HasTray reports whether the desktop would show a tray icon now.
	HasTray(ctx context.Context) bool
}

// FolderList is one level of the file system.
type FolderList struct {
	// Parent is "" at the root.
	Path, Parent string
	Children     []Folder
	Files        []Folder
}

// Folder is an entry of a FolderList.
type Folder struct {
	Name, Path string
}

package api

import (
	"context"
	"image"
)

// Files opens what a conversation refers to. Every call resolves its reference afresh, so an
// earlier success grants nothing.
type Files interface {
	// Stat describes a file without reading it. An error means that it is unavailable.
	Stat(ctx context.Context, file FileRef) (FileInfo, error)
	// Thumbnail decodes an image to at most side pixels each way, and no more than MaxThumbnail.
	Thumbnail(ctx context.Context, file FileRef, side int) (Thumbnail, error)
	// PNG returns an image at its full size, for the clipboard.
	PNG(ctx context.Context, file FileRef) ([]byte, error)
	// Preview decodes a file. Language is the window's, and picks the code page of legacy text.
	Preview(ctx context.Context, file FileRef, language string) (*Preview, error)
	// SaveAs asks where to put a copy and returns its path, or "" if the user cancels.
	// Where the desktop has no such dialog, the copy goes to the Downloads folder.
	SaveAs(ctx context.Context, file FileRef, title string) (string, error)
	// Open shows a local file in its system app, a folder in the file manager, and a web address
	// in the browser. A program is revealed, never run.
	Open(ctx context.Context, file FileRef) error
	// Reveal shows a local file in the file manager.
	Reveal(ctx context.Context, file FileRef) error
	// Apps lists the apps that open a local file: the default first, the rest by name.
	Apps(ctx context.Context, file FileRef) ([]App, error)
	// OpenWith opens a local file in one of its Apps.
	OpenWith(ctx context.Context, file FileRef, appID string) error
	// Tree lists a chat's workspace.
	Tree(ctx context.Context, session FileSession) (FileTree, error)
	// OpenWorkspace shows a chat's workspace in the file manager.
	OpenWorkspace(ctx context.Context, session FileSession) error
}

// MaxThumbnail is the longest side of a Thumbnail.
const MaxThumbnail = 512

// FileSession names one load of a chat.
type FileSession struct {
	Key        string
	Generation int
}

// FileRef is how the ui holds a file. It is comparable, and confers no access.
type FileRef struct {
	FileSession
	Source    FileSource
	Reference string
	// Name and MimeType are what the sender declared, if anything.
	Name, MimeType string
}

// FileSource says what a FileRef's Reference is.
type FileSource int

// The sources.
const (
	FromAttachment FileSource = iota // a path, a file: URI or a web address, as it was given
	FromArtifact                     // the id of a Gateway artifact
	FromWorkspace                    // a path from the workspace root, with forward slashes
	FromSkill                        // the name of a skill; of the session, only the agent in Key counts
	FromData                         // the content itself, which needs no session
	FromUser                         // the absolute path of a file that the user just picked, likewise
)

// FileInfo describes an available file.
type FileInfo struct {
	// Name is safe to show. Location is where it is, for display only, and may be "".
	Name, Location string
	// Size is -1 where unknown.
	Size   int64
	Format Format
	// Local is set for a file or folder of this computer, which can be opened and revealed.
	Local, Folder bool
	Action        FileAction
}

// FileAction is what a click on a file should do.
type FileAction int

// The actions.
const (
	ActionPreview FileAction = iota
	ActionOpen               // Files.Open
	ActionSave               // Files.SaveAs
)

// Thumbnail is a small copy of an image.
type Thumbnail struct {
	Pixels *image.RGBA
	// Size is that of the original.
	Size image.Point
}

// App is a program that can open a file.
type App struct {
	// ID means something only to OpenWith.
	ID, Name string
	Default  bool
	// Icon may be nil.
	Icon *image.RGBA
}

// FileTree is the content of a workspace.
type FileTree struct {
	// Location is the root, for display only.
	Location string
	// Entries has each folder followed by what it holds, folders first and then by name.
	Entries []TreeEntry
	// Truncated is set where TreeDepth or TreeEntries left something out.
	Truncated bool
}

// The limits of a FileTree.
const (
	TreeDepth   = 6
	TreeEntries = 5000
)

// TreeEntry is a file or folder of a FileTree.
type TreeEntry struct {
	// Path is a Reference for FromWorkspace.
	Path, Name string
	// Depth is 0 directly inside the root.
	Depth  int
	Folder bool
}

// Why a file is unavailable.
const (
	CodeFileStale    Code = "file-stale"
	CodeFileRefused  Code = "file-refused"
	CodeFileOutside  Code = "file-outside"
	CodeFileMissing  Code = "file-missing"
	CodeFileRemote   Code = "file-remote"
	CodeFileNotPlain Code = "file-not-plain"
	CodeFileTooLarge Code = "file-too-large"
)

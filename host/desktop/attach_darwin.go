package desktop

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

func lines(s string) []string { return strings.FieldsFunc(s, func(r rune) bool { return r == '\n' }) }

func chooseFiles(ctx context.Context, title string) ([]string, error) {
	out, err := appleScript(ctx, `set paths to ""
	try
		activate
		repeat with chosen in (choose file with prompt (item 1 of argv) with multiple selections allowed)
			set paths to paths & POSIX path of chosen & linefeed
		end repeat
	on error number -128
	end try
	return paths`, title)
	return lines(out), err
}

// withScratch passes use the path of a file in a folder that is removed afterwards.
func withScratch(use func(path string) error) error {
	dir, err := os.MkdirTemp("", "clawx")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return use(filepath.Join(dir, "image.png"))
}

func readClipboard(ctx context.Context) (paths []string, picture []byte, err error) {
	err = withScratch(func(path string) error {
		out, err := appleScript(ctx, `if (clipboard info for «class furl») is not {} then return POSIX path of (the clipboard as «class furl»)
		try
			set picture to the clipboard as «class PNGf»
		on error
			return ""
		end try
		set target to open for access POSIX file (item 1 of argv) with write permission
		write picture to target
		close access target
		return ""`, path)
		paths = lines(out)
		picture, _ = os.ReadFile(path) // there is none unless the clipboard had an image
		return err
	})
	return paths, picture, err
}

func writeClipboard(ctx context.Context, png []byte) error {
	return withScratch(func(path string) error {
		if err := os.WriteFile(path, png, 0o600); err != nil {
			return err
		}
		_, err := appleScript(ctx, "set the clipboard to (read POSIX file (item 1 of argv) as «class PNGf»)", path)
		return err
	})
}

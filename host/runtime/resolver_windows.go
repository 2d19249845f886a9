package runtime

import "os"

const programName = "clawx.exe"

// isOwnAndPrivate goes by the user's own folder. Elsewhere, as on a second drive, access lists
// usually let every user write.
func isOwnAndPrivate(path string, _ os.FileInfo) bool {
	home, err := os.UserHomeDir()
	return err == nil && within(home, path)
}

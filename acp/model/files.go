package model

// FileChange is what the tools of one turn declared that they did to one file.
type FileChange struct {
	// Path is relative to the workspace's root, with forward slashes.
	Path  string
	State FileState
	// Added and Removed count lines. Both are 0 when the tools gave no text.
	Added, Removed int
	// Diff sets the old text beside the new. It is empty when the tools gave no text.
	Diff []DiffLine
}

// FileState is what became of a file in a turn.
type FileState string

// The states of a file.
const (
	FileCreated  FileState = "created"
	FileModified FileState = "modified"
	FileDeleted  FileState = "deleted"
)

// DiffLine is one line of a side-by-side diff.
type DiffLine struct{ Old, New DiffSide }

// DiffSide is half of a DiffLine. Number is 0 where that side has no line.
type DiffSide struct {
	Number int
	Text   string
}

// Changed reports whether the two sides differ.
func (l DiffLine) Changed() bool {
	return l.Old.Number == 0 || l.New.Number == 0 || l.Old.Text != l.New.Text
}

package api

import (
	"context"
	"time"
)

// Moving imports, backs up and restores whole profiles. Import and Restore only prepare a profile
// beside the one in use, and Switch then trades the two. The long calls end when their context does.
type Moving interface {
	// Places says where to look, or to write, unless the user says otherwise.
	Places(ctx context.Context) (Places, error)
	// Survey says what an import of an OpenClaw state folder would bring.
	Survey(ctx context.Context, folder string) (Contents, error)
	// Import fails with CodeSecretStoreNeeded, before it copies anything, until Secrets has a store.
	Import(ctx context.Context, folder string, fullAccess bool, report func(MoveProgress)) (profileID string, err error)

	// ChooseBackupPath asks with the system's dialog, like Desktop.ChooseFolder.
	ChooseBackupPath(ctx context.Context, title string) (string, error)
	// BackUp writes the profile, less its secrets, to a file, and returns the path of that.
	BackUp(ctx context.Context, file string, report func(MoveProgress)) (string, error)
	// Inspect checks every byte of a backup, and says what it holds.
	Inspect(ctx context.Context, file string) (Contents, error)
	Restore(ctx context.Context, file string, report func(MoveProgress)) (profileID string, err error)

	// Switch sets the profile in use aside, and opens a prepared or an earlier one. The services of
	// the old Host stop. With an error, the new Host is on the old profile, or zero if even that failed.
	Switch(ctx context.Context, profileID string) (Host, error)
	// Earlier lists the profiles that Switch has set aside, newest first.
	Earlier(ctx context.Context) ([]EarlierProfile, error)
	// Delete removes an earlier profile with its keys.
	Delete(ctx context.Context, profileID string) error

	// Arrival is the report of the import or restore that made this profile. It is zero for any other.
	Arrival(ctx context.Context) (Arrival, error)
	// EnterKeys stores what was typed for the Arrival's keys, by id, and passes over blanks.
	EnterKeys(ctx context.Context, typed map[string]string) error
}

// Places are the paths that the dialogs start with.
type Places struct {
	// Source is OpenClaw's usual state folder, and Backup the newest backup among the downloads.
	// Each is "" if there is none.
	Source, Backup string
	NewBackup      string
}

// Contents sums up a profile. It is part of the backup format.
type Contents struct {
	// Path is the folder or the file that was read.
	Path      string   `json:"-"`
	Chats     int      `json:"chats"`
	Agents    []string `json:"agents"`
	Providers []string `json:"providers"`
	Skills    int      `json:"skills"`
	Channels  []string `json:"channels"`
	Tasks     int      `json:"tasks"`
	Bytes     int64    `json:"bytes"`
	// Made is when a backup was written.
	Made time.Time `json:"made,omitzero"`
	// FullAccess is set where an agent may run commands without asking.
	FullAccess bool `json:"fullAccess"`
	// Outside lists the agents' folders that lie elsewhere. An import copies them, and a backup does not.
	Outside []string `json:"outside,omitempty"`
}

// MoveProgress says how far a long call has got. The ui shows "moving.step.<step>".
type MoveProgress struct {
	Step MoveStep
	// Done of Total is in bytes. Total is 0 for a step that cannot tell.
	Done, Total int64
}

// MoveStep is a part of a long call.
type MoveStep string

// The steps.
const (
	StepReading    MoveStep = "reading"
	StepCopying    MoveStep = "copying"
	StepInstalling MoveStep = "installing"
	StepConverting MoveStep = "converting"
	StepFinishing  MoveStep = "finishing"
)

// EarlierProfile is a profile that was set aside.
type EarlierProfile struct {
	ID    string
	Until time.Time
	Bytes int64
}

// Arrival tells what an import or a restore has brought, and what is left to do. It is stored as JSON.
type Arrival struct {
	Time     time.Time `json:"time"`
	Restored bool      `json:"restored,omitempty"`
	Contents Contents  `json:"contents"`
	// The channels, tasks and background work that an import has paused.
	Channels []string `json:"channels,omitempty"`
	Tasks    []string `json:"tasks,omitempty"`
	Switches []Switch `json:"switches,omitempty"`
	// Keys are those that the profile needs and does not have at present.
	Keys []MissingKey `json:"keys,omitempty"`
	// SignIns names the providers and channels to sign in to again.
	SignIns []string `json:"signIns,omitempty"`
	// SpareKeys names the keys that were left behind, since a provider takes only one.
	SpareKeys []string `json:"spareKeys,omitempty"`
	// Masked names the files in a workspace in which a key was blanked out.
	Masked []string `json:"masked,omitempty"`
}

// MissingKey is a secret to enter again. Label says where it is used, in the config's words.
type MissingKey struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// The causes for which a move fails.
const (
	CodeNoSource      Code = "no-source"
	CodeSourceOverlap Code = "source-overlap"
	CodeSourceOutside Code = "source-outside"
	CodeSourceNewer   Code = "source-newer"
	CodeNotConverted  Code = "not-converted"
	CodeNoBackup      Code = "no-backup"
	CodeBackupDamaged Code = "backup-damaged"
	CodeBackupNewer   Code = "backup-newer"
	CodeBackupPlace   Code = "backup-place"
	CodeMoveBusy      Code = "move-busy"
	CodeMoveCancelled Code = "move-cancelled"
	CodeSwitchFailed  Code = "switch-failed"
)

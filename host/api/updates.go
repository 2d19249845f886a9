package api

import "context"

// Updates finds, downloads and installs newer versions of the app. Each step is asked for by the
// user, except for one check after the start.
type Updates interface {
	Status() UpdateStatus
	// Check and Download do nothing while one of them is under way. UpdateChanged tells how they go.
	Check()
	Download()
	// Install puts the downloaded version in place, and asks the app to quit and start again.
	Install(ctx context.Context) error
}

// UpdateState is how far an update has got.
type UpdateState string

// The states of an update.
const (
	UpdatesOff        UpdateState = "off" // this build has no feed
	UpdateIdle        UpdateState = "idle"
	UpdateChecking    UpdateState = "checking"
	UpToDate          UpdateState = "current"
	UpdateAvailable   UpdateState = "available"
	UpdateDownloading UpdateState = "downloading"
	UpdateDownloaded  UpdateState = "downloaded"
	UpdateFailed      UpdateState = "error"
)

// UpdateStatus is the state with what belongs to it.
type UpdateStatus struct {
	State UpdateState
	// Version and Notes are those of the newer release, once one is known. They outlast a failed download.
	Version, Notes string
	// Done and Size are bytes of the download.
	Done, Size int64
	// ByHand is set where the app must not or cannot replace itself, and says why.
	ByHand Code
	Err    *Error
}

// UpdateChanged reports each change of the status.
type UpdateChanged struct{}

// UpdateFound says that a check has found a newer version.
type UpdateFound struct{}

func (UpdateChanged) event() {}
func (UpdateFound) event()   {}

// The causes for which an update fails, or is left to the user.
const (
	CodeUpdateUnreachable Code = "update-unreachable"
	CodeUpdateUntrusted   Code = "update-untrusted"
	CodeUpdateCut         Code = "update-cut"
	CodeUpdateDamaged     Code = "update-damaged"
	CodeUpdateNotApplied  Code = "update-not-applied"
	CodeUpdateManaged     Code = "update-managed"
	CodeUpdateInPlace     Code = "update-in-place"
	CodeUpdateNoPackage   Code = "update-no-package"
)

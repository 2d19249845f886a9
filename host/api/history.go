package api

import (
	"context"
	"time"
)

// ConfigHistory keeps every version of the config of the app's own Gateway. It works in any state
// of that Gateway.
type ConfigHistory interface {
	// Versions lists them, newest first. The first is the config as it is now.
	Versions(ctx context.Context) ([]ConfigVersion, error)
	// Diff shows what a version changed in the one before it. Secrets appear as placeholders.
	Diff(ctx context.Context, versionID int64) ([]DiffHunk, error)
	// Restore makes a version the config again, as a new version. If the Gateway had failed to
	// start, it is started.
	Restore(ctx context.Context, versionID int64) error
}

// ConfigVersion is one state of the config.
type ConfigVersion struct {
	ID   int64
	Time time.Time
	// Cause is "outside", "seed", "restore" or what was changed, such as "provider". The ui shows "config.cause.<cause>".
	Cause string
	// Good is true once a Gateway has run on this version.
	Good bool
}

// DiffHunk is a run of changed lines with their neighbours.
type DiffHunk []DiffLine

// DiffLine is one line of a DiffHunk.
type DiffLine struct {
	// Old and New number the line in each version. Old is 0 for an added line, New for a removed one.
	Old, New int
	Text     string
}

// ConfigChanged says that ConfigHistory.Versions or Gateways.Settings would now answer differently.
type ConfigChanged struct{}

func (ConfigChanged) event() {}

// CodeSecretLost means that a version cannot be restored, because a secret in it is gone.
const CodeSecretLost Code = "secret-lost"

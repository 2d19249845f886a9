//go:build !linux

package desktop

// ColorScheme returns "", since the toolkit knows what this system prefers.
func ColorScheme() string { return "" }

// Prepare has nothing to do on this system.
func Prepare() {}

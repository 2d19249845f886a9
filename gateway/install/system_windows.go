package install

import (
	"context"

	"golang.org/x/sys/windows"
)

const (
	nodeBinary = "node.exe"
	errNoSpace = windows.ERROR_DISK_FULL
)

// shellPath has nothing to add: Windows gives every program the user's PATH.
func shellPath(context.Context) string { return "" }

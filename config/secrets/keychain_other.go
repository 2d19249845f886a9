//go:build !linux

package secrets

import (
	"os"

	"clawx/config/secrets/nobus"
)

func ownExecutable() (string, error) { return os.Executable() }

func busAddress() string { return nobus.Nowhere }

func defaultCollection() (string, error) { return "", nil }

// Package quiet silences the standard logger before Fyne is initialised, which its import path
// ensures. Under a C locale, Fyne would otherwise complain on the stderr of every subcommand.
package quiet

import (
	"io"
	"log"
)

func init() { log.SetOutput(io.Discard) }

//go:build unix

package runtime

import (
	"os"
	"syscall"
)

const programName = "clawx"

func isOwnAndPrivate(_ string, info os.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid() && info.Mode().Perm()&0o022 == 0
}

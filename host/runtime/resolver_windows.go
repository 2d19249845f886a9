package runtime

import "os"

// isOwnAndPrivate leaves the judgement of access lists to OpenClaw.
func isOwnAndPrivate(os.FileInfo) bool { return true }

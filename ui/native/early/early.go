// Package early sets what Fyne reads from the environment while it initialises. Go initialises
// packages in the order of their paths once their imports are done, so this one may import only os.
package early

import "os"

// Fyne holds a widget that has left the screen, with its textures, for a minute by default. It
// sweeps up to 10 s after a paint, so less than that would take visible ones too.
func init() { os.Setenv("FYNE_CACHE", "15s") }

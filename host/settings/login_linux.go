package settings

import (
	"os"
	"path/filepath"
	"strings"
)

// loginFile returns the XDG autostart entry.
func loginFile(program string) (path, content string, err error) {
	dir, err := os.UserConfigDir()
	// A value is unescaped twice: once as a string, and once as an argument.
	quoted := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`, "\n", `\n`).Replace(program)
	return filepath.Join(dir, "autostart", "clawx.desktop"), "[Desktop Entry]\nType=Application\nName=ClawX\nIcon=clawx\nExec=\"" + quoted + "\" --hidden\n", err
}

package settings

import (
	"os"
	"path/filepath"
	"strings"
)

// loginFile returns the XDG autostart entry.
func loginFile(program string) (path, content string, err error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "autostart", "clawx.desktop"), "[Desktop Entry]\nType=Application\nName=ClawX\nIcon=clawx\n" + loginCommand(program) + "\n", err
}

func loginCommand(program string) string {
	// A value is unescaped twice: once as a string, and once as an argument.
	quoted := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`, "\n", `\n`).Replace(program)
	return `Exec="` + quoted + `" --hidden`
}

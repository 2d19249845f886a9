package settings

import (
	"html"
	"os"
	"path/filepath"
)

// loginFile returns the launch agent.
func loginFile(program string) (path, content string, err error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, "Library", "LaunchAgents", "app.clawx.login.plist"), `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>app.clawx.login</string>
<key>ProgramArguments</key><array><string>` + html.EscapeString(program) + `</string><string>--hidden</string></array>
<key>RunAtLoad</key><true/>
</dict></plist>
`, err
}

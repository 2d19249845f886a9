package settings

import (
	"html"
	"os"
	"path/filepath"
)

// loginFile returns the launch agent. Without its last keys, launchd would throttle the app, and kill
// the new version that an update starts.
func loginFile(program string) (path, content string, err error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, "Library", "LaunchAgents", "app.clawx.login.plist"), `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>app.clawx.login</string>
<key>ProgramArguments</key><array>` + loginCommand(program) + `</array>
<key>RunAtLoad</key><true/>
<key>ProcessType</key><string>Interactive</string>
<key>AbandonProcessGroup</key><true/>
</dict></plist>
`, err
}

func loginCommand(program string) string {
	return "<string>" + html.EscapeString(program) + "</string><string>--hidden</string>"
}

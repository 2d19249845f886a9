//go:build long

package pages

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
)

// The plugin comes from the npm registry. Its account is pointed at a server of the test's own.
func TestInstallingAChannelPlugin(t *testing.T) {
	// The test has a home folder of its own, but the registry is the user's.
	if home, err := os.UserHomeDir(); err == nil && os.Getenv("NPM_CONFIG_USERCONFIG") == "" {
		t.Setenv("NPM_CONFIG_USERCONFIG", filepath.Join(home, ".npmrc"))
	}
	u := start(t)
	pid := u.awaitGateway()
	u.open("channels", "Add a channel")
	u.Fill("Search", "irc")
	u.Click("IRC")
	u.See("@openclaw/irc")
	u.Click("Install")
	u.patiently("the form", func() bool { return u.Shows("<Host") || u.Shows("[Install]") })
	u.See("<Host", "<Nick", "unencrypted")
	u.Screenshot("irc")
	u.Press(fyne.KeyEscape)
	u.Click("IRC")
	u.Fill("Host", "127.0.0.1")
	u.Fill("Port", strings.TrimPrefix(u.telegram.URL, "http://127.0.0.1:"))
	u.Fill("Nick", "clawx")
	u.submit("Save")
	u.Click("Delete")
	u.submit("Delete")
	u.Click("IRC")
	if u.See("@openclaw/irc"); u.awaitGateway() != pid {
		t.Error("the Gateway was replaced")
	}
}

func TestTheDoctorFindsAndRepairs(t *testing.T) {
	u := start(t)
	u.awaitGateway()
	u.open("settings", "Developer mode")
	u.Click("Developer mode")
	u.Click("Run Doctor")
	u.patiently("the findings", func() bool { return u.Shows("Exit code") })
	u.Screenshot("doctor")
	// The scripted providers have their key in the config.
	if u.See("Needs attention", "plaintext secret", "doctor --lint --json"); strings.Count(u.Screen(), "bound to loopback") != 1 {
		t.Error("the loopback bind is not in the raw output alone")
	}
	u.Press(fyne.KeyEscape)

	u.Click("Fix")
	u.Click("Fix")
	u.patiently("the repair", func() bool { return u.Shows("Exit code") })
	u.Screenshot("doctor-fix")
	u.See("Exit code 0", "doctor --fix")
	u.Click("Show changes")
	u.See("Repaired by the doctor", "+ ")
	u.Press(fyne.KeyEscape, fyne.KeyEscape)
	u.awaitGateway()

	u.Click("Open in browser")
	u.WaitFor("the browser", func() bool { return len(u.Desktop.Calls()) > 0 })
	if call := u.Desktop.Calls()[0]; !strings.HasPrefix(call, "open http://127.0.0.1:") || u.config().Get("gateway", "controlUi", "enabled") != true {
		t.Errorf("the Control UI is off, or the browser was asked to %s", call)
	}
}

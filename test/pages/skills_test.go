package pages

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
)

// fakeClawHub serves one skill, and points the Gateway at itself.
func fakeClawHub(t testing.TB) {
	mux := http.NewServeMux()
	hub := httptest.NewServer(mux)
	t.Cleanup(hub.Close)
	t.Setenv("CLAWHUB_URL", hub.URL)
	for path, answer := range map[string]string{
		"search":               `{"results":[{"score":1,"slug":"haiku","source":"clawhub","ownerHandle":"basho","displayName":"Haiku writer","summary":"Writes short poems.","version":"1.2.0"}]}`,
		"skills/haiku/install": `{"ok":true,"slug":"haiku","installKind":"archive","archive":{"version":"1.2.0","downloadUrl":"` + hub.URL + `/haiku.zip"}}`,
		"skills/-/security-verdicts": `{"items":[{"ok":true,"decision":"pass","reasons":[],"slug":"haiku","requestedSlug":"haiku","version":"1.2.0","requestedVersion":"1.2.0",
			"publisherHandle":"basho","overview":"Harmless.","securityAuditUrl":"` + hub.URL + `/audit","security":{"status":"clean","passed":true}}]}`,
	} {
		mux.HandleFunc("/api/v1/"+path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, answer) })
	}
	mux.HandleFunc("/haiku.zip", func(w http.ResponseWriter, _ *http.Request) {
		archive := zip.NewWriter(w)
		defer archive.Close()
		if file, err := archive.Create("SKILL.md"); err == nil {
			fmt.Fprint(file, "---\nname: haiku\ndescription: Writes short poems.\n---\nCount to seventeen.")
		}
	})
}

// addSkill is done before the Gateway is ready.
func (u *user) addSkill(*testing.T) {
	u.write("---\nname: minutes\ndescription: 議事録をまとめる\nversion: 2.0\n---\nList the decisions first.", "openclaw", "skills", "minutes", "SKILL.md")
	u.See("[Skills]")
	u.Shortcut(fyne.Key4)
	u.Fill("Search", "議事録")
	u.See("minutes", "Installed", "2.0")
	u.Click("minutes")
	u.Click("SKILL.md")
	u.See("List the decisions first.")
}

func (u *user) skills(t *testing.T) {
	offered := func() bool {
		skills, err := u.Host.Chats.Skills(t.Context(), "main")
		return err == nil && strings.Contains(fmt.Sprint(skills), "{minutes ")
	}
	u.open("skills", "Find skills", "Needs setup")
	u.Screenshot("skills")
	u.Fill("Search", "MINUTES 議事録")
	u.Click("Enable minutes")
	u.See("Off 1")
	u.WaitFor("the skill to go", func() bool { return !offered() })
	u.Click("Enable minutes")
	u.See("Off 0")
	u.WaitFor("the skill to return", offered)

	u.Click("Find skills")
	u.Fill("Search ClawHub", "poem")
	u.Press(fyne.KeyReturn)
	u.Click("Haiku writer")
	u.See("http://127.0.0.1", "@basho/haiku 1.2.0")
	u.Screenshot("skill-install")
	u.submit("Install")
	u.Fill("Search", "haiku")
	u.Click("haiku")
	u.See("Workspace", "SKILL.md")
	u.Screenshot("skill-details")
	u.Click("Uninstall")
	u.submit("Uninstall")
	u.See("No matches")
	if _, err := os.Stat(filepath.Join(u.home, "workspace", "skills", "haiku")); err == nil {
		t.Error("the skill's folder is still there")
	}

	u.open("agent:main:skilled", "<Message")
	if request := u.ask("/minutes  of the launch", "of the launch"); !strings.Contains(request.Message, "minutes") || strings.HasPrefix(request.Message, "/minutes") {
		t.Errorf("the skill was not invoked: %q", request.Message)
	}
}

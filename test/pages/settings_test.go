package pages

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/loop"
)

func (u *user) settings(t *testing.T) {
	choices := func() api.Choices {
		now, err := u.Host.Settings.Get(t.Context())
		check(t, err)
		return now
	}
	u.Shortcut(fyne.KeyComma)
	for label, which := range map[string]api.Switch{"Launch at login": api.LaunchAtLogin, "Skill review": api.SkillReview} {
		for _, state := range []string{"On", "Off"} {
			u.Click(label)
			if u.See(label + ": " + state); choices().Switches[which] != (state == "On") {
				t.Errorf("%s is not %s", label, state)
			}
			u.WaitFor("the page to catch up", loop.Idle)
		}
	}
	u.Click("Full access")
	u.See("Run commands without asking?")
	u.Click("Cancel")
	u.Click("No commands")
	u.WaitFor("the mode", func() bool { return u.config().String("tools", "exec", "mode") == "deny" })
	u.Screenshot("settings")

	u.Click("Developer mode")
	u.Click("Edit config")
	raw := u.Value("openclaw.json")
	u.Paste("openclaw.json", strings.Replace(raw, `"mode": "deny"`, `"mode": "sometimes"`, 1))
	u.Click("Save")
	u.See("tools.exec.mode")
	u.Screenshot("raw-config")
	check(t, u.Host.Settings.Switch(t.Context(), api.PrivateNetwork, true))
	u.Paste("openclaw.json", strings.Replace(raw, `"mode": "deny"`, `"mode": "ask",`, 1))
	u.save("tools.exec.mode")
	if now := choices(); now.Approval != api.ApprovalAsk || !now.Switches[api.PrivateNetwork] {
		t.Errorf("the raw edit, or the change made meanwhile, is lost: %+v", now)
	}

	token, err := u.Host.Settings.Token(t.Context())
	check(t, err)
	u.Screenshot("developer")
	u.Click("Diagnostics")
	if u.See("ClawX test on", "## health", "## Chat decisions", "load.shown", "update.applied", "supplement.applied", "## clawx.log", "## openclaw.log"); u.Shows(token) || u.Shows(badToken) || u.Shows(providerKey) {
		t.Error("the diagnostics hold a secret")
	}
}

func (u *user) images(t *testing.T) {
	var picture bytes.Buffer
	check(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	painter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path != "/v1/images/generations" || r.Header.Get("Authorization") != "Bearer "+providerKey {
			http.Error(w, `{"error":{"message":"no paint for you"}}`, http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(w, `{"data":[{"b64_json":%q}]}`, base64.StdEncoding.EncodeToString(picture.Bytes()))
	}))
	defer painter.Close()
	before := fmt.Sprint(u.config()["models"])
	u.Click("Image generation")
	for _, c := range [][3]string{{"a-wrong-key-0123456789", "no paint for you", "Set endpoint"}, {providerKey, "A picture was made", "Edit"}} {
		u.Click(c[2])
		u.Fill("Base URL", painter.URL)
		u.Fill("API key", c[0])
		u.submit("Save")
		u.See(painter.URL + "/v1")
		u.choose("Test", "main")
		u.See(c[1])
	}
	u.Click("Edit")
	u.save()
	u.Click("Edit")
	u.Fill("Timeout in seconds", "60")
	u.save("image.timeoutMs")
	if accounts, _ := u.Host.Providers.Accounts(t.Context()); strings.Contains(fmt.Sprint(accounts), painter.URL) {
		t.Error("the endpoint is listed as a chat provider")
	}
	u.Click("Clear")
	u.submit("Clear")
	if after := fmt.Sprint(u.config()["models"]); after != before {
		t.Errorf("the providers went from %s to %s", before, after)
	}
}

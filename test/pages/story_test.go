package pages

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"clawx/test/harness"
)

func TestRunningEverythingWithoutATerminal(t *testing.T) {
	keepNPM(t)
	u := start(t)
	u.KeyboardOnly = true
	u.step(t, "a skill is found before the Gateway is ready", u.addSkill)
	pid := u.awaitGateway()
	u.step(t, "adding an agent", u.addAgent)
	u.step(t, "usage", u.usage)
	u.step(t, "providers", u.providers)
	u.step(t, "signing in", u.signIn)
	u.step(t, "skills", u.skills)
	u.step(t, "adding Telegram", u.addTelegram)
	u.step(t, "tasks", u.tasks)
	u.step(t, "every channel has a form", u.everyChannelHasAForm)
	u.step(t, "adding MCP servers", u.addMCPServers)
	u.step(t, "no secret is on disk", u.searchDisk)
	u.step(t, "removing MCP servers", u.removeMCPServers)
	u.step(t, "budgets", u.budgets)
	u.step(t, "a bad token", u.breakTelegram)
	u.step(t, "deleting the agent", u.deleteAgent)
	u.step(t, "settings", u.settings)
	u.step(t, "image generation", u.images)
	if now := u.awaitGateway(); now != pid {
		t.Errorf("the Gateway's pid went from %d to %d", pid, now)
	}
}

func (u *user) searchDisk(t *testing.T) {
	read := 0
	check(t, filepath.WalkDir(filepath.Dir(u.home), func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || !entry.Type().IsRegular() {
			return nil
		}
		data, _ := os.ReadFile(path)
		if read++; bytes.Contains(data, []byte(harness.TelegramToken)) || bytes.Contains(data, []byte(providerKey)) {
			t.Errorf("%s holds a secret", path)
		}
		return nil
	}))
	if read < 10 {
		t.Errorf("only %d files were searched", read)
	}
}

package pages

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/test/harness"

	"clawx/host/api"
)

const researcher = "研究員"

func (u *user) addAgent(t *testing.T) {
	u.write("Be curious.", "workspace", "SOUL.md")
	u.open("agents", "Add agent", "main", "Default", "mock/"+harness.ModelID+" (inherited)")
	u.Click("Add agent")
	u.Click("Create")
	u.See("Name", "Fill in this field")
	u.Fill("Name", " "+researcher+"　")
	u.Click("Inherit the main workspace")
	u.submit("Create")
	if soul, _ := os.ReadFile(filepath.Join(u.home, "workspace-agent", "SOUL.md")); string(soul) != "Be curious." {
		t.Errorf("the new workspace has the soul %q", soul)
	}

	u.Click(researcher)
	u.save()
	u.Click(researcher)
	u.choose("Provider", harness.Provider)
	u.Fill("Model", harness.OtherModelID)
	u.Screenshot("agent-edit")
	u.Press(fyne.KeyEscape)
	u.See("Discard your changes?")
	u.Click("Cancel")
	u.save("agent.model.primary")
	u.See(researcher, "mock/"+harness.OtherModelID)
	u.Screenshot("agents")

	_, err := u.Host.Usage.Report(t.Context(), "30d") // an answer that the Gateway would now repeat
	check(t, err)
	u.Shortcut(fyne.KeyN)
	u.Fill("Message", "@")
	u.Click(researcher)
	if request := u.ask("who is there", "who is there"); request.Model != harness.OtherModelID || !strings.Contains(string(request.Body), "Be curious.") {
		t.Errorf("the new agent asked %s, or without its soul", request.Model)
	}
}

func (u *user) deleteAgent(t *testing.T) {
	u.open("agents", "Add agent", researcher)
	u.Hover(researcher)
	u.Click("Delete")
	u.See("Its workspace moves to the trash", "workspace-agent")
	u.submit("Delete")
	u.patiently("its chats to go", func() bool {
		return !slices.ContainsFunc(u.Host.Chats.List().Chats, func(chat api.Chat) bool { return chat.AgentID != "main" })
	})
	u.SeeNo("mock/" + harness.OtherModelID)
	_, gone := os.Stat(filepath.Join(u.home, "workspace-agent"))
	_, kept := os.Stat(filepath.Join(u.home, "workspace", "SOUL.md"))
	if ids := u.config().AgentIDs(); len(ids) != 1 || gone == nil || kept != nil {
		t.Errorf("agents %v, its workspace: %v, the main one: %v", ids, gone, kept)
	}
}

package moving

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/test/harness"
)

func unzip(t *testing.T, path string) map[string][]byte {
	archive, err := zip.OpenReader(path)
	check(t, err)
	defer archive.Close()
	all := map[string][]byte{}
	for _, file := range archive.File {
		all[file.Name], _ = fs.ReadFile(archive, file.Name) // a folder has nothing to read
	}
	return all
}

func TestBackUpWipeAndRestoreElsewhere(t *testing.T) {
	u := newUser(t)
	u.model.RequireKey(mainKey)
	u.start(t, u.model.Config(), `{"hooks": {"token": "`+hookKey+`"}, "models": {"providers": {"mock": {"apiKey": "`+mainKey+`"}}}}`)
	u.awaitGateway()
	u.open("agent:main:trip", "<Message")
	// A key that is pasted into a chat is also in OpenClaw's search index, word by word.
	u.ask("keep "+mainKey+strings.Repeat(" and so on", 300)+" for Kyoto", "for Kyoto", harness.Call("write", harness.Args{"path": "kyoto.md", "content": "伏見稲荷"}))
	check(t, u.Host.Tasks.Save(t.Context(), "", api.TaskForm{}, api.TaskForm{
		Name: "New year", Prompt: "greet", AgentID: "main", Enabled: true, Schedule: api.Schedule{Kind: api.Expression, Expr: "0 9 1 1 *", Zone: "UTC"},
	}))
	u.Type("half a thought")
	u.Shortcut(fyne.KeyComma)
	u.Click("Dark")
	u.Click("Back up…")
	file := u.Value("Backup file")
	u.finish("Back up", "Backed up to")
	holdsNone(t, unzip(t, file), mainKey, mainKey[len(mainKey)-16:], harness.Key, hookKey)
	u.Quit()
	first := u.profile
	check(t, os.RemoveAll(first))

	u.start(t)
	whole, err := os.ReadFile(file)
	check(t, err)
	write(t, string(whole[:len(whole)/2]), u.folder, "cut.zip")
	u.Click("Restore a backup")
	if offered := u.Value("Backup file"); offered != file {
		t.Errorf("the wizard offers %q", offered)
	}
	u.Paste("Backup file", "~/cut.zip")
	u.finish("Next", "This file is damaged")
	u.Paste("Backup file", ` "`+file+`" `)
	u.finish("Next", "and intact")
	u.finish("Restore", "Backup restored", "Keys to enter again", "hooks.token", "providers.mock-anthropic.apiKey", "providers.mock.apiKey")
	u.Paste("providers.mock.apiKey", mainKey+"\n")
	u.finish("Save keys", "Keys still to enter: 3")
	if theme := u.Host.Preferences.Get().Theme; theme != "dark" {
		t.Errorf("the theme is %q", theme)
	}

	u.awaitGateway()
	u.open("cron", "New year")
	u.open("agent:main:trip", "Answer to for Kyoto")
	if draft := u.Value("Message"); draft != "half a thought" {
		t.Errorf("the draft is %q", draft)
	}
	u.Paste("Message", "")
	u.ask("add Nara", "add Nara", harness.Call("write", harness.Args{"path": "nara.md", "content": "鹿"}))
	own := files(t, filepath.Join(u.profile, "workspace"))
	if string(own[filepath.Join(u.profile, "workspace", "kyoto.md")])+string(own[filepath.Join(u.profile, "workspace", "nara.md")]) != "伏見稲荷鹿" {
		t.Error("the old file and the new one are not both in the restored workspace")
	}
	if _, err := os.Stat(first); err == nil {
		t.Error("something has written to the profile's old place")
	}

	// The profile that the restore displaced is still there, and so is this one after that.
	u.Shortcut(fyne.KeyComma)
	u.Click("Switch back")
	u.finish("Switch back", "Restore a backup", "[Skip")
	earlier, err := u.Host.Moving.Earlier(t.Context())
	if check(t, err); len(earlier) != 1 || len(files(t, filepath.Join(u.profile, "profiles", earlier[0].ID, "workspace"))) != len(own) {
		t.Errorf("set aside: %+v", earlier)
	}
}

package chat_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"clawx/acp/model"
	"clawx/host/api"
)

// sendAndReplay returns a message with one file as a later visit to its chat finds it.
func (a *app) sendAndReplay(key, text string, file *model.Attachment) *model.UserMessage {
	a.t.Helper()
	ended, err := a.Send(key, text, file)
	a.must(err)
	receive(a.t, ended)
	before := a.Get(key).Generation
	a.Reload(key)
	a.until("the replay", func() bool { return a.Get(key).Generation != before })
	return a.lastTurn(key).User
}

// A file travels inside its message when the Gateway is on another computer.
func TestAnEditedMessageKeepsTheFileThatItCarried(t *testing.T) {
	t.Parallel()
	a := startApp(t)
	key := a.newChat()
	message := a.sendAndReplay(key, "Read my minutes", &model.Attachment{Name: "議事録 1.txt", MimeType: "text/plain", Data: []byte("carried along")})
	if files := message.Attachments; len(files) != 1 || files[0].Name != "議事録 1.txt" || string(files[0].Data) != "carried along" {
		t.Fatalf("the replay has %+v", files)
	}
	a.must(a.Rewind(t.Context(), key, message.EntryID, "Shorten my minutes"))
	a.until("the second reply", func() bool { return len(published(a, func(e api.TurnEnded) bool { return e.Key == key })) == 2 })
	if got := scripted.Requests("Shorten my minutes")[0].Message; !strings.Contains(got, "media attached") || strings.Contains(got, "Resource link") {
		t.Errorf("the model got %q", got)
	}
}

func TestNoHistoryIsCutForAMessageWhoseFileIsGone(t *testing.T) {
	t.Parallel()
	a := startApp(t)
	key, path := a.newChat(), filepath.Join(t.TempDir(), "brief.txt")
	a.must(os.WriteFile(path, []byte("soon gone"), 0o600))
	message := a.sendAndReplay(key, "Read my brief", &model.Attachment{Name: "brief.txt", URI: "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")})
	copies, _ := filepath.Glob(filepath.Join(gw.Workspace, ".clawx", "*", "brief.txt"))
	for _, copied := range copies {
		a.must(os.Remove(copied))
	}
	if err := a.Rewind(t.Context(), key, message.EntryID, "Read it again"); !api.HasCode(err, api.CodeAttachmentGone) {
		t.Errorf("the edit gave %v", err)
	}
}

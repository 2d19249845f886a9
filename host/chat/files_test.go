package chat

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"clawx/acp/model"
	"clawx/host/api"
)

// slowTranscripts hands each read of a transcript to the test, which names the file in its answer.
type slowTranscripts struct {
	readyRuntime
	reads chan chan string
}

func (s slowTranscripts) Call(_ context.Context, _ string, _, result any) error {
	answer := make(chan string)
	s.reads <- answer
	return json.Unmarshal([]byte(`{"messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"MEDIA:`+<-answer+`"}]}`), result)
}

func TestALateReadChangesNothing(t *testing.T) {
	for name, moveOn := range map[string]func(*Conversations){
		"a new load":   func(cs *Conversations) { cs.Reload(chatKey) },
		"another chat": func(cs *Conversations) { cs.Open(""); cs.Open(chatKey) },
	} {
		t.Run(name, func(t *testing.T) {
			f, gateway := start(t, "", api.GatewayStatus{}), slowTranscripts{reads: make(chan chan string)}
			f.Runtime = gateway
			f.Conversations.Open(chatKey)
			late := <-gateway.reads
			moveOn(f.Conversations)
			<-gateway.reads <- "/current"
			f.until(func(c api.Conversation) bool { return c.Timeline.Turns[0].Supplement != nil })
			select {
			case <-f.changed:
			default:
			}
			late <- "/late"
			<-f.changed // the late read has been dealt with
			if got := f.Conversations.Get(chatKey).Timeline.Turns[0].Supplement.Attachments; len(got) != 1 || got[0].URI != "/current" {
				t.Errorf("the turn has %+v", got[0])
			}
		})
	}
}

func TestOnlyFilesFromOutsideAreCopiedAndNeverThroughALink(t *testing.T) {
	workspace, outside, elsewhere := t.TempDir(), t.TempDir(), t.TempDir()
	var files []*model.Attachment
	for _, path := range []string{filepath.Join(workspace, "in.txt"), filepath.Join(outside, "a b#%.txt")} {
		if err := os.WriteFile(path, []byte(path), 0o600); err != nil {
			t.Fatal(err)
		}
		files = append(files, &model.Attachment{URI: fileURL(path)})
	}
	files = append(files, &model.Attachment{URI: fileURL(outside)})

	link := filepath.Join(workspace, stagingFolder)
	if err := os.Symlink(elsewhere, link); err != nil {
		t.Fatal(err)
	}
	_, err := stage(workspace, files)
	if written, _ := os.ReadDir(elsewhere); !api.HasCode(err, api.CodeAttachmentNotCopied) || len(written) > 0 {
		t.Errorf("through a link: %v, and %v was written", err, written)
	}

	_ = os.Remove(link)
	staged, err := stage(workspace, files)
	if err != nil {
		t.Fatal(err)
	}
	copied := localPath(staged[1].URI)
	content, _ := os.ReadFile(copied)
	if staged[0] != files[0] || staged[2] != files[2] || !inside(workspace, copied) || string(content) != localPath(files[1].URI) {
		t.Errorf("staged %v, %v and %v", staged[0], staged[1], staged[2])
	}
}

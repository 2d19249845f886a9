package chat

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"clawx/config/store"
	"clawx/gateway"
	"clawx/gateway/transcript"
)

var (
	idleStatuses = []string{"done", "failed", "timeout", "killed", "completed", "finished", "error", "aborted", "cancelled"}
	// The Gateway makes a title from the start of a message, so this line may be cut short.
	folderLine = regexp.MustCompile(`^\[Working directory: [^\]]*\]?\s*`)
	// metadataTitle is a title that consists of the notes in front of a message.
	metadataTitle = regexp.MustCompile(`^[^:]*(\(untrusted|⟦openclaw:ctx⟧)`)
	// datedID is the title that the Gateway makes up when it has nothing to go by.
	datedID = regexp.MustCompile(`^(.{8}) \(\d{4}-\d\d-\d\d\)$`)
)

// merge returns a row brought up to date with the Gateway's.
func merge(row store.Chat, s gateway.Session, onScreen bool) store.Chat {
	wasBusy := row.Busy
	switch {
	case slices.Contains(idleStatuses, s.Status):
		row.Busy = false
	case s.HasActiveRun != nil:
		row.Busy = *s.HasActiveRun
	case s.Status == "running":
		row.Busy = true
	}
	row.Unread = !onScreen && (row.Unread || wasBusy && !row.Busy)
	row.Key, row.Workspace, row.Pinned, row.Archived = s.Key, s.Cwd, s.Pinned, s.Archived
	row.Name = cmp.Or(s.Label, automaticTitle(s.DerivedTitle, s.ID), automaticTitle(s.DisplayName, s.ID))
	// A change of name or model moves UpdatedAt too, and should not move the chat.
	row.Updated = cmp.Or(max(s.LastInteractionAt, s.LastActivityAt), s.UpdatedAt)
	if row.Channel = s.Channel; s.Channel == "webchat" {
		row.Channel = ""
	}
	if s.LastMessage != "" && !transcript.Silent(s.LastMessage) && !strings.HasPrefix(s.LastMessage, transcript.HeartbeatPoll) {
		row.HasMessages = true
	}
	return row
}

// automaticTitle returns what a person wrote of a title that the Gateway made, or "".
func automaticTitle(title, sessionID string) string {
	title = transcript.Title(folderLine.ReplaceAllString(title, ""))
	made := datedID.FindStringSubmatch(title)
	if made != nil && strings.HasPrefix(sessionID, made[1]) || metadataTitle.MatchString(title) || strings.HasPrefix(title, transcript.HeartbeatPoll) {
		return ""
	}
	return title
}

func lacksTitle(row store.Chat) bool {
	return row.Name == "" && row.Opening == "" && row.OpeningSought != row.Updated
}

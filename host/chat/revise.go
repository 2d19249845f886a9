package chat

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"clawx/acp/model"
	"clawx/gateway"
	"clawx/host/api"
)

// revision is a user's message that is to be sent again, and its place in the transcript.
type revision struct {
	Key     string `json:"sessionKey"`
	EntryID string `json:"entryId"`
	text    string
	files   []*model.Attachment
}

// revise makes every check that Send would, since no history may be cut for a message that cannot go.
func (cs *Conversations) revise(key, entryID, text string) (r revision, err error) {
	t := cs.Get(key).Timeline
	at := slices.IndexFunc(t.Turns, func(turn *model.Turn) bool { return turn.User != nil && turn.User.EntryID == entryID })
	switch {
	case t.Active() != nil:
		return r, invalid(api.CodeChatBusy)
	case at < 0 || entryID == "":
		return r, invalid(api.CodeMessageGone)
	}
	r = revision{Key: key, EntryID: entryID, files: t.Turns[at].User.Attachments}
	r.text, err = cs.checkMessage(key, text, r.files)
	return r, err
}

// settled returns a session once its run is over, or after a while. The Gateway refuses to cut
// a transcript during a run, and a run can outlast its reply by a moment.
func (cs *Conversations) settled(ctx context.Context, key string) (*gateway.Session, error) {
	const pause, patience = 100 * time.Millisecond, 5 * time.Second
	for deadline := time.Now().Add(patience); ; time.Sleep(pause) {
		session, err := gateway.DescribeSession(ctx, cs.Runtime, key)
		if err != nil || session == nil || !session.Active() || time.Now().After(deadline) {
			return session, err
		}
	}
}

// resend replays a chat and then sends the message. Should the chat have become busy, it is queued.
func (cs *Conversations) resend(key string, r revision) error {
	cs.onReplaced(key)
	_, err := cs.Send(key, r.text, r.files...)
	if api.HasCode(err, api.CodeChatBusy) {
		return cs.Enqueue(key, r.text, r.files...)
	}
	return err
}

// Rewind implements api.Conversations.
func (cs *Conversations) Rewind(ctx context.Context, key, entryID, text string) error {
	r, err := cs.revise(key, entryID, text)
	if err == nil {
		_, err = cs.settled(ctx, key)
	}
	if err == nil {
		err = cs.Runtime.Call(ctx, "sessions.rewind", r, nil)
	}
	if err != nil {
		return explain(err)
	}
	return cs.resend(key, r)
}

// Fork implements api.Conversations.
func (cs *Conversations) Fork(ctx context.Context, key, entryID, text string) (string, error) {
	r, err := cs.revise(key, entryID, text)
	if err != nil {
		return "", err
	}
	parent, err := cs.settled(ctx, key)
	var fork struct {
		Key string `json:"sessionKey"`
	}
	if err == nil {
		err = cs.Runtime.Call(ctx, "sessions.fork", r, &fork)
	}
	// The Gateway drops the mode from a fork, which could then do more than its parent.
	if err == nil && parent != nil && parent.PermissionMode != "" {
		if err = cs.Runtime.Call(ctx, "sessions.patch", patch{Key: fork.Key, PermissionMode: parent.PermissionMode}, nil); err != nil {
			_ = cs.list.Delete(ctx, fork.Key) // the first failure is the one to report
		}
	}
	if err != nil {
		return "", explain(err)
	}
	cs.nameFork(ctx, fork.Key, cs.list.describe(key).Title)
	return fork.Key, cs.resend(fork.Key, r)
}

var copyNumber = regexp.MustCompile(` \(\d+\)$`)

// nameFork numbers a fork after its parent. The Gateway would pay a model to name one that has no name.
func (cs *Conversations) nameFork(ctx context.Context, key, parentTitle string) {
	for n := 2; n < 100; n++ {
		name := fmt.Sprintf("%.80s (%d)", copyNumber.ReplaceAllString(parentTitle, ""), n)
		if !api.HasCode(cs.list.Rename(ctx, key, name), api.CodeLabelInUse) {
			return
		}
	}
}

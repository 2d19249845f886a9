package chat

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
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
	if r.text, err = cs.checkMessage(key, text, r.files); err == nil {
		err = checkAtHand(r.files, cs.Runtime.Status().Gateway.Remote)
	}
	return r, err
}

// cutPatience is how long the Gateway's work on a chat may outlast the reply.
const cutPatience = 20 * time.Second

// cut makes a call that shortens a transcript. The Gateway refuses those while it works on the
// chat, which it can do for some time after it has reported the end of a run.
func (cs *Conversations) cut(ctx context.Context, method string, r revision, result any) error {
	for deadline := time.Now().Add(cutPatience); ; time.Sleep(200 * time.Millisecond) {
		err := cs.Runtime.Call(ctx, method, r, result)
		if refusal, ok := errors.AsType[*gateway.Error](err); !ok || !strings.Contains(refusal.Message, "while the agent is working") {
			return err
		} else if time.Now().After(deadline) {
			return invalid(api.CodeChatBusy)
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
		err = cs.cut(ctx, "sessions.rewind", r, nil)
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
	parent, err := gateway.DescribeSession(ctx, cs.Runtime, key)
	var fork struct {
		Key string `json:"sessionKey"`
	}
	if err == nil {
		err = cs.cut(ctx, "sessions.fork", r, &fork)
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

package chat

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"clawx/acp"
	"clawx/acp/jsonrpc"
	"clawx/acp/model"
	"clawx/acp/sessionkey"
	"clawx/acp/timeline"
	"clawx/acp/wire"
	"clawx/gateway/transcript"
	"clawx/host/api"
)

// maxRejoins keeps a turn that kills every bridge from doing so for ever.
const maxRejoins = 10

// outgoing is a message from here, and its turn as it was before it was sent.
type outgoing struct {
	turn  *model.Turn
	title string
	// staged are its files as the agent gets them. Only the conversation's queue sets it.
	staged []*model.Attachment
	ended  chan *model.Turn
	// abandon ends its wait for the Gateway.
	abandon context.CancelFunc
	// sent says that a bridge has it, and arrived that the Gateway has stored it.
	sent, arrived bool
	// queued says that it came from the queue, to which it returns if it cannot be sent.
	queued  bool
	rejoins int
}

func newOutgoing(text string, files []*model.Attachment) *outgoing {
	title := transcript.Title(text)
	if title == "" && len(files) > 0 {
		title = files[0].Name
	}
	return &outgoing{
		turn:  &model.Turn{ID: strings.ToLower(rand.Text()), User: &model.UserMessage{Text: text, Attachments: files}, State: model.TurnWaiting, Started: time.Now()},
		title: title, ended: make(chan *model.Turn, 1), abandon: func() {},
	}
}

// cleanText returns a message's text as it is sent.
func cleanText(text string, hasFiles bool) (string, error) {
	text = strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), "\ufffd"))
	switch {
	case text == "" && !hasFiles:
		return "", invalid(api.CodeMessageEmpty)
	case len(text) > wire.MaxTextBytes:
		return "", invalid(api.CodeMessageTooLong)
	}
	return text, nil
}

// checkMessage returns the clean text of a message that the chat can take.
func (cs *Conversations) checkMessage(key, text string, files []*model.Attachment) (string, error) {
	if normal, _ := sessionkey.Normalize(key, ""); key == "" || normal != key {
		return "", invalid(api.CodeChatKey)
	}
	if cs.list.describe(key).Archived {
		return "", invalid(api.CodeChatArchived)
	}
	if err := checkTotal(files); err != nil {
		return "", err
	}
	return cleanText(text, len(files) > 0)
}

// takeFromDraft removes from the draft what a message has taken of it.
func (c *conversation) takeFromDraft(text string, files []*model.Attachment) {
	if strings.HasPrefix(text, strings.TrimSpace(c.draft)) {
		c.draft = ""
	}
	sent := withPaths(files, nil)
	c.files = slices.DeleteFunc(slices.Clone(c.files), func(path string) bool { return slices.Contains(sent, path) })
}

// Send implements api.Conversations.
func (cs *Conversations) Send(key, text string, files ...*model.Attachment) (<-chan *model.Turn, error) {
	text, err := cs.checkMessage(key, text, files)
	if err != nil {
		return nil, err
	}
	out, err := newOutgoing(text, files), invalid(api.CodeChatBusy)
	cs.change(key, func(c *conversation) {
		if c.outgoing == nil {
			c.outgoing, c.err, err = out, nil, nil
			c.takeFromDraft(text, files)
		}
	})
	if err != nil {
		return nil, err
	}
	return out.ended, nil
}

func (cs *Conversations) startPrompt(c *conversation) {
	out, workspace := c.outgoing, cs.workspace(c)
	var waiting context.Context
	waiting, out.abandon = context.WithCancel(cs.life)
	c.prompting = out
	c.queue.Add(func() {
		client, err := cs.bridges.ready(waiting)
		if err == nil {
			err = cs.list.checkFolder(workspace, false)
		}
		if err == nil && out.staged == nil {
			var files []*model.Attachment
			// A remote Gateway's workspace and links are not paths on this computer.
			if files, err = cs.filesOf(c.key, out); err == nil && !cs.Runtime.Status().Gateway.Remote {
				files, err = stage(workspace, files)
			}
			out.staged = files
		}
		sending := false
		cs.change(c.key, func(c *conversation) {
			out.abandon()
			switch c.prompting = nil; {
			case c.outgoing != out:
			case err != nil:
				cs.giveBack(c, err)
			case client != c.client:
				c.client = nil
			case c.timeline.Active() == nil && !c.outdated:
				turn := *out.turn
				turn.State, turn.User = model.TurnRunning, &model.UserMessage{Text: turn.User.Text, Attachments: out.staged}
				c.voidReading()
				c.prompting, out.sent, sending, c.timeline = out, true, true, timeline.Begin(c.timeline, &turn)
			}
		})
		if sending {
			cs.prompt(client, c.key, out, false)
		}
	})
}

func (cs *Conversations) prompt(client *acp.Client, key string, out *outgoing, rejoin bool) {
	client.Prompt(key, acp.Message{ID: out.turn.ID, Text: out.turn.User.Text, Files: out.staged, Rejoin: rejoin}, func(end wire.Turn, err error) {
		cs.change(key, func(c *conversation) {
			died := errors.Is(err, jsonrpc.ErrClosed)
			if died && client.HasExtras() && out.rejoins < maxRejoins {
				cs.rejoin(c, client, out)
				return
			}
			unsent := err != nil && acp.FaultOf(err).Unsent
			if died || unsent {
				end = wire.Turn{State: wire.Interrupted}
			}
			switch c.prompting = nil; {
			case c.outgoing != out: // its end came as an update, or it was stopped
			case unsent && !out.arrived:
				cs.giveBack(c, &api.Error{Kind: api.Internal, Code: api.CodeMessageRefused, Detail: acp.FaultOf(err).Details, Err: err})
			default:
				cs.show(c, timeline.SetState(c.timeline, time.Now(), end))
			}
		})
	})
}

// rejoin has a new bridge take up a turn whose bridge has died. Nothing is sent again.
func (cs *Conversations) rejoin(c *conversation, dead *acp.Client, out *outgoing) {
	if out.rejoins++; c.outgoing == out {
		cs.show(c, timeline.SetState(c.timeline, time.Now(), wire.Turn{State: wire.Reconnecting}))
	}
	c.queue.Add(func() {
		client, err := cs.bridges.replace(dead)
		rejoining, stopped := false, false
		cs.change(c.key, func(c *conversation) {
			if c.client = client; err == nil && client.HasExtras() {
				rejoining, stopped = true, c.outgoing != out
				return
			}
			if c.client, c.prompting = nil, nil; c.outgoing == out {
				cs.show(c, timeline.SetState(c.timeline, time.Now(), wire.Turn{State: wire.Interrupted}))
			}
		})
		if rejoining {
			cs.prompt(client, c.key, out, true)
		}
		if stopped {
			client.Cancel(c.key)
		}
	})
}

// giveBack returns the outgoing message to the draft or the queue. err is nil if the user asked for that.
func (cs *Conversations) giveBack(c *conversation, err error) {
	out := c.outgoing
	out.abandon()
	c.outgoing, c.timeline = nil, timeline.Remove(c.timeline, out.turn.ID)
	if c.backlog.paused, c.backlog.rushed = true, false; out.queued {
		c.backlog.messages = c.backlog.with(out)
	} else {
		c.draft, c.files = joinDrafts(out.turn.User.Text, c.draft), withPaths(out.turn.User.Attachments, c.files)
	}
	turn := *out.turn
	if turn.State = model.TurnStopped; err != nil {
		turn.State, turn.Failure = model.TurnFailed, &model.Failure{Cause: model.CauseOther, Message: err.Error()}
	}
	out.ended <- &turn
	cs.Publish(api.SendReturned{Key: c.key, Err: err})
}

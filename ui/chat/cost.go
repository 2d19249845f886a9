package chat

import (
	"context"
	"time"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// costDelay lets a chat load first, and spares the Gateway the chats that are only passed through.
const costDelay = 400 * time.Millisecond

// cost says in the header what the open chat has used.
type cost struct {
	*w.Box
	usage  api.Usage
	key    string
	turns  int
	latest loop.Latest[api.Tokens]
	cancel func()
}

func newCost(usage api.Usage) *cost {
	c := &cost{Box: w.Row(0), usage: usage, cancel: func() {}}
	c.Hide()
	return c
}

// follow counts again when a reply has ended, or another chat is open.
func (c *cost) follow(chat api.Conversation, ready bool) {
	if chat.Key != c.key {
		c.cancel()
		c.key, c.turns = chat.Key, 0
		w.SetVisible(c, false)
	}
	turns := chat.Timeline.Turns
	if chat.Timeline.Active() != nil || !ready {
		c.turns = 0
		return
	}
	if len(turns) == c.turns {
		return
	}
	c.cancel()
	c.turns, c.cancel = len(turns), loop.After(costDelay, func() {
		c.latest.Go(func(ctx context.Context) (api.Tokens, error) { return c.usage.Chat(ctx, chat.Key) }, func(used api.Tokens, err error) {
			if err == nil && chat.Key == c.key {
				c.show(used)
			}
		})
	})
}

func (c *cost) show(used api.Tokens) {
	tokens := i18n.T("budget.chatTokens", i18n.Number(used.Total))
	label := i18n.Cost(used)
	if used.Cost == 0 {
		label = tokens
	}
	c.Set(w.Explained(w.Text(label, w.Sans(12, theme.Colors().Muted)), i18n.T("budget.chatTip", tokens, i18n.Cost(used))))
	w.SetVisible(c, used.Total > 0)
}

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

// costDelay keeps the count, which takes the Gateway up to seconds, out of the way of whatever the
// user does next.
const costDelay = 1500 * time.Millisecond

// cost says in the header what the open chat has used.
type cost struct {
	*w.Box
	usage api.Usage
	key   string
	turns int
	// cancel ends the wait or the count.
	cancel func()
}

func newCost(usage api.Usage) *cost {
	c := &cost{Box: w.Row(0), usage: usage, cancel: func() {}}
	c.Hide()
	return c
}

// stop gives up the count, which the next follow makes anew.
func (c *cost) stop() {
	c.cancel()
	c.turns = 0
}

// follow counts again when a reply has ended, or another chat is open.
func (c *cost) follow(chat api.Conversation, ready bool) {
	if chat.Key != c.key {
		c.stop()
		c.key = chat.Key
		w.SetVisible(c, false)
	}
	turns := chat.Timeline.Turns
	if chat.Timeline.Active() != nil || !ready {
		c.stop()
		return
	}
	if len(turns) == c.turns {
		return
	}
	c.cancel()
	wanted, cancel := context.WithCancel(context.Background())
	c.turns, c.cancel = len(turns), cancel
	loop.After(costDelay, func() {
		if wanted.Err() != nil {
			return
		}
		loop.Go(func(context.Context) (api.Tokens, error) { return c.usage.Chat(wanted, chat.Key) }, func(used api.Tokens, err error) {
			if err == nil && wanted.Err() == nil {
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

package chat

import (
	"context"

	"clawx/acp/model"
	"clawx/ui/i18n"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// editMessage asks for a new text, and sends it in place of a message and all that follows.
func (p *Page) editMessage(message *model.UserMessage) {
	dialog, field := showMessageDialog(i18n.T("revise.edit"), message.Text, i18n.T("revise.editNote"))
	p.offerRewind(dialog, i18n.T("revise.resend"), message, field.Text)
}

// redoReply asks before it has the last message answered anew.
func (p *Page) redoReply(message *model.UserMessage) {
	dialog := w.ShowDialog(i18n.T("revise.redo"), 460, w.Wrapped(i18n.T("revise.redoNote"), w.Body(theme.Colors().Muted)))
	dialog.AddCancel()
	w.Focus(p.offerRewind(dialog, i18n.T("transcript.retry"), message, func() string { return message.Text }))
}

func (p *Page) offerRewind(dialog *w.Dialog, label string, message *model.UserMessage, read func() string) (button *w.Pressable) {
	key := p.shown.Key
	button = dialog.AddButton(label, w.Primary, func() {
		text := read()
		vetoed := p.veto(key, text)
		dialog.Run(button, func(ctx context.Context) error {
			if vetoed != nil {
				return vetoed
			}
			return p.host.Conversations.Rewind(ctx, key, message.EntryID, text)
		}, func() {
			p.transcript.ScrollToEnd()
			p.composer.focus()
		})
	})
	return button
}

// forkAt asks for a new text, and sends it in a copy of the chat that ends before a message.
func (p *Page) forkAt(message *model.UserMessage) {
	key := p.shown.Key
	dialog, field := showMessageDialog(i18n.T("revise.fork"), message.Text, i18n.T("revise.forkNote"))
	var button *w.Pressable
	button = dialog.AddButton(i18n.T("revise.sendFork"), w.Primary, func() {
		text, fork := field.Text(), ""
		vetoed := p.veto(key, text)
		dialog.Run(button, func(ctx context.Context) (err error) {
			if vetoed != nil {
				return vetoed
			}
			fork, err = p.host.Conversations.Fork(ctx, key, message.EntryID, text)
			return err
		}, func() { p.links.OpenChat(fork) })
	})
}

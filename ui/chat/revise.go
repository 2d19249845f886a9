package chat

import (
	"context"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/ui/i18n"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// messageDialog holds a message for editing.
type messageDialog struct {
	*w.Dialog
	field  *w.Field
	button *w.Pressable
}

func showMessageDialog(title, text, note string) *messageDialog {
	field := w.NewAreaField(i18n.T("queue.text"), text, "", w.Body(theme.Colors().Text), 96, 280)
	field.SetNote(note)
	d := &messageDialog{Dialog: w.ShowDialog(title, 600, field), field: field}
	d.AddCancel()
	field.Focus()
	return d
}

// offer adds the button that accepts the message. Ctrl+Enter presses it.
func (d *messageDialog) offer(label string, accept func()) {
	d.button = d.AddButton(label, w.Primary, accept)
	d.field.Editor.OnKey = func(key fyne.KeyName, modifiers fyne.KeyModifier) bool {
		accepts := key == fyne.KeyReturn && modifiers == fyne.KeyModifierShortcutDefault
		if accepts && !d.button.Disabled() {
			accept()
		}
		return accepts
	}
}

// editMessage asks for a new text, and sends it in place of a message and all that follows.
func (p *Page) editMessage(message *model.UserMessage) {
	key, d := p.shown.Key, showMessageDialog(i18n.T("revise.edit"), message.Text, i18n.T("revise.editNote"))
	d.offer(i18n.T("revise.resend"), func() { p.rewind(d.Dialog, d.button, key, message.EntryID, d.field.Text()) })
}

// redoReply asks before it has the last message answered anew.
func (p *Page) redoReply(message *model.UserMessage) {
	key := p.shown.Key
	dialog := w.ShowDialog(i18n.T("revise.redo"), 460, w.Wrapped(i18n.T("revise.redoNote"), w.Body(theme.Colors().Muted)))
	dialog.AddCancel()
	var button *w.Pressable
	button = dialog.AddButton(i18n.T("transcript.retry"), w.Primary, func() { p.rewind(dialog, button, key, message.EntryID, message.Text) })
	w.Focus(button)
}

func (p *Page) rewind(dialog *w.Dialog, button *w.Pressable, key, entryID, text string) {
	if err := p.veto(key, text); err != nil {
		dialog.SetError(err)
		return
	}
	dialog.Run(button, func(ctx context.Context) error { return p.host.Conversations.Rewind(ctx, key, entryID, text) }, func() {
		p.transcript.ScrollToEnd()
		p.composer.focus()
	})
}

// forkAt asks for a new text, and sends it in a copy of the chat that ends before a message.
func (p *Page) forkAt(message *model.UserMessage) {
	key, d := p.shown.Key, showMessageDialog(i18n.T("revise.fork"), message.Text, i18n.T("revise.forkNote"))
	d.offer(i18n.T("revise.sendFork"), func() {
		text, fork := d.field.Text(), ""
		if err := p.veto(key, text); err != nil {
			d.SetError(err)
			return
		}
		d.Run(d.button, func(ctx context.Context) (err error) {
			fork, err = p.host.Conversations.Fork(ctx, key, message.EntryID, text)
			return err
		}, func() { p.links.OpenChat(fork) })
	})
}

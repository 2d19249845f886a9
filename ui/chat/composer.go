package chat

import (
	"errors"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/editor"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// composer is where a message is written, with the choices that go with it.
type composer struct {
	*w.Box
	host api.Host
	area *editor.Area
	// onSend sends text to the open chat, or to target's main chat, and reports whether it went.
	onSend func(text, target string, files ...*model.Attachment) bool
	// onKey gets the keys that scroll the conversation.
	onKey        func(fyne.KeyName) bool
	conversation api.Conversation
	// target is the agent that the next message goes to instead, or "".
	target string
	skills kit.Skills

	card            *w.Raised
	thinking        *thinking
	queue           *queue
	tray            *tray
	targetChip      *w.Box
	tools, sendSlot *w.Box
	footer          *footer
	suggestions     suggestions
	shownTools      toolsLook
	shownSend       sendLook
}

type sendLook int

const (
	sendIdle sendLook = iota + 1
	sendReady
	sendStop
	sendQueue // beside Stop
)

func newComposer(host api.Host, footer *footer) *composer {
	c := &composer{
		host: host, area: w.NewArea(w.Body(theme.Colors().Text), 48, 240), thinking: newThinking(),
		targetChip: w.Row(0), tools: w.Row(2), sendSlot: w.Row(6), footer: footer,
	}
	c.area.Name = i18n.T("composer.name")
	c.area.OnChanged, c.area.OnKey, c.area.Tokens = c.edited, c.press, c.skills.Tokens
	c.area.OnFocus = func(focused bool) {
		if !focused {
			c.suggestions.close()
		}
	}
	c.area.OnPaste = func(text string) { c.tray.paste(text, func() { c.area.Insert(text) }) }
	c.queue, c.tray = newQueue(host.Conversations, c.focus), newTray(host)
	c.tray.onChanged = c.showSend
	c.targetChip.Hide()
	c.card = w.Raise(w.Column(6, c.targetChip, w.Column(0, c.area).Inset(0, 0, 0, 6), w.Row(6, w.Grow(c.tools), c.sendSlot).Fix(0, 32)).
		Inset(14, 10, 10, 10), 16, 4)
	c.Box = w.Column(0, c.thinking, c.queue, c.tray, c.card, c.footer).Inset(0, 16, 8, 16).Cap(768)
	return c
}

// open switches to another chat and its draft.
func (c *composer) open(conversation api.Conversation) {
	agentChanged := conversation.AgentID != c.conversation.AgentID
	c.conversation = conversation
	c.setTarget("")
	c.suggestions.close()
	c.area.SetText(c.host.Conversations.Draft(conversation.Key))
	if agentChanged {
		c.skills = nil
		c.loadSkills(nil)
	}
	c.show(conversation)
}

// show follows a change in the open chat or in the list of chats.
func (c *composer) show(conversation api.Conversation) {
	c.conversation = conversation
	c.queue.show(conversation)
	c.tray.follow(conversation)
	active, placeholder := conversation.Timeline.Active(), i18n.T("composer.placeholder")
	if openQuestion(active) != nil {
		placeholder = i18n.T("composer.answerPlaceholder")
	}
	if placeholder != c.area.Placeholder {
		c.area.Placeholder = placeholder
		c.area.Refresh()
	}
	c.thinking.setActive(active != nil && active.State == model.TurnRunning && pendingPermission(active) == nil)
	c.showTools()
	c.showSend()
	c.footer.show(conversation)
}

func pendingPermission(turn *model.Turn) *model.Permission {
	if turn != nil {
		for _, item := range turn.Items {
			if item.Kind == model.ItemPermission && item.Permission.State == model.PermissionPending {
				return item.Permission
			}
		}
	}
	return nil
}

// openQuestion returns the question that a typed message would answer, if there is one.
func openQuestion(turn *model.Turn) *model.Permission {
	if request := pendingPermission(turn); request != nil && request.FreeText {
		return request
	}
	return nil
}

func (c *composer) showSend() {
	files, ready := c.tray.files()
	active, typed := c.conversation.Timeline.Active(), ready && (len(files) > 0 || strings.TrimSpace(c.area.Text()) != "")
	look := sendIdle
	switch {
	case typed && (active == nil || c.target != "" || openQuestion(active) != nil):
		look = sendReady
	case typed:
		look = sendQueue
	case active != nil:
		look = sendStop
	}
	if look == c.shownSend {
		return
	}
	c.shownSend = look
	colors := theme.Colors()
	button := func(key string, face fyne.CanvasObject, do func()) fyne.CanvasObject {
		b := w.NewPressable(i18n.T(key), w.Look{Radius: 16}, w.Centered(face).Fix(32, 32), func() {
			c.focus()
			do()
		})
		b.Tip = b.Name
		if b.SetEnabled(look != sendIdle); look != sendIdle {
			b.SetLook(w.Look{Rest: colors.Wash, Hover: theme.Alpha(colors.Text, .14), Radius: 16})
		}
		return b
	}
	arrow := w.Icon("arrow-up", 18, colors.Text)
	if look == sendIdle || look == sendReady {
		c.sendSlot.Set(button("composer.send", arrow, c.send))
		return
	}
	stop := button("composer.stop", w.Gap(12).Fill(colors.Text, 2.5), func() { c.host.Conversations.Stop(c.conversation.Key) })
	if c.sendSlot.Set(stop); look == sendQueue {
		c.sendSlot.Add(button("queue.add", arrow, c.send))
	}
}

func (c *composer) focus() { w.Focus(c.area) }

func (c *composer) edited() {
	c.host.Conversations.SetDraft(c.conversation.Key, c.area.Text())
	c.showSend()
	c.suggest()
}

func (c *composer) press(key fyne.KeyName, modifiers fyne.KeyModifier) bool {
	if modifiers == 0 && c.suggestions.press(key) {
		return true
	}
	switch key {
	case fyne.KeyReturn:
		sends := modifiers == fyne.KeyModifierShortcutDefault || modifiers == 0 && !c.host.Preferences.Get().CtrlEnterSends
		if sends {
			c.send()
		}
		return sends
	case fyne.KeyPageUp, fyne.KeyPageDown:
		return modifiers == 0 && c.onKey(key)
	case fyne.KeyBackspace:
		if c.target != "" && c.area.Text() == "" {
			c.setTarget("")
		}
	}
	return false
}

func (c *composer) send() {
	text, key, active := c.area.Text(), c.conversation.Key, c.conversation.Timeline.Active()
	files, ready := c.tray.files()
	switch question, blank := openQuestion(active), strings.TrimSpace(text) == ""; {
	case blank && len(c.tray.chips) == 0:
		return
	case c.target == "" && question != nil && !blank:
		c.host.Conversations.Answer(key, question.ID, model.Answer{Text: strings.TrimSpace(text)})
	case !ready:
		w.ToastError(errors.New(i18n.T("files.notReady")))
		return
	case !c.onSend(text, c.target, files...):
		return
	case c.conversation.Key != key:
		c.host.Conversations.SetDraftFiles(key, nil)
	}
	c.host.Conversations.SetDraft(key, "")
	if c.conversation.Key == key { // sending to another agent has opened its chat, with its own draft
		c.setTarget("")
		c.area.SetText("")
		c.suggestions.close()
		c.showSend()
	}
}

func (c *composer) setTarget(agentID string) {
	c.target = agentID
	w.SetVisible(c.targetChip, agentID != "")
	if agentID != "" {
		blue := theme.Colors().Primary
		remove := w.IconButton("x", i18n.T("composer.removeTarget"), 20, func() {
			c.setTarget("")
			c.focus()
		})
		name := w.Text("@"+c.host.Chats.List().AgentName(agentID), w.Medium(12, blue))
		c.targetChip.Set(w.Shrink(w.Row(2, w.Shrink(name), remove).Inset(2, 4, 2, 10).Fill(theme.Alpha(blue, .14), 12)))
	}
	c.showSend()
}

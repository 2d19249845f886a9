package chat

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// toolsLook is all that the row under the text depends on.
type toolsLook struct {
	built           bool
	otherAgents     bool
	model, thinking string
	usage           model.Usage
}

func (c *composer) option(id string) model.Option {
	options := c.conversation.Timeline.Options
	if i := slices.IndexFunc(options, func(o model.Option) bool { return o.ID == id }); i >= 0 {
		return options[i]
	}
	return model.Option{}
}

// chosen names the present value of an option, or is "" if there is nothing to choose between.
func chosen(option model.Option) string {
	if len(option.Choices) < 2 {
		return ""
	}
	for _, choice := range option.Choices {
		if choice.Value == option.Value {
			return choiceName(option, choice)
		}
	}
	return option.Value
}

func choiceName(option model.Option, choice model.Choice) string {
	if key := "thinking." + choice.Value; option.ID == model.OptionThinking && i18n.Has(key) {
		return i18n.T(key)
	}
	return choice.Name
}

func (c *composer) otherAgents() []api.Agent {
	return slices.DeleteFunc(slices.Clone(c.host.Chats.List().Agents), func(a api.Agent) bool { return a.ID == c.conversation.AgentID })
}

func (c *composer) showTools() {
	look := toolsLook{
		true, len(c.otherAgents()) > 0,
		chosen(c.option(model.OptionModel)), chosen(c.option(model.OptionThinking)), c.conversation.Timeline.Usage,
	}
	if look == c.shownTools {
		return
	}
	c.shownTools = look
	c.tools.Set(w.IconButton("paperclip", i18n.T("files.attach"), 30, c.tray.choose))
	if look.otherAgents {
		var at *w.Pressable
		at = w.IconButton("at-sign", i18n.T("composer.pickAgent"), 30, func() { w.ShowMenu(c.agentItems(nil), 288, w.Above(at)) })
		c.tools.Add(at)
	}
	c.tools.Add(dropdown(i18n.T("composer.skills"), "", i18n.T("composer.skills"), c.pickSkill))
	if look.model != "" {
		c.tools.Add(w.Shrink(dropdown(i18n.T("provider.model"), "", look.model, func(at w.Anchor) { c.pickOption(model.OptionModel, at) })))
	}
	if look.thinking != "" {
		c.tools.Add(dropdown(i18n.T("composer.thinkingLevel"), "brain", look.thinking, func(at w.Anchor) { c.pickOption(model.OptionThinking, at) }))
	}
	if look.usage.Size > 0 {
		c.tools.Add(w.Spacer(), contextMeter(look.usage))
	}
}

// dropdown returns muted text with a chevron, which opens a picker above itself.
func dropdown(name string, icon theme.Icon, label string, open func(at w.Anchor)) *w.Pressable {
	muted, content := theme.Colors().Muted, w.Row(4).Inset(0, 6, 0, 8).Fix(0, 30)
	if icon != "" {
		content.Add(w.Icon(icon, 14, muted))
	}
	var control *w.Pressable
	content.Add(w.Shrink(w.Text(label, w.Sans(13, muted))), w.Icon("chevron-down", 14, muted))
	control = w.NewPressable(name, w.Ghost(8), content, func() { open(w.Above(control)) })
	if name != label {
		control.Tip = name
	}
	return control
}

func contextMeter(usage model.Usage) fyne.CanvasObject {
	const width = 32
	c, share := theme.Colors(), min(float32(usage.Used)/float32(usage.Size), 1)
	tint := c.Muted
	if share >= .85 {
		tint = c.Warning
	}
	bar := w.Row(0, w.Column(0).Fix(max(4, width*share), 4).Fill(tint, 2)).Fix(width, 4).Fill(c.Hairline, 2)
	return w.Explained(w.Row(6, bar, w.Text(fmt.Sprintf("%.0f%%", share*100), w.Sans(11, tint))).Pad(4, 6),
		i18n.T("composer.context", i18n.Number(usage.Used), i18n.Number(usage.Size)))
}

func (c *composer) pickOption(id string, at w.Anchor) {
	option, key := c.option(id), c.conversation.Key
	var items []w.Item
	for _, choice := range option.Choices {
		items = append(items, w.Item{Label: choiceName(option, choice), Checked: choice.Value == option.Value, Do: func() {
			c.focus()
			w.Try(func(ctx context.Context) error { return c.host.Conversations.SetOption(ctx, key, id, choice.Value) })
		}})
	}
	if len(items) > 10 {
		w.ShowSearchMenu(i18n.T("provider.searchModels"), items, at)
	} else {
		w.ShowMenu(items, 288, at)
	}
}

// agentItems lists the agents that a message could go to instead. before runs ahead of the choice.
func (c *composer) agentItems(before func()) (items []w.Item) {
	for _, agent := range c.otherAgents() {
		items = append(items, w.Item{Label: c.host.Chats.List().AgentName(agent.ID), Hint: agent.ID, Icon: "bot", Checked: agent.ID == c.target, Do: func() {
			if before != nil {
				before()
			}
			c.setTarget(agent.ID)
			c.focus()
		}})
	}
	return items
}

// loadSkills reads the agent's skills, then calls done, if it is not nil.
func (c *composer) loadSkills(done func(error)) {
	agentID := c.conversation.AgentID
	loop.Go(func(ctx context.Context) ([]api.Skill, error) { return c.host.Chats.Skills(ctx, agentID) }, func(skills []api.Skill, err error) {
		if agentID != c.conversation.AgentID {
			return
		}
		if err == nil {
			c.skills = skills
			c.area.Restyle()
		}
		if done != nil {
			done(err)
		}
	})
}

func (c *composer) pickSkill(at w.Anchor) {
	show := func() {
		w.ShowSearchMenu(i18n.T("composer.searchSkills"), c.skills.Items(c.insertSkill), at)
	}
	if len(c.skills) > 0 {
		show()
		c.loadSkills(nil)
		return
	}
	c.loadSkills(func(err error) {
		if w.ToastError(err); err == nil && !w.Modal() {
			show()
		}
	})
}

func (c *composer) insertSkill(token string) {
	c.focus()
	kit.InsertToken(&c.area.Editor, token)
}

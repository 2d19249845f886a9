package tasks

import (
	"context"
	"slices"
	"time"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	w "clawx/ui/widgets"
)

func senderName(sender api.Sender) string {
	if sender.AccountID == "default" {
		return sender.Channel
	}
	return sender.Channel + "/" + sender.AccountID
}

func (p *page) add() {
	blank := api.TaskForm{Enabled: true, Schedule: api.Schedule{Kind: api.Daily, Time: "09:00", Weekday: time.Monday, Zone: p.tasks.Zone()}}
	if agents := p.chats.List().Agents; len(agents) > 0 {
		blank.AgentID = agents[0].ID
	}
	p.edit("", blank)
}

func (p *page) edit(id string, was api.TaskForm) {
	was.Prompt = kit.Untrimmed(was.Prompt)
	kit.Then(p.tasks.Senders, func(senders []api.Sender) {
		f, v, title := kit.NewForm(nil), was, i18n.T("tasks.edit")
		var agents []w.Option[string]
		for _, agent := range p.chats.List().Agents {
			agents = append(agents, w.Option[string]{Value: agent.ID, Label: p.chats.List().AgentName(agent.ID)})
		}
		name := f.Field(api.FieldName, i18n.T("page.name"), i18n.T("tasks.nameHint"), &v.Name)
		prompt, reloadSkills := p.promptField(f, &v)
		f.Set(kit.Pair(name,
			w.Select(i18n.T("page.agent"), agents, v.AgentID, func(id string) {
				v.AgentID = id
				reloadSkills()
			})),
			prompt, p.scheduleFields(f, &v.Schedule), p.deliveryFields(f, &v, senders))
		if id == "" {
			title = i18n.T("tasks.add")
			f.Add(kit.Toggle(i18n.T("tasks.enableNow"), "", v.Enabled, func(on bool) { v.Enabled = on }))
		}
		kit.Edit[api.TaskForm]{
			Title: title, Values: func() api.TaskForm { return v },
			Save: func(ctx context.Context, now api.TaskForm) error { return p.tasks.Save(ctx, id, was, now) },
		}.Show(f)
	})
}

// promptField also returns what to call when the agent, and so the skills, have changed.
func (p *page) promptField(f *kit.Form, v *api.TaskForm) (field *w.Field, reload func()) {
	field = f.Area(api.FieldPrompt, i18n.T("tasks.prompt"), i18n.T("tasks.promptHint"), &v.Prompt)
	var skills kit.Skills
	var reads loop.Latest[[]api.Skill]
	load := func(then func(error)) {
		agentID := v.AgentID
		reads.Go(func(ctx context.Context) ([]api.Skill, error) { return p.chats.Skills(ctx, agentID) }, func(found []api.Skill, err error) {
			skills = found
			field.Editor.Restyle()
			then(err)
		})
	}
	field.Editor.Tokens = skills.Tokens
	field.AddLink(i18n.T("tasks.insertSkill"), func() {
		load(func(err error) {
			if w.ToastError(err); err == nil && w.Showing(field) {
				w.ShowSearchMenu(i18n.T("page.search"), skills.Items(func(token string) {
					kit.InsertToken(field.Editor, token)
					field.OnChanged()
					field.Focus()
				}), w.Below(field))
			}
		})
	})
	reload = func() { load(func(error) {}) }
	reload()
	return field, reload
}

func (p *page) deliveryFields(f *kit.Form, v *api.TaskForm, senders []api.Sender) *w.Box {
	if v.Sender.Channel != "" && !slices.Contains(senders, v.Sender) {
		senders = append(senders, v.Sender)
	}
	options := []w.Option[api.Sender]{{Label: i18n.T("tasks.inApp")}}
	for _, sender := range senders {
		options = append(options, w.Option[api.Sender]{Value: sender, Label: senderName(sender)})
	}
	to := f.Field(api.FieldTo, i18n.T("tasks.recipient"), "", &v.To)
	kit.Suggest(to, i18n.T("tasks.listRecipients"), i18n.T("tasks.noRecipients"), func() func(context.Context) ([]w.Option[string], error) {
		sender := v.Sender
		return func(ctx context.Context) (options []w.Option[string], err error) {
			recipients, err := p.tasks.Recipients(ctx, sender)
			for _, recipient := range recipients {
				options = append(options, w.Option[string]{Value: recipient.To, Label: recipient.Label})
			}
			return options, err
		}
	})
	w.SetVisible(to, v.Sender.Channel != "")
	return kit.Pair(w.Select(i18n.T("tasks.delivery"), options, v.Sender, func(sender api.Sender) {
		v.Sender = sender
		w.SetVisible(to, sender.Channel != "")
	}), to)
}

// Package agents is the page that lists, adds and edits agents.
package agents

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

type page struct {
	*kit.Page
	agents    api.Agents
	providers api.Providers
}

// New returns the page, and starts loading it.
func New(runtime api.Runtime, agents api.Agents, providers api.Providers) *kit.Page {
	p := page{kit.NewPage(runtime, i18n.T("agents.title"), i18n.T("agents.subtitle"), i18n.T("agents.away")), agents, providers}
	p.Header.Add(p.NeedsGateway(w.ButtonWithIcon(i18n.T("agents.add"), "plus", w.Primary, p.add)))
	p.Add(kit.Load(p.Page, agents.List, func(all []api.AgentDetails) kit.Objects {
		return kit.Objects{kit.Grid(p.Page, kit.Rows, all, func(agent api.AgentDetails) fyne.CanvasObject { return p.row(agent, len(all) > 1) })}
	}))
	return p.Page
}

func channels(agent api.AgentDetails) string {
	if len(agent.Channels) == 0 {
		return i18n.T("agents.noChannels")
	}
	return i18n.T("agents.channels", strings.Join(agent.Channels, ", "))
}

func (p page) row(agent api.AgentDetails, deletable bool) fyne.CanvasObject {
	model := agent.Model
	if model == "" && agent.DefaultModel != "" {
		model = i18n.T("agents.inherited", agent.DefaultModel)
	}
	row := kit.Row{
		Mark: w.Icon("bot", 20, theme.Colors().Text), Name: agent.Name, Default: agent.Default,
		Facts: kit.Facts(model, channels(agent)), Open: func() { kit.Then(p.providers.Accounts, func(all []api.Account) { p.edit(agent, all) }) },
	}
	row.Actions = append(row.Actions, w.IconButton("pencil", i18n.T("common.edit"), 32, row.Open))
	if deletable {
		row.Actions = append(row.Actions, w.IconButton("trash-2", i18n.T("common.delete"), 32, func() { p.delete(agent) }))
	}
	return row.Build()
}

func (p page) add() {
	type values struct {
		name    string
		inherit bool
	}
	var v values
	f := kit.NewForm(nil)
	f.Set(f.Field(api.FieldName, i18n.T("page.name"), i18n.T("agents.nameHint"), &v.name),
		kit.Toggle(i18n.T("agents.inherit"), i18n.T("agents.inheritHint"), false, func(on bool) { v.inherit = on }))
	kit.Edit[values]{
		Title: i18n.T("agents.add"), Action: i18n.T("page.create"), Done: i18n.T("agents.added"), Values: func() values { return v },
		Save: func(ctx context.Context, v values) error { return p.agents.Add(ctx, v.name, v.inherit) },
	}.Show(f)
}

func (p page) edit(agent api.AgentDetails, accounts []api.Account) {
	f, name := kit.NewForm(nil), agent.Name
	accountID, model, _ := strings.Cut(agent.Model, "/")
	nameField := f.Field(api.FieldName, i18n.T("page.name"), "", &name)
	modelField := f.Field(api.FieldModel, i18n.T("provider.model"), i18n.T("provider.modelHint"), &model)
	w.SetVisible(modelField, accountID != "")

	options, known := []w.Option[string]{{Label: i18n.T("agents.useDefault")}}, map[string]api.Account{"": {}}
	for _, account := range accounts {
		options, known[account.ID] = append(options, w.Option[string]{Value: account.ID, Label: account.Name}), account
	}
	if _, listed := known[accountID]; !listed {
		options = append(options, w.Option[string]{Value: accountID, Label: accountID})
	}
	kit.Suggest(modelField, i18n.T("provider.listModels"), i18n.T("provider.noModelList"), func() func(context.Context) ([]w.Option[string], error) {
		models := kit.Options(known[accountID].Models)
		return func(context.Context) ([]w.Option[string], error) { return models, nil }
	})
	provider := w.Select(i18n.T("agents.provider"), options, accountID, func(id string) {
		if id != accountID {
			accountID, model = id, known[id].Model
			modelField.Editor.SetText(model)
			w.SetVisible(modelField, id != "")
		}
	})
	f.Set(nameField, kit.Pair(provider, modelField), kit.Note("ID: "+agent.ID), kit.Note(channels(agent)))
	kit.Edit[api.AgentForm]{
		Title: i18n.T("agents.edit"),
		Values: func() api.AgentForm {
			if accountID == agent.Model && model == "" || accountID == "" { // an alias, or the default
				return api.AgentForm{Name: name, Model: accountID}
			}
			return api.AgentForm{Name: name, Model: accountID + "/" + model}
		},
		Save: func(ctx context.Context, now api.AgentForm) error {
			return p.agents.Edit(ctx, agent.ID, agent.AgentForm, now)
		},
	}.Show(f)
}

func (p page) delete(agent api.AgentDetails) {
	losses := []string{i18n.T("agents.deleteMessage", agent.Name)}
	if len(agent.Channels) > 0 {
		losses = append(losses, i18n.T("agents.deleteBindings", strings.Join(agent.Channels, ", ")))
	}
	if agent.OwnWorkspace != "" {
		losses = append(losses, i18n.T("agents.deleteWorkspace", agent.OwnWorkspace))
	} else {
		losses = append(losses, i18n.T("agents.keepWorkspace"))
	}
	w.Confirm(i18n.T("agents.deleteTitle"), strings.Join(losses, "\n"), i18n.T("common.delete"), i18n.T("agents.deleted"),
		func(ctx context.Context) error { return p.agents.Delete(ctx, agent.ID) })
}

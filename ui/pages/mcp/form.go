package mcp

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const example = `{ "mcpServers": { "name": { "command": "npx", "args": […] } } }`

// edit asks for a definition, and saves it once the user has seen what it runs.
func (p *page) edit(values api.MCPForm) {
	opened, title, form := values, i18n.T("mcp.add"), kit.NewForm(p.secrets)
	text := w.NewAreaField(i18n.T("mcp.definition"), values.Text, example, w.Mono(12, theme.Colors().Text), 132, 220)
	text.OnChanged = func() { values.Text = text.Text() }
	form.Fields[api.FieldDefinition] = text
	hint := i18n.T("mcp.addHint")
	if values.Editing != "" {
		title, hint = i18n.T("mcp.editTitle"), i18n.T("mcp.editHint")
	}
	form.Add(text, kit.Note(hint), form.Field(api.FieldName, i18n.T("page.name"), i18n.T("mcp.nameHint"), &values.Name))
	dialog := form.Open(title, func() bool { return values != opened })
	form.Button = dialog.AddButton(i18n.T("mcp.review"), w.Primary, func() {
		typed := values
		kit.Submit(form, i18n.T("page.working"), func(ctx context.Context) ([]api.MCPServer, error) { return p.mcp.Review(ctx, typed) }, func(servers []api.MCPServer) {
			if w.Showing(form.Box) {
				p.review(typed, servers, dialog)
			}
		})
	})
	text.Focus()
}

func (p *page) review(typed api.MCPForm, servers []api.MCPServer, editor *w.Dialog) {
	form := kit.NewForm(p.secrets)
	dialog, action := showCommands(servers, form.Box, form.Outcome)
	form.Button = dialog.AddButton(action, w.Primary, func() {
		kit.Submit(form, i18n.T("page.working"), func(ctx context.Context) (struct{}, error) { return struct{}{}, p.mcp.Save(ctx, typed) }, func(struct{}) {
			dialog.Close()
			editor.Close()
			w.Toast(i18n.T("common.saved"))
		})
	})
}

func confirmRun(server api.MCPServer, run func(context.Context) error) {
	dialog, action := showCommands([]api.MCPServer{server})
	var button *w.Pressable
	button = dialog.AddButton(action, w.Primary, func() { dialog.Run(button, run, nil) })
}

// showCommands opens the question whether to run servers, and returns the label for a yes.
func showCommands(servers []api.MCPServer, more ...fyne.CanvasObject) (dialog *w.Dialog, action string) {
	title, warning, action := i18n.T("mcp.connectTitle"), i18n.T("mcp.connectWarning"), i18n.T("mcp.connect")
	if slices.ContainsFunc(servers, func(server api.MCPServer) bool { return !server.Remote }) {
		title, warning, action = i18n.T("mcp.runTitle"), i18n.T("mcp.runWarning"), i18n.T("mcp.run")
	}
	body := w.Column(14, w.Wrapped(warning, w.Body(theme.Colors().Muted)))
	for _, server := range servers {
		body.Add(w.Column(6, w.Wrapped(server.Name, w.Medium(13, theme.Colors().Text)), definition(server)))
	}
	dialog = w.ShowDialog(title, 640, body.Add(more...))
	dialog.AddCancel()
	dialog.ScrollWithKeys(dialog.Body)
	return dialog, action
}

// definition shows the whole of what a server runs.
func definition(server api.MCPServer) *w.Box {
	c := theme.Colors()
	lines := w.Column(4, w.Wrapped(server.Target, w.Mono(13, c.Text)))
	for _, detail := range server.Details {
		lines.Add(w.Wrapped(detail, w.Mono(12, c.Muted)))
	}
	all := w.Column(10, lines.Pad(14, 12).Fill(c.Recessed, 12))
	if server.Exposed {
		all.Add(w.Warning(i18n.T("mcp.exposedHint")))
	}
	return all
}

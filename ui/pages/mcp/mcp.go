// Package mcp is the page of MCP servers.
package mcp

import (
	"cmp"
	"context"
	"image/color"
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
	mcp     api.MCP
	secrets api.Secrets
	list    *kit.Data[[]api.MCPServer]
}

// New returns the page, and starts loading it.
func New(runtime api.Runtime, mcp api.MCP, secrets api.Secrets) *kit.Page {
	p := &page{Page: kit.NewPage(runtime, "MCP", i18n.T("mcp.subtitle"), ""), mcp: mcp, secrets: secrets}
	p.Header.Add(p.addButton())
	p.list = kit.Load(p.Page, mcp.List, func(servers []api.MCPServer) kit.Objects {
		if len(servers) == 0 {
			return kit.Objects{kit.Empty("plug", i18n.T("mcp.emptyTitle"), i18n.T("mcp.emptySentence"), p.addButton())}
		}
		return kit.Objects{kit.Grid(p.Page, kit.Cells{Height: 132, Gap: 12}, servers, p.card)}
	})
	p.Add(p.list)
	p.OnEvent = func(event api.Event) {
		if event == (api.MCPChanged{}) {
			p.list.Reload()
		}
	}
	return p.Page
}

func (p *page) addButton() *w.Pressable {
	return w.ButtonWithIcon(i18n.T("mcp.add"), "plus", w.Primary, func() { p.edit(api.MCPForm{}) })
}

func state(server api.MCPServer) (string, color.NRGBA) {
	switch c := theme.Colors(); {
	case server.State == api.MCPChecking:
		return i18n.T("mcp.checking"), c.Busy
	case !server.Enabled:
		return kit.OnOff(false), c.Muted
	case server.State == api.MCPReady:
		return i18n.N("mcp.tools", len(server.Tools)), c.OK
	case server.State == api.MCPFailed:
		return i18n.T("mcp.failed"), c.Error
	default:
		return i18n.T("mcp.unchecked"), c.Muted
	}
}

// summary is a line on the last check.
func summary(server api.MCPServer) string {
	switch server.State {
	case api.MCPFailed:
		return kit.OneLine(cmp.Or(server.Problem.Detail, i18n.Error(server.Problem)))
	case api.MCPReady:
		var names []string
		for _, tool := range server.Tools {
			names = append(names, tool.Name)
		}
		return kit.OneLine(strings.Join(names, ", "))
	case api.MCPChecking:
		return i18n.T("mcp.checkingHint")
	case api.MCPUncheckable:
		return i18n.T("mcp.uncheckableHint")
	}
	return i18n.T("mcp.uncheckedHint")
}

func (p *page) card(server api.MCPServer) fyne.CanvasObject {
	c, icon := theme.Colors(), theme.Icon("terminal")
	if server.Remote {
		icon = "server"
	}
	name := w.Row(8, w.Shrink(w.Text(server.Name, w.Semibold(16, c.Text))), kit.StatePill(state(server)))
	if server.Exposed {
		name.Add(kit.Badge(i18n.T("mcp.exposed"), c.Warning))
	}
	top := w.Row(14, w.Disc(42, w.Icon(icon, 18, c.Text)), w.Grow(w.Column(4, name, w.Text(kit.OneLine(server.Target), w.Mono(12, c.Muted)))))
	bottom := w.Row(4, w.Grow(kit.Facts(summary(server))), w.Gap(8))
	card := w.NewPressable(server.Name, w.Look{Hover: c.Hover, Border: c.Hairline, Radius: 16},
		w.Column(0, top, w.Spacer(), bottom).Inset(18, 16, 12, 20), func() { showDetails(server) })
	place := func(in *w.Box, control *w.Pressable) *w.Pressable {
		control.Within = card
		in.Add(control)
		return control
	}
	check := func(ctx context.Context) error { return p.mcp.Check(ctx, server.Name) }
	place(top, w.Switch(i18n.T("page.enable", server.Name), server.Enabled, func(on bool) {
		set := func(ctx context.Context) error { return p.mcp.SetEnabled(ctx, server.Name, on) }
		if !on || hasRun(server) {
			kit.Try(p.list, server.Name+": "+kit.OnOff(on), set)
			return
		}
		p.list.Redraw() // the switch stays off until the command is accepted
		confirmRun(server, func(ctx context.Context) error {
			if err := set(ctx); err != nil {
				return err
			}
			return check(ctx)
		})
	}))
	if server.State != api.MCPUncheckable {
		place(bottom, w.IconButton("refresh-cw", i18n.T("mcp.check"), 32, func() {
			if hasRun(server) {
				w.Try(check)
			} else {
				confirmRun(server, check)
			}
		}))
	}
	place(bottom, w.IconButton("pencil", i18n.T("mcp.edit"), 32, func() { p.edit(api.MCPForm{Editing: server.Name, Name: server.Name, Text: server.Text}) }))
	place(bottom, w.IconButton("trash-2", i18n.T("mcp.remove"), 32, func() {
		w.Confirm(i18n.T("mcp.removeTitle"), i18n.T("mcp.removeMessage", server.Name), i18n.T("mcp.remove"), i18n.T("mcp.removed"),
			func(ctx context.Context) error { return p.mcp.Remove(ctx, server.Name) })
	}))
	return card
}

// hasRun reports whether the app has started the server as it is now defined.
func hasRun(server api.MCPServer) bool {
	return server.State != api.MCPUnchecked && server.State != api.MCPUncheckable
}

func showDetails(server api.MCPServer) {
	c := theme.Colors()
	body := w.Column(14, definition(server))
	if server.Problem != nil {
		body.Add(w.Problem(i18n.Error(server.Problem)))
	} else if server.State != api.MCPReady {
		body.Add(kit.Note(summary(server)))
	}
	for _, tool := range server.Tools {
		body.Add(w.Column(2, w.Wrapped(tool.Name, w.Mono(13, c.Text)), kit.Note(kit.OneLine(tool.Description))))
	}
	dialog := w.ShowDialog(server.Name, 640, body)
	dialog.AddButton(i18n.T("common.close"), w.Primary, dialog.Close)
	dialog.ScrollWithKeys(dialog.Body)
}

// Package channels is the page of the messaging apps in which agents answer.
package channels

import (
	"cmp"
	"context"
	"image/color"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// statusInterval is short, since the Gateway announces neither a state nor a pairing request.
const statusInterval = 3 * time.Second

// marks has the logo of each channel for which there is one.
var marks = map[string]string{
	"telegram": "telegram", "discord": "discord", "whatsapp": "whatsapp", "openclaw-weixin": "wechat", "qqbot": "qq",
	"line": "line", "matrix": "matrix", "signal": "signal", "twitch": "twitch", "mattermost": "mattermost",
}

// Services is what the page works with.
type Services struct {
	Runtime    api.Runtime
	Channels   api.Channels
	Chats      api.Chats
	Secrets    api.Secrets
	Desktop    api.Desktop
	Extensions api.Extensions
}

type page struct {
	*kit.Page
	Services
	list   *kit.Data[[]api.Channel]
	status *kit.Data[api.ChannelStatus]
	// installing is the form of the last plugin offered.
	installing *kit.Form
}

// New returns the page, and starts loading it.
func New(services Services) *kit.Page {
	p := &page{Page: kit.NewPage(services.Runtime, i18n.T("channels.title"), i18n.T("channels.subtitle"), i18n.T("channels.away")), Services: services}
	health, catalog, query := w.Column(8), w.Column(0), ""
	drawCatalog := func() { catalog.Set(p.catalog(query)) }
	p.list = kit.Load(p.Page, p.Channels.List, func(all []api.Channel) (cards kit.Objects) {
		drawCatalog()
		for _, channel := range all {
			if len(channel.Accounts) > 0 {
				cards = append(cards, p.card(channel))
			}
		}
		return cards
	})
	p.status = kit.Load(p.Page, p.Channels.Status, func(status api.ChannelStatus) kit.Objects {
		p.list.Redraw()
		return p.pairings(status.Pairings)
	}).Quietly()
	search := kit.SearchField(i18n.T("page.search"), func(typed string) {
		query = typed
		drawCatalog()
	})
	p.Add(health, p.status, p.list, kit.Section(i18n.T("channels.available"), search, catalog))
	p.Every(statusInterval, p.status.Reload)

	var shown []api.Problem
	health.Hide()
	p.OnEvent = func(event api.Event) {
		if progress, ok := event.(api.InstallProgressed); ok && p.installing != nil && p.installing.Button.Disabled() {
			kit.ShowOnly(p.installing.Outcome, kit.Busy(kit.Known("install."+progress.Stage, progress.Stage)))
		}
		g := p.Runtime.Status().Gateway
		if !g.Ready {
			g.Health.Problems = nil
		}
		if !slices.Equal(shown, g.Health.Problems) {
			shown = g.Health.Problems
			kit.ShowOnly(health, p.healthBanners(g)...)
		}
	}
	p.OnEvent(nil)
	return p.Page
}

func (p *page) healthBanners(g api.GatewayStatus) (banners kit.Objects) {
	for _, problem := range g.Health.Problems {
		banner := w.Warning(strings.TrimSpace(i18n.T("health."+string(problem.Reason)) + "\n" + problem.Detail))
		if !g.Attached {
			banner.Add(w.SmallButton(i18n.T("gateway.restart"), "", w.Outlined, p.Runtime.Restart))
		}
		banners = append(banners, banner.Add(kit.DiagnosticsButton(p.Extensions)))
	}
	return banners
}

func (p *page) pairings(requests []api.ChannelPairing) (banners kit.Objects) {
	for _, request := range requests {
		answer := func(label, outcome string, emphasis w.Emphasis) *w.Pressable {
			return w.SmallButton(label, "", emphasis, func() {
				w.TryAndTell(outcome, func(ctx context.Context) error { return p.Channels.AnswerPairing(ctx, request, emphasis == w.Primary) })
			})
		}
		banners = append(banners, w.Warning(i18n.T("channels.pairing", request.SenderID, request.Channel+"/"+request.AccountID)+"\n"+kit.OneLine(request.Name),
			answer(i18n.T("gateway.reject"), i18n.T("gateway.rejected"), w.Outlined), answer(i18n.T("gateway.approve"), i18n.T("gateway.approved"), w.Primary)))
	}
	return banners
}

func title(channel api.Channel) *w.Box {
	return w.Row(12, w.Disc(42, kit.Logo(marks[channel.ID], channel.Name, 20)), w.Grow(w.Text(channel.Name, w.Semibold(16, theme.Colors().Text))))
}

func (p *page) catalog(query string) fyne.CanvasObject {
	others := slices.DeleteFunc(slices.Clone(p.list.Value), func(c api.Channel) bool { return len(c.Accounts) > 0 || !kit.Matches(query, c.Name, c.ID) })
	if len(others) == 0 {
		return kit.Note(i18n.T("common.noMatches"))
	}
	return kit.Grid(p.Page, kit.Cells{Height: 66, Gap: 12, Width: 230}, others, func(channel api.Channel) fyne.CanvasObject {
		tile := w.NewPressable(channel.Name, kit.CardLook(false), title(channel).Pad(12, 0), func() { p.add(channel) })
		tile.SetEnabled(p.Ready())
		return tile
	})
}

func (p *page) card(channel api.Channel) fyne.CanvasObject {
	c, header := theme.Colors(), title(channel)
	if !channel.Single {
		add := w.SmallButton(i18n.T("channels.addAccount"), "plus", w.Outlined, func() { p.add(channel) })
		add.SetEnabled(p.Ready())
		header.Add(add)
	}
	card := w.Column(10, header)
	for _, account := range channel.Accounts {
		card.Add(p.strip(channel, account))
	}
	return card.Pad(16, 16).Fill(c.Page, 16).Border(c.Hairline, 1)
}

func (p *page) strip(channel api.Channel, account api.ChannelAccount) fyne.CanvasObject {
	c, status := theme.Colors(), p.status.Value.Accounts[account.Sender]
	if !p.Ready() {
		status = api.AccountStatus{State: "disconnected"}
	}
	state := cmp.Or(status.State, "connecting")
	tint := map[string]color.NRGBA{"error": c.Error, "degraded": c.Warning, "connected": c.OK, "connecting": c.Busy, "disconnected": c.Muted}[state]
	name := w.Row(8, w.Shrink(w.Text(account.AccountID, w.Medium(14, c.Text))), kit.StatePill(i18n.T("channels.state."+state), tint))
	if account.Paused {
		status = api.AccountStatus{}
		name.Set(w.Shrink(w.Text(account.AccountID, w.Medium(14, c.Text))), kit.StatePill(i18n.T("moving.paused"), c.Warning),
			w.SmallButton(i18n.T("moving.resume"), "play", w.Outlined, func() {
				w.TryAndTell(i18n.T("common.saved"), func(ctx context.Context) error { return p.Channels.Resume(ctx, account.Sender) })
			}))
	}
	if account.Default && len(channel.Accounts) > 1 {
		name.Add(kit.Badge(i18n.T("models.default"), c.Primary))
	}
	edit := w.IconButton("pencil", i18n.T("common.edit"), 32, func() { p.edit(channel, account.AccountID) })
	edit.SetEnabled(p.Ready())
	var more *w.Pressable
	more = w.IconButton("ellipsis", i18n.T("channels.more"), 32, func() { w.ShowMenu(p.moreItems(channel, account), 240, w.BelowEnd(more)) })
	remove := w.IconButton("trash-2", i18n.T("common.delete"), 32, func() {
		w.Confirm(i18n.T("channels.deleteTitle"), i18n.T("channels.deleteMessage", channel.Name, account.AccountID), i18n.T("common.delete"), i18n.T("channels.deleted"),
			func(ctx context.Context) error { return p.Channels.Delete(ctx, account.Sender) })
	})
	who := kit.Facts(kit.Known("field.dmPolicy."+account.Policy, account.Policy), strings.Join(account.Allowed, ", "))
	strip := w.Column(6, w.Row(4, w.Grow(w.Column(2, name, who)), p.agentPicker(account), edit, more, remove))
	if status.Error != "" {
		strip.Add(w.Wrapped(status.Error, w.Sans(12, c.Error)))
	}
	return strip.Inset(10, 8, 10, 14).Fill(c.Hover, 12)
}

func (p *page) agentPicker(account api.ChannelAccount) (button *w.Pressable) {
	name := func(id string) string { return cmp.Or(p.Chats.List().AgentName(id), i18n.T("channels.noAgent")) }
	button = w.SmallButton(name(account.AgentID), "bot", w.Outlined, func() {
		var items []w.Item
		agents := slices.Clone(p.Chats.List().Agents)
		if len(agents) > 1 {
			agents = append(agents, api.Agent{})
		}
		for _, agent := range agents {
			items = append(items, w.Item{Label: name(agent.ID), Checked: agent.ID == account.AgentID, Do: func() {
				w.TryAndTell(i18n.T("common.saved"), func(ctx context.Context) error { return p.Channels.Bind(ctx, account.Sender, agent.ID) })
			}})
		}
		w.ShowMenu(items, 240, w.BelowEnd(button))
	})
	button.Name, button.Tip = i18n.T("channels.answeredBy"), i18n.T("channels.answeredBy")
	return button
}

func (p *page) moreItems(channel api.Channel, account api.ChannelAccount) []w.Item {
	items := []w.Item{{Label: i18n.T("channels.validate"), Do: func() {
		kit.Then(func(ctx context.Context) (bool, error) { return p.Channels.Validate(ctx, account.Sender) }, func(checked bool) {
			if checked {
				w.Toast(i18n.T("channels.valid", channel.Name))
			} else {
				w.Inform(i18n.T("channels.noCheck", channel.Name))
			}
		})
	}}}
	if channel.QR {
		items = append(items, w.Item{Label: i18n.T("channels.logIn"), Do: func() { p.logIn(channel, account.Sender, false) }})
	}
	if !account.Default {
		items = append(items, w.Item{Label: i18n.T("models.makeDefault"), Do: func() {
			w.TryAndTell(i18n.T("common.saved"), func(ctx context.Context) error { return p.Channels.MakeDefault(ctx, account.Sender) })
		}})
	}
	return items
}

// Package skills is the page that lists, switches and installs skills.
package skills

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/preview"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

type page struct {
	*kit.Page
	skills        api.Skills
	extensions    api.Extensions
	list          *kit.Data[[]api.SkillDetails]
	previews      preview.Actions
	filters       *w.Box
	query, filter string
	counts        [2]int
	// sortsFirst has whether each skill was on when first seen, so that no row jumps from under its switch.
	sortsFirst map[string]bool
}

// New returns the page, and starts loading it.
func New(runtime api.Runtime, skills api.Skills, extensions api.Extensions, previews preview.Actions) *kit.Page {
	p := &page{skills: skills, extensions: extensions, previews: previews, filters: w.Row(0), sortsFirst: map[string]bool{}}
	p.Page = kit.NewPage(runtime, i18n.T("skills.title"), i18n.T("skills.subtitle"), i18n.T("skills.away"))
	if !runtime.Status().Gateway.Attached {
		p.Header.Add(w.IconButton("folder-open", i18n.T("skills.openFolder"), 36, func() { p.openFolder("") }))
	}
	if extensions.Has(string(api.SearchSkills)) {
		p.Header.Add(p.NeedsGateway(w.ButtonWithIcon(i18n.T("skills.find"), "plus", w.Primary, p.showMarket)))
	}
	p.list = kit.Load(p.Page, skills.List, p.draw)
	search := kit.SearchField(i18n.T("page.search"), func(query string) {
		p.query = query
		p.list.Redraw()
	})
	p.Add(w.Column(16, w.Row(12, w.Grow(search), p.filters), p.list))
	return p.Page
}

func (p *page) openFolder(key string) {
	w.Try(func(ctx context.Context) error { return p.skills.OpenFolder(ctx, key) })
}

func (p *page) draw(all []api.SkillDetails) kit.Objects {
	var first, rest []api.SkillDetails
	var counts [2]int
	for _, skill := range all {
		if _, seen := p.sortsFirst[skill.Key]; !seen {
			p.sortsFirst[skill.Key] = skill.Enabled
		}
		state := slices.Index([]bool{true, false}, skill.Enabled)
		counts[state]++
		switch {
		case p.filter != "" && p.filter != []string{"on", "off"}[state] || !kit.Matches(p.query, skill.Name, skill.Description):
		case p.sortsFirst[skill.Key]:
			first = append(first, skill)
		default:
			rest = append(rest, skill)
		}
	}
	if counts != p.counts {
		p.counts = counts
		p.filters.Set(w.Choice([]w.Option[string]{
			{Label: fmt.Sprint(i18n.T("page.all"), " ", len(all))},
			{Value: "on", Label: fmt.Sprint(i18n.T("page.on"), " ", counts[0])},
			{Value: "off", Label: fmt.Sprint(i18n.T("page.off"), " ", counts[1])},
		}, p.filter, func(filter string) {
			p.filter = filter
			p.list.Redraw()
		}))
	}
	if len(first)+len(rest) == 0 {
		return kit.Objects{kit.Empty("puzzle", i18n.T("common.noMatches"), i18n.T("skills.emptySentence"))}
	}
	return kit.Objects{kit.Grid(p.Page, kit.Cells{Height: 85}, append(first, rest...), p.row)}
}

func source(skill api.SkillDetails) *w.Box {
	return kit.Badge(i18n.T("skills.source."+skill.Source), theme.Colors().Muted)
}

func (p *page) row(skill api.SkillDetails) fyne.CanvasObject {
	c := theme.Colors()
	var mark fyne.CanvasObject = w.Icon("puzzle", 18, c.Muted)
	if skill.Emoji != "" {
		mark = w.Text(skill.Emoji, w.Sans(20, c.Text))
	}
	title := w.Row(8, w.Shrink(w.Text(skill.Name, w.Semibold(15, c.Text))), source(skill))
	if len(skill.Missing) > 0 {
		title.Add(kit.Badge(i18n.T("skills.needsSetup"), c.Warning))
	}
	words := w.Column(1, title, kit.Facts(kit.OneLine(skill.Description)), w.Text(skill.Path, w.Mono(11, theme.Alpha(c.Muted, .8))))
	toggle := w.Switch(i18n.T("page.enable", skill.Name), skill.Enabled, func(on bool) {
		kit.Try(p.list, skill.Name+": "+kit.OnOff(on), func(ctx context.Context) error { return p.skills.SetEnabled(ctx, skill.Key, on) })
	})
	toggle.SetEnabled(!skill.Always)
	line := w.Row(14, w.Centered(mark).Fix(40, 40).Fill(c.Wash, 12), w.Grow(words), w.Text(skill.Version, w.Mono(12, c.Muted)), toggle)
	toggle.Within = w.NewPressable(skill.Name, w.Ghost(12), line.Pad(12, 0), func() { p.showDetails(skill) })
	return w.Column(0, w.Grow(toggle.Within), w.Rule())
}

// Package usage is the part of the Models page that charts the tokens used.
package usage

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const (
	topModels = 8
	// beat is how soon unfinished totals are asked for again. Finished ones wait for several.
	beat, idleBeats = 2 * time.Second, 10
)

// Services is what the section works with.
type Services struct {
	Usage    api.Usage
	Chats    api.Chats
	Files    api.Files
	OpenChat func(key string)
}

type section struct {
	Services
	page   *kit.Page
	report *kit.Data[api.UsageReport]
	byDay  bool
	// counted has the last report that was shown for each period.
	counted sync.Map
}

// New returns the section for a page, and starts loading it.
func New(page *kit.Page, services Services) fyne.CanvasObject {
	s := &section{Services: services, page: page}
	var period atomic.Value
	period.Store("7d")
	s.report = kit.Load(page, func(ctx context.Context) (api.UsageReport, error) { return s.read(ctx, period.Load().(string)) }, s.draw)
	beats := 0
	page.Every(beat, func() {
		if beats++; s.report.Value.Refreshing || beats%idleBeats == 0 {
			s.report.Reload()
		}
	})
	periods := w.Choice([]w.Option[string]{{Value: "7d", Label: i18n.T("usage.week")}, {Value: "30d", Label: i18n.T("usage.month")}, {Value: "all", Label: i18n.T("page.all")}},
		"7d", func(chosen string) {
			period.Store(chosen)
			s.report.Reload()
		})
	return w.Column(20, w.Row(8, w.Grow(kit.Section(i18n.T("usage.title"))), periods), s.report)
}

// read keeps to the last figures while the Gateway counts again from nothing, as it does after a change of the models.
func (s *section) read(ctx context.Context, period string) (api.UsageReport, error) {
	report, err := s.Usage.Report(ctx, period)
	if err != nil {
		return report, err
	}
	known, _ := s.counted.Load(period)
	if last, _ := known.(api.UsageReport); report.Refreshing && report.Total.Total < last.Total.Total {
		report = last
		report.Refreshing = true
	}
	s.counted.Store(period, report)
	return report, nil
}

func (s *section) draw(report api.UsageReport) (parts kit.Objects) {
	if report.Refreshing {
		parts = append(parts, kit.Busy(i18n.T("usage.refreshing")))
	}
	c, total := theme.Colors(), report.Total
	if total.Total == 0 && len(report.Sessions) == 0 {
		return append(parts, kit.Empty("chart-column", i18n.T("usage.emptyTitle"), i18n.T("usage.emptySentence")))
	}
	figure := func(label, value string) fyne.CanvasObject {
		return w.Grow(w.Column(2, kit.Facts(label), w.Text(value, w.Serif(30, c.Text))).Pad(18, 14).Fill(c.Hover, 16))
	}
	grouping := w.Choice([]w.Option[bool]{{Label: i18n.T("usage.byModel")}, {Value: true, Label: i18n.T("usage.byDay")}}, s.byDay, func(byDay bool) {
		s.byDay = byDay
		s.report.Redraw()
	})
	bars := report.ByModel[:min(len(report.ByModel), topModels)]
	if s.byDay {
		bars = slices.Clone(report.ByDay)
		slices.Reverse(bars)
	}
	return append(parts,
		w.Row(12, figure(i18n.T("usage.total"), i18n.Number(total.Total)), figure(i18n.T("usage.input"), i18n.Number(total.Input)), figure(i18n.T("usage.output"), i18n.Number(total.Output))),
		w.Row(12, figure(i18n.T("usage.cost"), i18n.Cost(total)), figure(i18n.T("usage.cacheRead"), i18n.Number(total.CacheRead)), figure(i18n.T("usage.cacheWrite"), i18n.Number(total.CacheWrite))),
		w.Row(12, grouping, w.Spacer(), legend()), chart(s.page, bars),
		w.Row(8, w.Grow(w.Text(i18n.T("usage.sessions"), w.Semibold(16, c.Text))), w.SmallButton(i18n.T("usage.export"), "download", w.Outlined, s.export)),
		kit.Grid(s.page, kit.Cells{Height: 56}, report.Sessions, s.row))
}

func (s *section) row(session api.SessionUsage) fyne.CanvasObject {
	c, list := theme.Colors(), s.Chats.List()
	title, figures := cmp.Or(list.Chat(session.Key).Title, session.Title, session.Key), w.Column(0, kit.Facts(i18n.T("usage.notReported"))).Across(w.End)
	if session.Total > 0 {
		figures.Set(w.Text(i18n.Number(session.Total), w.Medium(13, c.Text)), kit.Facts(i18n.Cost(session.Tokens)))
	}
	words := w.Column(0, w.Text(title, w.Medium(13, c.Text)), kit.Facts(session.Model, list.AgentName(session.AgentID), i18n.Moment(session.Updated)))
	row := w.NewPressable(title, w.Ghost(12), w.Row(12, w.Grow(words), figures).Pad(12, 0), func() { s.OpenChat(session.Key) })
	row.SetEnabled(list.Chat(session.Key).Key != "")
	return row
}

func (s *section) export() {
	file, title := api.FileRef{Source: api.FromData, Reference: s.Usage.CSV(s.report.Value), Name: "usage.csv", MimeType: "text/csv"}, i18n.T("usage.export")
	kit.Then(func(ctx context.Context) (string, error) { return s.Files.SaveAs(ctx, file, title) }, func(path string) {
		if path != "" {
			w.Toast(i18n.T("usage.exported", path))
		}
	})
}

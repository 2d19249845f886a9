package pages

import (
	"context"
	"strconv"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// historySection lists the versions of the config.
type historySection struct {
	*w.Box
	history api.ConfigHistory
	list    *w.List[versionRow]
	rows    []versionRow
	problem *w.Box
	reads   loop.Latest[[]api.ConfigVersion]
}

type versionRow struct {
	api.ConfigVersion
	current bool
}

func newHistorySection(history api.ConfigHistory) *historySection {
	h := &historySection{history: history, problem: w.Column(0)}
	h.problem.Hide()
	h.list = w.NewList(func(versionRow) float32 { return 44 }, h.row)
	h.list.MaxHeight = 7.5 * 44
	h.Box = kit.Section(i18n.T("history.title"), w.Wrapped(i18n.T("history.hint"), w.Sans(13, theme.Colors().Muted)), h.problem, h.list)
	h.load()
	return h
}

func (h *historySection) load() {
	h.reads.Go(h.history.Versions, func(versions []api.ConfigVersion, err error) {
		if err != nil {
			kit.ShowOnly(h.problem, w.Problem(i18n.Error(err), w.SmallButton(i18n.T("common.retry"), "", w.Outlined, h.load)))
			return
		}
		kit.ShowOnly(h.problem)
		rows := make([]versionRow, len(versions))
		for i, version := range versions {
			rows[i] = versionRow{version, i == 0}
		}
		h.rows = rows
		h.list.SetRows(rows)
	})
}

func (h *historySection) row(version versionRow) fyne.CanvasObject {
	c, cause := theme.Colors(), i18n.T("config.cause."+version.Cause)
	line := w.Row(12, w.Text(i18n.Moment(version.Time), w.Mono(12, c.Muted)), w.Shrink(w.Text(cause, w.Sans(14, c.Text)))).Pad(12, 0)
	if version.current {
		line.Add(w.Pill(i18n.T("history.current"), c.Primary, theme.Alpha(c.Primary, .12)))
	}
	if version.Good {
		line.Add(w.Pill(i18n.T("history.good"), c.OK, theme.Alpha(c.OK, .12)))
	}
	return w.NewPressable(cause, w.Ghost(12), line.Add(w.Spacer(), w.Icon("chevron-right", 16, c.Muted)), func() { h.open(version.ID) })
}

// open shows what a listed version changed.
func (h *historySection) open(id int64) {
	kit.Then(func(ctx context.Context) ([]api.DiffHunk, error) { return h.history.Diff(ctx, id) }, func(hunks []api.DiffHunk) {
		for _, version := range h.rows {
			if version.ID == id {
				h.showVersion(version, i18n.T("config.cause."+version.Cause), hunks)
			}
		}
	})
}

func (h *historySection) showVersion(version versionRow, cause string, hunks []api.DiffHunk) {
	c := theme.Colors()
	var rows []diffRow
	for i, hunk := range hunks {
		if i > 0 {
			rows = append(rows, diffRow{index: len(rows), DiffLine: api.DiffLine{Text: "…"}})
		}
		for _, line := range hunk {
			rows = append(rows, diffRow{len(rows), line})
		}
	}
	if len(rows) == 0 {
		rows = []diffRow{{DiffLine: api.DiffLine{Text: i18n.T("history.noDifference")}}}
	}
	lines := w.NewList(func(diffRow) float32 { return 20 }, diffLine)
	lines.MaxHeight = 340
	lines.SetRows(rows)
	dialog := w.ShowDialog(cause, 860, w.Column(12,
		w.Text(i18n.Moment(version.Time), w.Sans(13, c.Muted)), w.Column(0, lines).Pad(0, 10).Fill(c.Recessed, 12)))
	dialog.ScrollWithKeys(lines)
	dialog.AddButton(i18n.T("common.close"), w.Outlined, dialog.Close)
	if !version.current {
		dialog.AddButton(i18n.T("history.restore"), w.Primary, func() {
			dialog.Close()
			restore(h.history, version.ID)
		})
	}
}

func restore(history api.ConfigHistory, version int64) {
	w.TryAndTell(i18n.T("history.restored"), func(ctx context.Context) error { return history.Restore(ctx, version) })
}

type diffRow struct {
	index int
	api.DiffLine
}

func diffLine(row diffRow) fyne.CanvasObject {
	c := theme.Colors()
	number := func(n int) fyne.CanvasObject {
		cell := w.Row(0).Along(w.End).Fix(32, 0)
		if n > 0 {
			cell.Add(w.Text(strconv.Itoa(n), w.Mono(11, c.Muted)))
		}
		return cell
	}
	line, sign := w.Row(8).Pad(8, 0), " "
	switch {
	case row.Old == 0 && row.New > 0:
		sign = "+"
		line.Fill(theme.Alpha(c.OK, .12), 0)
	case row.New == 0 && row.Old > 0:
		sign = "-"
		line.Fill(theme.Alpha(c.Error, .12), 0)
	}
	return line.Add(number(row.Old), number(row.New), w.Grow(w.Text(sign+" "+row.Text, w.Mono(12, c.Text))))
}

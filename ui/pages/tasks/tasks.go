// Package tasks is the page of scheduled tasks.
package tasks

import (
	"context"
	"image/color"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/pages/usage"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

type page struct {
	*kit.Page
	tasks api.Tasks
	chats api.Chats
	list  *kit.Data[[]api.Task]
}

// New returns the page, and starts loading it.
func New(runtime api.Runtime, tasks api.Tasks, chats api.Chats, budgets api.Budgets) *kit.Page {
	p := &page{Page: kit.NewPage(runtime, i18n.T("tasks.title"), i18n.T("tasks.subtitle"), i18n.T("tasks.away")), tasks: tasks, chats: chats}
	p.Header.Add(p.NeedsGateway(w.ButtonWithIcon(i18n.T("tasks.add"), "plus", w.Primary, p.add)))
	p.list = kit.Load(p.Page, tasks.List, p.draw)
	p.Add(w.Column(20, usage.PausedTasks(p.Page, budgets), p.list))
	p.OnEvent = func(event api.Event) {
		if event == (api.TasksChanged{}) {
			p.list.Reload()
		}
	}
	return p.Page
}

func (p *page) draw(all []api.Task) kit.Objects {
	c := theme.Colors()
	var own, active, failed int
	for _, task := range all {
		if task.System {
			continue
		}
		if own++; task.Enabled {
			active++
		}
		if task.Last.Status == "error" {
			failed++
		}
	}
	first := w.Row(16,
		kit.Tile("clock", c.Busy, i18n.Number(own), i18n.T("tasks.total")), kit.Tile("play", c.OK, i18n.Number(active), i18n.T("tasks.active")),
		kit.Tile("pause", c.Warning, i18n.Number(own-active), i18n.T("tasks.paused")), kit.Tile("circle-x", c.Error, i18n.Number(failed), i18n.T("tasks.failed")))
	if own == 0 {
		add := w.ButtonWithIcon(i18n.T("tasks.add"), "plus", w.Primary, p.add)
		add.SetEnabled(p.Ready())
		first = kit.Empty("clock", i18n.T("tasks.emptyTitle"), i18n.T("tasks.emptySentence"), add)
	}
	return kit.Objects{first, kit.Grid(p.Page, kit.Cells{Height: 216, Gap: 16, Width: 380}, all, p.card)}
}

// verdict words the end of a run.
func verdict(run api.TaskRun) (string, color.NRGBA) {
	switch c := theme.Colors(); {
	case run.Status == "error":
		return i18n.T("tasks.runFailed"), c.Error
	case run.Status == "skipped":
		return i18n.T("tasks.runSkipped"), c.Muted
	case run.Denied:
		return i18n.T("tasks.runDenied"), c.Warning
	case run.Problem != "":
		return i18n.T("tasks.runWarning"), c.Warning
	default:
		return i18n.T("tasks.runOK"), c.OK
	}
}

func (p *page) card(task api.Task) fyne.CanvasObject {
	c := theme.Colors()
	title := w.Row(8, w.Grow(w.Column(2, w.Text(task.Name, w.Semibold(16, c.Text)), kit.Facts(describe(task.Schedule, p.tasks.Zone())))))
	prompt := w.Wrapped(kit.OneLine(task.Prompt), w.Sans(13, theme.Alpha(c.Text, .8)))
	prompt.MaxLines = 2
	last, next := w.Row(6, kit.Facts(i18n.T("tasks.neverRun"))), ""
	if task.Running {
		last = kit.Busy(i18n.T("tasks.running"))
	} else if !task.Last.Time.IsZero() {
		words, tint := verdict(task.Last)
		last.Set(w.Dot(6, tint), w.Shrink(kit.Facts(words, i18n.Moment(task.Last.Time), kit.OneLine(task.Last.Problem))))
	}
	if task.Enabled && !task.Next.IsZero() {
		next = i18n.T("tasks.next", dayAndTime(task.Next))
	}
	route := i18n.T("tasks.inApp")
	if task.Sender.Channel != "" {
		route = senderName(task.Sender) + " → " + task.To
	}
	buttons := w.Row(4, w.Grow(kit.Facts(next)))
	body := w.Column(4, title, w.Gap(2), prompt, w.Spacer(), kit.Facts(p.chats.List().AgentName(task.AgentID), route), last, buttons)
	card := w.NewPressable(task.Name, w.Look{Hover: c.Hover, Border: c.Hairline, Radius: 16}, body.Inset(16, 14, 12, 20), func() {
		if task.Editable && p.Ready() {
			p.edit(task.ID, task.TaskForm)
		} else {
			kit.ShowText(task.Name, task.Prompt)
		}
	})
	place := func(in *w.Box, control *w.Pressable) {
		control.Within = card
		control.SetEnabled(p.Ready())
		in.Add(control)
	}
	place(buttons, w.IconButton("history", i18n.T("tasks.runs"), 32, func() { p.showRuns(task) }))
	if task.System {
		title.Add(kit.Badge(i18n.T("tasks.system"), c.Muted), kit.Badge(kit.OnOff(task.Enabled), c.Muted))
		return card
	}
	place(title, w.Switch(i18n.T("page.enable", task.Name), task.Enabled, func(on bool) {
		kit.Try(p.list, task.Name+": "+kit.OnOff(on), func(ctx context.Context) error { return p.tasks.SetEnabled(ctx, task.ID, on) })
	}))
	place(buttons, w.IconButton("play", i18n.T("tasks.run"), 32, func() {
		w.TryAndTell(i18n.T("tasks.started", task.Name), func(ctx context.Context) error { return p.tasks.Run(ctx, task.ID) })
	}))
	place(buttons, w.IconButton("trash-2", i18n.T("common.delete"), 32, func() {
		w.Confirm(i18n.T("tasks.deleteTitle"), i18n.T("tasks.deleteMessage", task.Name), i18n.T("common.delete"), i18n.T("tasks.deleted"),
			func(ctx context.Context) error { return p.tasks.Delete(ctx, task.ID) })
	}))
	return card
}

package tasks

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

func (p *page) showRuns(task api.Task) {
	kit.Then(func(ctx context.Context) ([]api.TaskRun, error) { return p.tasks.Runs(ctx, task.ID) }, func(runs []api.TaskRun) {
		list := w.NewList(func(api.TaskRun) float32 { return 56 }, func(run api.TaskRun) fyne.CanvasObject { return p.runRow(task, run) })
		list.MaxHeight = 6.5 * 56
		list.SetRows(runs)
		var body fyne.CanvasObject = list
		if len(runs) == 0 {
			body = kit.Note(i18n.T("tasks.neverRun"))
		}
		dialog := w.ShowDialog(task.Name, 680, body)
		dialog.ScrollWithKeys(list)
		dialog.AddButton(i18n.T("common.close"), w.Primary, dialog.Close)
	})
}

func (p *page) runRow(task api.Task, run api.TaskRun) fyne.CanvasObject {
	words, tint := verdict(run)
	lines := w.Column(0, w.Text(i18n.Moment(run.Time), w.Medium(13, theme.Colors().Text)),
		kit.Facts(i18n.T("page.seconds", int(run.Duration.Seconds()+.5)), kit.OneLine(cmp.Or(run.Problem, run.Summary))))
	return w.NewPressable(words, w.Ghost(12), w.Row(12, w.Grow(lines), kit.StatePill(words, tint)).Pad(12, 0), func() {
		kit.Then(func(ctx context.Context) (api.TaskOutput, error) { return p.tasks.Output(ctx, task.AgentID, run) }, func(output api.TaskOutput) {
			var notes kit.Objects
			for _, command := range output.Denied {
				notes = append(notes, w.Warning(i18n.T("tasks.denied")+"\n"+command))
			}
			if run.Problem != "" {
				notes = append(notes, w.Problem(run.Problem))
			}
			kit.ShowText(i18n.Moment(run.Time), cmp.Or(output.Text, i18n.T("tasks.noOutput")), notes...)
		})
	})
}

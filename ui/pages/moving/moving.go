// Package moving has the dialogs that import, back up and restore a profile, and their section of Settings.
package moving

import (
	"context"
	"fmt"
	"sync/atomic"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Mover opens the dialogs.
type Mover struct {
	Moving  api.Moving
	Secrets api.Secrets
	Desktop api.Desktop
	// Switch puts the window on another profile. arrived is true for one that was just prepared.
	Switch func(profileID string, arrived bool)
	// Open shows a page.
	Open func(page string)
	// InUse is false in the wizard, where the profile has nothing to set aside yet.
	InUse bool
}

// A job is a dialog whose long work shows its progress, and stops on Cancel.
type job struct {
	*w.Dialog
	form *kit.Form
	// stop is nil unless the work is under way.
	stop func()
}

func (m Mover) newJob(title string, body ...fyne.CanvasObject) *job {
	j := &job{form: kit.NewForm(m.Secrets)}
	j.Dialog = w.ShowDialog(title, 600, w.Column(14, j.form.Add(body...), j.form.Outcome))
	// A stray Esc must not throw minutes of work away.
	j.OnEscape = func() {
		if j.stop == nil {
			j.Close()
		}
	}
	j.OnClosed = func() {
		if j.stop != nil {
			j.stop()
		}
	}
	j.AddButton(i18n.T("common.cancel"), w.Outlined, func() {
		j.OnClosed()
		j.OnEscape()
	})
	return j
}

// start runs work, and closes the dialog before it calls done.
func start[T any](j *job, work func(context.Context, func(api.MoveProgress)) (T, error), done func(T)) {
	c := theme.Colors()
	kit.Submit(j.form, i18n.T("page.working"), func(ctx context.Context) (T, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		loop.Post(func() { j.stop = cancel })
		defer loop.Post(func() { j.stop = nil })
		var latest atomic.Pointer[api.MoveProgress]
		draw := loop.Paced(func() {
			if progress := latest.Load(); j.stop != nil && ctx.Err() == nil {
				row := kit.Busy(i18n.T("moving.step." + string(progress.Step)))
				if progress.Total > 0 {
					const width = 160
					bar := w.Column(0).Fix(max(6, float32(width*progress.Done/progress.Total)), 6).Fill(c.Primary, 3)
					row.Add(w.Spacer(), w.Row(0, bar).Fix(width, 6).Fill(c.Wash, 3), kit.Facts(fmt.Sprintf("%d%%", 100*progress.Done/progress.Total)))
				}
				j.form.Outcome.Set(row)
			}
		})
		return work(ctx, func(progress api.MoveProgress) {
			latest.Store(&progress)
			draw()
		})
	}, func(result T) {
		if w.Showing(j.form.Box) {
			j.Close()
			done(result)
		}
	})
}

// pathField adds the field for a path, with a button for the system's dialog.
func (j *job) pathField(label string, path *string, choose func(context.Context) (string, error)) {
	field := j.form.Field(api.FieldValue, label, "", path)
	field.AddButton(w.IconButton("folder-open", i18n.T("moving.browse"), 32, func() {
		loop.Go(choose, func(chosen string, err error) {
			if err != nil {
				field.SetNote(i18n.T("moving.typePath"))
			} else if chosen != "" {
				field.Editor.SetText(chosen)
				field.OnChanged()
			}
		})
	}))
	j.form.Add(field)
	field.Focus()
}

// locate asks for a path, and passes on what is there.
func (m Mover) locate(title, sentence, label, path string, choose func(context.Context) (string, error), read func(context.Context, string) (api.Contents, error), next func(api.Contents)) {
	j := m.newJob(title, paragraph(sentence))
	j.pathField(label, &path, choose)
	j.form.Button = j.AddButton(i18n.T("wizard.next"), w.Primary, func() {
		typed := path
		start(j, func(ctx context.Context, report func(api.MoveProgress)) (api.Contents, error) {
			report(api.MoveProgress{Step: api.StepReading})
			return read(ctx, typed)
		}, next)
	})
}

func paragraph(text string) *w.Label { return w.Wrapped(text, w.Body(theme.Colors().Muted)) }

package moving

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

// Import asks for a state folder, shows what it holds, and imports it.
func (m Mover) Import() {
	title := i18n.T("moving.importTitle")
	kit.Then(m.Moving.Places, func(places api.Places) {
		m.locate(title, i18n.T("moving.importSentence"), i18n.T("moving.folder"), places.Source,
			func(ctx context.Context) (string, error) { return m.Desktop.ChooseFolder(ctx, title) }, m.Moving.Survey, m.confirmImport)
	})
}

// ImportFrom is Import for a folder that is known.
func (m Mover) ImportFrom(folder string) {
	kit.Then(func(ctx context.Context) (api.Contents, error) { return m.Moving.Survey(ctx, folder) }, m.confirmImport)
}

func (m Mover) confirmImport(contents api.Contents) {
	j, fullAccess := m.newJob(i18n.T("moving.importTitle"), summary(contents, i18n.T("moving.importNote"))), false
	if len(contents.Outside) > 0 {
		j.form.Add(kit.Note(i18n.T("moving.outsideCopied", list(contents.Outside))))
	}
	if contents.FullAccess {
		j.form.Add(kit.Toggle(i18n.T("moving.fullAccess"), i18n.T("moving.fullAccessHint"), false, func(on bool) { fullAccess = on }))
	}
	m.arrive(j, i18n.T("moving.import"), func() preparation {
		fullAccess := fullAccess
		return func(ctx context.Context, report func(api.MoveProgress)) (string, error) {
			return m.Moving.Import(ctx, contents.Path, fullAccess, report)
		}
	})
}

// A preparation makes a profile, and returns its id.
type preparation = func(context.Context, func(api.MoveProgress)) (string, error)

// arrive adds the button that prepares a profile, by the choices of that moment, and switches to it.
func (m Mover) arrive(j *job, action string, chosen func() preparation) {
	if m.InUse {
		j.form.Add(w.Warning(i18n.T("moving.setAside")))
	}
	j.form.Button = j.AddButton(action, w.Primary, func() { start(j, chosen(), func(profileID string) { m.Switch(profileID, true) }) })
	w.Focus(j.form.Button)
}

// Restore asks for a backup, checks it, shows what it holds, and restores it.
func (m Mover) Restore() {
	title := i18n.T("moving.restoreTitle")
	choose := func(ctx context.Context) (string, error) {
		paths, err := m.Desktop.ChooseFiles(ctx, title)
		return append(paths, "")[0], err
	}
	kit.Then(m.Moving.Places, func(places api.Places) {
		m.locate(title, i18n.T("moving.restoreSentence"), i18n.T("moving.file"), places.Backup, choose, m.Moving.Inspect, func(contents api.Contents) {
			j := m.newJob(title, summary(contents, i18n.T("moving.restoreNote", i18n.Moment(contents.Made))))
			if len(contents.Outside) > 0 {
				j.form.Add(kit.Note(i18n.T("moving.outsideLeft", list(contents.Outside))))
			}
			if contents.FullAccess {
				j.form.Add(w.Warning(i18n.T("moving.restoresFullAccess")))
			}
			m.arrive(j, i18n.T("moving.restore"), func() preparation {
				return func(ctx context.Context, report func(api.MoveProgress)) (string, error) {
					return m.Moving.Restore(ctx, contents.Path, report)
				}
			})
		})
	})
}

// BackUp asks for a place, and writes a backup there.
func (m Mover) BackUp() {
	title := i18n.T("moving.backupTitle")
	kit.Then(m.Moving.Places, func(places api.Places) {
		j, path := m.newJob(title, paragraph(i18n.T("moving.backupSentence"))), places.NewBackup
		j.pathField(i18n.T("moving.file"), &path, func(ctx context.Context) (string, error) { return m.Moving.ChooseBackupPath(ctx, title) })
		j.form.Button = j.AddButton(i18n.T("moving.backUp"), w.Primary, func() {
			typed := path
			start(j, func(ctx context.Context, report func(api.MoveProgress)) (string, error) {
				return m.Moving.BackUp(ctx, typed, report)
			}, func(written string) { w.Toast(i18n.T("moving.backedUp", written)) })
		})
	})
}

func list(names []string) string { return kit.OneLine(strings.Join(names, ", ")) }

// summary shows what a profile holds, above a note.
func summary(contents api.Contents, note string) fyne.CanvasObject {
	c := theme.Colors()
	fact := func(label string, count int, names []string) fyne.CanvasObject {
		cell := w.Column(1, w.Row(6, w.Shrink(w.Text(label, w.Medium(13, c.Text))), w.Text(i18n.Number(count), w.Semibold(14, c.Primary))))
		if len(names) > 0 {
			cell.Add(w.Text(list(names), w.Sans(12, c.Muted)))
		}
		return w.Grow(cell)
	}
	panel := w.Column(10,
		w.Row(12, fact(i18n.T("moving.agents"), len(contents.Agents), contents.Agents), fact(i18n.T("moving.providers"), len(contents.Providers), contents.Providers),
			fact(i18n.T("moving.channels"), len(contents.Channels), contents.Channels)).Across(w.Start),
		w.Row(12, fact(i18n.T("moving.chats"), contents.Chats, nil), fact(i18n.T("moving.skills"), contents.Skills, nil), fact(i18n.T("moving.tasks"), contents.Tasks, nil)),
	)
	if contents.Path != "" {
		panel.Add(w.Rule(), w.Row(12, w.Grow(kit.Facts(contents.Path)), kit.Facts(i18n.Size(contents.Bytes))))
	}
	return w.Column(10, panel.Pad(16, 12).Fill(c.Hover, 14), kit.Note(note))
}

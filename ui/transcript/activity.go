package transcript

import (
	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/changes"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/preview"
	"clawx/ui/text"
	"clawx/ui/theme"
)

const fileRowHeight = 42

// appendActivity appends a row for each file that the turn changed, all in one box.
func (v *turnView) appendActivity(rows []doc.Row) []doc.Row {
	for i, change := range v.turn.Files {
		row := replyRow("\x00changed", fileRow{v, change, v.t.session, i == 0})
		if row.ID.Index, row.Height = i, fileRowHeight; i > 0 {
			row.Gap = 0
		}
		rows = append(rows, row)
	}
	return rows
}

type fileRow struct {
	v       *turnView
	change  *model.FileChange
	session api.FileSession
	first   bool
}

func (f fileRow) Build(b *doc.Builder) {
	colors, change, actions := theme.Colors(), f.change, f.v.t.callbacks.FileActions
	b.Panel(doc.Panel{Key: f.v, X: b.Left, W: b.Width(), Look: text.Box{Fill: colors.Raised, Border: colors.Hairline, Radius: 12}})
	if b.Y = fileRowHeight; !f.first {
		b.Box(text.Rect{X: b.Left + 1, W: b.Width() - 2, H: 1}, text.Box{Fill: colors.Hairline})
	}
	ref := api.FileRef{FileSession: f.session, Source: api.FromWorkspace, Reference: change.Path}
	showDiff := func() { actions.ShowDiff(f.v.turn.ID, change.Path) }
	r, open := text.Rect{X: b.Left, W: b.Width(), H: fileRowHeight}, showDiff

	diff := text.Rect{X: b.Right - 34, Y: 8, W: 26, H: 26}
	r.W -= 30
	if change.State != model.FileDeleted {
		open = func() { actions.Activate(ref) }
		r.W -= f.v.t.openWith(b, ref, r)
	}
	b.Control(doc.Control{Label: i18n.T("files.showChanges"), Rects: []text.Rect{diff}, Radius: 8, Paint: doc.PaintHover(8), OnTap: showDiff})
	b.Icon("file-diff", 15, diff, colors.Muted)
	b.Control(doc.Control{Label: change.Path, Rects: []text.Rect{r.Inset(4, 4)}, Radius: 8, Paint: doc.PaintHover(8), OnTap: open})

	facts := text.Layout(changes.Facts(change), text.Options{})
	icon, tint := preview.Badge(change.Path)
	b.Icon(icon, 16, text.Rect{X: r.X + 12, W: 16, H: r.H}, tint)
	style := text.Style{Family: text.Mono, Size: 12, Color: colors.Text, Strike: change.State == model.FileDeleted}
	path := text.Plain(change.Path, style, text.Options{Width: max(1, r.W-58-facts.Size().Width), MaxLines: 1, LeftToRight: true})
	b.Label(path, r.X+36, r.H/2)
	b.Label(facts, r.X+46+path.Size().Width, r.H/2)
}

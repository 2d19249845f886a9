package transcript

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/text"
	"clawx/ui/theme"
)

func (v *turnView) appendUser(rows []doc.Row) []doc.Row {
	message := v.turn.User
	if message == nil {
		return rows
	}
	add := func(gap, height float32, content doc.Content) {
		if len(rows) == 0 {
			gap = turnGap
		}
		rows = append(rows, doc.Row{ID: doc.RowID{Item: userItem, Index: len(rows)}, Gap: gap, Height: height, Content: content})
	}
	part := bubble{t: v.t, message: message, revisable: v.revisable(), first: true, join: "\n\n"}
	for rest := strings.TrimRight(message.Text, "\r\n"); rest != ""; part.first = false {
		var cut string
		part.text, cut, rest = doc.CutRow(rest, 4<<10)
		part.last = rest == ""
		add(0, doc.GuessHeight(len(part.text)), part)
		part.join = cut
	}
	if slices.ContainsFunc(message.Attachments, isInlineImage) {
		add(8, thumbnailHeight, thumbnails{v.t, message})
	}
	for _, file := range message.Attachments {
		if !isInlineImage(file) {
			add(8, cardHeight, card{v.t, file, v.look(file, false), true})
		}
	}
	return rows
}

// bubble is a user's message, or a part of a long one.
type bubble struct {
	t           *Transcript
	revisable   bool
	message     *model.UserMessage
	text, join  string
	first, last bool
}

func (u bubble) Build(b *doc.Builder) {
	const paddingX, paddingY = 16, 12
	colors := theme.Colors()
	width := float32(int(b.Width()*.8)) - 2*paddingX
	p := text.Plain(u.text, text.Style{Size: 14, LineHeight: 22, Color: colors.OnAccent}, text.Options{Width: width})
	if u.first && u.last {
		width = max(1, p.Size().Width)
		p.SetWidth(width)
	}
	x := b.Right - width - 2*paddingX
	b.Panel(doc.Panel{Key: u.message, X: x, W: b.Right - x, Look: text.Box{Fill: colors.Bubble, Radius: 16}})
	if u.first {
		b.Y += paddingY
	}
	piece := b.Text(p, fyne.NewPos(x+paddingX, b.Y))
	piece.Join, piece.Highlight = u.join, theme.Alpha(theme.RGB(0x00286E), .45)
	if b.Y += p.Size().Height; u.last {
		b.Y += paddingY
	}
	if u.last && u.revisable {
		r := text.Rect{X: x - 2*toolLine - 6, Y: b.Y - toolLine - 9, W: toolLine, H: toolLine}
		b.IconButton("git-branch", i18n.T("revise.fork"), r, func() { u.t.callbacks.Fork(u.message) })
		r.X += toolLine
		b.IconButton("pencil", i18n.T("revise.edit"), r, func() { u.t.callbacks.Edit(u.message) })
	}
}

// revisable reports whether the turn has ended, and began with a message that the Gateway has stored.
func (v *turnView) revisable() bool {
	return v.t.callbacks.Edit != nil && v.turn.User != nil && v.turn.User.EntryID != "" && !v.turn.State.Active()
}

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
	if len(rows) == 0 && len(message.Attachments) > 0 {
		add(0, toolLine, wordless{v.t, message, v.revisable()})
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
		u.t.reviseButtons(b, u.message, x-6, b.Y-9)
	}
}

// wordless stands in for the bubble of a message that has only files.
type wordless struct {
	t         *Transcript
	message   *model.UserMessage
	revisable bool
}

func (u wordless) Build(b *doc.Builder) {
	if b.Y += toolLine; u.revisable {
		u.t.reviseButtons(b, u.message, b.Right, b.Y)
	}
}

func (t *Transcript) reviseButtons(b *doc.Builder, message *model.UserMessage, right, bottom float32) {
	r := text.Rect{X: right - 2*toolLine, Y: bottom - toolLine, W: toolLine, H: toolLine}
	b.IconButton("git-branch", i18n.T("revise.fork"), r, func() { t.callbacks.Fork(message) })
	r.X += toolLine
	b.IconButton("pencil", i18n.T("revise.edit"), r, func() { t.callbacks.Edit(message) })
}

// revisable reports whether the turn has ended, and began with a message that the Gateway has stored.
func (v *turnView) revisable() bool {
	return v.t.callbacks.Edit != nil && v.turn.User != nil && v.turn.User.EntryID != "" && !v.turn.State.Active()
}

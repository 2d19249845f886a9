package transcript

import (
	"image/color"
	"math"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/text"
	"clawx/ui/theme"
)

const (
	cardPaddingX = 16
	cardPaddingY = 12
	cardRadius   = 16
	cardHeading  = 22
)

func bodyStyle() text.Style { return text.Style{Size: 14, LineHeight: 22, Color: theme.Colors().Text} }

func smallStyle() text.Style {
	return text.Style{Size: 12, LineHeight: 18, Color: theme.Colors().Muted}
}

func cardLabel(key string) *text.Paragraph {
	style := text.Style{Size: 12, Weight: text.Medium, Tracking: .4, Color: theme.Colors().Muted}
	return text.Plain(strings.ToUpper(i18n.T(key)), style, text.Options{})
}

// enterCard puts a box behind the row and moves inside its padding.
func enterCard(b *doc.Builder, key any, fill, border color.NRGBA) {
	b.Panel(doc.Panel{Key: key, X: b.Left, W: b.Width(), Look: text.Box{Fill: fill, Border: border, Radius: cardRadius}})
	b.Left, b.Right = b.Left+cardPaddingX, b.Right-cardPaddingX
}

// heading adds the first line of a card.
func heading(b *doc.Builder, icon theme.Icon, tint color.NRGBA, key string) {
	b.Y += cardPaddingY
	b.Icon(icon, 16, text.Rect{X: b.Left, Y: b.Y, W: 16, H: cardHeading}, tint)
	b.Label(cardLabel(key), b.Left+24, b.Y+cardHeading/2)
	b.Y += cardHeading
}

// pill returns the width of a tinted label, and a function that adds it at the right of a line.
func pill(b *doc.Builder, word string, tint color.NRGBA) (width float32, add func(right, middle float32)) {
	label := text.Plain(word, text.Style{Size: 11, Weight: text.Medium, Color: tint}, text.Options{})
	width = label.Size().Width + 16
	return width, func(right, middle float32) {
		b.Box(text.Rect{X: right - width, Y: middle - 10, W: width, H: 20}, text.Box{Fill: theme.Alpha(tint, .12), Radius: 10})
		b.Label(label, right-width+8, middle)
	}
}

func (v *turnView) appendThought(rows []doc.Row, item *model.Item, growing bool) []doc.Row {
	if strings.TrimSpace(item.Text) == "" {
		return rows
	}
	f := v.fold(item.ID, true)
	row := replyRow(item.ID, thoughtHeading{fold: f})
	row.ID.Index, row.Frame = -1, thoughtFrame{v, item.ID}
	if rows = append(rows, row); f.open {
		markdown := entry(&v.texts, item.ID)
		markdown.Quiet, row.Gap = true, 6
		rows = markdown.AppendRows(rows, item.Text, growing, row)
	}
	row.ID.Index, row.Gap, row.Content = math.MaxInt, 0, doc.Space(cardPaddingY)
	return append(rows, row)
}

// thoughtFrame is the card around the rows of a thought.
type thoughtFrame struct {
	v  *turnView
	id string
}

func (f thoughtFrame) Build(b *doc.Builder) {
	indent{}.Build(b)
	enterCard(b, f, theme.Colors().Recessed, theme.Colors().Hairline)
}

type thoughtHeading struct {
	fold
}

func (h thoughtHeading) Build(b *doc.Builder) {
	line := text.Rect{X: b.Left, Y: cardPaddingY, W: b.Width(), H: cardHeading}
	b.Control(doc.Control{
		Label: i18n.T("transcript.thought"), Rects: []text.Rect{line.Inset(-8, -4)}, Radius: 10,
		OnTap: h.toggle, Paint: doc.PaintHover(10),
	})
	heading(b, "brain", theme.Colors().Muted, "transcript.thought")
	b.Icon(h.chevron(), 14, text.Rect{X: b.Right - 14, Y: line.Y, W: 14, H: line.H}, theme.Colors().Muted)
}

type plan struct {
	item *model.Item
}

func (p plan) Build(b *doc.Builder) {
	const paddingX, paddingY = 12, 8
	colors := theme.Colors()
	enterCard(b, p.item, colors.Raised, colors.Hairline)
	heading(b, "clipboard-list", colors.Muted, "transcript.plan")
	b.Y += 2
	for _, step := range p.item.Plan {
		_, tint := lookOf(step.Status)
		width, addPill := pill(b, statusWord(step.Status), tint)
		style := bodyStyle()
		if step.Status == model.StatusCompleted {
			style.Color = colors.Muted
		}
		body := text.Plain(step.Text, style, text.Options{Width: max(1, b.Width()-3*paddingX-16-width)})
		r := text.Rect{X: b.Left, Y: b.Y + 6, W: b.Width(), H: body.Size().Height + 2*paddingY}
		middle := r.Y + paddingY + style.Height()/2
		b.Box(r, text.Box{Fill: colors.Hover, Radius: 12})
		b.Box(text.Rect{X: r.X + paddingX, Y: middle - 3, W: 6, H: 6}, text.Box{Fill: tint, Radius: 3})
		b.Text(body, fyne.NewPos(r.X+paddingX+16, r.Y+paddingY))
		addPill(b.Right-paddingX+2, middle)
		b.Y = r.Y + r.H
	}
	b.Y += cardPaddingX
}

// compaction marks where the context was summarised.
type compaction struct{}

func (compaction) LineHeight() float32 { return toolLine }

func (compaction) Build(b *doc.Builder) {
	colors := theme.Colors()
	label := text.Plain(i18n.T("transcript.compacted"), smallStyle(), text.Options{Width: max(1, b.Width()-60), MaxLines: 1})
	side := float32(int(b.Width()-label.Size().Width-20) / 2)
	for _, x := range []float32{b.Left, b.Right - side + 12} {
		b.Box(text.Rect{X: x, Y: toolLine / 2, W: side - 12, H: 1}, text.Box{Fill: colors.Divider})
	}
	b.Icon("scissors", 14, text.Rect{X: b.Left + side, W: 14, H: toolLine}, colors.Muted)
	b.Label(label, b.Left+side+20, toolLine/2)
	b.Y = toolLine
}

package transcript

import (
	"image/color"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/text"
	"clawx/ui/theme"
)

const (
	toolLine      = 28
	toolIndent    = 22
	maxToolHeight = 384
	questionTool  = "ask_user"
)

// appendTools appends adjacent tool calls, as a group if there are several.
func (v *turnView) appendTools(rows []doc.Row, calls []*model.Item) []doc.Row {
	grouped := len(calls) > 1
	if grouped {
		g := group{fold: v.fold(groupID(calls[0]), v.turn.State.Active()), count: len(calls)}
		for _, call := range calls {
			g.running = g.running || isRunning(call)
			if call.Tool.Status == model.StatusFailed {
				g.failed++
			}
		}
		if rows = append(rows, replyRow(g.id, g)); !g.open {
			return rows
		}
	}
	for _, call := range calls {
		asks := strings.HasPrefix(call.Tool.Title, questionTool) // the question's own card says it better
		f, limit := v.fold(call.ID, !asks && (isRunning(call) || v.lingering[call.ID])), glimpsedText
		if v.t.folds[foldKey{v.Key, call.ID}] {
			limit = textLimit(call)
		}
		row := replyRow(call.ID, tool{f, call.Tool, grouped, limit})
		if grouped {
			row.Gap = 2
		}
		rows = append(rows, row)
	}
	return rows
}

func groupID(first *model.Item) string { return "\x00group" + first.ID }

// foldLine adds a line that folds, and returns its area less the chevron.
func foldLine(b *doc.Builder, f fold, label string) text.Rect {
	line := text.Rect{X: b.Left, Y: b.Y, W: b.Width(), H: toolLine}
	b.Control(doc.Control{Label: label, Rects: []text.Rect{line.Inset(-4, 0)}, Radius: 8, OnTap: f.toggle, Paint: doc.PaintHover(8)})
	b.Icon(f.chevron(), 14, text.Rect{X: line.X, Y: line.Y, W: 14, H: line.H}, theme.Colors().Muted)
	b.Y += toolLine
	line.X, line.W = line.X+toolIndent, line.W-toolIndent
	return line
}

// stateAtRight adds an icon and a word at the right of a line, and returns the room they take.
func stateAtRight(b *doc.Builder, line text.Rect, status model.Status, word string) float32 {
	icon, tint := lookOf(status)
	label := text.Plain(word, text.Style{Size: 10, Weight: text.Medium, Color: tint}, text.Options{})
	x := line.X + line.W - label.Size().Width - 4
	b.Label(label, x, line.Y+line.H/2)
	if spot := (text.Rect{X: x - 19, Y: line.Y, W: 14, H: line.H}); status == model.StatusRunning {
		b.Spinner(14, spot, tint)
	} else {
		b.Icon(icon, 14, spot, tint)
	}
	return label.Size().Width + 36
}

func lookOf(status model.Status) (theme.Icon, color.NRGBA) {
	switch colors := theme.Colors(); status {
	case model.StatusRunning:
		return "", colors.Busy
	case model.StatusCompleted:
		return "circle-check", colors.OK
	case model.StatusFailed:
		return "circle-x", colors.Error
	default:
		return "circle-dashed", colors.Muted
	}
}

func statusWord(status model.Status) string {
	switch status {
	case model.StatusRunning, model.StatusCompleted, model.StatusFailed:
		return i18n.T("transcript.status." + string(status))
	default:
		return i18n.T("transcript.status.pending")
	}
}

type group struct {
	fold
	count, failed int
	running       bool
}

func (group) LineHeight() float32 { return toolLine }

func (g group) Build(b *doc.Builder) {
	colors := theme.Colors()
	title := i18n.N("transcript.toolCalls", g.count)
	line := foldLine(b, g.fold, title)
	b.Icon("wrench", 14, text.Rect{X: line.X, W: 14, H: line.H}, colors.Muted)
	b.Label(text.Plain(title, text.Style{Size: 12, Weight: text.Medium, Color: colors.Muted}, text.Options{}), line.X+toolIndent, line.H/2)
	switch {
	case g.open:
	case g.running:
		stateAtRight(b, line, model.StatusRunning, statusWord(model.StatusRunning))
	case g.failed > 0:
		stateAtRight(b, line, model.StatusFailed, i18n.T("transcript.someFailed", g.failed))
	}
}

type tool struct {
	fold
	call    *model.ToolCall
	grouped bool
	limit   int
}

func (tool) LineHeight() float32 { return toolLine }

func (t tool) Build(b *doc.Builder) {
	if t.grouped {
		b.Left += toolIndent
	}
	title := strings.Join(strings.Fields(t.call.Title[:min(len(t.call.Title), 600)]), " ")
	line := foldLine(b, t.fold, title)
	kind := cardLabel("transcript.tool")
	b.Label(kind, line.X, line.H/2)
	x := line.X + kind.Size().Width + 8
	room := line.X + line.W - x - stateAtRight(b, line, t.call.Status, statusWord(t.call.Status))
	options := text.Options{Width: max(1, room), MaxLines: 1, LeftToRight: true}
	b.Label(text.Plain(title, text.Style{Size: 12, Color: theme.Colors().Muted}, options), x, line.H/2)
	if t.open {
		b.Left = line.X
		t.details(b)
	}
}

// details adds the box with the call's input and output.
func (t tool) details(b *doc.Builder) {
	const padding, heading = 12, 22
	colors := theme.Colors()
	style := text.Style{Family: text.Mono, Size: 12, LineHeight: 18, Color: colors.Text}
	type section struct {
		key, copyKey, whole string
		spans               []text.Span
		body                *text.Paragraph
	}
	var sections []section
	if spans := inputSpans(t.call.Input, style, t.limit); spans != nil {
		sections = append(sections, section{key: "transcript.input", copyKey: "transcript.copyInput", whole: t.call.Input, spans: spans})
	}
	output := section{key: "transcript.output", copyKey: "transcript.copyOutput", whole: t.call.Output}
	if t.call.Status == model.StatusFailed {
		output.key, style.Color = "transcript.error", colors.Error
	}
	if output.spans = outputSpans(t.call.Output, style, t.limit); output.spans != nil {
		sections = append(sections, output)
	}
	b.Y += 2
	if len(sections) == 0 {
		b.Paragraph(i18n.T("transcript.noOutput"), text.Style{Size: 12, Color: colors.Muted})
		b.Y += 4
		return
	}
	height := float32(padding - 4)
	for i := range sections {
		sections[i].body = text.Layout(sections[i].spans, text.Options{Width: max(1, b.Width()-2*padding), LeftToRight: true})
		height += heading + sections[i].body.Size().Height + padding - 4
	}
	area := text.Rect{X: b.Left, Y: b.Y, W: b.Width(), H: min(height+4, maxToolHeight)}
	b.Box(area, doc.CodeBox())
	content := fyne.NewSize(area.W-2, height+2)
	b.Scroll(doc.Scroller{Label: i18n.T("transcript.details"), Area: area.Inset(1, 1), Content: content, Offset: entry(&t.v.offsets, t.id)}, func() {
		y := area.Y + padding - 4
		for _, s := range sections {
			name := text.Plain(i18n.T(s.key), text.Style{Size: 11, Weight: text.Medium, Color: colors.Muted}, text.Options{})
			b.Label(name, area.X+padding, y+heading/2-1)
			b.CopyButton(i18n.T(s.copyKey), text.Rect{X: b.Right - 38, Y: y - 2, W: 26, H: 24}, true, func() string { return s.whole })
			b.Text(s.body, fyne.NewPos(area.X+padding, y+heading)).Zone = text.Rect{X: area.X, Y: y, W: area.W, H: heading + s.body.Size().Height}
			y += heading + s.body.Size().Height + padding - 4
		}
	})
	b.Y += area.H + 4
}

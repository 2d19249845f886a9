package transcript

import (
	"cmp"
	"image/color"
	"slices"
	"strings"
	"time"

	"clawx/acp/model"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/text"
	"clawx/ui/theme"
)

// appendEnding appends how the turn stands or how it ended, and its footer.
func (v *turnView) appendEnding(rows []doc.Row) []doc.Row {
	turn, colors := v.turn, theme.Colors()
	var state doc.Content
	scheduled := turn.Supplement != nil && turn.Supplement.Scheduled
	if scheduled && turn.Took == 0 {
		state = note{icon: "clock", text: i18n.T("files.stillRunning")}
	}
	switch turn.State {
	case model.TurnWaiting:
		state = note{icon: "clock", text: i18n.T("transcript.waiting")}
	case model.TurnReconnecting:
		state = note{text: i18n.T("transcript.reconnecting"), tint: colors.Warning}
	case model.TurnRunning:
		if turn.Retry != nil {
			state = note{text: retryText(turn.Retry), tint: colors.Warning}
		}
	case model.TurnStopped:
		state = note{icon: "circle-stop", text: i18n.T("transcript.stopped")}
	case model.TurnTruncated:
		state = note{icon: "scissors", text: i18n.T("transcript.truncated"), tint: colors.Warning}
	case model.TurnInterrupted, model.TurnFailed:
		state = failure{t: v.t, turn: turn, canRetry: v.last && turn.User != nil && !scheduled}
	}
	if state != nil {
		rows = append(rows, replyRow("\x00state", state))
	}
	_, failed := state.(failure) // its card has a Retry of its own
	return v.appendFooter(rows, scheduled, !failed && !scheduled)
}

func (v *turnView) appendFooter(rows []doc.Row, scheduled, mayRedo bool) []doc.Row {
	turn := v.turn
	var f footer
	if v.ticking() {
		f.duration = i18n.T("transcript.elapsed", v.seconds)
	} else if turn.Took > 0 {
		f.duration = i18n.T("transcript.took", max(1, int(turn.Took.Round(time.Second).Seconds())))
	}
	if scheduled && turn.Supplement.Model != "" {
		f.duration += " · " + turn.Supplement.Model
	}
	if !turn.State.Active() && slices.ContainsFunc(turn.Items, func(item *model.Item) bool {
		return item.Kind == model.ItemText && strings.TrimSpace(item.Text) != ""
	}) {
		f.copyable = turn
	}
	if mayRedo && v.last && v.revisable() {
		f.redoable = v
	}
	if f != (footer{}) {
		row := replyRow("\x00footer", f)
		row.Gap = 4
		rows = append(rows, row)
	}
	return rows
}

func causeKey(cause model.Cause) string {
	switch cause {
	case model.CauseAuth, model.CauseBilling, model.CauseRateLimit, model.CauseContext, model.CauseUnreachable, model.CauseModel:
		return "transcript.cause." + string(cause)
	default:
		return "transcript.cause.other"
	}
}

func retryText(retry *model.Retry) string {
	cause := i18n.T(causeKey(retry.Cause))
	if retry.MaxAttempts <= 0 {
		return i18n.T("transcript.retrying", cause)
	}
	return i18n.T("transcript.retryingAttempt", cause, retry.Attempt, retry.MaxAttempts)
}

// note is a line about the turn. Without an icon it has a spinner, and without a tint it is muted.
type note struct {
	icon theme.Icon
	text string
	tint color.NRGBA
}

func (note) LineHeight() float32 { return 20 }

func (n note) Build(b *doc.Builder) {
	style := text.Style{Size: 13, LineHeight: n.LineHeight(), Color: cmp.Or(n.tint, theme.Colors().Muted)}
	if spot := (text.Rect{X: b.Left, W: 14, H: style.LineHeight}); n.icon == "" {
		b.Spinner(14, spot, style.Color)
	} else {
		b.Icon(n.icon, 14, spot, style.Color)
	}
	b.Left += toolIndent
	b.Paragraph(n.text, style)
}

// failure is the card of a turn that failed or was interrupted.
type failure struct {
	t        *Transcript
	turn     *model.Turn
	canRetry bool
}

func (f failure) Build(b *doc.Builder) {
	colors := theme.Colors()
	key, tint, message := "transcript.interrupted", colors.Warning, ""
	if f.turn.State == model.TurnFailed {
		cause := cmp.Or(f.turn.Failure, &model.Failure{})
		key, tint, message = causeKey(cause.Cause), colors.Error, strings.TrimSpace(cause.Message)
	}
	enterCard(b, f.turn, colors.Raised, theme.Alpha(tint, .35))
	b.Y += cardPaddingY
	b.Icon("triangle-alert", 16, text.Rect{X: b.Left, Y: b.Y, W: 16, H: cardHeading}, tint)
	b.Left += 26
	style := bodyStyle()
	style.Weight, style.Color = text.Medium, tint
	b.Paragraph(i18n.T(key), style)
	b.Paragraph(i18n.T(key+".advice"), text.Style{Size: 13, LineHeight: 20, Color: colors.Text})
	if message != "" {
		style = smallStyle()
		style.Family = text.Mono
		b.Y += 6
		b.Paragraph(message, style)
	}
	if f.canRetry {
		b.Y += 10
		b.Buttons(doc.Button{Label: i18n.T("transcript.retry"), Icon: "rotate-ccw", OnTap: func() { f.t.callbacks.Retry(f.turn) }})
	}
	b.Y += cardPaddingY + 2
}

type footer struct {
	duration string
	copyable *model.Turn
	redoable *turnView
}

func (footer) LineHeight() float32 { return toolLine }

func (f footer) Build(b *doc.Builder) {
	x := b.Left - 7 // alone, the icon lines up with the text above
	if f.duration != "" {
		label := text.Plain(f.duration, smallStyle(), text.Options{})
		b.Label(label, b.Left, toolLine/2)
		x = b.Left + label.Size().Width + 6
	}
	if f.copyable != nil {
		b.CopyButton(i18n.T("transcript.copy"), text.Rect{X: x, W: toolLine, H: toolLine}, true, func() string { return prose(f.copyable) })
		x += toolLine
	}
	if v := f.redoable; v != nil {
		b.IconButton("rotate-ccw", i18n.T("revise.redo"), text.Rect{X: x, W: toolLine, H: toolLine}, func() { v.t.callbacks.Redo(v.turn.User) })
	}
	b.Y = toolLine
}

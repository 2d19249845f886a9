package chat

import (
	"cmp"
	"slices"
	"strings"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const (
	maxQuestions = 300
	// questionBytes is more than a row of the directory can show.
	questionBytes = 240
)

// header names the chat and its agent, and opens the directory of questions.
type header struct {
	*w.Box
	title, agent      *w.Label
	directory, export *w.Pressable
	cost              *cost
	timeline          *model.Timeline
}

func newHeader(usage api.Usage, scrollTo func(turnID string), showExports func(w.Anchor), togglePanel func()) *header {
	c := theme.Colors()
	h := &header{cost: newCost(usage), title: w.Text("", w.Medium(14, c.Text)), agent: w.Text("", w.Medium(12, c.Text))}
	h.directory = w.IconButton("list", i18n.T("chat.questions"), 32, func() {
		w.ShowMenu(questionItems(h.timeline, scrollTo), 360, w.BelowEnd(h.directory))
	})
	h.export = w.IconButton("download", i18n.T("export.title"), 32, func() { showExports(w.BelowEnd(h.export)) })
	pill := w.Row(6, w.Icon("bot", 14, c.Primary), w.Shrink(h.agent)).Pad(10, 0).Fix(0, 26).Limit(220).Fill(c.Page, 13).Border(c.Hairline, 1)
	h.Box = w.Row(8, w.Grow(h.title), h.cost, pill, h.directory, h.export, w.IconButton("panel-right", i18n.T("files.panel"), 32, togglePanel)).Inset(0, 14, 0, 20).Fix(0, 48)
	return h
}

func (h *header) show(title, agent string, timeline *model.Timeline) {
	h.timeline = timeline
	h.title.SetText(title)
	h.agent.SetText(agent)
	w.SetVisible(h.export, len(timeline.Turns) > 0)
	// Only the first turn can lack a question.
	turns := timeline.Turns
	w.SetVisible(h.directory, len(turns) > 2 || len(turns) == 2 && turns[0].User != nil)
}

// questionItems lists the user's messages, newest first.
func questionItems(timeline *model.Timeline, scrollTo func(turnID string)) []w.Item {
	items, rest := []w.Item{{Label: i18n.T("chat.questions")}}, 0
	for _, turn := range slices.Backward(timeline.Turns) {
		switch {
		case turn.User == nil:
		case len(items) > maxQuestions:
			rest++
		default:
			items = append(items, w.Item{Label: oneLine(turn.User.Text), Do: func() { scrollTo(turn.ID) }})
		}
	}
	if rest > 0 {
		items = append(items, w.Item{Label: i18n.N("chat.olderQuestions", rest)})
	}
	return items
}

// oneLine returns as much of a message as a row can show.
func oneLine(text string) string {
	start := strings.ToValidUTF8(text[:min(len(text), questionBytes)], "")
	return cmp.Or(strings.Join(strings.Fields(start), " "), "…")
}

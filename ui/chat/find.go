package chat

import (
	"strings"

	"fyne.io/fyne/v2"

	"clawx/ui/editor"
	"clawx/ui/i18n"
	"clawx/ui/theme"
	"clawx/ui/transcript"
	w "clawx/ui/widgets"
)

// finder is the bar that searches the open chat.
type finder struct {
	*w.Box
	transcript     *transcript.Transcript
	query          *editor.Editor
	count          *w.Label
	previous, next *w.Pressable
}

func newFinder(t *transcript.Transcript, onKey func(fyne.KeyName) bool) *finder {
	c := theme.Colors()
	f := &finder{transcript: t, query: w.NewEditor(w.Sans(13, c.Text)), count: w.Text("", w.Sans(12, c.Muted))}
	f.query.Name, f.query.Placeholder = i18n.T("find.title"), i18n.T("find.title")
	f.query.OnChanged = func() { f.search("") }
	f.query.OnKey = func(key fyne.KeyName, modifiers fyne.KeyModifier) bool {
		switch {
		case key == fyne.KeyUp, key == fyne.KeyReturn && modifiers == fyne.KeyModifierShift:
			t.FindNext(-1)
		case key == fyne.KeyDown, key == fyne.KeyReturn:
			t.FindNext(1)
		default:
			return onKey(key)
		}
		return true
	}
	f.previous = w.IconButton("chevron-up", i18n.T("find.previous"), 28, func() { t.FindNext(-1) })
	f.next = w.IconButton("chevron-down", i18n.T("find.next"), 28, func() { t.FindNext(1) })
	closer := w.IconButton("x", i18n.T("find.close"), 28, func() { onKey(fyne.KeyEscape) })
	bar := w.Row(8, w.Icon("search", 14, c.Muted), w.Grow(f.query), f.count, w.Row(0, f.previous, f.next, closer)).
		Inset(0, 6, 0, 14).Fix(0, 38).Cap(420).Fill(c.Recessed, 19).Border(c.Hairline, 1)
	f.Box = w.Column(0, bar).Across(w.End).Inset(0, 14, 6, 14)
	f.Hide()
	return f
}

// open shows the bar with its query selected, and searches from the turn with the entry start.
func (f *finder) open(query, start string) {
	if query != "" {
		f.query.SetText(query)
	}
	if query != "" || !f.Visible() {
		w.SetVisible(f, true)
		f.search(start)
	}
	w.Focus(f.query)
	f.query.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (f *finder) close() {
	if f.Visible() {
		w.SetVisible(f, false)
		f.transcript.Find("", "", nil)
	}
}

func (f *finder) search(start string) {
	query := strings.TrimSpace(f.query.Text())
	if f.transcript.Find(query, start, f.report); query == "" {
		f.report(0, 0)
		f.count.SetText("")
	}
}

func (f *finder) report(current, total int) {
	f.previous.SetEnabled(total > 0)
	f.next.SetEnabled(total > 0)
	if total == 0 {
		f.count.SetText(i18n.T("common.noMatches"))
	} else {
		f.count.SetText(i18n.T("find.count", i18n.Number(current), i18n.Number(total)))
	}
}

// Find opens the search bar. With a query it goes to that, in the turn whose message is the entry start.
func (p *Page) Find(query, start string) { p.finder.open(query, start) }

package chat

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const queueRow = 32

// queue lists, above the composer, the messages that wait for the reply to end.
type queue struct {
	*w.Box
	host          api.Queues
	heading, rows *w.Box
	// afterAction gives the keyboard a place, since an action replaces the button that had it.
	afterAction func()
	shown       api.Conversation
}

func newQueue(host api.Queues, afterAction func()) *queue {
	c := theme.Colors()
	q := &queue{host: host, heading: w.Row(8).Inset(0, 0, 0, 8).Fix(0, 28), rows: w.Column(0), afterAction: afterAction}
	scroll := w.NewScroll(q.rows)
	scroll.MaxHeight = 4.5 * queueRow
	q.Box = w.Column(0, w.Column(0, q.heading, scroll).Pad(8, 6).Fill(c.Recessed, 16).Border(c.Hairline, 1)).Inset(0, 0, 8, 0)
	q.Hide()
	return q
}

func (q *queue) show(chat api.Conversation) {
	same := func(a, b api.Queued) bool { return a.ID == b.ID && a.Text == b.Text }
	if chat.QueuePaused == q.shown.QueuePaused && slices.EqualFunc(chat.Queue, q.shown.Queue, same) {
		return
	}
	q.shown = api.Conversation{Key: chat.Key, Queue: chat.Queue, QueuePaused: chat.QueuePaused}
	c := theme.Colors()
	if chat.QueuePaused {
		q.heading.Set(w.Icon("pause", 14, c.Warning), w.Grow(w.Text(i18n.T("queue.paused", len(chat.Queue)), w.Medium(12, c.Warning))),
			w.SmallButton(i18n.T("queue.resume"), "play", w.Outlined, q.action(func() { q.host.ResumeQueue(chat.Key) })))
	} else {
		q.heading.Set(w.Icon("clock", 14, c.Muted), w.Grow(w.Text(i18n.T("queue.title", len(chat.Queue)), w.Medium(12, c.Muted))))
	}
	rows := make([]fyne.CanvasObject, len(chat.Queue))
	for i := range rows {
		rows[i] = q.row(i)
	}
	q.rows.Set(rows...)
	w.SetVisible(q, len(rows) > 0)
}

func (q *queue) action(do func()) func() {
	return func() {
		q.afterAction()
		do()
	}
}

func (q *queue) row(at int) fyne.CanvasObject {
	c, key, message := theme.Colors(), q.shown.Key, q.shown.Queue[at]
	row := w.Row(2, w.Grow(w.Text(oneLine(message.Text), w.Sans(13, c.Text)))).Inset(0, 0, 0, 8).Fix(0, queueRow)
	if len(message.Files) > 0 {
		var names []string
		for _, path := range message.Files {
			names = append(names, api.SafeName(filepath.Base(path)))
		}
		row.Add(w.Row(4, w.Icon("paperclip", 12, c.Muted), w.Shrink(w.Text(strings.Join(names, ", "), w.Sans(12, c.Muted)))).Pad(8, 0).Limit(200))
	}
	button := func(icon theme.Icon, name string, do func()) *w.Pressable {
		b := w.IconButton(icon, i18n.T(name), 26, q.action(do))
		row.Add(b)
		return b
	}
	button("chevron-up", "queue.earlier", func() { q.host.MoveQueued(key, message.ID, -1) }).SetEnabled(at > 0)
	button("chevron-down", "queue.later", func() { q.host.MoveQueued(key, message.ID, 1) }).SetEnabled(at < len(q.shown.Queue)-1)
	button("pencil", "queue.edit", func() { q.edit(key, message) })
	button("arrow-up", "queue.sendNow", func() { q.host.SendQueuedNow(key, message.ID) })
	button("x", "queue.remove", func() { q.host.RemoveQueued(key, message.ID) })
	return row
}

func (q *queue) edit(key string, message api.Queued) {
	q.host.HoldQueued(key, message.ID, true)
	d := showMessageDialog(i18n.T("queue.edit"), message.Text, i18n.T("queue.editNote"))
	d.OnClosed = func() { q.host.HoldQueued(key, message.ID, false) }
	d.offer(i18n.T("queue.save"), func() {
		err := q.host.EditQueued(key, message.ID, d.field.Text())
		if d.SetError(err); err == nil {
			d.Close()
		}
	})
}

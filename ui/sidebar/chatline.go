package sidebar

import (
	"context"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// chatLine is the row of one chat.
type chatLine struct {
	*w.Box
	list          *chatList
	key           string
	control       *w.Pressable
	words, status *w.Box
	actions       *w.Box
	shown         chatLook
}

type chatLook struct {
	chat      api.Chat
	agent, at string
	open      bool
}

func newChatLine(list *chatList, key string) *chatLine {
	r := &chatLine{list: list, key: key, words: w.Row(6), status: w.Row(0).Pad(4, 0), actions: w.Row(0)}
	content := w.Row(4, w.Grow(r.words), r.status, r.actions).Inset(0, 4, 0, 10)
	r.control = w.NewPressable("", w.Ghost(8), content, func() { list.onOpen(key) })
	r.control.OnMenu = r.showMenu
	r.control.OnActive = r.showActions
	r.control.OnKey = func(pressed fyne.KeyName) bool {
		action := map[fyne.KeyName]func(){fyne.KeyF2: r.rename, fyne.KeyDelete: r.delete}[pressed]
		if action != nil {
			action()
		}
		return action != nil
	}
	r.Box = line(r.control)
	r.actions.Hide()
	r.update()
	return r
}

func (r *chatLine) update() {
	chat, c := r.list.snapshot.Chat(r.key), theme.Colors()
	look := chatLook{chat, r.list.snapshot.AgentName(chat.AgentID), i18n.Ago(chat.Updated, time.Now()), r.list.open == r.key}
	if look == r.shown {
		return
	}
	r.shown, r.control.Name = look, chat.Title
	style, surface := w.Sans(13, theme.Alpha(c.Text, .8)), w.Ghost(8)
	if look.open {
		style, surface = w.Medium(13, c.Text), w.Washed(8)
	}
	r.control.SetLook(surface)
	r.words.Set(w.Pill(look.agent, c.Muted, c.Wash).Limit(72))
	if chat.Channel != "" {
		r.words.Add(w.Pill(chat.Channel, c.Primary, theme.Alpha(c.Primary, .1)).Limit(72))
	}
	r.words.Add(w.Grow(w.Text(chat.Title, style)))
	switch {
	case chat.Asking:
		r.status.Set(w.Icon("shield", 14, c.Warning))
	case chat.Busy:
		r.status.Set(w.Spinner(14, c.Primary))
	case chat.Unread:
		r.status.Set(w.Dot(8, c.Primary))
	case chat.Updated.IsZero():
		r.status.Set()
	default:
		r.status.Set(w.Text(look.at, w.Sans(10, c.Muted)))
	}
}

func (r *chatLine) showActions(active bool) {
	if active && len(r.actions.Children()) == 0 {
		var more *w.Pressable
		more = w.IconButton("ellipsis", i18n.T("common.more"), 24, func() { r.showMenu(w.Below(more)) })
		for _, button := range []*w.Pressable{
			w.IconButton("pencil", i18n.T("sidebar.rename"), 24, r.rename),
			w.IconButton("trash-2", r.deleteLabel(), 24, r.delete),
			more,
		} {
			button.Within = r.control
			r.actions.Add(button)
		}
	}
	w.SetVisible(r.actions, active)
	w.SetVisible(r.status, !active)
}

func (r *chatLine) deleteLabel() string {
	if r.shown.chat.Main {
		return i18n.T("sidebar.clear")
	}
	return i18n.T("common.delete")
}

func (r *chatLine) showMenu(at w.Anchor) {
	chat, chats := r.shown.chat, r.list.chats
	mark := func(set func(context.Context, string, bool) error, on bool) func() {
		return func() { w.Try(func(ctx context.Context) error { return set(ctx, chat.Key, on) }) }
	}
	items := []w.Item{{Label: i18n.T("sidebar.rename"), Icon: "pencil", Hint: "F2", Do: r.rename}}
	switch {
	case chat.Archived:
		items = append(items, w.Item{Label: i18n.T("sidebar.unarchive"), Icon: "archive-restore", Do: mark(chats.Archive, false)})
	case chat.Pinned:
		items = append(items, w.Item{Label: i18n.T("sidebar.unpin"), Icon: "pin-off", Do: mark(chats.Pin, false)})
	default:
		items = append(items, w.Item{Label: i18n.T("sidebar.pin"), Icon: "pin", Do: mark(chats.Pin, true)})
	}
	if !chat.Archived && !chat.Main {
		items = append(items, w.Item{Label: i18n.T("sidebar.archive"), Icon: "archive", Do: mark(chats.Archive, true)})
	}
	w.ShowMenu(append(items, w.Item{}, w.Item{Label: r.deleteLabel(), Icon: "trash-2", Danger: true, Do: r.delete}), 220, at)
}

func (r *chatLine) rename() {
	r.list.renaming = r.key
	r.list.refresh()
}

func (r *chatLine) delete() {
	chat := r.shown.chat
	title, message, outcome := i18n.T("sidebar.deleteTitle"), i18n.T("sidebar.deleteMessage", chat.Title), i18n.T("sidebar.deleted")
	if chat.Main {
		title, message, outcome = i18n.T("sidebar.clearTitle"), i18n.T("sidebar.clearMessage", chat.Title), i18n.T("sidebar.cleared")
	}
	w.Confirm(title, message, r.deleteLabel(), outcome, func(ctx context.Context) error { return r.list.remove(ctx, chat) })
}

// remove runs off the ui goroutine.
func (l *chatList) remove(ctx context.Context, chat api.Chat) error {
	err := l.chats.Delete(ctx, chat.Key)
	if err == nil && !chat.Main {
		loop.Post(func() { l.onGone(chat.Key) })
	}
	return err
}

// renameField edits a title in place. A refused title stays in the field.
func (l *chatList) renameField(chat api.Chat) fyne.CanvasObject {
	c := theme.Colors()
	field := w.NewEditor(w.Sans(13, c.Text))
	field.Name = i18n.T("sidebar.rename")
	field.SetText(chat.Title)
	finish := func() {
		if l.renaming == chat.Key {
			l.renaming = ""
			l.refresh()
		}
	}
	field.OnKey = func(key fyne.KeyName, _ fyne.KeyModifier) bool {
		title := strings.TrimSpace(field.Text())
		switch {
		case key != fyne.KeyReturn && key != fyne.KeyEscape:
			return false
		case key == fyne.KeyEscape || title == "" || title == chat.Title:
			finish()
		default:
			loop.Try(func(ctx context.Context) error { return l.chats.Rename(ctx, chat.Key, title) }, func(err error) {
				if w.ToastError(err); err == nil {
					finish()
				}
			})
		}
		return true
	}
	field.OnFocus = func(focused bool) {
		loop.Post(func() { // the field keeps the focus while only the window has lost it
			if !focused && !w.Modal() && w.Focused() != fyne.Focusable(field) {
				finish()
			}
		})
	}
	loop.Post(func() {
		w.Focus(field)
		field.TypedShortcut(&fyne.ShortcutSelectAll{})
	})
	return line(w.Row(0, w.Grow(field)).Pad(10, 0).Fill(c.Raised, 8).Border(c.Primary, 2))
}

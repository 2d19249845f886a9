package sidebar

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// chatList is the part of the sidebar that lists chats by workspace.
type chatList struct {
	*w.Box
	chats    api.Chats
	state    *State
	onOpen   func(key string)
	onGone   func(key string)
	list     *w.List[row]
	heading  *w.Box
	groups   []*group
	snapshot api.ChatList
	open     string
	renaming string
}

// liveRow is a line that follows its data without being replaced, and so keeps hover and focus.
type liveRow interface{ update() }

func newChatList(chats api.Chats, state *State, onOpen, onGone func(key string)) *chatList {
	if state.toggled == nil {
		state.toggled, state.extra = map[string]bool{}, map[string]int{}
	}
	l := &chatList{chats: chats, state: state, onOpen: onOpen, onGone: onGone}
	l.list = w.NewList(func(row) float32 { return 32 }, l.build)
	l.list.Margin = 8
	caption := w.Medium(11, theme.Colors().Muted)
	caption.Tracking = .5
	l.heading = w.Row(0,
		w.Grow(w.Text(strings.ToUpper(i18n.T("sidebar.chats")), caption)),
		w.IconButton("chevrons-down-up", i18n.T("sidebar.foldAll"), 24, l.foldAll),
	).Inset(12, 12, 2, 18)
	l.Box = w.Column(0, l.heading, w.Grow(l.list))
	l.reload()
	return l
}

func (l *chatList) reload() {
	l.snapshot = l.chats.List()
	l.groups = groupChats(l.snapshot)
	w.SetVisible(l.heading, len(l.groups) > 0)
	l.refresh()
}

func (l *chatList) refresh() {
	l.list.SetRows(l.state.rows(l.groups, l.open, l.renaming))
	for _, object := range l.list.Built() {
		if live, ok := object.(liveRow); ok {
			live.update()
		}
	}
}

func (l *chatList) foldAll() {
	anyOpen := slices.ContainsFunc(l.groups, func(g *group) bool { return !l.state.folded(g.id) })
	for _, g := range l.groups {
		l.state.fold(g.id, anyOpen || g.id == archivedGroup)
	}
	l.refresh()
}

func (l *chatList) group(id string) *group {
	if i := slices.IndexFunc(l.groups, func(g *group) bool { return g.id == id }); i >= 0 {
		return l.groups[i]
	}
	return &group{id: id}
}

func (l *chatList) build(r row) fyne.CanvasObject {
	switch r.kind {
	case groupRow:
		return newGroupHeader(l, r.id)
	case chatRow:
		return newChatLine(l, r.id)
	case renameRow:
		return l.renameField(l.snapshot.Chat(r.id))
	}
	label := i18n.T("sidebar.loadMore")
	return line(w.NewPressable(label, w.Ghost(8), w.Row(0, w.Text(label, w.Sans(12, theme.Colors().Muted))).Pad(10, 0), func() {
		l.state.extra[r.id] += pageSize
		l.refresh()
	}))
}

// line leaves the space between two rows.
func line(control fyne.CanvasObject) *w.Box { return w.Column(0, w.Grow(control)).Pad(0, 1) }

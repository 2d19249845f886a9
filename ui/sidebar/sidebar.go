// Package sidebar is the window's left column: navigation and the list of chats.
package sidebar

import (
	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Link is a row of navigation.
type Link struct {
	// ID is what Select takes to mark the row.
	ID    string
	Icon  theme.Icon
	Label string
	Do    func()
}

// Options connects a sidebar to the window.
type Options struct {
	Chats api.Chats
	State *State
	// Links returns what goes above the chats and under them. SetCollapsed asks again.
	Links func() (top, bottom []Link)
	// OnMenu shows the app's menus. It is nil where the system has a menu bar.
	OnMenu   func(at w.Anchor)
	OnToggle func()
	// OnOpen asks to show a chat, and OnGone says that one was deleted.
	OnOpen, OnGone func(key string)
}

// Sidebar is the column, wide or collapsed to icons.
type Sidebar struct {
	*w.Box
	options  Options
	chats    *chatList
	links    map[string]*w.Pressable
	notice   *w.Box
	selected string
}

// New returns a sidebar.
func New(options Options, collapsed bool) *Sidebar {
	s := &Sidebar{Box: w.Column(0), options: options, notice: w.Row(8).Pad(18, 6)}
	s.chats = newChatList(options.Chats, options.State, options.OnOpen, options.OnGone)
	s.notice.Hide()
	s.SetCollapsed(collapsed)
	return s
}

// SetCollapsed switches between the full column and its icons.
func (s *Sidebar) SetCollapsed(collapsed bool) {
	c := theme.Colors()
	s.links = map[string]*w.Pressable{}
	s.notice.Set(w.Spinner(14, c.Warning))
	header := w.Row(2, w.Logo(20), w.Gap(4), w.Grow(w.Text("ClawX", w.Semibold(14, c.Text)))).Inset(8, 8, 8, 16)
	toggle := w.IconButton("panel-left-close", i18n.T("sidebar.collapse"), 32, s.options.OnToggle)
	middle := w.Grow(s.chats)
	if collapsed {
		header, middle = w.Column(4).Across(w.Center).Pad(8, 8), w.Spacer()
		toggle = w.IconButton("panel-left", i18n.T("sidebar.expand"), 32, s.options.OnToggle)
		s.notice.Along(w.Center)
	} else {
		s.notice.Along(w.Start).Add(w.Shrink(w.Text(i18n.T("sidebar.restarting"), w.Sans(12, c.Warning))))
	}
	if s.options.OnMenu != nil {
		var menu *w.Pressable
		menu = w.IconButton("menu", i18n.T("menu.title"), 32, func() { s.options.OnMenu(w.Below(menu)) })
		header.Add(menu)
	}
	top, bottom := s.options.Links()
	s.Set(header.Add(toggle), s.navigation(top, collapsed), middle, s.notice, s.navigation(bottom, collapsed).Pad(8, 8))
	s.Select(s.selected)
}

func (s *Sidebar) navigation(links []Link, collapsed bool) *w.Box {
	column, ink := w.Column(4).Pad(8, 0), theme.Alpha(theme.Colors().Text, .8)
	for _, link := range links {
		content := w.Row(8, w.Icon(link.Icon, 16, ink)).Pad(10, 0).Fix(0, 32)
		control := w.NewPressable(link.Label, w.Ghost(8), content, link.Do)
		if collapsed {
			content.Along(w.Center)
			control.Tip = link.Label
		} else {
			content.Add(w.Grow(w.Text(link.Label, w.Sans(14, ink))))
		}
		if link.ID != "" {
			s.links[link.ID] = control
		}
		column.Add(control)
	}
	return column
}

// Select marks the link with that id, or the chat with that key.
func (s *Sidebar) Select(id string) {
	s.selected, s.chats.open = id, id
	for linkID, control := range s.links {
		if linkID == id {
			control.SetLook(w.Washed(8))
		} else {
			control.SetLook(w.Ghost(8))
		}
	}
	s.chats.refresh()
}

// Reload reads the list of chats again, which also ages their times.
func (s *Sidebar) Reload() { s.chats.reload() }

// SetRestarting shows or hides the notice that the Gateway is coming back.
func (s *Sidebar) SetRestarting(restarting bool) { w.SetVisible(s.notice, restarting) }

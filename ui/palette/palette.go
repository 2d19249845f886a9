// Package palette is the one field that leads to any chat, message, page, setting or action.
package palette

import (
	"context"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/editor"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const (
	maxChats = 6
	// typingPause is how long the query must rest before the messages are searched.
	typingPause = 150 * time.Millisecond
)

// Options say what the palette offers.
type Options struct {
	Chats    api.Chats
	OpenChat func(key string)
	OpenHit  func(hit api.Hit, query string)
	// Groups come between the chats and the messages.
	Groups []Group
}

// Group is some items under a heading.
type Group struct {
	Title string
	Items []w.Item
}

type palette struct {
	Options
	query  *editor.Editor
	picker *w.Picker
	search api.Search
	hits   []w.Item
	// note says that the messages are being searched, or why they could not be.
	note string
	stop func()
}

// Show opens the palette.
func Show(options Options) {
	c := theme.Colors()
	p := &palette{Options: options, query: w.NewEditor(w.Sans(15, c.Text)), search: options.Chats.NewSearch(), stop: func() {}}
	p.query.Name, p.query.Placeholder = i18n.T("palette.title"), i18n.T("palette.placeholder")
	p.picker = w.NewPicker(nil, 620, w.Row(10, w.Icon("search", 16, c.Muted), w.Grow(p.query)).Pad(16, 8))
	p.query.OnChanged = p.changed
	p.query.OnKey = func(key fyne.KeyName, _ fyne.KeyModifier) bool { return p.picker.Press(key) }
	var overlay *w.Overlay
	overlay = w.ShowOverlay(p.picker.Raised, func(size fyne.Size) fyne.Position {
		if overlay == nil {
			return fyne.Position{}
		}
		return fyne.NewPos((overlay.Size().Width-size.Width)/2, overlay.Size().Height/7)
	})
	overlay.OnClosed, p.picker.BeforePick = func() { p.stop() }, overlay.Close
	p.changed()
	w.Relayout()
	w.Focus(p.query)
}

func (p *palette) changed() {
	p.stop()
	p.hits, p.note = nil, ""
	if query := strings.TrimSpace(p.query.Text()); query != "" {
		p.note, p.stop = i18n.T("palette.searching"), loop.After(typingPause, func() { p.searchMessages(query) })
	}
	p.picker.SetItems(nil) // a new query highlights its first item
	p.show()
}

func (p *palette) searchMessages(query string) {
	wanted, cancel := context.WithCancel(context.Background())
	p.stop = cancel
	loop.Try(func(context.Context) error {
		return p.search(wanted, query, func(hit api.Hit) {
			loop.Post(func() {
				if wanted.Err() == nil {
					p.hits = append(p.hits, w.Item{Label: hit.Title, Detail: hit.Snippet, Icon: "search", Do: func() { p.OpenHit(hit, query) }})
					p.show()
				}
			})
		})
	}, func(err error) {
		if wanted.Err() != nil {
			return
		}
		if p.note = ""; err != nil {
			p.note = strings.ReplaceAll(i18n.Error(err), "\n", " ")
		}
		p.show()
	})
}

func (p *palette) show() {
	words := strings.Fields(api.Fold(p.query.Text()))
	misses := func(label string) bool {
		label = api.Fold(label)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(label, word) })
	}
	var items, chats []w.Item
	add := func(title string, group []w.Item) {
		if len(group) > 0 {
			items = append(append(items, w.Item{Label: title}), group...)
		}
	}
	for _, chat := range p.Chats.List().Chats {
		if len(chats) < maxChats && !misses(chat.Title) {
			chats = append(chats, w.Item{Label: chat.Title, Hint: i18n.Ago(chat.Updated, time.Now()), Do: func() { p.OpenChat(chat.Key) }})
		}
	}
	add(i18n.T("palette.chats"), chats)
	for _, group := range p.Groups {
		add(group.Title, slices.DeleteFunc(slices.Clone(group.Items), func(item w.Item) bool { return misses(item.Label) }))
	}
	if add(i18n.T("palette.messages"), p.hits); p.note != "" {
		items = append(items, w.Item{Label: p.note})
	}
	p.picker.SetItems(items)
}

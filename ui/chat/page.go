// Package chat is the screen where the user talks to an agent.
package chat

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/changes"
	"clawx/ui/doc"
	"clawx/ui/editor"
	"clawx/ui/i18n"
	"clawx/ui/pages"
	"clawx/ui/panel"
	"clawx/ui/theme"
	"clawx/ui/transcript"
	w "clawx/ui/widgets"
)

// State is what the page keeps when it is built anew.
type State struct {
	// Key is the chat to show. "" means the one that was last open, or else a new one.
	Key string
	// NeedsModel is true while no model could answer.
	NeedsModel bool
	// panel is set between Close and the next Enter.
	panel  *panel.State
	places map[string]transcript.Place
	// failures holds why the last message of a chat did not go, until the user dismisses that.
	failures map[string]error
}

// Links lead from the page to other screens.
type Links struct {
	OpenChat                func(key string)
	OpenModels, OpenGateway func()
}

// Additions is what extensions bring to the page.
type Additions struct {
	// Status goes under the composer.
	Status []pages.Page
	// Vetoes each return why a message must not go to a chat, or "".
	Vetoes []func(key, text string) string
}

// Page shows one chat: its header, its conversation and the composer.
type Page struct {
	*w.Layers
	panel             *panel.Panel
	changes           *changes.Tab
	host              api.Host
	state             *State
	links             Links
	added             Additions
	header            *header
	finder            *finder
	transcript        *transcript.Transcript
	greeting, loading *w.Box
	loadingNote       *w.Label
	banner            *banner
	composer          *composer
	// shown is the chat on screen. Its Key is "" while the user is on another page.
	shown api.Conversation
	ready bool
}

// NewPage returns the page, which shows nothing until Enter.
func NewPage(host api.Host, state *State, links Links, added Additions) *Page {
	if state.places == nil {
		state.places, state.failures = map[string]transcript.Place{}, map[string]error{}
	}
	c := theme.Colors()
	p := &Page{host: host, state: state, links: links, added: added, loadingNote: w.Text("", w.Sans(13, c.Muted))}
	p.transcript = transcript.New(transcript.Callbacks{
		Callbacks:   doc.Callbacks{OpenLink: p.openLink, FetchImage: host.Desktop.FetchImage, ShowMenu: p.showMenu},
		Answer:      func(id string, answer model.Answer) { host.Conversations.Answer(p.shown.Key, id, answer) },
		FileActions: p.fileActions(),
		Retry:       p.retry,
		Edit:        p.editMessage,
		Fork:        p.forkAt,
		Redo:        p.redoReply,
		LoadOlder:   func() { host.Conversations.LoadOlder(p.shown.Key) },
	})
	p.finder = newFinder(p.transcript, p.Press)
	p.header = newHeader(host.Usage, p.transcript.ScrollToTurn, p.showExports, func() { p.panel.Toggle() })
	p.greeting = w.Centered(w.Wrapped(i18n.T("chat.greeting"), w.Serif(48, theme.Alpha(c.Text, .8))).Centered()).Inset(0, 24, 40, 24)
	p.loading = w.Centered(w.Row(8, w.Spinner(16, c.Muted), w.Shrink(p.loadingNote)))
	p.banner = newBanner(p)
	p.composer = newComposer(host, newFooter(host, links, added.Status))
	p.composer.onSend, p.composer.onKey = p.send, p.Press
	w.KeepToastsAbove(p.composer.card)
	p.composer.tray.onWorkspace = p.workIn
	p.composer.area.OnToken = func(token editor.Range) {
		p.previewSkill(strings.TrimSpace(p.composer.area.Text()[token.Start+1 : token.End]))
	}
	main := w.Column(0, p.header, p.finder, w.Grow(w.NewLayers(p.transcript, w.EdgeFades(c.Page), p.greeting, p.loading)),
		w.Column(0, p.banner, p.composer).Across(w.Center))
	p.changes, p.panel = changes.New(), panel.New(panel.Options{Host: host, Main: main})
	p.Layers = w.NewLayers(p.panel)
	return p
}

// Key returns the key of the chat on screen.
func (p *Page) Key() string { return p.shown.Key }

// Enter shows the chat that State names, and puts the caret in the composer.
func (p *Page) Enter() {
	conversations := p.host.Conversations
	if p.state.Key = cmp.Or(p.state.Key, conversations.Last()); p.state.Key == "" {
		p.state.Key = conversations.Compose("", "")
	}
	if key := p.state.Key; key != p.shown.Key {
		p.rememberPlace()
		p.finder.close()
		conversations.Open(key)
		p.shown = conversations.Get(key)
		p.transcript.Open(p.shown.Timeline, p.state.places[key])
		p.composer.open(p.shown)
	}
	p.followStatus(p.host.Runtime.Status())
	p.Update()
	if p.state.panel != nil {
		p.panel.Restore(*p.state.panel)
		p.state.panel = nil
	}
	p.composer.focus()
}

// Leave tells the page that another has taken its place. Replies go on.
func (p *Page) Leave() {
	if p.shown.Key == "" {
		return
	}
	p.rememberPlace()
	p.finder.close()
	p.composer.suggestions.close()
	p.header.cost.stop()
	p.host.Conversations.Open("")
	p.shown = api.Conversation{}
}

// Close is Leave for a page that a new one is to replace.
func (p *Page) Close() {
	p.Leave()
	if p.state.panel == nil {
		p.state.panel = new(p.panel.State())
	}
}

func (p *Page) rememberPlace() {
	if p.shown.Key != "" {
		p.state.places[p.shown.Key] = p.transcript.Place()
	}
}

// Handle follows the host.
func (p *Page) Handle(event api.Event) {
	for _, item := range p.added.Status {
		item.Handle(event)
	}
	switch e := event.(type) {
	case api.SendReturned:
		p.state.failures[e.Key] = e.Err // nil if the user took the message back
		if e.Key == p.shown.Key {
			p.composer.area.SetText(p.host.Conversations.Draft(e.Key))
		}
	case api.RuntimeChanged:
		p.followStatus(e.Status)
	}
	p.Update()
}

func (p *Page) followStatus(status api.RuntimeStatus) {
	p.composer.footer.showStatus(status)
	if status.Gateway.Ready && !p.ready && p.shown.Key != "" {
		p.composer.loadSkills(nil)
	}
	p.ready = status.Gateway.Ready
}

// Update shows the present state of the chat.
func (p *Page) Update() {
	if p.shown.Key == "" {
		return
	}
	before := p.shown.Timeline
	p.shown = p.host.Conversations.Get(p.shown.Key)
	if p.shown.Timeline != before {
		p.transcript.SetTimeline(p.shown.Timeline)
	}
	list, empty := p.host.Chats.List(), len(p.shown.Timeline.Turns) == 0
	p.header.show(cmp.Or(list.Chat(p.shown.Key).Title, i18n.T("menu.newChat")), list.AgentName(p.shown.AgentID), p.shown.Timeline)
	p.header.cost.follow(p.shown, p.ready)
	p.followFiles(list.AgentName(p.shown.AgentID))
	if p.ready {
		p.loadingNote.SetText(i18n.T("chat.loading"))
	} else {
		p.loadingNote.SetText(i18n.T("chat.waiting"))
	}
	awaited := p.shown.Loading && !p.shown.Unsent
	w.SetVisible(p.transcript, !empty)
	w.SetVisible(p.loading, empty && awaited)
	w.SetVisible(p.greeting, empty && !awaited && p.shown.Err == nil)
	p.banner.update()
	p.composer.show(p.shown)
}

// send implements composer.onSend.
func (p *Page) send(text, target string, files ...*model.Attachment) bool {
	key := p.shown.Key
	if target != "" {
		key = p.host.Conversations.MainKey(target)
	}
	err := p.veto(key, text)
	queued := p.host.Conversations.Get(key).Timeline.Active() != nil
	if err == nil && queued {
		err = p.host.Conversations.Enqueue(key, text, files...)
	} else if err == nil {
		_, err = p.host.Conversations.Send(key, text, files...)
	}
	if delete(p.state.failures, p.shown.Key); err != nil {
		p.state.failures[p.shown.Key] = err
		p.Update()
		return false
	}
	if key != p.shown.Key {
		p.links.OpenChat(key)
	}
	if p.Update(); !queued {
		p.transcript.ScrollToEnd()
	}
	return true
}

func (p *Page) veto(key, text string) error {
	for _, veto := range p.added.Vetoes {
		if why := veto(key, text); why != "" {
			return errors.New(why)
		}
	}
	return nil
}

func (p *Page) retry(turn *model.Turn) {
	if turn.User != nil {
		p.send(turn.User.Text, "", turn.User.Attachments...)
	}
}

func (p *Page) openLink(url string) {
	w.Try(func(ctx context.Context) error { return p.host.Desktop.OpenURL(ctx, url) })
}

func (p *Page) showMenu(at fyne.Position, link string) {
	var items []w.Item
	if link != "" {
		items = []w.Item{
			{Label: i18n.T("chat.openLink"), Do: func() { p.openLink(link) }},
			{Label: i18n.T("chat.copyLink"), Do: func() { w.Copy(link) }},
			{},
		}
	}
	if p.transcript.HasSelection() {
		items = append(items, w.Item{Label: i18n.T("edit.copy"), Shortcut: &fyne.ShortcutCopy{}, Do: p.CopySelection})
	}
	w.ShowMenu(append(items, w.Item{Label: i18n.T("edit.selectAll"), Shortcut: &fyne.ShortcutSelectAll{}, Do: p.transcript.SelectAll}), 220, w.At(at))
}

// CopySelection copies what is selected in the conversation, if anything is.
func (p *Page) CopySelection() {
	if p.transcript.HasSelection() {
		fyne.CurrentApp().Clipboard().SetContent(p.transcript.SelectedText())
	}
}

// Edit passes an editing command to the composer.
func (p *Page) Edit(shortcut fyne.Shortcut) {
	p.composer.focus()
	p.composer.area.TypedShortcut(shortcut)
}

// Type starts or continues the message with r.
func (p *Page) Type(r rune) {
	if strings.TrimSpace(string(r)) != "" {
		p.composer.focus()
		p.composer.area.TypedRune(r)
	}
}

// Press scrolls the conversation or returns to the composer, and reports whether key did either.
func (p *Page) Press(key fyne.KeyName) bool {
	switch key {
	case fyne.KeyPageUp:
		p.transcript.ScrollPages(-1)
	case fyne.KeyPageDown:
		p.transcript.ScrollPages(1)
	case fyne.KeyUp:
		p.transcript.ScrollLines(-1)
	case fyne.KeyDown:
		p.transcript.ScrollLines(1)
	case fyne.KeyEscape:
		p.finder.close()
		p.composer.focus()
	default:
		return false
	}
	return true
}

// Package ui is the window. It reaches everything else through the host's API.
package ui

import (
	"path/filepath"
	"time"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/chat"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/pages"
	"clawx/ui/sidebar"
	"clawx/ui/text"
	"clawx/ui/update"
	w "clawx/ui/widgets"
)

// Shell is what the window needs of the system and Fyne does not offer.
type Shell interface {
	// Raise shows the window and brings it to the front.
	Raise()
	Hide()
	Minimize()
	// Attended reports whether the window shows and has the focus.
	Attended() bool
	// SetZoom scales the content and keeps the window's size on the screen.
	SetZoom(factor float32)
	// SetTray shows the tray icon, if the desktop has a tray, with these items.
	SetTray(items []w.Item)
	// InTray reports whether that icon shows.
	InTray() bool
	// Quit ends the event loop.
	Quit()
}

// Options is what an App is made from.
type Options struct {
	Host    api.Host
	Window  fyne.Window
	Shell   Shell
	Version string
	// Homepage is the project's address, for the Help menu. It may be "".
	Homepage string
	// FontCache is a folder for the index of the system's fonts.
	FontCache  string
	Extensions []Extension
}

// The screens besides the pages that api names.
const (
	screenNone   = ""
	screenWizard = "wizard"
	screenChat   = "chat"
)

// fontScanTime is ample for indexing the fonts, which HasCJK would wait for.
const fontScanTime = 5 * time.Second

// App shows one screen at a time, and passes the host's events to it.
type App struct {
	Options
	stage  *w.Stage
	screen string
	// page is the screen on show, unless that is the chat.
	page    pages.Page
	frame   *frame
	sidebar *sidebar.Sidebar
	chat    *chat.Page
	look    look
	alerts  *alerts
	updates *update.Prompt
	// These outlive the widgets, which a change of theme or language builds anew.
	chatState    chat.State
	sidebarState sidebar.State
	wizardState  *pages.WizardState

	accountsKnown bool
	// asking is true while the question about quitting is open.
	asking      bool
	accounts    loop.Latest[[]api.Account]
	unsubscribe func()
	stopClock   func()
}

// New fills the window. Call Close when the event loop has ended.
func New(options Options) *App {
	a := &App{Options: options, wizardState: new(pages.WizardState), stage: w.NewStage(options.Window.Canvas())}
	text.FindFonts(a.FontCache, a.Rebuild)
	a.Extensions = append(a.ownExtensions(), a.Extensions...)
	a.meetHost()
	a.stage.OnKey = a.typedKey
	a.Window.Canvas().SetOnTypedRune(a.typedRune)
	a.Window.SetPadded(false)
	a.Window.SetCloseIntercept(a.closeWindow)
	a.Window.SetOnDropped(a.dropped)
	a.applyLook()
	a.Window.SetContent(a.stage)
	a.sizeWindow()
	a.bindShortcuts()
	fyne.CurrentApp().Settings().AddListener(func(fyne.Settings) { loop.Post(a.refreshLook) })

	a.follow()
	a.tick()
	loop.After(fontScanTime, func() {
		if language := i18n.Current(); (language == "zh" || language == "ja") && !text.HasCJK() {
			w.Inform(i18n.T("alert.noCJK"))
		}
	})
	return a
}

// meetHost makes the parts that last as long as the host.
func (a *App) meetHost() {
	a.updates = update.NewPrompt(a.Host, a.Version)
	a.alerts = &alerts{host: a.Host, shell: a.Shell}
}

// follow subscribes to the host, and shows the first screen.
func (a *App) follow() {
	// Streamed text and the list change many times a second; the rest goes through one by one.
	conversationChanged := loop.Paced(func() { a.handle(api.ConversationChanged{}) })
	listChanged := loop.Paced(func() { a.handle(api.ChatListChanged{}) })
	a.unsubscribe = a.Host.Events.Subscribe(func(event api.Event) {
		switch event.(type) {
		case api.ConversationChanged:
			conversationChanged()
		case api.ChatListChanged:
			listChanged()
		default:
			loop.Post(func() { a.handle(event) })
		}
	})
	if a.Host.Preferences.Get().WizardDone {
		a.show(screenChat)
	}
	a.checkAccounts()
}

// Close stops following the host, and remembers the window's size.
func (a *App) Close() {
	a.unsubscribe()
	a.stopClock()
	a.rememberSize()
}

// tick ages the times in the sidebar.
func (a *App) tick() {
	a.stopClock = loop.After(time.Minute, func() {
		a.handle(api.ChatListChanged{})
		a.tick()
	})
}

// checkAccounts decides whether a new profile needs the wizard, and tells the chat of a missing model.
func (a *App) checkAccounts() {
	a.accounts.Go(a.Host.Providers.Accounts, func(accounts []api.Account, err error) {
		account, found := pages.DefaultAccount(accounts)
		a.chatState.NeedsModel = err == nil && !account.HasKey
		// An attached Gateway can only say later that the wizard is needless.
		undecided := a.screen == screenNone || a.screen == screenWizard && !a.accountsKnown
		a.accountsKnown = a.accountsKnown || err == nil
		switch {
		case undecided && found:
			a.leaveWizard()
		case a.screen == screenNone:
			a.show(screenWizard)
		case a.chat != nil:
			a.chat.Update()
		}
	})
}

func (a *App) leaveWizard() {
	a.Host.Preferences.Update(func(p *api.Prefs) { p.WizardDone = true })
	a.wizardState = new(pages.WizardState)
	a.show(screenChat)
}

func (a *App) handle(event api.Event) {
	switch e := event.(type) {
	case api.ShowRequested:
		if !e.Quietly {
			a.Shell.Raise()
		}
		if e.Key != "" {
			a.openChat(e.Key)
		} else if e.Page != "" {
			a.show(e.Page)
		}
	case api.QuitRequested:
		a.Shell.Quit()
	case api.ProvidersChanged:
		a.checkAccounts()
	case api.RuntimeChanged:
		a.Shell.SetTray(a.trayItems())
	}
	a.alerts.handle(event)
	a.updates.Handle(event)
	if a.page != nil {
		a.page.Handle(event)
	}
	if a.frame != nil {
		a.chat.Handle(event)
		a.followInSidebar(event)
	}
}

func (a *App) followInSidebar(event api.Event) {
	switch e := event.(type) {
	case api.ChatListChanged:
		a.sidebar.Reload()
	case api.RuntimeChanged:
		a.sidebar.SetRestarting(e.Status.Gateway.State == api.GatewayReconnecting && !e.Status.Gateway.Attached)
	}
}

// show switches to the wizard, the chat or a page.
func (a *App) show(screen string) {
	a.screen, a.page = screen, nil
	if screen == screenWizard {
		a.page = pages.NewWizard(a.Host, a.wizardState, a.mover().Offers,
			func(code string) { a.setPrefs(func(p *api.Prefs) { p.Language = code }) }, a.leaveWizard)
		a.stage.SetContent(a.page)
		return
	}
	if a.frame == nil {
		a.buildFrame()
	}
	for _, d := range a.destinations() {
		if d.ID == screen {
			a.page = d.Open()
		}
	}
	if a.page == nil {
		a.frame.setPage(a.chat)
		a.chat.Enter()
		a.sidebar.Select(a.chat.Key())
		return
	}
	a.chat.Leave()
	a.frame.setPage(a.page)
	a.sidebar.Select(screen)
}

func (a *App) showSection(title string) {
	a.show(api.PageSettings)
	a.page.(*pages.Settings).ShowSection(title)
}

func (a *App) openChat(key string) {
	a.chatState.Key = key
	a.show(screenChat)
}

// newChat starts a chat with the agent and the workspace of the one that is open.
func (a *App) newChat() {
	current := a.Host.Conversations.Get(a.chatState.Key)
	if current.Unsent && a.chatState.Key != "" && len(current.Timeline.Turns) == 0 {
		a.show(screenChat)
		return
	}
	a.openChat(a.Host.Conversations.Compose(current.AgentID, current.Workspace))
}

func (a *App) buildFrame() {
	prefs := a.Host.Preferences.Get()
	a.chat = chat.NewPage(a.Host, &a.chatState, chat.Links{
		OpenChat:    a.openChat,
		OpenModels:  func() { a.show(api.PageModels) },
		OpenGateway: func() { a.showSection(pages.GatewaySection) },
	}, a.chatAdditions())
	options := sidebar.Options{
		Chats: a.Host.Chats, State: &a.sidebarState, OnOpen: a.openChat, OnGone: a.chatGone, OnToggle: a.toggleSidebar,
		Links: a.links,
	}
	if !systemMenuBar {
		options.OnMenu = a.showMenus
	}
	a.sidebar = sidebar.New(options, prefs.SidebarCollapsed)
	a.followInSidebar(api.RuntimeChanged{Status: a.Host.Runtime.Status()})
	a.frame = newFrame(a.sidebar, func(width float32) {
		a.Host.Preferences.Update(func(p *api.Prefs) { p.SidebarWidth, p.SidebarCollapsed = width, false })
		a.sidebar.SetCollapsed(false)
	})
	a.frame.width.Set(sidebarWidth(prefs))
	a.stage.SetContent(a.frame)
}

func (a *App) chatGone(key string) {
	if key == a.chatState.Key {
		a.chatState.Key = a.Host.Conversations.Compose("", "")
		if a.screen == screenChat {
			a.show(screenChat)
		}
	}
}

func (a *App) toggleSidebar() {
	a.Host.Preferences.Update(func(p *api.Prefs) { p.SidebarCollapsed = !p.SidebarCollapsed })
	prefs := a.Host.Preferences.Get()
	a.sidebar.SetCollapsed(prefs.SidebarCollapsed)
	a.frame.width.To(sidebarWidth(prefs), w.Relayout)
}

// typedKey gets the keys that nothing with the focus wanted.
func (a *App) typedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyF11 {
		a.toggleFullScreen()
	} else if a.screen == screenChat {
		a.chat.Press(event.Name)
	} else if scrolls, ok := a.page.(interface{ Press(fyne.KeyName) bool }); ok {
		scrolls.Press(event.Name)
	}
}

// typedRune lets the user start typing a message from anywhere in the chat.
func (a *App) typedRune(r rune) {
	if a.screen == screenChat && !w.Modal() {
		a.chat.Type(r)
	}
}

// dropped attaches what is dropped anywhere on the window to the chat.
func (a *App) dropped(_ fyne.Position, items []fyne.URI) {
	if a.frame == nil || w.Modal() {
		return
	}
	var paths []string
	for _, item := range items {
		paths = append(paths, filepath.FromSlash(item.Path()))
	}
	a.show(screenChat)
	a.chat.Attach(paths)
}

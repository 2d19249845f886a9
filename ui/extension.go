package ui

import (
	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/chat"
	"clawx/ui/i18n"
	"clawx/ui/pages"
)

// Extension is an optional part of the window. It reaches the host through actions of its own, and
// may leave any field nil. The functions run again after a change of language.
type Extension struct {
	// Page adds an entry to the sidebar and the Navigate menu.
	Page func() Destination
	// Section adds to Settings.
	Section func() pages.Section
	// Status adds an item under the composer.
	Status func() pages.Page
	// Veto returns why a message must not go to a chat, or "". The message stays in the composer.
	Veto func(key, text string) string
}

func (a *App) ownExtensions() []Extension {
	return []Extension{
		{Section: a.movingSection},
		{Section: func() pages.Section {
			return pages.Section{Title: i18n.T("update.title"), Build: func(s *pages.Settings) fyne.CanvasObject { return a.updates.Section(s.Page) }}
		}},
		{Status: func() pages.Page { return pages.NewApprovalMode(a.Host.Settings, func() { a.show(api.PageSettings) }) }},
	}
}

func (a *App) addedSections() (sections []pages.Section) {
	for _, e := range a.Extensions {
		if e.Section != nil {
			sections = append(sections, e.Section())
		}
	}
	return sections
}

func (a *App) chatAdditions() (added chat.Additions) {
	for _, e := range a.Extensions {
		if e.Status != nil {
			added.Status = append(added.Status, e.Status())
		}
		if e.Veto != nil {
			added.Vetoes = append(added.Vetoes, e.Veto)
		}
	}
	return added
}

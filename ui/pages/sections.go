package pages

import (
	"slices"

	"fyne.io/fyne/v2"

	"clawx/ui/i18n"
	w "clawx/ui/widgets"
)

// SettingsSections returns the titles that ShowSection takes.
func SettingsSections() []string {
	return []string{"Gateway", i18n.T("history.title"), i18n.T("developer.title")}
}

// ShowSection scrolls to a section.
func (s *Settings) ShowSection(title string) {
	w.Reveal(s.developer)
	w.Reveal([]fyne.CanvasObject{s.gateway, s.history, s.developer}[slices.Index(SettingsSections(), title)])
}

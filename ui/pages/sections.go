package pages

import (
	"fyne.io/fyne/v2"

	"clawx/ui/i18n"
)

// GatewaySection is the title of the Gateway's section, in every language.
const GatewaySection = "Gateway"

// Section is a part of Settings that the palette can go to.
type Section struct {
	Title string
	Build func(*Settings) fyne.CanvasObject
}

// Sections lists the parts of Settings after the general one, with those that extensions add.
func Sections(added []Section) []Section {
	own := []Section{
		{GatewaySection, func(s *Settings) fyne.CanvasObject { return s.gateway }},
		{i18n.T("history.title"), func(s *Settings) fyne.CanvasObject { return s.history }},
	}
	return append(append(own, added...), Section{i18n.T("developer.title"), func(s *Settings) fyne.CanvasObject { return s.developer }})
}

// ShowSection scrolls to the section with a title.
func (s *Settings) ShowSection(title string) { s.Pin(s.sections[title]) }

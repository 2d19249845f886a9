package pages

import (
	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Settings is the page of the app's own choices, its Gateway and the history of the config.
type Settings struct {
	*kit.Page
	host      api.Host
	choices   *kit.Data[choices]
	developer *developerSection
	gateway   *gatewaySection
	history   *historySection
	// sections holds what was built for each title.
	sections map[string]fyne.CanvasObject
}

// About is what the foot of Settings says of the app.
type About struct {
	Version string
	Links   []w.Item
}

// NewSettings returns the page. setPrefs changes the preferences and applies them to the window.
func NewSettings(host api.Host, about About, setPrefs func(func(*api.Prefs)), added []Section) *Settings {
	s := &Settings{host: host, gateway: newGatewaySection(host), history: newHistorySection(host.ConfigHistory), sections: map[string]fyne.CanvasObject{}}
	s.Page = kit.NewPage(host.Runtime, i18n.T("settings.title"), i18n.T("settings.subtitle"), "")
	s.developer, s.choices = newDeveloperSection(s, setPrefs), kit.Load(s.Page, s.readChoices, s.drawChoices)
	s.Add(w.Column(20, generalSection(host.Preferences.Get(), setPrefs), s.choices))
	for _, section := range Sections(added) {
		s.sections[section.Title] = section.Build(s)
		s.Add(w.Rule(), s.sections[section.Title])
	}
	links := w.Row(12)
	for _, link := range about.Links {
		links.Add(w.Link(link.Label, link.Do))
	}
	s.Add(w.Rule(), w.Column(8, w.Wrapped(i18n.T("settings.about", about.Version), w.Sans(13, theme.Colors().Muted)), links))
	return s
}

// Handle implements Page.
func (s *Settings) Handle(event api.Event) {
	s.Page.Handle(event)
	switch e := event.(type) {
	case api.RuntimeChanged:
		s.gateway.show(e.Status)
	case api.ConfigChanged:
		s.gateway.load()
		s.history.load()
	}
}

func languageOptions() (options []w.Option[string]) {
	for _, language := range i18n.Languages {
		options = append(options, w.Option[string]{Value: language.Code, Label: language.Name})
	}
	return options
}

func generalSection(prefs api.Prefs, setPrefs func(func(*api.Prefs))) fyne.CanvasObject {
	themes := []w.Option[string]{
		{Value: "", Label: i18n.T("settings.system")},
		{Value: "light", Label: i18n.T("settings.light")},
		{Value: "dark", Label: i18n.T("settings.dark")},
	}
	sendKeys := []w.Option[bool]{
		{Value: false, Label: "Enter"},
		{Value: true, Label: w.ShortcutHint("Enter")},
	}
	return kit.Section(i18n.T("settings.general"),
		kit.Setting(i18n.T("settings.theme"), "", w.Choice(themes, prefs.Theme, func(name string) {
			setPrefs(func(p *api.Prefs) { p.Theme = name })
		})),
		kit.Setting(i18n.T("settings.language"), "", w.Choice(languageOptions(), i18n.Current(), func(code string) {
			setPrefs(func(p *api.Prefs) { p.Language = code })
		})),
		kit.Setting(i18n.T("settings.sendKey"), i18n.T("settings.sendKeyHint"), w.Choice(sendKeys, prefs.CtrlEnterSends, func(on bool) {
			setPrefs(func(p *api.Prefs) { p.CtrlEnterSends = on })
		})),
	)
}

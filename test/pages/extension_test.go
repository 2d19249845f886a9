package pages

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/test/driver"
	"clawx/test/harness"
	"clawx/ui"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/pages"
	w "clawx/ui/widgets"
)

// note is a page that only says something.
type note struct{ *w.Box }

func (note) Handle(api.Event) {}

func TestAnExtensionAddsToTheWindow(t *testing.T) {
	model := harness.NewModel()
	defer model.Close()
	saying := func(words string) func() pages.Page {
		return func() pages.Page { return note{w.Column(0, kit.Note(words))} }
	}
	app := driver.Start(t, driver.NewProfile(t, model.Config()), ui.Extension{
		Page: func() ui.Destination {
			return ui.Destination{ID: "weather", Icon: "clock", Title: "Weather", Open: saying("Rain all day")}
		},
		Section: func() pages.Section {
			return pages.Section{Title: "Umbrellas", Build: func(*pages.Settings) fyne.CanvasObject { return kit.Section("Umbrellas") }}
		},
		Status: saying("12 °C"),
		Veto: func(_, text string) string {
			if strings.Contains(text, "picnic") {
				return "Not in this weather."
			}
			return ""
		},
	})

	app.See("12 °C")
	app.Send("Plan a picnic")
	app.See("Not in this weather.", "<Message: Plan a picnic>")
	if running := app.Host.Conversations.Running(); running != 0 {
		t.Errorf("%d messages went out", running)
	}
	app.Click("Weather")
	app.See("Rain all day")

	// The sections above it arrive after the page has scrolled.
	app.Resize(960, 600)
	app.Shortcut(fyne.KeyK)
	app.Type("Umbrellas")
	app.Press(fyne.KeyReturn)
	app.See("Command approval", "Umbrellas")
	if app.WaitFor("the page's data", loop.Idle); !app.InView("Umbrellas") {
		t.Error("the section was pushed out of the window")
	}
}

package ui

import (
	"cmp"
	"image/color"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// zooms are the steps of zoom. Fyne scales by tenths.
var zooms = []float32{.7, .8, .9, 1, 1.1, 1.2, 1.3, 1.5, 1.7, 2}

const normalZoom = 3

// look is what widgets are built for.
type look struct {
	palette *theme.Palette
	locale  string
}

func (a *App) wantedLook() look {
	prefs := a.Host.Preferences.Get()
	wanted := look{theme.Light, prefs.Language}
	if wanted.locale == "" {
		wanted.locale = lang.SystemLocale().LanguageString()
	}
	if prefs.Theme == "dark" || prefs.Theme == "" && fyne.CurrentApp().Settings().ThemeVariant() == fynetheme.VariantDark {
		wanted.palette = theme.Dark
	}
	return wanted
}

func (a *App) applyLook() {
	a.look = a.wantedLook()
	theme.Use(a.look.palette)
	i18n.Use(a.look.locale)
	fyne.CurrentApp().Settings().SetTheme(background{fynetheme.DefaultTheme(), a.look.palette.Page})
	a.Shell.SetTray(a.trayItems())
	a.showMenuBar()
}

func (a *App) showMenuBar() {
	if systemMenuBar {
		a.Window.SetMainMenu(a.mainMenu())
	}
}

// background gives Fyne the one colour that it paints by itself.
type background struct {
	fyne.Theme
	page color.Color
}

func (b background) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	if name == fynetheme.ColorNameBackground {
		return b.page
	}
	return b.Theme.Color(name, variant)
}

func (a *App) setPrefs(change func(*api.Prefs)) {
	was := a.Host.Preferences.Get()
	a.Host.Preferences.Update(change)
	if now := a.Host.Preferences.Get(); now.Developer != was.Developer {
		a.sidebar.SetCollapsed(now.SidebarCollapsed)
		a.showMenuBar()
	}
	a.refreshLook()
}

func (a *App) refreshLook() {
	if a.wantedLook() != a.look {
		a.Rebuild()
	}
}

// Rebuild makes all widgets anew, once no dialog holds what the user is typing.
func (a *App) Rebuild() {
	if w.Modal() {
		loop.After(time.Second, a.Rebuild)
		return
	}
	if a.chat != nil {
		a.chat.Close()
	}
	a.applyLook()
	a.frame, a.sidebar, a.chat = nil, nil, nil
	if a.screen != screenNone {
		a.show(a.screen)
	}
}

func zoomFactor(prefs api.Prefs) float32 {
	return zooms[min(max(normalZoom+prefs.ZoomSteps, 0), len(zooms)-1)]
}

// zoom goes a step in or out, or back to normal for 0.
func (a *App) zoom(step int) {
	a.Host.Preferences.Update(func(p *api.Prefs) {
		if p.ZoomSteps = min(max(p.ZoomSteps+step, -normalZoom), len(zooms)-1-normalZoom); step == 0 {
			p.ZoomSteps = 0
		}
	})
	a.applyZoom()
}

func (a *App) applyZoom() {
	factor := zoomFactor(a.Host.Preferences.Get())
	a.stage.Minimum = fyne.NewSize(max(960/factor, 640), max(600/factor, 400))
	a.Shell.SetZoom(factor)
}

func (a *App) sizeWindow() {
	a.applyZoom()
	prefs := a.Host.Preferences.Get()
	factor := zoomFactor(prefs)
	a.Window.Resize(fyne.NewSize(cmp.Or(prefs.WindowWidth, 1280)/factor, cmp.Or(prefs.WindowHeight, 800)/factor))
}

func (a *App) rememberSize() {
	if size := a.Window.Canvas().Size(); !a.Window.FullScreen() {
		a.Host.Preferences.Update(func(p *api.Prefs) {
			p.WindowWidth, p.WindowHeight = size.Width*zoomFactor(*p), size.Height*zoomFactor(*p)
		})
	}
}

func (a *App) toggleFullScreen() { a.Window.SetFullScreen(!a.Window.FullScreen()) }

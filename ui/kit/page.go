// Package kit is what the pages are made of: their frame, rows and forms.
package kit

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Page is a scrolling column under a title. It tells of a Gateway that is away, and reads its
// Data again when the config changes or the Gateway comes or goes.
type Page struct {
	*w.Scroll
	// Header is the row of the title, to which the main actions are added.
	Header *w.Box
	// OnEvent, if set, sees each event of the host.
	OnEvent func(api.Event)

	runtime        api.Runtime
	column, banner *w.Box
	away           string
	state          api.GatewayState
	ready          bool
	reloads        []func()
	followers      []func(api.Event)
	online         []*w.Pressable
}

// NewPage returns a page with only its header. away says what does not work without the Gateway;
// with "" there is no banner.
func NewPage(runtime api.Runtime, title, subtitle, away string) *Page {
	c := theme.Colors()
	lead := w.Sans(17, theme.Alpha(c.Text, .7))
	lead.LineHeight = 24
	p := &Page{runtime: runtime, away: away, banner: w.Column(0), Header: w.Row(8, w.Grow(w.Text(title, w.Serif(60, c.Text))))}
	p.column = w.Column(36, w.Column(8, p.Header, w.Wrapped(subtitle, lead)), p.banner)
	p.Scroll = w.NewScroll(w.Column(0, p.column.Inset(56, 40, 56, 40).Cap(1024)).Across(w.Center))
	p.follow(runtime.Status().Gateway)
	return p
}

// Add appends sections.
func (p *Page) Add(sections ...fyne.CanvasObject) { p.column.Add(sections...) }

// Ready reports whether the Gateway takes calls.
func (p *Page) Ready() bool { return p.ready }

// NeedsGateway switches a lasting control off while the Gateway is away, and returns it.
func (p *Page) NeedsGateway(control *w.Pressable) *w.Pressable {
	p.online = append(p.online, control)
	control.SetEnabled(p.ready)
	return control
}

// Handle follows the host.
func (p *Page) Handle(event api.Event) {
	switch e := event.(type) {
	case api.RuntimeChanged:
		if was, g := p.ready, e.Status.Gateway; g.Ready != was || g.State != p.state {
			if p.follow(g); g.Ready != was {
				p.Reload()
			}
		}
	case api.ConfigChanged:
		p.Reload()
	}
	for _, follow := range p.followers {
		follow(event)
	}
	if p.OnEvent != nil {
		p.OnEvent(event)
	}
}

func (p *Page) follow(gateway api.GatewayStatus) {
	for _, control := range p.online {
		control.SetEnabled(gateway.Ready)
	}
	switch p.ready, p.state = gateway.Ready, gateway.State; {
	case p.ready || p.away == "":
		ShowOnly(p.banner)
	case p.state == api.GatewayStopped || p.state == api.GatewayError:
		ShowOnly(p.banner, w.Warning(i18n.T("page.gatewayDown", p.away), w.SmallButton(i18n.T("gateway.start"), "", w.Outlined, p.runtime.Start)))
	default:
		ShowOnly(p.banner, w.Warning(i18n.T("page.gatewayStarting", p.away), w.Spinner(14, theme.Colors().Warning)))
	}
}

// Reload reads all the page's Data again.
func (p *Page) Reload() {
	for _, reload := range p.reloads {
		reload()
	}
}

// Every calls fn at an interval, for as long as the page is on show.
func (p *Page) Every(interval time.Duration, fn func()) {
	loop.After(interval, func() {
		if w.Showing(p.Scroll) {
			fn()
			p.Every(interval, fn)
		}
	})
}

// opening is true while Then waits.
var opening bool

// Then reads what a dialog or a menu needs, and opens it. A second click meanwhile does nothing.
func Then[T any](read func(context.Context) (T, error), open func(T)) {
	if opening {
		return
	}
	opening = true
	loop.Go(read, func(value T, err error) {
		opening = false
		if w.ToastError(err); err == nil {
			open(value)
		}
	})
}

// Try does work in the background and reports its outcome. A failure also draws the page afresh,
// which puts back a switch that has moved for nothing.
func Try[T any](data *Data[T], success string, work func(context.Context) error) {
	loop.Try(work, func(err error) {
		if w.ToastError(err); err == nil {
			w.Toast(success)
		} else {
			data.Redraw()
		}
	})
}

package kit

import (
	"context"
	"reflect"
	"slices"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Data is a part of a page that shows what it reads from the host. A spinner stands in for the
// first answer; after that it never blanks, not even when a read fails.
type Data[T any] struct {
	*w.Box
	// Value is the last answer.
	Value T

	page                  *Page
	read                  func(context.Context) (T, error)
	draw                  func(T) []fyne.CanvasObject
	problem, body         *w.Box
	loaded, drawnReady    bool
	reading, askedMidRead bool
}

// Load starts reading, and returns the part for the caller to place.
func Load[T any](page *Page, read func(context.Context) (T, error), draw func(T) []fyne.CanvasObject) *Data[T] {
	d := newData(page, read, draw)
	page.reloads = append(page.reloads, d.Reload)
	d.Reload()
	return d
}

func newData[T any](page *Page, read func(context.Context) (T, error), draw func(T) []fyne.CanvasObject) *Data[T] {
	d := &Data[T]{page: page, read: read, draw: draw, problem: w.Column(0), body: w.Column(20, w.Centered(w.Spinner(20, theme.Colors().Muted)))}
	d.Box = w.Column(16, d.problem, d.body)
	d.problem.Hide()
	return d
}

// Live is Load for what the host has in memory. It is there at once, and is drawn again at an event.
func Live[T any](page *Page, changed api.Event, get func() T, draw func(T) []fyne.CanvasObject) *Data[T] {
	d := newData(page, func(context.Context) (T, error) { return get(), nil }, draw)
	d.show(get(), nil)
	page.followers = append(page.followers, func(event api.Event) {
		if event == changed {
			d.show(get(), nil)
		}
	})
	return d
}

// Quietly does without the spinner, and returns d.
func (d *Data[T]) Quietly() *Data[T] {
	d.fill(nil)
	return d
}

// fill hides the part while it has nothing to show.
func (d *Data[T]) fill(objects Objects) {
	ShowOnly(d.body, objects...)
	w.SetVisible(d, d.body.Visible() || d.problem.Visible())
}

// Reload reads again, once the read under way has ended.
func (d *Data[T]) Reload() {
	if d.askedMidRead = d.reading; d.reading {
		return
	}
	d.reading = true
	loop.Go(d.read, func(value T, err error) {
		d.reading = false
		d.show(value, err)
		if d.askedMidRead {
			d.Reload()
		}
	})
}

func (d *Data[T]) show(value T, err error) {
	// The page's banner speaks for a Gateway that is away.
	if err == nil || api.HasCode(err, api.CodeGatewayDown) {
		ShowOnly(d.problem)
	} else {
		ShowOnly(d.problem, w.Problem(i18n.Error(err), w.SmallButton(i18n.T("common.retry"), "", w.Outlined, d.Reload)))
	}
	switch {
	case err == nil && (!d.loaded || !reflect.DeepEqual(value, d.Value)):
		d.Value, d.loaded = value, true
		d.Redraw()
	case !d.loaded:
		d.fill(nil)
	case d.drawnReady != d.page.ready:
		d.Redraw()
	default:
		w.SetVisible(d, d.body.Visible() || d.problem.Visible())
	}
}

// Redraw builds the part again from Value. The keyboard stays on the control that had it.
func (d *Data[T]) Redraw() {
	if !d.loaded {
		return
	}
	focused, _ := w.Focused().(*w.Pressable)
	place := -1
	if focused != nil {
		place = slices.Index(namesakes(d.body, focused.Name), focused)
	}
	d.drawnReady = d.page.ready
	d.fill(d.draw(d.Value))
	if place >= 0 && w.Showing(d.body) {
		if heirs := namesakes(d.body, focused.Name); len(heirs) > 0 {
			w.Focus(heirs[min(place, len(heirs)-1)])
		}
	}
}

// namesakes returns the controls with a name that show under root.
func namesakes(root fyne.CanvasObject, name string) (found []*w.Pressable) {
	if control, ok := root.(*w.Pressable); ok && control.Name == name && root.Visible() {
		found = append(found, control)
	}
	if parent, ok := root.(w.Parent); ok && root.Visible() {
		for _, child := range parent.Children() {
			found = append(found, namesakes(child, name)...)
		}
	}
	return found
}

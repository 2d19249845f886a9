package widgets

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
)

const (
	tipDelay  = 300 * time.Millisecond
	maxToasts = 4
)

// floats holds what lies over the window without taking the keyboard.
type floats struct {
	Base
	objects []fyne.CanvasObject
	anchors []Anchor
	toasts  *Box
	hideTip func()
	// keepClear is what toasts stay above while it shows.
	keepClear fyne.CanvasObject
}

func newFloats() *floats {
	f := &floats{toasts: Column(8).Cap(360)}
	f.Init(f)
	f.objects = []fyne.CanvasObject{f.toasts}
	f.anchors = []Anchor{func(size fyne.Size) fyne.Position {
		bottom := f.Size().Height - 16
		if path := search(f.keepClear); path != nil {
			bottom = positionOf(path).Y - 8
		}
		return fyne.NewPos(f.Size().Width-size.Width-16, bottom-size.Height)
	}}
	return f
}

func (f *floats) Children() []fyne.CanvasObject { return f.objects }

func (f *floats) Arrange(room fyne.Size) {
	for i, object := range f.objects {
		placeFloating(object, f.anchors[i], room)
	}
}

// Float shows object at an anchor until remove is called.
func Float(object fyne.CanvasObject, anchor Anchor) (remove func()) {
	f := stage.floats
	f.objects, f.anchors = append(f.objects, object), append(f.anchors, anchor)
	Relayout()
	return func() {
		if i := slices.Index(f.objects, object); i >= 0 {
			f.objects, f.anchors = slices.Delete(f.objects, i, i+1), slices.Delete(f.anchors, i, i+1)
			Relayout()
		}
	}
}

// Explained returns content with a tooltip. Unlike a Pressable, it does nothing.
func Explained(content fyne.CanvasObject, tip string) fyne.CanvasObject {
	return &explained{NewLayers(content), tip}
}

type explained struct {
	*Layers
	tip string
}

func (e *explained) MouseIn(*desktop.MouseEvent)    { scheduleTip(e, e.tip) }
func (e *explained) MouseMoved(*desktop.MouseEvent) {}
func (e *explained) MouseOut()                      { hideTip() }

func scheduleTip(control fyne.CanvasObject, words string) {
	hideTip()
	if words == "" {
		return
	}
	f := stage.floats
	f.hideTip = loop.After(tipDelay, func() {
		if pathTo(control) != nil {
			c := theme.Colors()
			tip := Column(0, Wrapped(words, Sans(12, c.Page))).Pad(10, 5).Fill(c.Text, 8).Limit(420)
			f.hideTip = Float(tip, anchorTo(control, false, Center))
		}
	})
}

func hideTip() {
	if f := stage.floats; f.hideTip != nil {
		f.hideTip()
		f.hideTip = nil
	}
}

// KeepToastsAbove keeps toasts from covering object.
func KeepToastsAbove(object fyne.CanvasObject) { stage.floats.keepClear = object }

// Toast reports for a few seconds that an action succeeded.
func Toast(message string) {
	toast(Icon("circle-check", 16, theme.Colors().OK), message, 4*time.Second)
}

// Inform tells the user of something that they did not ask for, for long enough to read it.
func Inform(message string) {
	toast(Icon("info", 16, theme.Colors().Busy), message, 20*time.Second)
}

// ToastError reports a failure, if err is one.
func ToastError(err error) {
	if err != nil {
		toast(Icon("triangle-alert", 16, theme.Colors().Error), i18n.Error(err), 12*time.Second)
	}
}

func toast(icon fyne.CanvasObject, message string, life time.Duration) {
	toasts := stage.floats.toasts
	var card *Raised
	dismiss := func() {
		toasts.Set(slices.DeleteFunc(toasts.items, func(item fyne.CanvasObject) bool { return item == card })...)
	}
	label := Wrapped(message, Sans(13, theme.Colors().Text))
	label.MaxLines = 8
	card = Raise(Row(10, icon, Grow(label), IconButton("x", i18n.T("common.dismiss"), 24, dismiss)).Inset(10, 10, 10, 14), 12, 8)
	toasts.Set(append(toasts.items[max(0, len(toasts.items)-maxToasts+1):], card)...)
	loop.After(life, dismiss)
}

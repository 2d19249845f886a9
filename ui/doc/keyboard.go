package doc

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"clawx/ui/loop"
)

// focusState is the keyboard's place. Tab visits the targets on screen and then leaves the view,
// so that a long document is no trap; scrolling brings the others within reach.
type focusState struct {
	has       bool
	byPointer bool // which shows no ring
	target    targetID
	shift     bool
}

func (f focusState) shows(id targetID) bool { return f.has && !f.byPointer && f.target == id }

// FocusGained implements fyne.Focusable. It picks no control, so that a stray key presses none.
func (v *View) FocusGained() {
	v.focus.has = true
	v.Refresh()
}

// HideRing keeps the focus from showing, as after a click, until Tab is pressed.
func (v *View) HideRing() {
	v.focus.byPointer = true
	v.Refresh()
}

// FocusLost implements fyne.Focusable.
func (v *View) FocusLost() {
	v.focus.has, v.focus.shift = false, false
	v.Refresh()
	loop.Post(func() { // it is also called when the whole window loses the focus
		if c := v.canvas(); c != nil && c.Focused() != v.outer.(fyne.Focusable) {
			v.focus = focusState{}
		}
	})
}

// AcceptsTab implements fyne.Tabbable.
func (v *View) AcceptsTab() bool { return true }

// KeyDown implements desktop.Keyable.
func (v *View) KeyDown(event *fyne.KeyEvent) { v.focus.shift = v.focus.shift || isShift(event) }

// KeyUp implements desktop.Keyable.
func (v *View) KeyUp(event *fyne.KeyEvent) { v.focus.shift = v.focus.shift && !isShift(event) }

func isShift(event *fyne.KeyEvent) bool {
	return event.Name == desktop.KeyShiftLeft || event.Name == desktop.KeyShiftRight
}

// shifted also asks the driver, for a Shift that went down before the view had the focus.
func (v *View) shifted() bool {
	driver, ok := fyne.CurrentApp().Driver().(desktop.Driver)
	return v.focus.shift || ok && driver.CurrentKeyModifiers()&fyne.KeyModifierShift != 0
}

// TypedRune implements fyne.Focusable. Typing is passed on to the window.
func (v *View) TypedRune(r rune) {
	if typed := v.canvas().OnTypedRune(); typed != nil && r != ' ' {
		typed(r)
	}
}

// TypedKey implements fyne.Focusable. Keys that mean nothing here are passed on to the window.
func (v *View) TypedKey(event *fyne.KeyEvent) {
	v.arrange()
	key, t := event.Name, v.target(v.focus.target)
	switch {
	case key == fyne.KeyTab:
		v.tab(v.shifted())
	case v.shifted() && v.extendByKey(key, false):
	case t != nil && t.control != nil && (key == fyne.KeySpace || key == fyne.KeyReturn || key == fyne.KeyEnter):
		v.activate(*t)
	case t != nil && t.scroller != nil && scrollInner(t.scroller, key):
		v.Refresh()
	case key == fyne.KeyEscape && v.HasSelection():
		v.ClearSelection()
	case v.scrollByKey(key):
	default:
		if typed := v.canvas().OnTypedKey(); typed != nil {
			typed(event)
		}
	}
}

func (v *View) tab(backward bool) {
	at := slices.IndexFunc(v.targets, func(t target) bool { return t.id == v.focus.target })
	switch {
	case !backward:
		at++
	case at < 0:
		at = len(v.targets) - 1
	default:
		at--
	}
	v.focus.byPointer, v.focus.target = false, targetID{}
	switch {
	case at >= 0 && at < len(v.targets):
		v.focus.target = v.targets[at].id
	case backward:
		v.canvas().FocusPrevious()
	default:
		v.canvas().FocusNext()
	}
	v.Refresh()
}

func scrollInner(s *Scroller, key fyne.KeyName) bool {
	step := map[fyne.KeyName]fyne.Position{
		fyne.KeyLeft: {X: -lineStep}, fyne.KeyRight: {X: lineStep}, fyne.KeyUp: {Y: -lineStep}, fyne.KeyDown: {Y: lineStep},
		fyne.KeyPageUp: {Y: lineStep - s.Area.H}, fyne.KeyPageDown: {Y: s.Area.H - lineStep},
		fyne.KeyHome: {Y: -s.Content.Height}, fyne.KeyEnd: {Y: s.Content.Height},
	}[key]
	return s.scrollBy(step.X, step.Y)
}

func (v *View) scrollByKey(key fyne.KeyName) bool {
	switch {
	case key == fyne.KeyUp:
		v.ScrollLines(-1)
	case key == fyne.KeyDown:
		v.ScrollLines(1)
	case key == fyne.KeyPageUp, key == fyne.KeySpace && v.shifted():
		v.ScrollPages(-1)
	case key == fyne.KeyPageDown, key == fyne.KeySpace:
		v.ScrollPages(1)
	case key == fyne.KeyHome && len(v.sections) > 0:
		v.jump(cursor{}, 0)
	case key == fyne.KeyEnd:
		v.ScrollToEnd()
	default:
		return false
	}
	return true
}

// TypedShortcut implements fyne.Shortcutable. Those of no use here are passed on to the window.
func (v *View) TypedShortcut(shortcut fyne.Shortcut) {
	switch s := shortcut.(type) {
	case *fyne.ShortcutCopy:
		if selected := v.SelectedText(); selected != "" {
			fyne.CurrentApp().Clipboard().SetContent(selected)
		}
		return
	case *fyne.ShortcutSelectAll:
		v.SelectAll()
		return
	case *desktop.CustomShortcut:
		if s.Modifier&fyne.KeyModifierShift != 0 && v.extendByKey(s.KeyName, true) ||
			(s.KeyName == fyne.KeyHome || s.KeyName == fyne.KeyEnd) && v.scrollByKey(s.KeyName) {
			return
		}
	}
	if window, ok := v.canvas().(fyne.Shortcutable); ok {
		window.TypedShortcut(shortcut)
	}
}

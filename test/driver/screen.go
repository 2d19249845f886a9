package driver

import (
	"iter"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"clawx/ui/doc"
	"clawx/ui/editor"
	"clawx/ui/text"
	w "clawx/ui/widgets"
)

// element is a text, a control or a field that the window shows.
type element struct {
	label   string
	control bool
	field   *editor.Editor
	object  fyne.CanvasObject
	area    text.Rect
}

// document is a widget that draws its own texts and controls.
type document interface{ Elements() []doc.Element }

// root is what the user can reach: the top dialog or menu, or else the window's content.
func (a *App) root() fyne.CanvasObject {
	if top := a.window.Canvas().Overlays().Top(); top != nil {
		return top
	}
	return a.window.Content()
}

func walk(object fyne.CanvasObject, origin fyne.Position, visit func(fyne.CanvasObject, text.Rect)) {
	if !object.Visible() {
		return
	}
	origin = origin.Add(object.Position())
	visit(object, text.Rect{W: object.Size().Width, H: object.Size().Height}.Add(origin))
	if parent, ok := object.(w.Parent); ok {
		for _, child := range parent.Children() {
			walk(child, origin, visit)
		}
	}
}

func (a *App) elements() (all []element) {
	walk(a.root(), fyne.Position{}, func(object fyne.CanvasObject, area text.Rect) {
		e := element{object: object, area: area}
		switch o := object.(type) {
		case *w.Label:
			e.label = o.Text
		case *w.Pressable:
			e.label, e.control = o.Name, !o.Disabled()
		case *editor.Editor:
			e.field = o
		case *editor.Area:
			e.field = &o.Editor
		case document:
			for _, drawn := range o.Elements() {
				all = append(all, element{label: drawn.Text, control: drawn.Control, object: object, area: drawn.Rect.Add(fyne.NewPos(area.X, area.Y))})
			}
		}
		if e.label != "" || e.field != nil {
			all = append(all, e)
		}
	})
	return all
}

// Screen returns the texts in the window, one to a line, with controls in brackets.
func (a *App) Screen() string {
	var lines []string
	for _, e := range a.elements() {
		switch {
		case e.field != nil:
			lines = append(lines, "<"+e.field.Name+": "+e.field.Text()+">")
		case e.control:
			lines = append(lines, "["+e.label+"]")
		default:
			lines = append(lines, e.label)
		}
	}
	return strings.Join(lines, "\n")
}

// Shows reports whether the window now shows all these texts, in this order.
func (a *App) Shows(texts ...string) bool {
	rest := a.Screen()
	for _, wanted := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, wanted); !found {
			return false
		}
	}
	return true
}

// See waits until the window shows all these texts, in this order.
func (a *App) See(texts ...string) {
	a.T.Helper()
	a.WaitFor(strings.Join(texts, ", then "), func() bool { return a.Shows(texts...) })
}

// SeeNo waits until the window does not show a text.
func (a *App) SeeNo(unwanted string) {
	a.T.Helper()
	a.WaitFor("the end of "+unwanted, func() bool { return !a.Shows(unwanted) })
}

// locate waits for the last element that matches, and scrolls it into view.
func (a *App) locate(what string, matches func(element) bool) element {
	a.T.Helper()
	return a.locateIn(slices.Backward, what, matches)
}

func (a *App) locateIn(order func([]element) iter.Seq2[int, element], what string, matches func(element) bool) (found element) {
	a.T.Helper()
	search := func() bool {
		for _, e := range order(a.elements()) {
			if matches(e) {
				found = e
				return true
			}
		}
		return false
	}
	// What loads late may move it out of view again, so it must stay put for a turn of the event loop.
	var revealed element
	a.WaitFor(what, func() bool {
		if !search() {
			return false
		}
		if found.area == revealed.area && found.object == revealed.object {
			return true
		}
		w.Reveal(found.object)
		if a.window.Content().MinSize(); search() {
			revealed = found
		}
		return false
	})
	return found
}

// under returns the topmost object at a point that is a T, and the point in its own space.
func under[T any](a *App, at fyne.Position) (target T, within fyne.Position, ok bool) {
	walk(a.root(), fyne.Position{}, func(object fyne.CanvasObject, area text.Rect) {
		if candidate, is := object.(T); is && area.Contains(at) {
			target, within, ok = candidate, at.SubtractXY(area.X, area.Y), true
		}
	})
	return target, within, ok
}

func centre(area text.Rect) fyne.Position { return fyne.NewPos(area.X+area.W/2, area.Y+area.H/2) }

// labelled prefers a control of that name, and takes a plain text, such as a menu's item, if no
// control has it.
func (a *App) labelled(label string) element {
	a.T.Helper()
	return a.locate("the control "+label, func(e element) bool {
		if e.label != label || e.control {
			return e.label == label
		}
		_, _, pickable := under[desktop.Mouseable](a, centre(e.area))
		_, drawn := e.object.(document)
		return pickable && !drawn
	})
}

// Hover moves the pointer onto the last control with that label.
func (a *App) Hover(label string) {
	a.T.Helper()
	e := a.labelled(label)
	if _, isControl := e.object.(*w.Pressable); isControl && a.KeyboardOnly {
		a.tabTo(e)
	} else if target, within, ok := under[desktop.Hoverable](a, centre(e.area)); ok {
		target.MouseIn(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: within}})
	}
	a.settle()
}

// Click waits for a control with that label to be enabled, and clicks the last one.
func (a *App) Click(label string) {
	a.T.Helper()
	a.click(a.labelled(label))
}

func (a *App) click(e element) {
	a.T.Helper()
	if a.KeyboardOnly && a.pressByKeys(e) {
		return
	}
	at := centre(e.area)
	if size := a.window.Canvas().Size(); !(text.Rect{W: size.Width, H: size.Height}).Contains(at) {
		a.T.Fatalf("%q lies outside the window, at %v", e.label, at)
	}
	if control, ok := e.object.(fyne.Tappable); ok {
		control.Tapped(&fyne.PointEvent{AbsolutePosition: at})
	} else if target, within, ok := under[desktop.Mouseable](a, at); ok {
		event := &desktop.MouseEvent{Button: desktop.MouseButtonPrimary, PointEvent: fyne.PointEvent{Position: within, AbsolutePosition: at}}
		target.MouseDown(event)
		target.MouseUp(event)
	}
	a.settle()
}

func (a *App) field(name string) element {
	a.T.Helper()
	return a.locate("the field "+name, func(e element) bool { return e.field != nil && (e.field.Name == name || e.field.Placeholder == name) })
}

// Value returns what the field with that label or placeholder holds.
func (a *App) Value(name string) string {
	a.T.Helper()
	return a.field(name).field.Text()
}

// Fill focuses a field, and types over what it holds.
func (a *App) Fill(name, value string) {
	a.T.Helper()
	e := a.field(name)
	if a.KeyboardOnly {
		a.tabTo(e)
	}
	w.Focus(e.object.(fyne.Focusable))
	e.field.TypedShortcut(&fyne.ShortcutSelectAll{})
	if value == "" {
		a.Press(fyne.KeyDelete)
	}
	a.Type(value)
}

// Type types wherever the focus is.
func (a *App) Type(s string) {
	canvas := a.window.Canvas()
	for _, r := range s {
		if focused := canvas.Focused(); focused != nil {
			focused.TypedRune(r)
		} else {
			canvas.OnTypedRune()(r)
		}
	}
	a.settle()
}

// Press presses keys wherever the focus is.
func (a *App) Press(keys ...fyne.KeyName) {
	canvas := a.window.Canvas()
	for _, key := range keys {
		switch focused := canvas.Focused(); {
		case key == fyne.KeyTab:
			canvas.FocusNext()
		case focused != nil:
			focused.TypedKey(&fyne.KeyEvent{Name: key})
		default:
			canvas.OnTypedKey()(&fyne.KeyEvent{Name: key})
		}
		a.settle()
	}
}

// Shortcut presses a key with Ctrl, or with Cmd on macOS.
func (a *App) Shortcut(key fyne.KeyName) {
	canvas := a.window.Canvas()
	target, ok := canvas.Focused().(fyne.Shortcutable)
	if !ok {
		target = canvas.(fyne.Shortcutable)
	}
	target.TypedShortcut(&desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault})
	a.settle()
}

// Send writes a message in the composer and presses Enter.
func (a *App) Send(message string) {
	a.T.Helper()
	a.Fill("Message", message)
	a.Press(fyne.KeyReturn)
}

// AwaitReplies waits until no reply is under way, in any chat or on screen.
func (a *App) AwaitReplies() {
	a.T.Helper()
	a.WaitFor("the end of the reply", func() bool { return a.Host.Conversations.Running() == 0 && !a.Shows("[Stop]") })
}

package widgets

import (
	"errors"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/ui/editor"
	"clawx/ui/i18n"
	"clawx/ui/text"
	"clawx/ui/theme"
)

// NewEditor returns a bare editor for one line.
func NewEditor(style text.Style) *editor.Editor {
	e := editor.New(style)
	equip(e)
	return e
}

// NewArea returns a bare editor for many lines.
func NewArea(style text.Style, minHeight, maxHeight float32) *editor.Area {
	a := editor.NewArea(style, minHeight, maxHeight)
	equip(&a.Editor)
	return a
}

func equip(e *editor.Editor) {
	e.OnResized = Relayout
	e.OnTooLong = func() { ToastError(errors.New(i18n.T("edit.tooLong", editor.MaxBytes>>20))) }
	e.OnMenu = func(at fyne.Position) { ShowMenu(EditItems(e), 240, At(at)) }
}

// EditItems returns the entries of an Edit menu that acts on target.
func EditItems(target fyne.Shortcutable) []Item {
	item := func(label string, shortcut fyne.KeyboardShortcut) Item {
		return Item{Label: label, Shortcut: shortcut, Do: func() { target.TypedShortcut(shortcut) }}
	}
	clipboard := fyne.CurrentApp().Clipboard()
	return []Item{
		item(i18n.T("edit.undo"), &fyne.ShortcutUndo{}),
		item(i18n.T("edit.redo"), &fyne.ShortcutRedo{}),
		{},
		item(i18n.T("edit.cut"), &fyne.ShortcutCut{Clipboard: clipboard}),
		item(i18n.T("edit.copy"), &fyne.ShortcutCopy{Clipboard: clipboard}),
		item(i18n.T("edit.paste"), &fyne.ShortcutPaste{Clipboard: clipboard}),
		item(i18n.T("edit.selectAll"), &fyne.ShortcutSelectAll{}),
	}
}

// ShortcutHint spells a key pressed with the system's main modifier.
func ShortcutHint(name fyne.KeyName) string {
	key := strings.ReplaceAll(string(name), "=", "+")
	if runtime.GOOS == "darwin" {
		return "⌘" + key
	}
	return "Ctrl " + key
}

// Field is a labelled input with room for a note or an error under it.
type Field struct {
	*Box
	Editor *editor.Editor
	// OnChanged follows each edit, OnSubmit the Enter key, and OnBlur the loss of focus.
	OnChanged, OnSubmit, OnBlur func()
	input                       fyne.Focusable
	heading, frame              *Box
	note                        *Label
	focused, invalid            bool
}

// NewField returns a field that holds value.
func NewField(label, value, placeholder string) *Field {
	e := NewEditor(Body(theme.Colors().Text))
	f := newField(e, e, label, value, placeholder)
	f.frame.Inset(0, 14, 0, 14).Fix(0, 44)
	e.OnKey = func(key fyne.KeyName, _ fyne.KeyModifier) bool {
		if key == fyne.KeyReturn {
			call(f.OnSubmit)
		}
		return key == fyne.KeyReturn
	}
	return f
}

// NewAreaField returns a field for many lines, which grows from one height to the other.
func NewAreaField(label, value, placeholder string, style text.Style, minHeight, maxHeight float32) *Field {
	area := NewArea(style, minHeight, maxHeight)
	f := newField(area, &area.Editor, label, value, placeholder)
	f.frame.Pad(14, 10)
	return f
}

func newField(input fyne.Focusable, e *editor.Editor, label, value, placeholder string) *Field {
	c := theme.Colors()
	f := &Field{Editor: e, input: input, note: Wrapped("", Sans(12, c.Muted))}
	f.Editor.Name, f.Editor.Placeholder = label, placeholder
	f.Editor.SetText(value)
	f.heading = Row(8, Grow(Text(label, Medium(13, c.Text)))).Fix(0, Medium(13, c.Text).Height())
	f.frame = Row(4, Grow(input.(fyne.CanvasObject))).Across(Stretch).Fill(c.Recessed, 12)
	f.Box = Column(6, f.heading, f.frame, f.note)
	f.SetNote("")

	f.Editor.OnChanged = func() {
		if f.invalid {
			f.SetNote("")
		}
		call(f.OnChanged)
	}
	f.Editor.OnFocus = func(focused bool) {
		f.focused = focused
		f.paint()
		if focused {
			Reveal(f.Box)
		} else {
			call(f.OnBlur)
		}
	}
	return f
}

func call(fn func()) {
	if fn != nil {
		fn()
	}
}

// Focus gives the field the keyboard.
func (f *Field) Focus() { Focus(f.input) }

// Text returns what the field holds.
func (f *Field) Text() string { return f.Editor.Text() }

// AddButton puts a control inside the right edge of the input.
func (f *Field) AddButton(button fyne.CanvasObject) { f.frame.Inset(0, 6, 0, 14).Add(Centered(button)) }

// AddLink puts a link at the right of the label.
func (f *Field) AddLink(label string, onPress func()) { f.heading.Add(Link(label, onPress)) }

// MakeSecret hides the text, and adds a button that shows it.
func (f *Field) MakeSecret() {
	hidden, holder := false, Column(0)
	var toggle func()
	toggle = func() {
		hidden = !hidden
		f.Editor.SetSecret(hidden)
		if hidden {
			holder.Set(IconButton("eye", i18n.T("common.show"), 32, toggle))
		} else {
			holder.Set(IconButton("eye-off", i18n.T("common.hide"), 32, toggle))
		}
		Focus(f.Editor)
	}
	toggle()
	f.AddButton(holder)
}

// SetNote shows a remark under the input in place of any error. "" shows nothing.
func (f *Field) SetNote(note string) { f.annotate(note, false) }

// SetError marks the field as wrong until it is edited, and moves the focus to it.
func (f *Field) SetError(message string) {
	f.annotate(message, true)
	f.Focus()
	Reveal(f.Box)
}

func (f *Field) annotate(note string, invalid bool) {
	f.invalid = invalid
	f.note.SetText(note)
	SetVisible(f.note, note != "")
	f.paint()
}

func (f *Field) paint() {
	c := theme.Colors()
	border, width, ink := mix(c.Recessed, c.Text, .08), float32(1), c.Muted
	if f.focused {
		border, width = c.Primary, 2
	}
	if f.invalid {
		border, ink = c.Error, c.Error
	}
	f.frame.Border(border, width)
	f.note.SetColor(ink)
}

// Select returns a labelled control, shaped like a Field, that picks one of options from a menu.
func Select[T comparable](label string, options []Option[T], chosen T, onChoose func(T)) *Box {
	c := theme.Colors()
	value := Text("", Body(c.Text))
	var control *Pressable
	items := make([]Item, len(options))
	mark := func(chosen T) {
		for i, option := range options {
			if items[i].Checked = option.Value == chosen; items[i].Checked {
				value.SetText(option.Label)
			}
		}
	}
	for i, option := range options {
		items[i] = Item{Label: option.Label, Do: func() {
			mark(option.Value)
			onChoose(option.Value)
		}}
	}
	mark(chosen)
	look := Look{Rest: c.Recessed, Hover: mix(c.Recessed, c.Text, .04), Border: mix(c.Recessed, c.Text, .08), Radius: 12}
	control = NewPressable(label, look, Row(8, Grow(value), Icon("chevron-down", 16, c.Muted)).Pad(14, 0).Fix(0, 44), func() {
		ShowMenu(items, control.Size().Width, Below(control))
	})
	return Column(6, Text(label, Medium(13, c.Text)), control)
}

// Link returns a small text control in the accent colour.
func Link(label string, onPress func()) *Pressable {
	return NewPressable(label, Ghost(6), Row(0, Shrink(Text(label, Medium(12, theme.Colors().Primary)))).Pad(4, 1), onPress)
}

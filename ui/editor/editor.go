// Package editor is the one text editor behind the composer and every field.
package editor

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"clawx/ui/ime"
	"clawx/ui/text"
)

// Editor edits one line of text. Set its fields before it is shown.
type Editor struct {
	widget.BaseWidget
	Style       text.Style
	Placeholder string
	// Name says what the editor is for, where it has no placeholder.
	Name string
	// Tokens finds the parts of the text, in order, that are highlighted and act as one character.
	Tokens func(text string) []Range

	// OnChanged follows each change by the user.
	OnChanged func()
	// OnResized follows a change of the height that the editor wants.
	OnResized func()
	// OnKey sees each key first, and returns true to keep it from the editor.
	OnKey   func(key fyne.KeyName, modifiers fyne.KeyModifier) bool
	OnFocus func(focused bool)
	// OnMenu asks for the context menu, at a place in the window.
	OnMenu func(at fyne.Position)
	// OnPaste, if set, gets the clipboard's text in place of the editor.
	OnPaste func(text string)
	// OnToken follows a click on a token.
	OnToken func(Range)
	// OnTooLong follows an insertion that was refused because of MaxBytes.
	OnTooLong func()

	buffer
	self      Widget
	multiline bool
	secret    bool
	focused   bool
	preedit   string
	// preeditCaret is a byte offset into preedit.
	preeditCaret int
	// trailing keeps a caret at a wrap on the earlier line.
	trailing bool
	// column is the x that vertical moves aim for, or negative.
	column float32
	view
	pointer
}

// Widget is an Editor or an Area.
type Widget interface {
	text.Drawer
	fyne.Focusable
}

// Range is a stretch of the text, in bytes.
type Range struct{ Start, End int }

// New returns an editor for one line.
func New(style text.Style) *Editor {
	e := &Editor{}
	e.init(e, style)
	return e
}

func (e *Editor) init(self Widget, style text.Style) {
	e.self, e.Style, e.column = self, style, -1
	e.ExtendBaseWidget(self)
}

// Area is an editor that wraps, and scrolls once it has reached its greatest height.
type Area struct {
	Editor
}

// NewArea returns an editor for many lines, whose height follows its text between two bounds.
func NewArea(style text.Style, minHeight, maxHeight float32) *Area {
	a := &Area{}
	a.multiline = true
	a.init(a, style)
	a.wantedHeight = func(content float32) float32 { return min(max(content, minHeight), maxHeight) }
	return a
}

// Text returns the text, without any composition under way.
func (e *Editor) Text() string { return e.text }

// SetText replaces the text and forgets the history. It does not call OnChanged.
func (e *Editor) SetText(s string) {
	e.abandonPreedit()
	e.buffer = buffer{text: clean(s, e.multiline)}
	e.selectRange(len(e.text), len(e.text))
	e.textChanged()
}

// SetSecret hides the text behind dots, and keeps it from the clipboard and the input method.
func (e *Editor) SetSecret(secret bool) {
	e.secret = secret
	e.connectInputMethod()
	e.textChanged()
}

// Restyle finds the tokens anew.
func (e *Editor) Restyle() { e.textChanged() }

// Caret returns the offset of the caret.
func (e *Editor) Caret() int { return e.caret }

// HasSelection reports whether there is something to cut or copy.
func (e *Editor) HasSelection() bool { return e.anchor != e.caret && !e.secret }

// Insert puts s in place of the selection, as one step of the history.
func (e *Editor) Insert(s string) {
	start, end := e.bounds()
	e.Replace(Range{start, end}, s)
}

// Replace puts s in place of a range, as one step of the history.
func (e *Editor) Replace(r Range, s string) {
	e.abandonPreedit()
	e.change(r.Start, r.End, clean(s, e.multiline), false)
}

func (e *Editor) change(start, end int, s string, keystroke bool) {
	if start == end && s == "" {
		return
	}
	if len(e.text)-(end-start)+len(s) > MaxBytes && len(s) > end-start {
		call(e.OnTooLong)
		return
	}
	e.replace(start, end, s, keystroke)
	e.edited()
}

func (e *Editor) edited() {
	e.textChanged()
	call(e.OnChanged)
}

func call(fn func()) {
	if fn != nil {
		fn()
	}
}

// TypedRune implements fyne.Focusable.
func (e *Editor) TypedRune(r rune) {
	start, end := e.bounds()
	e.change(start, end, string(r), true)
}

// SetPreedit implements ime.Client.
func (e *Editor) SetPreedit(s string, caret int) {
	if s == "" && e.preedit == "" {
		return
	}
	if start, end := e.bounds(); s != "" {
		e.change(start, end, "", false)
	}
	e.preedit, e.preeditCaret = s, caret
	e.textChanged()
}

func (e *Editor) abandonPreedit() {
	if e.preedit != "" {
		ime.Reset()
		e.SetPreedit("", 0)
	}
}

// Focus gives the editor the keyboard, if it is in a window.
func (e *Editor) Focus() {
	if c := e.canvas(); c != nil {
		c.Focus(e.self)
	}
}

// FocusGained implements fyne.Focusable.
func (e *Editor) FocusGained() { e.setFocused(true) }

// FocusLost implements fyne.Focusable.
func (e *Editor) FocusLost() { e.setFocused(false) }

func (e *Editor) setFocused(focused bool) {
	e.focused = focused
	e.connectInputMethod()
	e.restartBlink()
	e.Refresh()
	if e.OnFocus != nil {
		e.OnFocus(focused)
	}
}

func (e *Editor) connectInputMethod() {
	if e.focused && !e.secret {
		ime.Focus(e)
	} else {
		ime.Blur(e)
	}
}

func (e *Editor) canvas() fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(e.self)
}

// outsideToken moves an offset that lies inside a token to its end, or else to its start.
func (e *Editor) outsideToken(offset int, forward bool) int {
	for _, token := range e.tokens {
		if token.Start < offset && offset < token.End {
			if forward {
				return token.End
			}
			return token.Start
		}
	}
	return offset
}

// lineAround returns the bounds of the text between the line feeds around offset.
func (e *Editor) lineAround(offset int) (start, end int) {
	rest, _, _ := strings.Cut(e.text[offset:], "\n")
	return strings.LastIndexByte(e.text[:offset], '\n') + 1, offset + len(rest)
}

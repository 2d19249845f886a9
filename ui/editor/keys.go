package editor

import (
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"clawx/ui/text"
)

// The modifiers that make a key act on a word, and on the whole line. Only macOS has the second.
var wordModifier, lineModifier = func() (word, line fyne.KeyModifier) {
	if runtime.GOOS == "darwin" {
		return fyne.KeyModifierAlt, fyne.KeyModifierSuper
	}
	return fyne.KeyModifierControl, 0
}()

// TypedKey implements fyne.Focusable.
func (e *Editor) TypedKey(event *fyne.KeyEvent) {
	var modifiers fyne.KeyModifier
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		modifiers = driver.CurrentKeyModifiers()
	}
	if c := e.canvas(); !e.Press(event.Name, modifiers) && c != nil && c.OnTypedKey() != nil {
		c.OnTypedKey()(event)
	}
}

// TypedShortcut implements fyne.Shortcutable. What the editor has no use for goes to the window.
func (e *Editor) TypedShortcut(shortcut fyne.Shortcut) {
	if !e.shortcut(shortcut) {
		if window, ok := e.canvas().(fyne.Shortcutable); ok {
			window.TypedShortcut(shortcut)
		}
	}
}

func (e *Editor) shortcut(shortcut fyne.Shortcut) bool {
	clipboard := fyne.CurrentApp().Clipboard()
	switch s := shortcut.(type) {
	case *desktop.CustomShortcut:
		return e.Press(s.KeyName, s.Modifier)
	case *fyne.ShortcutCopy:
		if !e.HasSelection() {
			return false
		}
		clipboard.SetContent(e.selected())
	case *fyne.ShortcutCut:
		if e.HasSelection() {
			clipboard.SetContent(e.selected())
			e.Insert("")
		}
	case *fyne.ShortcutPaste:
		if pasted := clipboard.Content(); e.OnPaste != nil {
			e.OnPaste(pasted)
		} else if pasted != "" {
			e.Insert(pasted)
		}
	case *fyne.ShortcutSelectAll:
		e.abandonPreedit()
		e.selectRange(0, len(e.text))
		e.caretMoved()
	case *fyne.ShortcutUndo:
		e.travel(e.stepBack)
	case *fyne.ShortcutRedo:
		e.travel(e.stepForward)
	default:
		return false
	}
	return true
}

func (e *Editor) travel(step func() bool) {
	e.abandonPreedit()
	if step() {
		e.edited()
	}
}

// Press acts on a key, and reports whether it meant anything here.
func (e *Editor) Press(key fyne.KeyName, modifiers fyne.KeyModifier) bool {
	if e.preedit != "" { // the keyboard belongs to the input method
		return true
	}
	if key == fyne.KeyEnter {
		key = fyne.KeyReturn
	}
	if e.OnKey != nil && e.OnKey(key, modifiers) {
		return true
	}
	extend := modifiers&fyne.KeyModifierShift != 0
	switch {
	case key == fyne.KeyZ && modifiers == fyne.KeyModifierShortcutDefault|fyne.KeyModifierShift:
		e.travel(e.stepForward)
	case key == fyne.KeyReturn && e.multiline:
		e.TypedRune('\n')
	case key == fyne.KeyBackspace, key == fyne.KeyDelete:
		start, end := e.bounds()
		if start == end {
			start, end = selection{e.caret, e.step(key == fyne.KeyDelete, modifiers)}.bounds()
		}
		e.change(start, end, "", true)
	default:
		return e.navigate(key, modifiers&^fyne.KeyModifierShift, extend)
	}
	return true
}

func (e *Editor) navigate(key fyne.KeyName, modifiers fyne.KeyModifier, extend bool) bool {
	forward := key == fyne.KeyRight || key == fyne.KeyDown || key == fyne.KeyEnd || key == fyne.KeyPageDown
	toEnd := func() int {
		if forward {
			return len(e.text)
		}
		return 0
	}
	switch key {
	case fyne.KeyLeft, fyne.KeyRight:
		start, end := e.bounds()
		if lineStart, lineEnd := e.lineAround(e.caret); e.multiline && text.RightToLeft(e.text[lineStart:lineEnd]) {
			forward = !forward
		}
		switch {
		case start == end || extend || modifiers != 0:
			e.moveTo(e.step(forward, modifiers), extend, forward && modifiers&lineModifier != 0)
		case forward:
			e.moveTo(end, false, false)
		default:
			e.moveTo(start, false, false)
		}
	case fyne.KeyHome, fyne.KeyEnd:
		if modifiers != 0 {
			e.moveTo(toEnd(), extend, false)
		} else {
			e.moveTo(e.lineEdge(forward), extend, forward)
		}
	case fyne.KeyUp, fyne.KeyDown, fyne.KeyPageUp, fyne.KeyPageDown:
		if modifiers&lineModifier != 0 || !e.moveVertically(key, forward, extend) {
			e.moveTo(toEnd(), extend, false)
		}
	default:
		return false
	}
	return true
}

// step returns the offset one character, word or line away from the caret.
func (e *Editor) step(forward bool, modifiers fyne.KeyModifier) int {
	next, nextWord := text.PrevGrapheme, text.PrevWord
	if forward {
		next, nextWord = text.NextGrapheme, text.NextWord
	}
	switch {
	case modifiers&lineModifier != 0, modifiers&wordModifier != 0 && e.secret:
		return e.lineEdge(forward)
	case modifiers&wordModifier != 0:
		next = nextWord
	}
	return e.outsideToken(next(e.text, e.caret), forward)
}

func (e *Editor) lineEdge(forward bool) int {
	line := e.layout().Lines[e.caretLine()]
	if forward {
		return e.outsideToken(e.fromShown(line.End), true)
	}
	return e.outsideToken(e.fromShown(line.Start), false)
}

// moveVertically reports false when there is no line in that direction.
func (e *Editor) moveVertically(key fyne.KeyName, down, extend bool) bool {
	p, line, column := e.layout(), e.caretLine(), e.column
	if column < 0 {
		column = e.caretRect().X
	}
	distance := 1
	if key == fyne.KeyPageUp || key == fyne.KeyPageDown {
		distance = max(1, int(e.Size().Height/e.Style.Height())-1)
	}
	if !down {
		distance = -distance
	}
	if line += distance; line < 0 || line >= len(p.Lines) {
		return false
	}
	offset := p.OffsetIn(line, column)
	e.moveTo(e.outsideToken(e.fromShown(offset), down), extend, offset == p.Lines[line].End)
	e.column = column
	return true
}

func (e *Editor) moveTo(offset int, extend, trailing bool) {
	anchor := offset
	if extend {
		anchor = e.anchor
	}
	e.selectRange(anchor, offset)
	e.trailing, e.column = trailing, -1
	e.caretMoved()
}

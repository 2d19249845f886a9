// Package ime connects the focused editor to the system's input method.
//
// GLFW delivers committed text but knows nothing of compositions: it passes on keys that the input
// method consumed, and never says where the caret is. Each system has a shim that keeps those keys
// from the app, reports the text being composed, and places the candidate window.
// Use it on the ui goroutine only.
package ime

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver"
)

// Client is an editor that can show a composition.
type Client interface {
	// SetPreedit shows text as being composed, with the caret at that byte offset. "" ends it.
	SetPreedit(text string, caret int)
	TypedRune(r rune)
}

var (
	client   Client
	attached bool
	caretBox image.Rectangle
)

// Attach installs the shim in a window that has been shown. Until then the rest does nothing.
func Attach(window fyne.Window) {
	native, ok := window.(driver.NativeWindow)
	if !ok || attached {
		return
	}
	native.RunNative(func(context any) { attached = attach(context) })
	if attached {
		enable(client != nil)
	}
}

// Focus sends compositions to c.
func Focus(c Client) {
	if client == c {
		return
	}
	Reset()
	client, caretBox = c, image.Rectangle{}
	if attached {
		enable(c != nil)
	}
}

// Blur switches the input method off, if c has it.
func Blur(c Client) {
	if client == c {
		Focus(nil)
	}
}

// Reset abandons the composition under way.
func Reset() {
	if attached {
		reset()
	}
	showPreedit(nil, 0)
}

// MoveCaret puts the candidate window beside box, in device pixels from the window's corner.
func MoveCaret(box image.Rectangle) {
	if attached && box != caretBox {
		caretBox = box
		moveCaret(box)
	}
}

// showPreedit passes a composition on, with its caret counted in runes.
func showPreedit(text []rune, caret int) {
	if client != nil {
		client.SetPreedit(string(text), len(string(text[:min(max(caret, 0), len(text))])))
	}
}

package ime

/*
#cgo LDFLAGS: -lX11 -Wl,--wrap=XCreateIC -Wl,--wrap=XFilterEvent
void imeEnable(int on);
void imeReset(void);
void imeMoveCaret(int x, int y);
*/
import "C"

import (
	"image"
	"slices"
	"unsafe"

	"fyne.io/fyne/v2/driver"

	"clawx/ui/loop"
)

// preedit is the composition; XIM sends it as a series of edits.
var preedit []rune

func attach(context any) bool {
	_, ok := context.(driver.X11WindowContext)
	return ok
}

func enable(on bool) {
	if on {
		C.imeEnable(1)
	} else {
		C.imeEnable(0)
	}
}

func reset() {
	if len(preedit) > 0 {
		preedit = nil
		C.imeReset()
	}
}

// moveCaret waits for the next turn of the loop, since Xlib may be in the middle of a callback.
func moveCaret(box image.Rectangle) {
	loop.Post(func() { C.imeMoveCaret(C.int(box.Min.X), C.int(box.Max.Y)) })
}

//export imePreeditDraw
func imePreeditDraw(first, replaced C.int, chars *C.int, length, caret C.int) {
	from := min(max(int(first), 0), len(preedit))
	to := min(from+max(int(replaced), 0), len(preedit))
	preedit = slices.Replace(preedit, from, to, unsafe.Slice((*rune)(unsafe.Pointer(chars)), length)...)
	showPreedit(preedit, int(caret))
}

//export imePreeditCaret
func imePreeditCaret(caret C.int) { showPreedit(preedit, int(caret)) }

//export imePreeditDone
func imePreeditDone() {
	preedit = nil
	showPreedit(nil, 0)
}

package ime

/*
#cgo LDFLAGS: -framework Cocoa
#include <stdbool.h>
#include <stdint.h>
void imeAttach(uintptr_t window);
void imeEnable(bool on);
void imeReset(void);
void imeMoveCaret(int x, int y, int width, int height);
*/
import "C"

import (
	"image"
	"unsafe"

	"fyne.io/fyne/v2/driver"
)

func attach(context any) bool {
	native, ok := context.(driver.MacWindowContext)
	if ok {
		C.imeAttach(C.uintptr_t(native.NSWindow))
	}
	return ok
}

func enable(on bool) { C.imeEnable(C.bool(on)) }

func reset() { C.imeReset() }

func moveCaret(box image.Rectangle) {
	C.imeMoveCaret(C.int(box.Min.X), C.int(box.Min.Y), C.int(box.Dx()), C.int(box.Dy()))
}

//export imeMarkedText
func imeMarkedText(text *C.uint16_t, length, caret C.int) {
	showPreeditUTF16(unsafe.Slice((*uint16)(unsafe.Pointer(text)), length), int(caret))
}

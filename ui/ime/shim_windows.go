package ime

import (
	"image"
	"unicode/utf16"
	"unsafe"

	"fyne.io/fyne/v2/driver"
	"golang.org/x/sys/windows"
)

const (
	wmStartComposition = 0x010D
	wmEndComposition   = 0x010E
	wmComposition      = 0x010F
	wmSetContext       = 0x0281

	showCompositionWindow = 0x80000000  // ISC_SHOWUICOMPOSITIONWINDOW
	compositionText       = 0x0008      // GCS_COMPSTR
	compositionCaret      = 0x0080      // GCS_CURSORPOS
	resultText            = 0x0800      // GCS_RESULTSTR
	styleAtPoint          = 0x0002      // CFS_POINT
	styleAvoidArea        = 0x0080      // CFS_EXCLUDE
	notifyComposition     = 0x0015      // NI_COMPOSITIONSTR
	cancelComposition     = 0x0004      // CPS_CANCEL
	defaultContext        = 0x0010      // IACE_DEFAULT
	windowProcedure       = ^uintptr(3) // GWLP_WNDPROC, -4
)

var (
	user32         = windows.NewLazySystemDLL("user32.dll")
	setWindowLong  = user32.NewProc("SetWindowLongPtrW")
	callWindowProc = user32.NewProc("CallWindowProcW")

	imm32                = windows.NewLazySystemDLL("imm32.dll")
	getContext           = imm32.NewProc("ImmGetContext")
	releaseContext       = imm32.NewProc("ImmReleaseContext")
	associateContext     = imm32.NewProc("ImmAssociateContextEx")
	getComposition       = imm32.NewProc("ImmGetCompositionStringW")
	setCompositionWindow = imm32.NewProc("ImmSetCompositionWindow")
	setCandidateWindow   = imm32.NewProc("ImmSetCandidateWindow")
	notify               = imm32.NewProc("ImmNotifyIME")

	window, glfwProcedure uintptr
)

// placement is COMPOSITIONFORM, and CANDIDATEFORM after its index.
type placement struct {
	style uint32
	x, y  int32
	area  windows.Rect
}

func attach(context any) bool {
	native, ok := context.(driver.WindowsWindowContext)
	if !ok {
		return false
	}
	window = native.HWND
	glfwProcedure, _, _ = setWindowLong.Call(window, windowProcedure, windows.NewCallback(handleMessage))
	return glfwProcedure != 0
}

// handleMessage takes over the composition, which the system would draw in a window of its own.
func handleMessage(hwnd, message, wParam, lParam uintptr) uintptr {
	switch uint32(message) {
	case wmSetContext:
		lParam &^= showCompositionWindow
	case wmStartComposition:
		moveCaret(caretBox)
		return 0
	case wmComposition:
		withContext(func(context uintptr) { readComposition(context, lParam) })
		return 0
	case wmEndComposition:
		showPreedit(nil, 0)
	}
	result, _, _ := callWindowProc.Call(glfwProcedure, hwnd, message, wParam, lParam)
	return result
}

func readComposition(context, changed uintptr) {
	if changed&resultText != 0 && client != nil {
		showPreedit(nil, 0)
		for _, r := range utf16.Decode(compositionString(context, resultText)) {
			client.TypedRune(r)
		}
	}
	if changed&compositionText == 0 && changed&compositionCaret == 0 {
		showPreedit(nil, 0)
		return
	}
	text := compositionString(context, compositionText)
	caret := len(text) // Korean input methods report no caret
	if changed&compositionCaret != 0 {
		position, _, _ := getComposition.Call(context, compositionCaret, 0, 0)
		caret = int(int32(position))
	}
	showPreeditUTF16(text, caret)
}

func compositionString(context, which uintptr) []uint16 {
	size, _, _ := getComposition.Call(context, which, 0, 0)
	if int32(size) < 2 {
		return nil
	}
	text := make([]uint16, int32(size)/2)
	_, _, _ = getComposition.Call(context, which, uintptr(unsafe.Pointer(&text[0])), uintptr(2*len(text)))
	return text
}

func withContext(use func(context uintptr)) {
	if context, _, _ := getContext.Call(window); context != 0 {
		use(context)
		_, _, _ = releaseContext.Call(window, context)
	}
}

func enable(on bool) {
	var flags uintptr
	if on {
		flags = defaultContext
	}
	_, _, _ = associateContext.Call(window, 0, flags)
}

func reset() {
	withContext(func(context uintptr) { _, _, _ = notify.Call(context, notifyComposition, cancelComposition, 0) })
}

func moveCaret(box image.Rectangle) {
	area := windows.Rect{Left: int32(box.Min.X), Top: int32(box.Min.Y), Right: int32(box.Max.X), Bottom: int32(box.Max.Y)}
	composition := placement{styleAtPoint, area.Left, area.Top, area}
	candidates := struct {
		index uint32
		placement
	}{0, placement{styleAvoidArea, area.Left, area.Top, area}}
	withContext(func(context uintptr) {
		_, _, _ = setCompositionWindow.Call(context, uintptr(unsafe.Pointer(&composition)))
		_, _, _ = setCandidateWindow.Call(context, uintptr(unsafe.Pointer(&candidates)))
	})
}

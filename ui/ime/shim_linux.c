// The linker sends GLFW's calls of XCreateIC and XFilterEvent here.

#include <stdlib.h>
#include <wchar.h>
#include <X11/Xlib.h>
#include "_cgo_export.h"

XIC __real_XCreateIC(XIM im, ...);
Bool __real_XFilterEvent(XEvent *event, Window window);

static XIC context;
static Bool enabled;

static int preeditStart(XIC ic, XPointer data, XPointer call) {
	return -1; // no limit on length
}

static void preeditDone(XIC ic, XPointer data, XPointer call) {
	imePreeditDone();
}

static void preeditDraw(XIC ic, XPointer data, XIMPreeditDrawCallbackStruct *call) {
	XIMText *text = call->text;
	if (text && !text->string.multi_byte) { // only the highlighting changed
		imePreeditCaret(call->caret);
		return;
	}
	size_t length = text ? text->length : 0;
	wchar_t *chars = calloc(length + 1, sizeof(wchar_t));
	if (!chars) {
		return;
	}
	if (text && text->encoding_is_wchar) {
		wmemcpy(chars, text->string.wide_char, length);
	} else if (text && (length = mbstowcs(chars, text->string.multi_byte, length)) == (size_t)-1) {
		length = 0;
	}
	imePreeditDraw(call->chg_first, call->chg_length, (int *)chars, length, call->caret);
	free(chars);
}

static void preeditCaret(XIC ic, XPointer data, XIMPreeditCaretCallbackStruct *call) {
	if (call->direction == XIMAbsolutePosition) {
		imePreeditCaret(call->position);
	}
}

static void contextDestroyed(XIC ic, XPointer data, XPointer call) {
	context = NULL;
	imePreeditDone();
}

// GLFW passes the input style, the client window and the focus window, in that order.
XIC __wrap_XCreateIC(XIM im, char *styleKey, long style, char *windowKey, Window window) {
	static XIMCallback start = {NULL, (XIMProc)preeditStart}, done = {NULL, (XIMProc)preeditDone},
		draw = {NULL, (XIMProc)preeditDraw}, caret = {NULL, (XIMProc)preeditCaret},
		destroyed = {NULL, (XIMProc)contextDestroyed};
	XVaNestedList callbacks = XVaCreateNestedList(0, XNPreeditStartCallback, &start, XNPreeditDoneCallback, &done,
		XNPreeditDrawCallback, &draw, XNPreeditCaretCallback, &caret, NULL);
	context = __real_XCreateIC(im, XNInputStyle, XIMPreeditCallbacks | XIMStatusNothing, XNClientWindow, window,
		XNFocusWindow, window, XNPreeditAttributes, callbacks, XNDestroyCallback, &destroyed, NULL);
	XFree(callbacks);
	if (!context) { // this input method draws the composition itself
		context = __real_XCreateIC(im, XNInputStyle, style, XNClientWindow, window, XNFocusWindow, window,
			XNDestroyCallback, &destroyed, NULL);
	}
	return context;
}

Bool __wrap_XFilterEvent(XEvent *event, Window window) {
	Bool key = event->type == KeyPress || event->type == KeyRelease;
	if (key && !enabled) {
		return False;
	}
	Bool taken = __real_XFilterEvent(event, window);
	if (taken && event->type == KeyPress) {
		event->type = 0; // GLFW would report it; one that the input method declines comes back
	}
	return taken;
}

void imeEnable(int on) {
	enabled = on;
	if (context) {
		on ? XSetICFocus(context) : XUnsetICFocus(context);
	}
}

void imeReset(void) {
	char *dropped = context ? Xutf8ResetIC(context) : NULL;
	if (dropped) {
		XFree(dropped);
	}
}

void imeMoveCaret(int x, int y) {
	if (!context) {
		return;
	}
	XPoint spot = {x, y};
	XVaNestedList attributes = XVaCreateNestedList(0, XNSpotLocation, &spot, NULL);
	XSetICValues(context, XNPreeditAttributes, attributes, NULL);
	XFree(attributes);
}

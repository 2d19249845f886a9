// Replaces the text input methods of GLFW's content view at run time.

#import <Cocoa/Cocoa.h>
#import <objc/runtime.h>
#include "_cgo_export.h"

static NSView<NSTextInputClient> *view;
static NSRect caret; // in device pixels, from the top left
static bool enabled;
// interpreted is set while GLFW's keyDown: runs for an event that the input method has already seen.
static bool interpreted;
// consumed is set when the input method acts on the key being interpreted.
static bool consumed;
static IMP glfwKeyDown, glfwSetMarkedText, glfwUnmarkText, glfwInsertText, inheritedInterpret;

static void unmarkText(id self, SEL _cmd) {
	((void (*)(id, SEL))glfwUnmarkText)(self, _cmd);
	imeMarkedText(NULL, 0, 0);
}

static void setMarkedText(id self, SEL _cmd, id marked, NSRange selected, NSRange replaced) {
	((void (*)(id, SEL, id, NSRange, NSRange))glfwSetMarkedText)(self, _cmd, marked, selected, replaced);
	consumed = true;
	NSString *text = [marked isKindOfClass:[NSAttributedString class]] ? [marked string] : marked;
	NSData *units = [text dataUsingEncoding:NSUTF16LittleEndianStringEncoding];
	imeMarkedText((uint16_t *)units.bytes, (int)(units.length / 2), (int)NSMaxRange(selected));
}

static void insertText(id self, SEL _cmd, id text, NSRange replaced) {
	[self unmarkText]; // GLFW keeps its marked text after a commit
	((void (*)(id, SEL, id, NSRange))glfwInsertText)(self, _cmd, text, replaced);
}

// GLFW reports a key and then interprets it. Here the input method goes first, and GLFW hears only
// of keys that took no part in a composition.
static void keyDown(id self, SEL _cmd, NSEvent *event) {
	consumed = [self hasMarkedText];
	if (enabled) {
		[self interpretKeyEvents:@[event]];
	}
	if (!consumed) {
		interpreted = enabled;
		((void (*)(id, SEL, NSEvent *))glfwKeyDown)(self, _cmd, event);
		interpreted = false;
	}
}

static void interpretKeyEvents(id self, SEL _cmd, NSArray *events) {
	if (!interpreted) {
		((void (*)(id, SEL, NSArray *))inheritedInterpret)(self, _cmd, events);
	}
}

static NSRect firstRect(id self, SEL _cmd, NSRange range, NSRangePointer actual) {
	CGFloat scale = view.window.backingScaleFactor;
	NSRect inView = NSMakeRect(NSMinX(caret) / scale, NSHeight(view.bounds) - NSMaxY(caret) / scale,
		NSWidth(caret) / scale, NSHeight(caret) / scale);
	return [view.window convertRectToScreen:[view convertRect:inView toView:nil]];
}

// replace overrides a method in the view's own class and returns the one that was in effect.
static IMP replace(SEL selector, IMP replacement) {
	Method method = class_getInstanceMethod([view class], selector);
	IMP original = method_getImplementation(method);
	class_replaceMethod([view class], selector, replacement, method_getTypeEncoding(method));
	return original;
}

void imeAttach(uintptr_t window) {
	view = (NSView<NSTextInputClient> *)[(NSWindow *)window contentView];
	glfwKeyDown = replace(@selector(keyDown:), (IMP)keyDown);
	glfwUnmarkText = replace(@selector(unmarkText), (IMP)unmarkText);
	glfwSetMarkedText = replace(@selector(setMarkedText:selectedRange:replacementRange:), (IMP)setMarkedText);
	glfwInsertText = replace(@selector(insertText:replacementRange:), (IMP)insertText);
	inheritedInterpret = replace(@selector(interpretKeyEvents:), (IMP)interpretKeyEvents);
	replace(@selector(firstRectForCharacterRange:actualRange:), (IMP)firstRect);
}

void imeEnable(bool on) {
	enabled = on;
	view.inputContext.allowedInputSourceLocales = on ? nil : @[NSAllRomanInputSourcesLocaleIdentifier];
}

void imeReset(void) {
	if ([view hasMarkedText]) {
		[view.inputContext discardMarkedText];
		[view unmarkText];
	}
}

void imeMoveCaret(int x, int y, int width, int height) {
	caret = NSMakeRect(x, y, width, height);
	[view.inputContext invalidateCharacterCoordinates];
}

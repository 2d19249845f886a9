package native

/*
#cgo LDFLAGS: -lGL
#include <GL/gl.h>
static const char *renderer(void) { return (const char *)glGetString(GL_RENDERER); }
*/
import "C"

import "strings"

// softwareRendering reports whether the current GL context has no GPU behind it.
func softwareRendering() bool {
	name := C.GoString(C.renderer())
	return strings.Contains(name, "llvmpipe") || strings.Contains(name, "softpipe")
}

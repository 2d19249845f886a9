//go:build !linux

package native

// softwareRendering is false here: these systems offer no OpenGL 2 without a GPU.
func softwareRendering() bool { return false }

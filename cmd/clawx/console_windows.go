package main

/*
#include <windows.h>

// A windowed program has no console, so a subcommand borrows its caller's. This has to come before
// Go starts, which reads the standard handles once, and whose handler for Ctrl+C attaching would drop.
// The app itself does not attach, or it would end with the terminal.
__attribute__((constructor)) static void attachConsole(void) {
	int count;
	LPWSTR *args = CommandLineToArgvW(GetCommandLineW(), &count);
	if (count < 2 || lstrcmpW(args[1], L"--hidden") == 0) {
		return;
	}
	DWORD streams[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
	HANDLE redirected[3];
	for (int i = 0; i < 3; i++) {
		HANDLE handle = GetStdHandle(streams[i]);
		DWORD type = GetFileType(handle);
		redirected[i] = type == FILE_TYPE_DISK || type == FILE_TYPE_PIPE ? handle : NULL;
	}
	AttachConsole(ATTACH_PARENT_PROCESS);
	for (int i = 0; i < 3; i++) {
		if (redirected[i] != NULL) {
			SetStdHandle(streams[i], redirected[i]);
		}
	}
}
*/
import "C"

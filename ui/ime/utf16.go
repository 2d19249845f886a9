//go:build windows || darwin

package ime

import "unicode/utf16"

// showPreeditUTF16 is showPreedit for systems that count in UTF-16 units.
func showPreeditUTF16(text []uint16, caret int) {
	showPreedit(utf16.Decode(text), len(utf16.Decode(text[:min(max(caret, 0), len(text))])))
}

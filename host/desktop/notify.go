package desktop

import (
	"context"
	"strings"
	"unicode"
)

const maxNoticeRunes = 200

// Notify implements api.Desktop.
func (s Service) Notify(ctx context.Context, title, body string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return openError(notify(ctx, excerpt(title), excerpt(body)))
}

// HasTray implements api.Desktop.
func (s Service) HasTray(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return hasTray(ctx)
}

// excerpt makes one short line of valid text, which is all that every system accepts.
func excerpt(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > maxNoticeRunes {
		return string(line[:maxNoticeRunes]) + "…"
	}
	return string(line)
}

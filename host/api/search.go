package api

import (
	"context"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Search looks for a text in the messages of all chats, whatever its case, and passes the hits to
// found as they come, one to a chat. It keeps what it has read in memory until it is let go of.
type Search func(ctx context.Context, query string, found func(Hit)) error

// Hit is a message that holds what was sought.
type Hit struct {
	Key, Title string
	// EntryID is that of the user's message that begins the turn.
	EntryID string
	// Snippet is one line from around the match.
	Snippet string
}

// Fold returns s in lower case, with every character at the offset that it had.
func Fold(s string) string {
	folded := []byte(s)
	for i, r := range s {
		if 'A' <= r && r <= 'Z' {
			folded[i] += 'a' - 'A'
		} else if caseless := r < utf8.RuneSelf || 0x3000 <= r && r < 0xA000; !caseless {
			if lower := unicode.ToLower(unicode.ToUpper(r)); lower != r && utf8.RuneLen(lower) == utf8.RuneLen(r) {
				utf8.EncodeRune(folded[i:], lower)
			}
		}
	}
	return string(folded)
}

// Bare drops the characters that may be Markdown in the middle of a word.
func Bare(s string) string {
	return string(slices.DeleteFunc([]byte(s), func(c byte) bool { return markup[c] }))
}

var markup = [256]bool{'*': true, '_': true, '~': true, '`': true, '\\': true}

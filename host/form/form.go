// Package form cleans what people type and paste into fields. Its errors are *api.Error.
package form

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"clawx/host/api"
)

const (
	maxLine    = 200
	maxAddress = 2000
	// maxSecret is the most that Windows Credential Manager holds.
	maxSecret = 2560
)

// Line returns one line of text without the blanks at its ends.
func Line(field api.Field, typed string) (string, error) {
	return clean(field, typed, maxLine, func(r rune) bool { return !unicode.IsControl(r) && r != utf8.RuneError })
}

// Header is Line for the value of an HTTP header, which must be ASCII.
func Header(field api.Field, typed string) (string, error) {
	return clean(field, typed, maxLine, func(r rune) bool { return r >= ' ' && r <= '~' })
}

// Secret returns a key or token without the blanks at its ends. Inside, it takes only visible ASCII.
func Secret(field api.Field, typed string) (string, error) {
	return clean(field, typed, maxSecret, func(r rune) bool { return r > ' ' && r <= '~' })
}

// Address returns a required URL in half-width characters. One with no scheme gets http:// on
// this computer or a private network, and https:// elsewhere.
func Address(field api.Field, typed string) (string, error) {
	text, err := clean(field, strings.ReplaceAll(width.Fold.String(typed), "。", "."), maxAddress, func(r rune) bool { return !isBlank(r) && unicode.IsGraphic(r) })
	if err != nil {
		return "", err
	}
	if text == "" || strings.Contains(text, "://") {
		return text, Require(field, text)
	}
	if parsed, err := url.Parse("//" + text); err == nil {
		ip, _ := netip.ParseAddr(parsed.Hostname())
		if strings.EqualFold(parsed.Hostname(), "localhost") || ip.IsLoopback() || ip.IsPrivate() {
			return "http://" + text, nil
		}
	}
	return "https://" + text, nil
}

// Require refuses an empty value.
func Require(field api.Field, value string) error {
	if value == "" {
		return &api.Error{Kind: api.Validation, Code: api.CodeRequired, Field: field}
	}
	return nil
}

// isBlank includes the invisible characters that come along when text is copied from a web page.
func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func clean(field api.Field, typed string, limit int, allowed func(rune) bool) (string, error) {
	text := strings.TrimFunc(typed, isBlank)
	if utf8.RuneCountInString(text) > limit {
		return "", &api.Error{Kind: api.Validation, Code: api.CodeTooLong, Field: field, Detail: fmt.Sprint("≤ ", limit)}
	}
	for i, r := range []rune(text) {
		if !allowed(r) {
			return "", &api.Error{Kind: api.Validation, Code: api.CodeBadCharacter, Field: field, Detail: fmt.Sprintf("%U, #%d", r, i+1)}
		}
	}
	return text, nil
}

// List splits text at commas, semicolons and line breaks, of any script, and drops blanks and repeats.
func List(typed string) (entries []string) {
	for entry := range strings.FieldsFuncSeq(typed, func(r rune) bool { return strings.ContainsRune(",;\n\r，；、", r) }) {
		if entry = strings.TrimFunc(entry, isBlank); entry != "" && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return entries
}

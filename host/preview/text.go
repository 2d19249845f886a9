package preview

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"clawx/host/api"
	"clawx/host/preview/decoded"
)

// codePages are those in which Windows and Excel save text for the speakers of a language.
var codePages = map[string]string{"ja": "Shift_JIS", "zh": "GB18030", "ru": "Windows-1251"}

// decodeText returns a file as UTF-8 with line feeds, and its code page if that had to be assumed.
func decodeText(f *file) (text, assumed string, err error) {
	source := unicode.UTF8
	if data := string(f.Data); !mostlyUTF8(data) && !strings.HasPrefix(data, "\xff\xfe") && !strings.HasPrefix(data, "\xfe\xff") {
		assumed = cmp.Or(codePages[f.Language], "Windows-1252")
		source, _ = htmlindex.Get(assumed)
		if label := regexp.MustCompile(`(?i)<meta[^>]+charset=["']?([\w-]+)`).FindStringSubmatch(data); label != nil && f.Format == api.FormatHTML {
			if declared, err := htmlindex.Get(label[1]); err == nil {
				source, assumed = declared, ""
			}
		}
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(source.NewDecoder()), f.Data)
	switch text = string(data); {
	case err != nil || strings.Contains(text, "\x00"):
		return "", "", decoded.Refusal(api.CodePreviewBinary)
	case text == "":
		return "", "", decoded.Refusal(api.CodePreviewEmpty)
	}
	if strings.Contains(text, "\x1b[") { // the colours of a terminal's output
		text = regexp.MustCompile(`\x1b\[[\d;]*[mK]`).ReplaceAllString(text, "")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), assumed, nil
}

// mostlyUTF8 forgives a few broken characters among many good ones, as in a log that was cut.
func mostlyUTF8(s string) bool {
	good, bad := 0, 0
	for _, r := range s {
		if r == utf8.RuneError {
			bad++
		} else if r >= utf8.RuneSelf {
			good++
		}
	}
	return utf8.ValidString(s) || good > 8*bad
}

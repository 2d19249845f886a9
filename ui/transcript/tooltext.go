package transcript

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"clawx/ui/i18n"
	"clawx/ui/text"
	"clawx/ui/theme"
)

// maxToolText is how much of a call's input or output is shown, in bytes. Copy takes all.
const maxToolText = 32 << 10

// inputSpans shows a JSON object as a line for each argument, with strings as they read.
// Anything else is shown as it is.
func inputSpans(input string, style text.Style) []text.Span {
	decoder := json.NewDecoder(strings.NewReader(input))
	if start, err := decoder.Token(); err != nil || start != json.Delim('{') {
		return outputSpans(input, style)
	}
	nameStyle := style
	nameStyle.Color = theme.Colors().Muted
	var spans []text.Span
	for decoder.More() {
		name, err := decoder.Token()
		var raw json.RawMessage
		if err != nil || decoder.Decode(&raw) != nil {
			return outputSpans(input, style)
		}
		var value string
		if raw[0] != '"' || json.Unmarshal(raw, &value) != nil {
			var indented bytes.Buffer
			if value = string(raw); len(raw) > 80 && json.Indent(&indented, raw, "", "  ") == nil {
				value = indented.String()
			}
		}
		label := name.(string) + ": "
		if value = strings.TrimRight(value, "\n"); raw[0] == '"' && strings.Contains(value, "\n") {
			label += "\n"
		}
		if spans != nil {
			label = "\n" + label
		}
		spans = append(spans, text.Span{Text: label, Style: nameStyle}, text.Span{Text: value, Style: style})
	}
	return shortened(spans)
}

var terminalCodes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\))`)
})

// outputSpans drops the colour codes that programs write for a terminal.
func outputSpans(output string, style text.Style) []text.Span {
	if output = strings.TrimRight(output, " \r\n"); output == "" {
		return nil
	}
	spans := shortened([]text.Span{{Text: output, Style: style}})
	spans[0].Text = terminalCodes().ReplaceAllString(spans[0].Text, "")
	return spans
}

func shortened(spans []text.Span) []text.Span {
	room := maxToolText
	for i, span := range spans {
		if len(span.Text) > room {
			spans[i].Text = strings.ToValidUTF8(span.Text[:room], "")
			notice := text.Style{Size: 12, LineHeight: 28, Color: theme.Colors().Muted}
			return append(spans[:i+1], text.Span{Text: "\n" + i18n.T("transcript.shortened", maxToolText>>10), Style: notice})
		}
		room -= len(span.Text)
	}
	return spans
}

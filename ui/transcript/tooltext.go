package transcript

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"clawx/acp/model"
	"clawx/ui/i18n"
	"clawx/ui/text"
	"clawx/ui/theme"
)

// How much of a call's input or output is shown, in bytes. Copy takes all.
const (
	glimpsedText = 32 << 10 // in a card that opened by itself, or is still changing
	openedText   = 256 << 10
)

// textLimit is for a card that the user, or a search, has opened.
func textLimit(call *model.Item) int {
	if isRunning(call) {
		return glimpsedText
	}
	return openedText
}

// inputSpans shows a JSON object as a line for each argument, with strings as they read.
// Anything else is shown as it is.
func inputSpans(input string, style text.Style, limit int) []text.Span {
	decoder := json.NewDecoder(strings.NewReader(input))
	if start, err := decoder.Token(); err != nil || start != json.Delim('{') {
		return outputSpans(input, style, limit)
	}
	nameStyle := style
	nameStyle.Color = theme.Colors().Muted
	var spans []text.Span
	for decoder.More() {
		name, err := decoder.Token()
		var raw json.RawMessage
		if err != nil || decoder.Decode(&raw) != nil {
			return outputSpans(input, style, limit)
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
	return shortened(spans, limit)
}

var terminalCodes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\))`)
})

// outputSpans drops the colour codes that programs write for a terminal.
func outputSpans(output string, style text.Style, limit int) []text.Span {
	if output = strings.TrimRight(output, " \r\n"); output == "" {
		return nil
	}
	spans := shortened([]text.Span{{Text: output, Style: style}}, limit)
	spans[0].Text = terminalCodes().ReplaceAllString(spans[0].Text, "")
	return spans
}

func shortened(spans []text.Span, limit int) []text.Span {
	room := limit
	for i, span := range spans {
		if len(span.Text) > room {
			spans[i].Text = strings.ToValidUTF8(span.Text[:room], "")
			notice := text.Style{Size: 12, LineHeight: 28, Color: theme.Colors().Muted}
			return append(spans[:i+1], text.Span{Text: "\n" + i18n.T("transcript.shortened", limit>>10), Style: notice})
		}
		room -= len(span.Text)
	}
	return spans
}

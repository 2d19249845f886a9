package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/titanous/json5"
)

const (
	maxBytes = 4 << 20
	maxDepth = 100
)

// SyntaxError says where a config file stops making sense. Line and Column count from 1.
type SyntaxError struct {
	File         string
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// parse reads the JSON5 text of a file. Text with no value in it is an empty object.
func parse(file, text string) (any, error) {
	text = strings.TrimPrefix(text, "\uFEFF")
	fail := func(offset int, message string) error {
		before := text[:min(max(offset, 0), len(text))]
		line := before[strings.LastIndexByte(before, '\n')+1:]
		return &SyntaxError{file, strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1, message}
	}

	// The parser knows only ASCII in a bare key, and trips on some places for a comment.
	var prepared strings.Builder
	var quoted []int
	done := 0
	for t := range scan(text) {
		word := text[t.start:t.end]
		switch {
		case t.depth > maxDepth:
			return nil, fail(t.start, fmt.Sprintf("nested more than %d deep", maxDepth))
		case t.kind == commentToken:
			word = strings.Repeat(" ", len(word))
		case t.kind == keyToken && word == unquote(word) && utf8.RuneCountInString(word) < len(word):
			word = `"` + word + `"`
			quoted = append(quoted, prepared.Len()+t.start-done)
		}
		prepared.WriteString(text[done:t.start] + word)
		done = t.end
	}
	prepared.WriteString(text[done:])
	if strings.TrimSpace(prepared.String()) == "" {
		return map[string]any{}, nil
	}

	var value any
	err := json5.Unmarshal([]byte(prepared.String()), &value)
	if syntax, ok := errors.AsType[*json5.SyntaxError](err); ok {
		offset := int(syntax.Offset) - 1
		added, _ := slices.BinarySearch(quoted, offset)
		return nil, fail(offset-2*added, syntax.Error())
	} else if err != nil {
		return nil, fail(0, err.Error())
	}
	return value, nil
}

// format writes doc as JSON with its keys in the order that they have in the text before, and new
// ones after those. Order can matter to OpenClaw, and it does to whoever wrote the file.
func format(doc Doc, before string) (string, error) {
	ranks := map[string]int{}
	for t := range scan(before) {
		if path := strings.Join(t.path, "\x00"); t.kind == keyToken && ranks[path] == 0 {
			ranks[path] = t.start - len(before) // below the 0 of a new key
		}
	}
	var compact, indented bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	var failed error
	var write func(value any, prefix string)
	each := func(open, close string, count int, item func(i int)) {
		compact.WriteString(open)
		for i := range count {
			if i > 0 {
				compact.WriteByte(',')
			}
			item(i)
		}
		compact.WriteString(close)
	}
	write = func(value any, prefix string) {
		switch value := value.(type) {
		case map[string]any:
			keys := Doc(value).Keys()
			slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(ranks[prefix+a], ranks[prefix+b]) })
			each("{", "}", len(keys), func(i int) {
				write(keys[i], "")
				compact.WriteByte(':')
				write(value[keys[i]], prefix+keys[i]+"\x00")
			})
		case []any:
			each("[", "]", len(value), func(i int) { write(value[i], prefix) })
		default:
			failed = cmp.Or(failed, encoder.Encode(value))
		}
	}
	write(map[string]any(doc), "")
	if err := cmp.Or(failed, json.Indent(&indented, compact.Bytes(), "", "  ")); err != nil {
		return "", err
	}
	return indented.String() + "\n", nil
}

package config

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A token is a key, a value, a comment or an opening bracket in the text of a config.
type token struct {
	kind       tokenKind
	start, end int
	// path leads to the value, or is completed by the key. Arrays add nothing to it.
	path []string
	// depth counts the objects and arrays that are open.
	depth int
}

type tokenKind int

const (
	keyToken tokenKind = iota
	valueToken
	commentToken
	openingToken
)

// lexeme matches a comment, a string, punctuation or a bare word. A string that is not closed
// ends with its line.
var lexeme = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`//[^\r\n]*|(?s:/\*.*?(?:\*/|\z))` +
		`|"(?:[^"\\\r\n]|\\\r\n|(?s:\\.))*"?|'(?:[^'\\\r\n]|\\\r\n|(?s:\\.))*'?` +
		`|[{}\[\]:,]|[^\s{}\[\]:,"'/]+`)
})

// scan finds what a JSON5 parser throws away: comments, the order of keys and where values lie.
// It makes what sense it can of text that does not parse.
func scan(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		spans := lexeme().FindAllStringIndex(text, -1)
		isComment := func(span []int) bool { return text[span[0]] == '/' }
		var open []string // the current key of each open object
		depth := 0
		for i, span := range spans {
			t := token{kind: valueToken, start: span[0], end: span[1]}
			switch text[t.start] {
			case '{':
				open = append(open, "")
				fallthrough
			case '[':
				t.kind, depth = openingToken, depth+1
			case '}':
				open = open[:max(0, len(open)-1)]
				fallthrough
			case ']':
				depth--
				continue
			case ':', ',':
				continue
			case '/':
				t.kind = commentToken
			default:
				rest := spans[i+1:]
				next := slices.IndexFunc(rest, func(span []int) bool { return !isComment(span) })
				if next >= 0 && text[rest[next][0]] == ':' && len(open) > 0 {
					t.kind, open[len(open)-1] = keyToken, unquote(text[t.start:t.end])
				}
			}
			if t.path, t.depth = open, depth; !yield(t) {
				return
			}
		}
	}
}

func unquote(word string) string { return strings.Trim(word, `"'`) }

func hasComments(text string) bool {
	for t := range scan(text) {
		if t.kind == commentToken {
			return true
		}
	}
	return false
}

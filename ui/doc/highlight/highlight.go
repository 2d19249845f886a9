// Package highlight colours source code. Lexing is slow, so call it off the ui goroutine.
package highlight

import (
	"image/color"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"clawx/ui/theme"
)

// Code stays plain from where it passes one of these limits.
const (
	maxLength = 256 << 10
	maxLine   = 4 << 10
	maxTime   = 10 * time.Second
)

// Class is a kind of token that has a colour of its own.
type Class uint8

// The classes.
const (
	Plain Class = iota
	Comment
	String
	Keyword
	Constant
	Function
	Type
	Inserted
	Deleted
)

// Color returns the colour of the class in the present theme.
func (c Class) Color() color.NRGBA {
	if c == Plain {
		return theme.Colors().Text
	}
	colors := [...][2]uint32{
		Comment: {0x626E7F, 0x9AA1AC}, String: {0x15753A, 0x8FD9A0}, Keyword: {0xB4236B, 0xFF8FB8},
		Constant: {0xA84E08, 0xF5B971}, Function: {0x6D35C9, 0xC7A8FF}, Type: {0x0B62B8, 0x7FBDFF},
		Inserted: {0x15753A, 0x8FD9A0}, Deleted: {0xB91C1C, 0xFF9494},
	}[c]
	if theme.Colors().Dark {
		return theme.RGB(colors[1])
	}
	return theme.RGB(colors[0])
}

// Token gives its class to the code from the end of the token before it up to End.
type Token struct {
	End   int32
	Class Class
}

// lexing keeps to one core, however many blocks come into view at once.
var lexing sync.Mutex

// Tokens returns the tokens of code, or of as much as the limits allow. An unknown language has none.
// Given the known tokens of the code's beginning it lexes only the last lines, and may then differ
// from a pass over the whole where a construct spans many.
func Tokens(known []Token, language, code string) (tokens []Token) {
	lexing.Lock()
	defer lexing.Unlock()
	defer func() { _ = recover() }() // a lexer reports a fault in its rules by panicking
	lexer := lexerFor(language)
	if lexer == nil {
		return nil
	}
	code = withinLimits(code)
	tokens, at := restart(known, code)
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, code[at:])
	if err != nil {
		return nil
	}
	start := time.Now()
	for t := next(); t != chroma.EOF && at < len(code) && time.Since(start) < maxTime; t = next() {
		at = min(at+len(t.Value), len(code))
		if class := classOf(t.Type); len(tokens) > 0 && tokens[len(tokens)-1].Class == class {
			tokens[len(tokens)-1].End = int32(at)
		} else {
			tokens = append(tokens, Token{int32(at), class})
		}
	}
	return tokens
}

func withinLimits(code string) string {
	end := 0
	for line := range strings.Lines(code) {
		if len(line) > maxLine || end+len(line) > maxLength || !utf8.ValidString(line) {
			break
		}
		end += len(line)
	}
	return code[:end]
}

// restart returns the tokens up to a line start, some way back, that is in no string or comment.
func restart(known []Token, code string) (kept []Token, at int) {
	const overlap = 512
	for i := len(known) - 1; i > 0; i-- {
		start, end := int(known[i-1].End), int(known[i].End)
		if known[i].Class != Plain || end > min(len(code), int(known[len(known)-1].End)-overlap) {
			continue
		}
		if feed := strings.LastIndexByte(code[start:end], '\n'); feed >= 0 {
			at = start + feed + 1
			return append(slices.Clone(known[:i]), Token{int32(at), Plain}), at
		}
	}
	return nil, 0
}

var byName = sync.OnceValue(func() map[string]chroma.Lexer {
	// lexers.Get takes many milliseconds for a name that it does not know.
	names := map[string]chroma.Lexer{}
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		for _, pattern := range lexer.Config().Filenames {
			names[strings.TrimPrefix(pattern, "*.")] = lexer
		}
	}
	for _, name := range lexers.Names(true) {
		names[strings.ToLower(name)] = lexers.Get(name)
	}
	names["json5"], names["jsonl"] = names["javascript"], names["json"]
	return names
})

func lexerFor(language string) chroma.Lexer { return byName()[strings.ToLower(language)] }

func classOf(t chroma.TokenType) Class {
	switch {
	case t == chroma.CommentPreproc:
		return Keyword
	case t.InCategory(chroma.Comment), t == chroma.GenericPrompt:
		return Comment
	case t.InSubCategory(chroma.LiteralString):
		return String
	case t.InSubCategory(chroma.LiteralNumber), t == chroma.KeywordConstant, t == chroma.NameConstant:
		return Constant
	case t == chroma.KeywordType, t == chroma.NameClass, t == chroma.NameTag, t == chroma.NameBuiltin,
		t == chroma.NameVariable, t == chroma.GenericHeading, t == chroma.GenericSubheading:
		return Type
	case t.InCategory(chroma.Keyword), t == chroma.OperatorWord:
		return Keyword
	case t == chroma.NameFunction, t == chroma.NameDecorator, t == chroma.NameAttribute:
		return Function
	case t == chroma.GenericInserted:
		return Inserted
	case t == chroma.GenericDeleted:
		return Deleted
	}
	return Plain
}

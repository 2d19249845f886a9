package markdown

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// emphasisParser reads *, _ and ~~. CommonMark's rules count on spaces between words, so here a
// CJK neighbour does as well as a space. A single tilde is left alone: it is mostly a range.
type emphasisParser struct{}

func (emphasisParser) Trigger() []byte { return []byte("*_~") }

func (emphasisParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	d := parser.ScanDelimiter(line, before, 1, delimiter(line[0]))
	rest := line[d.Length:]
	if n := literalLength(line, before, d.Length); n > 0 {
		block.Advance(n)
		return ast.NewTextSegment(segment.WithStop(segment.Start + n))
	}
	after, _ := utf8.DecodeRune(rest)
	if d.Char != '_' && (isCJK(before) || isCJK(after)) {
		d.CanOpen = d.CanOpen || len(rest) > 0 && !unicode.IsSpace(after) && !bytes.ContainsRune([]byte("，。、；：！？）」』】"), after)
		d.CanClose = d.CanClose || !unicode.IsSpace(before) && !bytes.ContainsRune([]byte("（「『【"), before)
	}
	d.Segment = segment.WithStop(segment.Start + d.Length)
	block.Advance(d.Length)
	pc.PushDelimiter(d)
	return d
}

// literalLength returns how much of line, which starts with n marks, is not meant as emphasis.
func literalLength(line []byte, before rune, n int) int {
	rest := line[n:]
	switch line[0] {
	case '~':
		if n != 2 {
			return n
		}
	case '*': // src/**/*.go, *.md
		if before == '/' && bytes.HasPrefix(rest, []byte("/")) || (before == '/' || n == 1 && unicode.IsSpace(before)) && startsExtension(rest) {
			return n
		}
	case '_': // __init__.py, __repr__()
		name := bytes.IndexFunc(rest, func(r rune) bool { return r < 'a' || r > 'z' })
		if after, ok := bytes.CutPrefix(rest[max(name, 0):], []byte("__")); ok && n == 2 && name > 0 &&
			(startsExtension(after) || bytes.HasPrefix(after, []byte("("))) {
			return name + 4
		}
	}
	return 0
}

func startsExtension(s []byte) bool { return len(s) > 1 && s[0] == '.' && util.IsAlphaNumeric(s[1]) }

func isCJK(r rune) bool {
	return r >= 0x2E80 && r <= 0x9FFF || r >= 0xAC00 && r <= 0xD7FF || r >= 0xF900 && r <= 0xFAFF ||
		r >= 0xFE30 && r <= 0xFE4F || r >= 0xFF00 && r <= 0xFFEF || r >= 0x20000 && r <= 0x3FFFF
}

// delimiter pairs runs of one character.
type delimiter byte

func (d delimiter) IsDelimiter(b byte) bool { return b == byte(d) }

func (delimiter) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (d delimiter) OnMatch(consumes int) ast.Node {
	if d == '~' {
		return east.NewStrikethrough()
	}
	return ast.NewEmphasis(consumes)
}

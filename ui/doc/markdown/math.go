package markdown

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var mathDelimiters = [...][2]string{{"$$", "$$"}, {`\[`, `\]`}, {`\(`, `\)`}, {"$", "$"}}

// TeX returns the text of a Formula run without its delimiters.
func TeX(formula string) string {
	opener, closer := delimitersOf([]byte(formula))
	return strings.TrimSuffix(strings.TrimPrefix(formula, opener), closer)
}

func delimitersOf(s []byte) (opener, closer string) {
	for _, pair := range mathDelimiters {
		if bytes.HasPrefix(s, []byte(pair[0])) {
			return pair[0], pair[1]
		}
	}
	return "", ""
}

// indexUnescaped finds a closing delimiter that is not part of another command.
func indexUnescaped(s []byte, closer string) int {
	for i := 0; i < len(s); i++ {
		if s[i] == closer[0] && bytes.HasPrefix(s[i:], []byte(closer)) {
			return i
		}
		if s[i] == '\\' {
			i++
		}
	}
	return -1
}

// hasMathSigns tells a formula from words in escaped brackets.
func hasMathSigns(s []byte) bool {
	for i := range len(s) - 1 {
		if s[i] == '\\' && util.IsAlphaNumeric(s[i+1]) {
			return true
		}
	}
	return bytes.ContainsAny(s, "^_=")
}

// mathParser reads a formula within a line.
type mathParser struct{}

func (mathParser) Trigger() []byte { return []byte(`$\`) }

func (mathParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	opener, closer := delimitersOf(line)
	if opener == "" {
		return nil
	}
	end := indexUnescaped(line[len(opener):], closer)
	if end < 0 {
		return nil
	}
	content, n := line[len(opener):][:end], len(opener)+end+len(closer)
	switch {
	case util.IsBlank(content) || bytes.Contains(content, []byte("`")):
		return nil
	case opener == "$" && !dollarsAreMath(block.PrecendingCharacter(), content, line[n:]):
		return nil
	case opener == `\[` && !hasMathSigns(content):
		return nil
	}
	block.Advance(n)
	return &runNode{run: Run{Text: string(line[:n]), Format: Formula}}
}

func isWordByte(r rune) bool { return r < utf8.RuneSelf && util.IsAlphaNumeric(byte(r)) }

// dollarsAreMath tells $x$ from prices and shell variables.
func dollarsAreMath(before rune, content, after []byte) bool {
	next, _ := utf8.DecodeRune(after)
	first, last := content[0], content[len(content)-1]
	trimmed := bytes.TrimSpace(content)
	switch {
	case isWordByte(before) || before == '$' || next == '{' || next == '$' || next == '(' && first == '(':
		return false
	case isWordByte(next): // only a suffix, as in $n$th
		return unicode.IsLower(next) && len(content) == 1
	case bytes.ContainsFunc(content, isCJK) && !bytes.Contains(content, []byte("{")):
		return false
	case first == ' ' && last == ' ':
		return hasMathSigns(content) || len(trimmed) == 1 && unicode.IsLetter(rune(trimmed[0]))
	}
	return len(trimmed) == len(content) && (!strings.Contains(`/:("`, string(last)) || hasMathSigns(content) && last == ':')
}

// mathNode is a displayed formula.
type mathNode struct {
	ast.BaseBlock
	opener, closer string
	source         []byte
	closed         bool
}

var kindMath = ast.NewNodeKind("Math")

func (*mathNode) Kind() ast.NodeKind { return kindMath }
func (*mathNode) IsRaw() bool        { return true }
func (*mathNode) Dump([]byte, int)   {}

// mathBlockParser reads a formula that starts a line: $$, \[ or a bare environment.
// A blank line ends one that is never closed.
type mathBlockParser struct{}

func (mathBlockParser) Trigger() []byte             { return []byte(`$\`) }
func (mathBlockParser) CanInterruptParagraph() bool { return true }
func (mathBlockParser) CanAcceptIndentedLine() bool { return false }

func (mathBlockParser) Close(ast.Node, text.Reader, parser.Context) {}

func (mathBlockParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	line = bytes.TrimLeft(line, " \t")
	node := &mathNode{}
	node.opener, node.closer = delimitersOf(line)
	if rest, ok := bytes.CutPrefix(line, []byte(`\begin{`)); ok {
		name, _, _ := bytes.Cut(rest, []byte("}"))
		node.closer = `\end{` + string(name) + "}"
	} else if node.opener != "$$" && node.opener != `\[` {
		return nil, parser.NoChildren
	}
	line = line[len(node.opener):]
	after := node.take(line)
	if !util.IsBlank(bytes.TrimSuffix(after, []byte(openEnd))) ||
		!util.IsBlank(line) && !hasMathSigns(node.source) && (node.opener == `\[` || !node.closed) {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return node, parser.NoChildren
}

func (mathBlockParser) Continue(n ast.Node, reader text.Reader, _ parser.Context) parser.State {
	node := n.(*mathNode)
	line, _ := reader.PeekLine()
	if node.closed || util.IsBlank(line) {
		return parser.Close
	}
	if after := node.take(line); !util.IsBlank(after) {
		reader.Advance(len(line) - len(after))
		return parser.Close
	}
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// take adds a line to the formula, and returns what follows its end.
func (n *mathNode) take(line []byte) (after []byte) {
	end := indexUnescaped(line, n.closer)
	if end < 0 {
		n.source = append(n.source, line...)
		return nil
	}
	n.source, n.closed = append(n.source, line[:end]...), true
	if n.opener == "" {
		n.source = append(n.source, n.closer...)
	}
	return line[end+len(n.closer):]
}

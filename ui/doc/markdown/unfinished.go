package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// openEnd is put after a line that is still growing, so that a parser gets called at its end.
const openEnd = "\\\x00"

// maxHeld is the most text, in bytes, that waits for its syntax to close. An address may be longer.
const maxHeld = 240

var unfinished = sync.OnceValue(func() (patterns struct{ line, inline, link, price *regexp.Regexp }) {
	// A line that has only markers so far, or that opens a fence.
	patterns.line = regexp.MustCompile("^(?:[-+*_=#>|:~`$ \t\r]|\\d{1,9}[.)]?|\\[[ xX]?\\]?)*$|^[ \t>]*(?:```|~~~)[^`]*$")
	// A link's text, a tag, an entity, a formula or the name of an environment.
	patterns.inline = regexp.MustCompile(`^(?:!?\[[^\]]*\]?|<[a-zA-Z][^> ]*|&#?\w{0,8}|\$\$.*|\$[^ $][^$]*|\$ [^$]{0,40}|\\[(\[].*|\\b[a-z]{0,4})$`)
	patterns.link = regexp.MustCompile(`^!?\[([^\]]*)\]\((?:[^()]|\([^()]*\))*(?:\([^()]*)?$`)
	// A dollar sign that words or CJK text follow is money or a variable.
	patterns.price = regexp.MustCompile(`^\$(?:[^\\^_={$]*|[A-Z_]+|\{\w+\})(?:[ ,.][a-zA-Z]{3}|[^\x00-\x7F])`)
	return patterns
})

// holdBack drops the end of a growing text as far as its meaning depends on what comes next.
func holdBack(s string) string {
	for cut := 1; cut < utf8.UTFMax && cut <= len(s); cut++ {
		if tail := s[len(s)-cut:]; utf8.RuneStart(tail[0]) && !utf8.FullRuneInString(tail) {
			s = s[:len(s)-cut]
			break
		}
	}
	s, last := lastLine(s)
	if word := last[strings.LastIndexByte(last, ' ')+1:]; strings.HasPrefix(word, "__") && len(word) < 32 {
		last = last[:len(last)-len(word)] // bold, or a name such as __init__.py
	}
	last = strings.TrimRight(last, "*_~`$\\!<# \t\r")
	if len(last) < maxHeld && unfinished().line.MatchString(last) {
		last = ""
	}
	// A row is not known to head a table until the line after it is whole.
	isRow := func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " >"), "|") }
	earlier, previous := lastLine(strings.TrimSuffix(s, "\n"))
	_, third := lastLine(strings.TrimSuffix(earlier, "\n"))
	switch {
	case isRow(last) && !strings.Contains(previous, "|"):
		return s
	case last == "" && isRow(previous) && !strings.Contains(third, "|"):
		return earlier
	}
	return s + last
}

func lastLine(s string) (before, line string) {
	at := strings.LastIndexByte(s, '\n') + 1
	return s[:at], s[at:]
}

// endsInParagraph reports whether one more line of words would continue a paragraph.
func endsInParagraph(node ast.Node, source []byte) bool {
	for ; node != nil && node.Type() != ast.TypeInline; node = node.LastChild() {
		if lines := node.Lines(); (node.Kind() == ast.KindParagraph || node.Kind() == ast.KindTextBlock) && lines.Len() > 0 {
			return bytes.Count(source[lines.At(lines.Len()-1).Start:], []byte("\n")) == 1
		}
	}
	return false
}

// unfinishedParser deals with inline syntax that is open at openEnd. Emphasis, code and links are
// shown as they will be; the rest waits.
type unfinishedParser struct{}

func (unfinishedParser) Trigger() []byte { return []byte("`[!<&$\\") }

func (unfinishedParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	if !stateOf(pc).open || segment.Stop != len(block.Source()) || len(line) < len(openEnd) {
		return nil
	}
	rest, patterns := line[:len(line)-len(openEnd)], unfinished()
	var shown Run
	switch code := bytes.TrimLeft(rest, "`"); {
	case len(rest) == 0:
		if before, ok := parent.LastChild().(*ast.Text); ok { // a line break waits for the next line
			before.SetSoftLineBreak(false)
			before.SetHardLineBreak(false)
		}
	case len(rest) > 16*maxHeld:
		return nil
	case len(code) < len(rest):
		if bytes.Contains(code, rest[:len(rest)-len(code)]) {
			return nil
		}
		shown = Run{Text: strings.TrimPrefix(string(code), " "), Format: Literal}
		if parent.Kind() == east.KindTableCell {
			shown.Text = strings.ReplaceAll(shown.Text, `\|`, "|")
		}
	case patterns.link.Match(rest):
		if rest[0] == '[' {
			shown.Text = strings.NewReplacer("*", "", "`", "").Replace(string(patterns.link.FindSubmatch(rest)[1]))
		}
	case len(rest) > maxHeld || !patterns.inline.Match(rest) || patterns.price.Match(rest):
		return nil
	}
	block.Advance(len(line))
	parent.AppendChild(parent, &runNode{run: shown})
	closeEmphasis(parent, block.Source(), pc)
	return &runNode{}
}

// closeEmphasis adds the delimiters that the open ones are waiting for.
func closeEmphasis(parent ast.Node, source []byte, pc parser.Context) {
	var open []*parser.Delimiter
	for d := pc.FirstDelimiter(); d != nil; d = d.NextDelimiter {
		length := d.Length
		for d.CanClose && length > 0 && len(open) > 0 && open[len(open)-1].Char == d.Char {
			top := open[len(open)-1]
			used := min(length, top.Length)
			if length, top.Length = length-used, top.Length-used; top.Length == 0 {
				open = open[:len(open)-1]
			}
		}
		// In 2*3, x**2 and *.go no closer is to be expected.
		operator := d.Segment.Start > 0 && isWordByte(rune(source[d.Segment.Start-1])) || source[d.Segment.Stop] == '.'
		if d.CanOpen && length > 0 && !operator {
			open = append(open, parser.NewDelimiter(false, true, length, d.Char, d.Processor))
		}
	}
	for _, closer := range slices.Backward(open) {
		closer.OriginalLength = closer.Length
		closer.Segment = text.NewSegment(len(source), len(source))
		parent.AppendChild(parent, closer)
		pc.PushDelimiter(closer)
	}
}

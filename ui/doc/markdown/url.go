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

// urlParser links a bare web address, also one that touches CJK text on either side.
// goldmark calls parsers only at punctuation, so it starts at "://" or "www." and looks back.
type urlParser struct{}

func (urlParser) Trigger() []byte { return []byte(":.") }

func (urlParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	previous, ok := parent.LastChild().(*ast.Text)
	if !ok || previous.Segment.Stop != segment.Start || pc.IsInLinkLabel() {
		return nil
	}
	before := previous.Segment.Value(block.Source())
	start := len(before)
	for start > 0 && util.IsAlphaNumeric(before[start-1]) {
		start--
	}
	word, scheme, host := before[start:], "", 1
	switch {
	case bytes.HasPrefix(line, []byte("://")) && (bytes.EqualFold(word, []byte("https")) || bytes.EqualFold(word, []byte("http"))):
		host = 3
	case line[0] == '.' && string(word) == "www" && (start == 0 || !strings.Contains("/.@-", string(before[start-1:start]))):
		scheme = "http://"
	default:
		return nil
	}
	n := urlLength(bytes.TrimSuffix(line[host:], []byte(openEnd)))
	if n == 0 {
		return nil
	}
	previous.Segment.Stop -= len(word)
	address := string(word) + string(line[:host+n])
	block.Advance(host + n)
	return &runNode{run: Run{Text: address, Link: scheme + address}}
}

// urlLength returns how much of s, which starts with a host name, belongs to the address.
func urlLength(s []byte) int {
	end, slashes, inWord := len(s), 0, false
	for i, r := range string(s[:min(len(s), 4096)]) {
		if r == '/' {
			slashes++
		}
		// CJK letters count only where a page's name or a value starts: /wiki/東京, ?q=東京.
		inWord = r > unicode.MaxASCII && (inWord || i > 0 && (s[i-1] == '=' || slashes > 1 && strings.Contains("/_#", string(s[i-1:i]))))
		if unicode.IsSpace(r) || strings.ContainsRune("<>\"`\\", r) || isCJK(r) && !inWord ||
			r > unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsNumber(r) || bytes.HasPrefix(s[i:], []byte("**")) {
			end = i
			break
		}
		end = i + utf8.RuneLen(r)
	}
	for ; end > 0; end-- {
		last := s[end-1]
		if i := strings.IndexByte(")]", last); i >= 0 {
			if bytes.Count(s[:end], []byte{last}) <= bytes.Count(s[:end], []byte{"(["[i]}) {
				break
			}
		} else if !strings.Contains(".,:;!?*_~'(", string(s[end-1:end])) {
			break
		}
	}
	return end
}

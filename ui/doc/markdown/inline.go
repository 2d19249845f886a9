package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

// runNode is inline content that one of our parsers has already made into a run.
type runNode struct {
	ast.BaseInline
	run Run
}

var kindRun = ast.NewNodeKind("Run")

func (*runNode) Kind() ast.NodeKind { return kindRun }
func (*runNode) Dump([]byte, int)   {}

// inliner collects runs, joining neighbours of one format.
type inliner struct {
	source  []byte
	runs    []Run
	pending strings.Builder // the text of the last run
}

func (in *inliner) add(s string, like Run) {
	if s == "" {
		return
	}
	if n := len(in.runs); n == 0 || in.runs[n-1].Format != like.Format || in.runs[n-1].Link != like.Link || like.Format&Formula != 0 {
		in.runs = append(in.runs, like)
		in.pending.Reset()
	}
	in.pending.WriteString(s)
	in.runs[len(in.runs)-1].Text = in.pending.String()
}

func (b *builder) runs(n ast.Node) []Run {
	in := inliner{source: b.source}
	in.children(n, Run{})
	return trimmed(in.runs)
}

// trimmed drops the line breaks at the ends of runs, and openEnd if no parser took it.
func trimmed(runs []Run) []Run {
	if len(runs) == 0 {
		return nil
	}
	first, last := &runs[0], &runs[len(runs)-1]
	first.Text = strings.TrimLeft(first.Text, "\n")
	last.Text = strings.TrimRight(strings.TrimSuffix(last.Text, openEnd), "\n")
	return slices.DeleteFunc(runs, func(r Run) bool { return r.Text == "" })
}

// paragraph adds a paragraph, cut where it holds an image.
func (b *builder) paragraph(n ast.Node) {
	in := &inliner{source: b.source}
	flush := func(besideImage bool) {
		runs := trimmed(in.runs)
		if len(runs) > 0 && (!besideImage || len(runs) > 1 || strings.TrimSpace(runs[0].Text) != "") {
			b.add(Block{Runs: runs})
		}
		in = &inliner{source: b.source}
	}
	afterImage := false
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		if image, ok := child.(*ast.Image); ok {
			flush(true)
			b.add(Block{Kind: Image, Text: unescape(image.Destination), Runs: b.runs(image)})
			afterImage = true
		} else {
			in.node(child, Run{})
		}
	}
	flush(afterImage)
}

func (in *inliner) children(n ast.Node, like Run) {
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		in.node(child, like)
	}
}

func (in *inliner) node(node ast.Node, like Run) {
	switch n := node.(type) {
	case *ast.Text:
		if n.Segment.Stop > len(in.source) { // left over from closeEmphasis
			return
		}
		if value := n.Value(in.source); like.Format&Literal != 0 {
			in.add(strings.ReplaceAll(strings.ReplaceAll(string(value), "\r", ""), "\n", " "), like)
		} else if in.add(unescape(value), like); n.SoftLineBreak() || n.HardLineBreak() {
			in.add("\n", like)
		}
	case *runNode:
		like.Format |= n.run.Format
		like.Link = cmp.Or(like.Link, n.run.Link)
		in.add(n.run.Text, like)
	case *ast.AutoLink:
		if like.Link = string(n.URL(in.source)); n.AutoLinkType == ast.AutoLinkEmail {
			like.Link = "mailto:" + like.Link
		}
		in.add(string(n.Label(in.source)), like)
	case *ast.RawHTML:
		tag := string(n.Segments.Value(in.source))
		if strings.EqualFold(strings.TrimRight(tag, " />"), "<br") { // the only way to break a line in a cell
			tag = "\n"
		}
		in.add(tag, like)
	case *ast.CodeSpan:
		like.Format |= Literal
	case *east.Strikethrough:
		like.Format |= Struck
	case *ast.Emphasis:
		like.Format |= [...]Format{1: Emphasis, 2: Strong}[n.Level]
	case *ast.Link:
		like.Link = unescape(n.Destination)
	case *ast.Image:
		like.Link = cmp.Or(like.Link, unescape(n.Destination))
	}
	in.children(node, like)
}

var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\[[:punct:]]|&(?:#\d{1,7}|#[xX][[:xdigit:]]{1,6}|[[:alnum:]]{2,32});`)
})

// unescape resolves backslash escapes and entities in one pass, so that neither feeds the other.
func unescape(s []byte) string {
	if s = bytes.TrimSuffix(s, []byte(openEnd)); !bytes.ContainsAny(s, `\&`) {
		return string(s)
	}
	return escapes().ReplaceAllStringFunc(string(s), func(match string) string {
		switch {
		case match[0] == '\\':
			return match[1:]
		case match[1] == '#':
			return string(util.ResolveNumericReferences([]byte(match)))
		}
		return string(util.ResolveEntityNames([]byte(match)))
	})
}

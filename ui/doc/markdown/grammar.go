package markdown

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Past these limits syntax is left as text, since goldmark's work grows with their square.
const (
	maxDepth   = 20   // of quotes and lists
	maxMarks   = 4000 // characters that may start inline syntax, in one block
	maxScan    = 32 << 20
	maxColumns = 128
	maxCells   = 200_000
)

var grammar = sync.OnceValue(func() parser.Parser {
	rank := func(values ...any) (ranked []util.PrioritizedValue) {
		for i, v := range values {
			if inline, ok := v.(parser.InlineParser); ok {
				v = rationed{inline}
			}
			ranked = append(ranked, util.Prioritized(v, i))
		}
		return ranked
	}
	return parser.NewParser(
		parser.WithBlockParsers(rank(
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(),
			shallow{parser.NewListParser()}, parser.NewListItemParser(),
			parser.NewCodeBlockParser(), parser.NewATXHeadingParser(),
			fenceParser{parser.NewFencedCodeBlockParser()}, mathBlockParser{},
			shallow{parser.NewBlockquoteParser()}, htmlParser{parser.NewHTMLBlockParser()}, parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(rank(
			extension.NewTaskCheckBoxParser(), mathParser{}, unfinishedParser{},
			parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(),
			parser.NewRawHTMLParser(), emphasisParser{}, urlParser{},
		)...),
		parser.WithParagraphTransformers(rank(
			parser.LinkReferenceParagraphTransformer, narrow{extension.NewTableParagraphTransformer()},
		)...),
		parser.WithASTTransformers(rank(extension.NewTableASTTransformer())...),
	)
})

// parseState is what our parsers share during one parse.
type parseState struct {
	open      bool // the source ends with openEnd
	block     ast.Node
	marksLeft int
	example   example
}

var stateKey = parser.NewContextKey()

func stateOf(pc parser.Context) *parseState { return pc.Get(stateKey).(*parseState) }

// shallow opens no container past maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		if n.Kind() != ast.KindList {
			depth++
		}
	}
	if depth > maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// rationed stops parsing a block that has too many marks for its length.
type rationed struct{ parser.InlineParser }

func (r rationed) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	state := stateOf(pc)
	if state.block != parent {
		lines := parent.Lines()
		length := lines.At(lines.Len()-1).Stop - lines.At(0).Start
		state.block, state.marksLeft = parent, min(maxMarks, maxScan/(length+1))
	}
	if state.marksLeft <= 0 {
		return nil
	}
	node := r.InlineParser.Parse(parent, block, pc)
	if _, cheap := r.InlineParser.(urlParser); !cheap || node != nil {
		state.marksLeft--
	}
	return node
}

func (r rationed) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	if closer, ok := r.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

// narrow makes no table of more than maxColumns or maxCells.
type narrow struct{ parser.ParagraphTransformer }

func (n narrow) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := node.Lines()
	for i := range lines.Len() {
		line := lines.At(i)
		if bars := bytes.Count(line.Value(reader.Source()), []byte("|")); bars > maxColumns+1 || bars*lines.Len() > maxCells {
			return
		}
	}
	n.ParagraphTransformer.Transform(node, reader, pc)
}

// htmlParser takes only scripts, comments and the like as they stand. Between other tags, such as
// <details>, models go on writing Markdown.
type htmlParser struct{ parser.BlockParser }

func (h htmlParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, position := reader.Position()
	node, state := h.BlockParser.Open(parent, reader, pc)
	if block, ok := node.(*ast.HTMLBlock); ok && block.HTMLBlockType >= ast.HTMLBlockType6 {
		reader.SetPosition(line, position)
		return nil, parser.NoChildren
	}
	return node, state
}

// fenceParser lets a Markdown example hold fences of its own length, as models write them.
type fenceParser struct{ parser.BlockParser }

func (f fenceParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	indent, fence := pc.BlockIndent(), bytes.TrimLeft(line, " \t")
	node, state := f.BlockParser.Open(parent, reader, pc)
	if code, ok := node.(*ast.FencedCodeBlock); ok {
		language := string(bytes.ToLower(code.Language(reader.Source())))
		if (language == "markdown" || language == "md") && bytes.HasPrefix(fence, []byte("```")) && fence[3] != '`' {
			stateOf(pc).example = example{node: node, indent: indent}
		}
	}
	return node, state
}

// example is a fence of three backticks that holds Markdown.
type example struct {
	node        ast.Node
	indent      int
	innerIsOpen bool
}

func (f fenceParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if e := &stateOf(pc).example; e.node == node {
		line, segment := reader.PeekLine()
		switch info, isFence := bytes.CutPrefix(bytes.TrimSpace(line), []byte("```")); {
		case !isFence || bytes.Contains(info, []byte("`")):
		case len(info) > 0:
			e.innerIsOpen = true
		case e.innerIsOpen:
			e.innerIsOpen = false
			node.Lines().Append(segment.TrimLeftSpaceWidth(e.indent, reader.Source()))
			reader.AdvanceToEOL()
			return parser.Continue | parser.NoChildren
		}
	}
	return f.BlockParser.Continue(node, reader, pc)
}

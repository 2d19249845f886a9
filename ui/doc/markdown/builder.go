package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
)

// builder flattens goldmark's tree into blocks.
type builder struct {
	source        []byte
	growing       bool
	from, settled checkpoint
	blocks        []*Block
	within        []Container
}

func (b *builder) document(root ast.Node) {
	var lastItem []Container
	for n := root.FirstChild(); n != nil; n = n.NextSibling() {
		list, isList := n.(*ast.List)
		// Models indent by two under "1.", one too few for CommonMark to nest the bullets.
		if isList && !list.IsOrdered() && lastItem != nil && bytes.HasSuffix(b.source[:n.Pos()], []byte("\n  ")) {
			b.within = lastItem
		} else if !isList && (n.Kind() != east.KindTable && n.HasBlankPreviousLines() || n.Kind() == ast.KindFencedCodeBlock) {
			b.settle(n.Pos(), 0)
		}
		b.block(n)
		b.within, lastItem = nil, nil
		if isList && list.IsOrdered() {
			lastItem = []Container{{Kind: Numbered, Number: b.firstNumber(list) + list.ChildCount() - 1}}
		}
	}
}

// settle notes a checkpoint at a top-level block that starts its line, once that line is whole.
func (b *builder) settle(at, number int) {
	if at > 0 && at < len(b.source) && b.source[at-1] == '\n' && bytes.IndexByte(b.source[at:], '\n') >= 0 {
		b.settled = checkpoint{b.from.offset + at, b.from.blocks + len(b.blocks), number}
	}
}

func (b *builder) add(block Block) {
	block.Within = slices.Clone(b.within)
	for i := range b.within {
		b.within[i].First = false
	}
	b.blocks = append(b.blocks, &block)
}

func (b *builder) block(node ast.Node) {
	switch n := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		b.paragraph(n)
	case *ast.Heading:
		b.add(Block{Kind: Heading, Level: n.Level, Runs: b.runs(n)})
	case *ast.ThematicBreak:
		b.add(Block{Kind: Rule})
	case *ast.CodeBlock:
		b.code(n, "")
	case *ast.FencedCodeBlock:
		b.code(n, unescape(n.Language(b.source)))
	case *ast.HTMLBlock:
		if n.HasClosure() {
			n.Lines().Append(n.ClosureLine)
		}
		b.add(Block{Runs: []Run{{Text: b.lines(n)}}})
	case *mathNode:
		b.math(n)
	case *ast.Blockquote:
		b.container(n, Container{Kind: Quote})
	case *ast.List:
		b.list(n)
	case *east.Table:
		b.table(n)
	}
}

func (b *builder) container(n ast.Node, c Container) {
	c.First = true
	b.within = append(b.within, c)
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		b.block(child)
	}
	if b.within[len(b.within)-1].First {
		b.add(Block{})
	}
	b.within = b.within[:len(b.within)-1]
}

func (b *builder) firstNumber(list *ast.List) int {
	if list.Pos() == 0 && b.from.number > 0 {
		return b.from.number
	}
	return list.Start
}

func (b *builder) list(list *ast.List) {
	c := Container{Kind: Bulleted}
	if list.IsOrdered() {
		c = Container{Kind: Numbered, Number: b.firstNumber(list)}
	}
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if len(b.within) == 0 {
			b.settle(item.Pos(), c.Number)
		}
		c.Task = NoTask
		if first := item.FirstChild(); first != nil {
			if box, ok := first.FirstChild().(*east.TaskCheckBox); ok {
				if c.Task = TaskOpen; box.IsChecked {
					c.Task = TaskDone
				}
			}
		}
		if b.container(item, c); list.IsOrdered() {
			c.Number++
		}
	}
}

// lines returns the text of a block that has no inline syntax, without the last line feed.
func (b *builder) lines(n ast.Node) string {
	var joined strings.Builder
	lines := n.Lines()
	if lines.Len() > 0 {
		joined.Grow(lines.At(lines.Len()-1).Stop - lines.At(0).Start + 1)
	}
	for i := range lines.Len() {
		line := lines.At(i)
		line.ForceNewline = false
		joined.Write(line.Value(b.source))
	}
	return literal(joined.String())
}

func literal(s string) string {
	s = strings.TrimSuffix(s, openEnd)
	return strings.TrimSuffix(strings.ReplaceAll(s, "\r\n", "\n"), "\n")
}

func (b *builder) code(n ast.Node, language string) {
	lines := n.Lines()
	growing := b.growing && lines.Len() > 0 && lines.At(lines.Len()-1).Stop >= len(b.source)
	switch {
	case language != "math":
		b.add(Block{Kind: Code, Text: b.lines(n), Language: language, Growing: growing})
	case !growing && lines.Len() > 0:
		b.add(Block{Kind: Math, Text: b.lines(n)})
	}
}

func (b *builder) math(n *mathNode) {
	switch source := literal(string(n.source)); {
	case n.closed:
		b.add(Block{Kind: Math, Text: strings.TrimSpace(source)})
	case !b.growing || !endsDocument(n):
		b.add(Block{Runs: []Run{{Text: n.opener + source}}})
	}
}

func endsDocument(n ast.Node) bool {
	for ; n != nil; n = n.Parent() {
		if n.NextSibling() != nil {
			return false
		}
	}
	return true
}

func (b *builder) table(n *east.Table) {
	table := Block{Kind: Table, Rows: make([]Row, 0, n.ChildCount())}
	alignments := map[east.Alignment]Alignment{east.AlignLeft: AlignLeft, east.AlignCenter: AlignCenter, east.AlignRight: AlignRight}
	for _, alignment := range n.Alignments {
		table.Columns = append(table.Columns, alignments[alignment])
	}
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		cells := make(Row, 0, len(table.Columns))
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, b.runs(cell))
		}
		table.Rows = append(table.Rows, cells)
	}
	b.add(table)
}

package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Stream parses a text that grows, going back only as far as new text can change the meaning.
// The zero value is an empty document.
type Stream struct {
	source  string
	growing bool
	blocks  []*Block
	settled checkpoint
}

// checkpoint is a place in the source before which nothing can change any more.
type checkpoint struct {
	offset, blocks int
	// number is that of the list item that starts here, since a list counts on from its first.
	number int
}

// Update returns the blocks of source, in a slice that the next call reuses. A block that is
// unchanged since the last call is the same pointer. While growing is set, syntax that is only
// half there is completed or held back, so that what shows need not be taken back.
func (s *Stream) Update(source string, growing bool) []*Block {
	if source == s.source && growing == s.growing {
		return s.blocks
	}
	// A checkpoint rests on the line that starts at it.
	line, _, _ := strings.Cut(s.source[s.settled.offset:], "\n")
	if !strings.HasPrefix(source, s.source[:min(len(s.source), s.settled.offset+len(line)+1)]) {
		s.settled = checkpoint{}
	}
	s.source, s.growing = source, growing
	from := s.settled
	b, references := s.parse(from)
	if references && from.offset > 0 { // a definition reaches every link, before it too
		from = checkpoint{}
		b, _ = s.parse(from)
	}
	if s.settled = b.settled; references {
		s.settled = checkpoint{}
	}
	for i, block := range b.blocks {
		if at := from.blocks + i; at < len(s.blocks) && s.blocks[at].Equal(block) {
			b.blocks[i] = s.blocks[at]
		}
	}
	s.blocks = append(s.blocks[:from.blocks], b.blocks...)
	return s.blocks
}

func (s *Stream) parse(from checkpoint) (b *builder, references bool) {
	tail := s.source[from.offset:]
	b = &builder{from: from, settled: from, growing: s.growing}
	if from.offset == 0 {
		whole := len(tail)
		tail = strings.TrimPrefix(tail, "\uFEFF")
		b.from.offset = whole - len(tail)
	}
	if s.growing {
		tail = holdBack(tail)
	}
	b.source = append(make([]byte, 0, len(tail)+len(openEnd)), tail...)
	parse := func(open bool) ast.Node {
		if open {
			b.source = append(b.source, openEnd...)
		}
		context := parser.NewContext()
		context.Set(stateKey, &parseState{open: open})
		root := grammar().Parse(text.NewReader(b.source), parser.WithContext(context))
		references = len(context.References()) > 0
		return root
	}
	midLine := s.growing && tail != "" && !strings.HasSuffix(tail, "\n")
	root := parse(midLine)
	if s.growing && !midLine && endsInParagraph(root, b.source) { // its emphasis may go on in the next line
		root = parse(true)
	}
	b.document(root)
	return b, references
}

// Read is Update that takes the text as it is should the parser panic on it: a chat reopens at each
// launch, so one such reply would otherwise lock the user out.
func (s *Stream) Read(source string, growing bool) (blocks []*Block) {
	defer func() {
		if recover() != nil {
			*s, blocks = Stream{}, []*Block{{Runs: []Run{{Text: source}}}}
		}
	}()
	return s.Update(source, growing)
}

// Package web reads HTML and basic CSS as blocks. It runs no script and fetches nothing.
package web

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"image"
	"image/color"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"clawx/host/api"
	"clawx/host/preview/decoded"
	"clawx/host/preview/picture"
)

// maxDepth is the nesting past which elements give only their content.
const maxDepth = 48

type reader struct {
	sheet    *sheet
	pictures []*decoded.Document
	depth    int
	paper    color.NRGBA
}

// Read lays out a page. One that nests too deeply for the parser has no blocks.
func Read(source string) *decoded.Document {
	r := &reader{sheet: newSheet(), paper: decoded.White}
	document := &decoded.Document{}
	root, err := html.ParseWithOptions(strings.NewReader(source), html.ParseOptionEnableScripting(false))
	if err != nil {
		return document
	}
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && n.Data == "style" && n.FirstChild != nil && attr(n, "media") != "print" {
			r.sheet.add(n.FirstChild.Data, pageOrigin)
		}
	}
	top := &style{inherited: inherited{font: api.Font{Size: 16, Narrow: .94, Color: decoded.Black}, leading: 1.3, variables: map[string]string{}}}
	if document.Blocks = r.children(root, top); !hasContent(api.Block{Blocks: document.Blocks}) {
		document.Blocks = nil
	}
	if document.Paper = (api.Paper{Color: r.paper}); r.pictures != nil {
		document.Page = func(index int, pixels image.Point) (api.Page, error) { return r.pictures[index].Page(0, pixels) }
	}
	return document
}

func hasContent(b api.Block) bool {
	return len(b.Runs)+len(b.Pictures)+len(b.Rows) > 0 || slices.ContainsFunc(b.Blocks, hasContent)
}

// lines gathers the content of one box: its blocks, and the text that is not yet one.
type lines struct {
	*style
	blocks []api.Block
	open   api.Block
	// spaced is set where more white space would add nothing.
	spaced bool
	items  int
}

func (l *lines) endLine() {
	b := l.open
	for len(b.Runs) > 0 {
		last := &b.Runs[len(b.Runs)-1]
		if last.Text = strings.TrimRight(last.Text, " \n"); last.Text != "" {
			break
		}
		b.Runs = b.Runs[:len(b.Runs)-1]
	}
	if b.Align, b.Leading, b.LineHeight = l.align, l.leading, l.lineHeight; hasContent(b) {
		l.blocks = append(l.blocks, b)
	}
	l.open, l.spaced = api.Block{}, true
}

func (l *lines) addText(text string, s *style) {
	if !s.preformatted {
		var collapsed strings.Builder
		for _, r := range text {
			space := r == ' ' || r == '\n' || r == '\t' || r == '\f'
			if !space {
				collapsed.WriteRune(r)
			} else if !l.spaced {
				collapsed.WriteByte(' ')
			}
			l.spaced = space
		}
		text = collapsed.String()
	}
	if s.upper {
		text = strings.ToUpper(text)
	}
	if text != "" && l.open.Pictures != nil {
		l.endLine()
		l.spaced = strings.HasSuffix(text, " ")
	}
	if text != "" {
		l.open.Runs = decoded.AppendRun(l.open.Runs, text, s.font)
	}
}

func (r *reader) children(parent *html.Node, s *style) []api.Block {
	l := &lines{style: s, spaced: true}
	if start, err := strconv.Atoi(attr(parent, "start")); err == nil {
		l.items = start - 1
	}
	for n := range parent.ChildNodes() {
		r.add(n, s, l)
	}
	l.endLine()
	return l.blocks
}

func (r *reader) add(n *html.Node, parent *style, l *lines) {
	if n.Type == html.TextNode {
		l.addText(n.Data, parent)
	}
	if n.Type != html.ElementNode {
		return
	}
	s := r.sheet.styleOf(n, parent)
	switch display := s.display(); {
	case display == "none" || s.other["visibility"] == "hidden":
	case n.Data == "br":
		l.open.Runs, l.spaced = decoded.AppendRun(l.open.Runs, "\n", s.font), true
	case n.Data == "img" || n.Data == "svg":
		r.addPicture(n, s, l)
	case strings.HasPrefix(display, "inline") || display == "contents" || r.depth >= maxDepth:
		r.addInline(n, s, l)
	default:
		l.endLine()
		b := r.block(n, s)
		if display == "list-item" {
			l.items++
			mark(&b, s, l.items)
		}
		l.blocks = append(l.blocks, b)
	}
}

// addInline adds text in a line. A badge or a button keeps its colour, and room at its sides.
func (r *reader) addInline(n *html.Node, s *style, l *lines) {
	s.font.Highlight = cmp.Or(s.box.Fill, s.font.Highlight)
	pad := func(side int) {
		if s.box.Padding[side] >= 3 || n.Data == "input" {
			l.addText("\u00a0", s)
		}
	}
	pad(api.Left)
	if n.Data == "input" {
		checked := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "checked" })
		boxes := map[string]string{"checkboxtrue": "☑", "checkboxfalse": "☐", "radiotrue": "◉", "radiofalse": "○"}
		l.addText(cmp.Or(boxes[attr(n, "type")+strconv.FormatBool(checked)], attr(n, "value"), attr(n, "placeholder")), s)
	}
	for child := range n.ChildNodes() {
		r.add(child, s, l)
	}
	if pad(api.Right); s.box.Margin[api.Right] >= 3 {
		l.addText(" ", l.style)
	}
}

func (r *reader) block(n *html.Node, s *style) api.Block {
	r.depth++
	defer func() { r.depth-- }()
	b := s.box
	s.font.Highlight = color.NRGBA{}
	if (n.Data == "html" || n.Data == "body") && b.Fill.A == 255 && r.paper == decoded.White {
		r.paper, b.Fill = b.Fill, color.NRGBA{}
	}
	switch display := s.display(); {
	case n.Data == "table":
		return r.table(n, s)
	case strings.HasSuffix(display, "flex") || strings.HasSuffix(display, "grid"):
		r.arrange(n, s, &b)
	default:
		b.Blocks = r.children(n, s)
	}
	// The margins of the first and last child reach through an edge that has nothing on it.
	for side, i := range map[int]int{api.Top: 0, api.Bottom: len(b.Blocks) - 1} {
		if len(b.Blocks) > 0 && b.Padding[side]+b.Border[side].Width == 0 && b.Wrap == 0 {
			b.Margin[side], b.Blocks[i].Margin[side] = max(b.Margin[side], b.Blocks[i].Margin[side]), 0
		}
	}
	return b
}

// mark hangs a bullet or a number beside the first line of a list's item.
func mark(b *api.Block, s *style, n int) {
	marker := "•"
	for word := range strings.FieldsSeq(s.listStyle) {
		marker = cmp.Or(map[string]string{
			"circle": "◦", "square": "▪", "decimal": strconv.Itoa(n) + ".", "lower-alpha": decoded.Letters(n) + ".", "lower-roman": decoded.Roman(n) + ".",
			"upper-alpha": strings.ToUpper(decoded.Letters(n)) + ".", "upper-roman": strings.ToUpper(decoded.Roman(n)) + ".",
		}[word], marker)
	}
	for len(b.Blocks) > 0 {
		b = &b.Blocks[0]
	}
	if !strings.Contains(s.listStyle, "none") {
		b.Marker, b.Indent = api.Run{Text: marker, Font: s.font}, -s.font.Size*(.5+.5*float32(len([]rune(marker))))
	}
}

// addPicture draws only what the page itself holds.
func (r *reader) addPicture(n *html.Node, s *style, l *lines) {
	shown, natural := api.Picture{Index: -1, Alt: attr(n, "alt")}, api.Size{W: 240, H: 48}
	if document, err := picture.Open(embedded(n)); err == nil {
		shown.Index, natural, r.pictures = len(r.pictures), document.Pages[0], append(r.pictures, document)
	}
	shown.W = cmp.Or(s.box.Width, s.box.MinHeight*natural.W/natural.H, natural.W)
	shown.H = min(4000, cmp.Or(s.box.MinHeight, shown.W*natural.H/natural.W))
	if l.open.Runs != nil {
		l.endLine()
	}
	l.open.Pictures, l.spaced = append(l.open.Pictures, shown), true
}

func embedded(n *html.Node) []byte {
	if n.Data == "svg" {
		var source bytes.Buffer
		_ = html.Render(&source, n) // a buffer takes all
		return source.Bytes()
	}
	kind, content, _ := strings.Cut(attr(n, "src"), ",")
	if !strings.HasPrefix(kind, "data:") {
		return nil
	}
	if plain, err := url.PathUnescape(content); err == nil {
		content = plain
	}
	if !strings.HasSuffix(kind, "base64") {
		return []byte(content)
	}
	data, _ := base64.StdEncoding.DecodeString(content)
	return data
}

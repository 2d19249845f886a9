package word

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clawx/host/api"
	"clawx/host/preview/decoded"
	"clawx/host/preview/ooxml"
)

// single is the height of a line of single spacing, as a multiple of its size.
const single = 1.2

// paragraph is a paragraph being read. Pictures and page breaks cut it into several blocks.
type paragraph struct {
	properties, runStyles ooxml.Chain
	dark                  bool
	// look is a block with the paragraph's format and nothing in it.
	look           api.Block
	blocks, floats []api.Block
	open           bool
}

// last returns the block that is being filled.
func (p *paragraph) last(forPicture bool) *api.Block {
	if n := len(p.blocks); !p.open || forPicture != (p.blocks[n-1].Pictures != nil) {
		p.blocks, p.open = append(p.blocks, p.look), true
		p.look.Marker = api.Run{}
	}
	return &p.blocks[len(p.blocks)-1]
}

func (p *paragraph) addPicture(picture api.Picture) {
	b := p.last(true)
	b.Pictures = append(b.Pictures, picture)
}

func (p *paragraph) addText(text string, font api.Font) {
	if afterPicture := p.open && p.blocks[len(p.blocks)-1].Pictures != nil; text != "" && (!afterPicture || strings.TrimSpace(text) != "") {
		b := p.last(false)
		b.Runs = decoded.AppendRun(b.Runs, text, font)
	}
}

func (p *paragraph) breakPage() { p.blocks, p.open = append(p.blocks, pageBreak()), false }

func (r *reader) paragraph(n *ooxml.Node, around surround) *paragraph {
	own := ooxml.Chain{n.Child("pPr")}
	named := r.styles.chain("paragraph", n.Val("pPr", "pStyle"))
	styles := slices.Concat(named, around.styles, r.styles.defaults)
	level, marker := r.lists.next(slices.Concat(own, named.Child("pPr")).Child("numPr"))
	p := &paragraph{properties: slices.Concat(own, ooxml.Chain{level.Child("pPr")}, styles.Child("pPr")), runStyles: styles.Child("rPr")}
	p.look = format(p.properties)
	p.dark = isDark(p.look.Fill, around.dark)
	mark := slices.Concat(own.Child("rPr"), p.runStyles)
	if marker != "" {
		p.look.Marker = api.Run{Text: marker, Font: r.font(slices.Concat(ooxml.Chain{level.Child("rPr")}, mark), p.dark)}
		if p.look.Marker.Underline = false; level.Val("numFmt") == "bullet" {
			p.look.Marker.Family = api.Sans
		}
	}
	if p.properties.Any("pageBreakBefore").On() {
		p.breakPage()
	}
	r.inlines(n, p)
	if len(p.blocks)+len(p.floats) == 0 {
		p.addText(" ", r.font(mark, p.dark))
	}
	if p.blocks = append(p.blocks, p.floats...); own.Any("sectPr") != nil && own.Any("sectPr").Val("type") != "continuous" {
		p.breakPage()
	}
	return p
}

func format(c ooxml.Chain) api.Block {
	spacing, indent := c.Child("spacing"), c.Child("ind")
	b := api.Block{
		Margin: [4]float32{length(spacing, "before"), max(0, length(indent, "right", "end")), length(spacing, "after"), max(0, length(indent, "left", "start"))},
		Align:  alignment(c.Any("jc").Val()), Fill: shading(c.Any("shd")), Leading: single,
	}
	for _, n := range slices.Backward(indent) {
		if n.Attr("hanging") != "" {
			b.Indent = -min(n.Number("hanging", 0)/twips, b.Margin[api.Left]+16)
		} else if n.Attr("firstLine") != "" {
			b.Indent = n.Number("firstLine", 0) / twips
		}
	}
	switch line := length(spacing, "line"); {
	case line <= 0 || spacing.Attr("lineRule") == "atLeast":
	case spacing.Attr("lineRule") == "exact":
		b.LineHeight = line
	default:
		b.Leading = single * line * twips / 240
	}
	for side, names := range sides {
		if line := c.Child("pBdr").Any(names...); line.On() {
			b.Border[side], b.Padding[side] = border(line), min(40, line.Number("space", 0)*4/3)
		}
	}
	for _, tabs := range slices.Backward(c.Child("tabs")) {
		for _, n := range tabs.Children() {
			tab := api.Tab{At: n.Number("pos", 0)/twips - b.Margin[api.Left], Align: alignment(n.Val()), Dotted: cmp.Or(n.Attr("leader"), "none") != "none"}
			if b.Tabs = slices.DeleteFunc(b.Tabs, func(t api.Tab) bool { return t.At == tab.At }); n.Val() != "clear" && len(b.Tabs) < 64 {
				b.Tabs = append(b.Tabs, tab)
			}
		}
	}
	slices.SortFunc(b.Tabs, func(a, b api.Tab) int { return cmp.Compare(a.At, b.At) })
	return b
}

func (r *reader) inlines(parent *ooxml.Node, p *paragraph) {
	for _, n := range unwrapped(parent) {
		switch n.Name {
		case "r":
			r.run(n, p)
		case "oMath", "oMathPara":
			font := r.font(p.runStyles, p.dark)
			font.Family, font.Italic = api.Serif, true
			formula(n, font, p)
		}
	}
}

// formula writes math in a line.
func formula(n *ooxml.Node, font api.Font, p *paragraph) {
	for _, child := range n.Children() {
		inner, around := font, map[string][2]string{"d": {"(", ")"}, "num": {"(", ")/"}, "den": {"(", ")"}, "rad": {"√(", ")"}}[child.Name]
		if rise, ok := map[string]int8{"sup": 1, "sub": -1}[child.Name]; ok {
			inner.Rise = rise
		} else if child.Name == "nary" {
			around[0] = cmp.Or(child.Val("naryPr", "chr"), "∫")
		} else if child.Name == "t" {
			around[0] = child.Text()
		}
		p.addText(around[0], font)
		formula(child, inner, p)
		p.addText(around[1], font)
	}
}

func (r *reader) run(n *ooxml.Node, p *paragraph) {
	c := slices.Concat(ooxml.Chain{n.Child("rPr")}, r.styles.chain("character", n.Val("rPr", "rStyle")).Child("rPr"), p.runStyles)
	if c.Any("vanish").On() {
		return
	}
	font := r.font(c, p.dark)
	for _, child := range n.Children() {
		switch child.Name {
		case "t":
			text := strings.ReplaceAll(child.Text(), "\n", " ")
			if c.Any("caps", "smallCaps").On() {
				text = strings.ToUpper(text)
			}
			p.addText(text, font)
		case "tab", "ptab":
			p.addText("\t", font)
		case "br", "cr":
			if child.Attr("type") == "page" {
				p.breakPage()
			} else {
				p.addText("\n", font)
			}
		case "noBreakHyphen":
			p.addText("‑", font)
		case "sym":
			code, _ := strconv.ParseUint(child.Attr("char"), 16, 16)
			p.addText(decoded.Bullet(string(rune(code)), child.Attr("font")), font)
		case "ruby":
			r.inlines(child.Child("rubyBase"), p)
			reading := font
			reading.Rise = 1
			p.addText(child.Child("rt").Find("t").Text(), reading)
		case "footnoteReference", "endnoteReference", "footnoteRef", "endnoteRef":
			font.Rise = 1
			p.addText(r.noteNumber(child), font)
		case "drawing", "pict", "object":
			r.drawing(child, p)
		}
	}
}

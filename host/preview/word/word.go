// Package word reads a DOCX file as one flow of blocks.
package word

import (
	"cmp"
	"errors"
	"image"
	"strconv"
	"strings"

	"clawx/host/api"
	"clawx/host/preview/decoded"
	"clawx/host/preview/ooxml"
	"clawx/host/preview/picture"
	"clawx/host/preview/slides"
)

// The units of a Word file in a pixel.
const (
	twips = 15
	emus  = 9525
)

type reader struct {
	// part holds what is being read, and so its pictures.
	part     *ooxml.Part
	theme    ooxml.Theme
	styles   styles
	lists    lists
	width    float32
	pictures []func(pixels image.Point) (api.Page, error)
	// notes are the footnotes and endnotes that the text has referred to, and note the one being read.
	notes []*ooxml.Node
	note  int
}

// surround is what a table hands down to the paragraphs in a cell.
type surround struct {
	styles ooxml.Chain
	dark   bool
}

// Open reads a document.
func Open(data []byte) (*decoded.Document, error) {
	main, err := ooxml.Open(data, "document")
	if err != nil {
		return nil, err
	}
	body := main.Child("body")
	if body == nil {
		return nil, errors.New("no body")
	}
	section := body.Child("sectPr")
	paper := api.Paper{Width: min(2000, max(300, section.Child("pgSz").Number("w", 11906)/twips)), Color: decoded.White}
	margins := section.Child("pgMar")
	paper.Margin = min(paper.Width/4, max(16, (margins.Number("left", 1440)+margins.Number("right", 1440))/2/twips))
	r := &reader{theme: ooxml.ThemeOf(main), styles: readStyles(main.Related("styles").Node), width: paper.Width - 2*paper.Margin}
	r.lists = readLists(main.Related("numbering").Node)

	blocks := r.margin(main, section.All("headerReference"), api.Bottom)
	r.part = main
	blocks = append(blocks, r.blocks(body, surround{})...)
	blocks = append(blocks, r.readNotes(main)...)
	blocks = append(blocks, r.margin(main, section.All("footerReference"), api.Top)...)
	return &decoded.Document{
		Preview: api.Preview{Blocks: blocks, Paper: paper},
		Page:    func(index int, pixels image.Point) (api.Page, error) { return r.pictures[index](pixels) },
	}, nil
}

// margin reads the usual header or footer, to be shown once, with room on the side of the text.
func (r *reader) margin(main *ooxml.Part, references []*ooxml.Node, side int) []api.Block {
	for _, reference := range references {
		if r.part = main.Related(reference.Attr("r:id")); reference.Attr("type") == "default" && (r.part.Find("t") != nil || r.part.Find("drawing") != nil) {
			box := api.Block{Blocks: r.blocks(r.part.Node, surround{})}
			box.Margin[side] = 24
			return []api.Block{box}
		}
	}
	return nil
}

func (r *reader) readNotes(main *ooxml.Part) []api.Block {
	box, byID := api.Block{}, map[[2]string]*ooxml.Node{}
	for _, kind := range []string{"footnote", "endnote"} {
		for _, note := range main.Related(kind + "s").Children() {
			byID[[2]string{kind + "Reference", note.Attr("id")}] = note
		}
	}
	for i, reference := range r.notes {
		r.part, r.note = main.Related(strings.TrimSuffix(reference.Name, "Reference")+"s"), i+1
		box.Blocks = append(box.Blocks, r.blocks(byID[[2]string{reference.Name, reference.Attr("id")}], surround{})...)
	}
	if box.Blocks == nil {
		return nil
	}
	box.Margin[api.Top], box.Padding[api.Top], box.Border[api.Top] = 20, 8, faint
	return []api.Block{box}
}

var faint = api.Line{Width: 1, Color: decoded.RGB(0xDDE1E6)}

// pageBreak is a faint rule, since the text is not cut into pages.
func pageBreak() api.Block {
	return api.Block{Margin: [4]float32{api.Top: 24, api.Bottom: 24}, Border: [4]api.Line{api.Top: faint}}
}

// unwrapped returns the children of n, with those of content controls and insertions in their place.
func unwrapped(n *ooxml.Node) (children []*ooxml.Node) {
	for _, child := range n.Children() {
		switch child.Name {
		case "sdt", "sdtContent", "customXml", "ins", "moveTo", "smartTag", "hyperlink", "fldSimple", "dir", "bdo":
			children = append(children, unwrapped(child)...)
		default:
			children = append(children, child)
		}
	}
	return children
}

func (r *reader) blocks(container *ooxml.Node, around surround) (blocks []api.Block) {
	var previous *ooxml.Node
	for _, n := range unwrapped(container) {
		switch n.Name {
		case "tbl":
			blocks, previous = append(blocks, r.table(n, around)...), nil
		case "p":
			p := r.paragraph(n, around)
			if last := len(blocks) - 1; previous != nil && last >= 0 && len(p.blocks) > 0 &&
				previous.Val("pPr", "pStyle") == n.Val("pPr", "pStyle") && p.properties.Any("contextualSpacing").On() {
				blocks[last].Margin[api.Bottom], p.blocks[0].Margin[api.Top] = 0, 0
			}
			blocks, previous = append(blocks, p.blocks...), n
		}
	}
	return blocks
}

// drawing adds a picture, a chart or a text box to a paragraph.
func (r *reader) drawing(n *ooxml.Node, p *paragraph) {
	part, extent := r.part, n.Find("extent")
	shown := api.Picture{Index: len(r.pictures), Alt: n.Find("docPr").Attr("descr")}
	shown.Size = api.Size{W: min(4000, max(1, extent.Number("cx", 2e6)/emus)), H: min(4000, max(1, extent.Number("cy", 1e6)/emus))}
	id := cmp.Or(n.Find("blip").Attr("r:embed"), n.Find("imagedata").Attr("r:id"))
	switch box, chart := n.Find("txbxContent"), n.Find("chart"); {
	case box != nil:
		p.floats = append(p.floats, api.Block{
			Blocks: r.blocks(box, surround{}), Border: [4]api.Line{faint, faint, faint, faint}, Padding: [4]float32{6, 10, 6, 10}, Margin: [4]float32{6, 0, 6, 0},
		})
		return
	case chart != nil:
		r.pictures = append(r.pictures, func(pixels image.Point) (api.Page, error) {
			return slides.Chart(part.Related(chart.Attr("r:id")).Node, r.theme, shown.Size, pixels)
		})
	case id != "":
		r.pictures = append(r.pictures, func(pixels image.Point) (api.Page, error) {
			return picture.DrawPart(part.Bytes(id), slides.Crop(n.Find("srcRect")), pixels)
		})
	case n.Find("blip") == nil && n.Find("relIds") == nil:
		return // a line or some other ornament
	default:
		shown.Index = -1
	}
	if anchor := n.Child("anchor"); anchor == nil {
		p.addPicture(shown)
	} else if !anchor.Flag("behindDoc") || shown.H < 600 {
		p.floats = append(p.floats, api.Block{Pictures: []api.Picture{shown}, Align: alignment(anchor.Child("positionH", "align").Text())})
	}
}

func (r *reader) noteNumber(n *ooxml.Node) string {
	if strings.HasSuffix(n.Name, "Ref") {
		return strconv.Itoa(r.note) + " "
	}
	r.notes = append(r.notes, n)
	return strconv.Itoa(len(r.notes))
}

// Package slides draws the slides of a PPTX file: shapes and pictures as pixels, text as frames.
package slides

import (
	"cmp"
	"errors"
	"image"
	"math"
	"slices"

	"github.com/srwiley/rasterx"

	"clawx/host/api"
	"clawx/host/preview/decoded"
	"clawx/host/preview/ooxml"
)

// emus is the number of a drawing's units in a pixel.
const emus = 9525

// slide is one slide being drawn.
type slide struct {
	*canvas
	deck, layout, master *ooxml.Part
	number, diagrams     int
}

// Open reads a presentation. Slides are read as they are asked for.
func Open(data []byte) (*decoded.Document, error) {
	deck, err := ooxml.Open(data, "presentation")
	if err != nil {
		return nil, err
	}
	ids := deck.Child("sldIdLst").Children()
	if len(ids) == 0 {
		return nil, decoded.Refusal(api.CodePreviewEmpty)
	}
	side := func(name string, usual float32) float32 {
		return min(6000, max(90, deck.Child("sldSz").Number(name, usual)/emus))
	}
	size := api.Size{W: side("cx", 9144000), H: side("cy", 6858000)}
	page := func(index int, pixels image.Point) (api.Page, error) {
		part := deck.Related(ids[index].Attr("r:id"))
		if part.Node == nil {
			return api.Page{}, errors.New("the slide is missing")
		}
		s := &slide{deck: deck, layout: part.Related("slideLayout"), number: index + 1}
		s.master = s.layout.Related("slideMaster")
		theme := ooxml.ThemeOf(s.master)
		theme.Map = cmp.Or(part.Child("clrMapOvr", "overrideClrMapping"), s.layout.Child("clrMapOvr", "overrideClrMapping"), s.master.Child("clrMap"))
		s.canvas = newCanvas(theme, size, pixels)
		s.draw(part)
		return s.Page, nil
	}
	return &decoded.Document{Preview: api.Preview{Pages: slices.Repeat([]api.Size{size}, len(ids))}, Page: page}, nil
}

func (s *slide) draw(part *ooxml.Part) {
	whole := box{w: float64(s.Size.W), h: float64(s.Size.H), matrix: rasterx.Identity}
	s.fill(rectangle(whole.w, whole.h), whole, paint{color: decoded.White})
	for _, p := range []*ooxml.Part{part, s.layout, s.master} {
		if background := p.Child("cSld", "bg"); background != nil {
			s.fill(rectangle(whole.w, whole.h), whole, s.paint(p, background.Child("bgPr").Any(fills...), background.Child("bgRef")))
			break
		}
	}
	shows := func(p *ooxml.Part) bool { return p.Attr("showMasterSp") == "" || p.Flag("showMasterSp") }
	top := group{matrix: rasterx.Identity, scaleX: 1, scaleY: 1, background: true}
	if shows(part) && shows(s.layout) {
		s.shapes(s.master, s.master.Child("cSld", "spTree"), top)
	}
	if shows(part) {
		s.shapes(s.layout, s.layout.Child("cSld", "spTree"), top)
	}
	top.background = false
	s.shapes(part, part.Child("cSld", "spTree"), top)
}

// group places the shapes in it. Its scale changes their boxes, but not their text or lines.
type group struct {
	matrix         rasterx.Matrix2D
	scaleX, scaleY float64
	fill           *ooxml.Node
	// background is set in a layout or a master, whose placeholders are not drawn.
	background bool
}

// box is where a shape is: matrix leads from its own corner to the slide.
type box struct {
	w, h   float64
	matrix rasterx.Matrix2D
}

func pixels(n *ooxml.Node, name string) float64 { return float64(n.Number(name, 0)) / emus }

func (g group) place(transform *ooxml.Node) box {
	offset, extent := transform.Child("off"), transform.Child("ext")
	b := box{w: max(0, pixels(extent, "cx")*g.scaleX), h: max(0, pixels(extent, "cy")*g.scaleY)}
	flip := map[bool]float64{false: 1, true: -1}
	b.matrix = g.matrix.Translate(pixels(offset, "x")*g.scaleX+b.w/2, pixels(offset, "y")*g.scaleY+b.h/2).
		Rotate(float64(transform.Number("rot", 0))*math.Pi/180/60000).
		Scale(flip[transform.Flag("flipH")], flip[transform.Flag("flipV")]).Translate(-b.w/2, -b.h/2)
	return b
}

func (g group) inner(properties *ooxml.Node) group {
	transform := properties.Child("xfrm")
	if fill := properties.Any(fills...); fill != nil && fill.Name != "grpFill" {
		g.fill = fill
	}
	b, origin, extent := g.place(transform), transform.Child("chOff"), transform.Child("chExt")
	if w, h := pixels(extent, "cx"), pixels(extent, "cy"); w > 0 || h > 0 {
		g.scaleX, g.scaleY = b.w/max(w, 1e-9), b.h/max(h, 1e-9)
		g.matrix = b.matrix.Translate(-pixels(origin, "x")*g.scaleX, -pixels(origin, "y")*g.scaleY)
	}
	return g
}

// facts returns the part of a shape that is not about its look.
func facts(shape *ooxml.Node) *ooxml.Node {
	return shape.Any("nvSpPr", "nvPicPr", "nvCxnSpPr", "nvGrpSpPr", "nvGraphicFramePr")
}

func placeholder(shape *ooxml.Node) *ooxml.Node { return facts(shape).Child("nvPr", "ph") }

// role is the kind of the master's placeholder from which one inherits.
func role(ph *ooxml.Node) string {
	switch kind := ph.Attr("type"); kind {
	case "title", "ctrTitle":
		return "title"
	case "dt", "ftr", "sldNum", "hdr":
		return kind
	}
	return "body"
}

// lineage returns a shape, and the placeholders of the layout and the master that it fills.
func (s *slide) lineage(shape *ooxml.Node) ooxml.Chain {
	own := placeholder(shape)
	if own == nil {
		return ooxml.Chain{shape}
	}
	find := func(part *ooxml.Part, matches func(ph *ooxml.Node) bool) *ooxml.Node {
		for _, other := range part.Child("cSld", "spTree").Children() {
			if ph := placeholder(other); ph != nil && matches(ph) {
				return other
			}
		}
		return nil
	}
	sameRole := func(ph *ooxml.Node) bool { return role(ph) == role(own) }
	inLayout := cmp.Or(find(s.layout, func(ph *ooxml.Node) bool { return ph.Int("idx") == own.Int("idx") && sameRole(ph) }), find(s.layout, sameRole))
	return ooxml.Chain{shape, inLayout, find(s.master, sameRole)}
}

func (s *slide) shapes(part *ooxml.Part, tree *ooxml.Node, g group) {
	for _, n := range tree.Children() {
		if g.background && placeholder(n) != nil || facts(n).Child("cNvPr").Flag("hidden") {
			continue
		}
		switch n.Name {
		case "grpSp":
			s.shapes(part, n, g.inner(n.Child("grpSpPr")))
		case "sp", "cxnSp", "pic":
			s.shape(part, n, g)
		case "graphicFrame":
			s.graphic(part, n.Child("graphic", "graphicData"), g.place(cmp.Or(n.Child("xfrm"), s.lineage(n).Child("spPr").Any("xfrm"))))
		}
	}
}

func (s *slide) shape(part *ooxml.Part, n *ooxml.Node, g group) {
	lineage := s.lineage(n)
	properties, style := lineage.Child("spPr"), lineage.Any("style")
	b := g.place(properties.Any("xfrm"))
	fill := cmp.Or(n.Child("blipFill"), properties.Any(fills...))
	if fill != nil && fill.Name == "grpFill" {
		fill = g.fill
	}
	outline := outlineOf(properties.Any("prstGeom", "custGeom"), b.w, b.h)
	inside := s.paint(part, fill, style.Child("fillRef"))
	for _, f := range outline.figures {
		if !f.hollow && !n.Flag("useBgFill") {
			if inside.color.A == 255 && inside.image == nil {
				s.shadow(f.path, b, properties.Any("effectLst").Child("outerShdw"))
			}
			s.fill(f.path, b, inside)
		}
	}
	line := s.pen(properties.Child("ln"), style.Child("lnRef"))
	for _, f := range outline.figures {
		if !f.bare {
			s.stroke(f.path, b, line)
		}
	}
	if n.Child("txXfrm") != nil {
		b = g.place(n.Child("txXfrm"))
		outline.text = [4]float64{}
	}
	s.text(lineage, b, outline.text)
}

// graphic draws a table, a chart or a diagram.
func (s *slide) graphic(part *ooxml.Part, data *ooxml.Node, b box) {
	switch {
	case data.Child("tbl") != nil:
		s.table(data.Child("tbl"), b)
	case data.Child("chart") != nil:
		s.chart(part.Related(data.Child("chart").Attr("r:id")).Node, b)
	case data.Child("relIds") != nil:
		drawing := part.Related(cmp.Or(part.Related(data.Child("relIds").Attr("r:dm")).Find("dataModelExt").Attr("relId"), "diagramDrawing"))
		if drawing != part && s.diagrams < 50 { // one may name itself
			s.diagrams++
			s.shapes(drawing, drawing.Child("spTree"), group{matrix: b.matrix, scaleX: 1, scaleY: 1})
		}
	default: // an embedded object comes with a picture of itself
		s.fill(rectangle(b.w, b.h), b, s.paint(part, data.Find("blipFill"), nil))
	}
}

package slides

import (
	"math"
	"slices"
	"strings"

	"github.com/srwiley/rasterx"

	"clawx/host/preview/ooxml"
)

// outline is the geometry of a shape.
type outline struct {
	figures []figure
	// text is how far the room for text lies inside each side.
	text [4]float64
}

// preset is a named shape at a size, with the adjustments that its handles have made.
type preset struct {
	w, h, short float64
	adjusted    guides
}

// adjust returns an adjustment as a share.
func (p preset) adjust(name string, usual float64) float64 {
	if value, ok := p.adjusted[name]; ok {
		return value / 1e5
	}
	return usual
}

// outlineOf draws a preset that it does not know as a rectangle.
func outlineOf(geometry *ooxml.Node, w, h float64) outline {
	if geometry != nil && geometry.Name == "custGeom" {
		return outline{figures: custom(geometry, w, h)}
	}
	p, name := preset{w, h, min(w, h), guides{}}, geometry.Attr("prst")
	for _, n := range geometry.Child("avLst").Children() {
		p.adjusted.define(n)
	}
	if line := p.line(name); line != nil {
		return outline{figures: []figure{{path: path{line}, hollow: true}}}
	}
	shape, inset := p.round(name)
	if shape == nil {
		shape, inset = p.angular(name)
	}
	return outline{[]figure{{path: shape}}, [4]float64{h * inset, w * inset, h * inset, w * inset}}
}

func (p preset) line(name string) []point {
	w, h, x := p.w, p.h, p.w*p.adjust("adj1", .5)
	switch {
	case name == "line", name == "straightConnector1":
		return polyline(0, 0, w, h)
	case name == "bentConnector2":
		return polyline(0, 0, w, 0, w, h)
	case strings.HasPrefix(name, "bentConnector"):
		return polyline(0, 0, x, 0, x, h, w, h)
	case strings.HasPrefix(name, "curvedConnector"):
		return append(polyline(0, 0), bezier(polyline(0, 0, x, 0, x, h, w, h)...)...)
	case name == "leftBracket", name == "leftBrace":
		return polyline(w, 0, w/2, 0, w/2, h, w, h)
	case name == "rightBracket", name == "rightBrace":
		return polyline(0, 0, w/2, 0, w/2, h, 0, h)
	case name == "arc":
		return p.sector(1, 162, 0)
	}
	return nil
}

// sector is the part of the ellipse, scaled, between the angles of the first two adjustments.
func (p preset) sector(scale, from, to float64) []point {
	from, to = radians(p.adjust("adj1", from)*1e5), radians(p.adjust("adj2", to)*1e5)
	return arc(point{p.w / 2, p.h / 2}, p.w/2*scale, p.h/2*scale, from, math.Mod(to-from+2*math.Pi, 2*math.Pi), 64)
}

// rounded is a rectangle with a radius at its top corners and another at its bottom ones.
func (p preset) rounded(top, bottom float64) path {
	const quarter = math.Pi / 2
	t, b := p.short*min(.5, top), p.short*min(.5, bottom)
	return path{closed(arc(point{t, t}, t, t, 2*quarter, quarter, 16), arc(point{p.w - t, t}, t, t, 3*quarter, quarter, 16),
		arc(point{p.w - b, p.h - b}, b, b, 0, quarter, 16), arc(point{b, p.h - b}, b, b, quarter, quarter, 16))}
}

// round returns a shape with curves, and the share of it that its text keeps clear of.
func (p preset) round(name string) (path, float64) {
	w, h, centre := p.w, p.h, point{p.w / 2, p.h / 2}
	ellipse := closed(arc(centre, w/2, h/2, 0, 2*math.Pi, 96))
	switch name {
	case "ellipse", "flowChartConnector", "wedgeEllipseCallout", "cloud", "cloudCallout", "smileyFace", "teardrop":
		return path{ellipse}, .146
	case "roundRect", "flowChartAlternateProcess", "wedgeRoundRectCallout":
		return p.rounded(p.adjust("adj", 1./6), p.adjust("adj", 1./6)), .01
	case "round2SameRect":
		return p.rounded(p.adjust("adj1", 1./6), p.adjust("adj2", 0)), .01
	case "flowChartTerminator":
		return p.rounded(.5, .5), .05
	case "donut":
		ring := p.short * p.adjust("adj", .25)
		return path{ellipse, closed(arc(centre, w/2-ring, h/2-ring, 0, -2*math.Pi, 96))}, .146
	case "pie":
		return path{closed(p.sector(1, 0, 162), []point{centre})}, .146
	case "blockArc":
		inner := p.sector(1-2*p.adjust("adj3", .25), 108, 0)
		slices.Reverse(inner)
		return path{closed(p.sector(1, 108, 0), inner)}, .146
	case "can", "flowChartMagneticDisk":
		top, ry := point{w / 2, p.short / 8}, p.short/8
		return path{closed(arc(top, w/2, ry, math.Pi, math.Pi, 32), arc(point{w / 2, h - ry}, w/2, ry, 0, math.Pi, 32)), arc(top, w/2, ry, 0, math.Pi, 32)}, .1
	case "heart":
		return path{closed(bezier(polyline(w/2, h/4, w*.7, -h/3, w*1.5, h/4, w/2, h)...), bezier(polyline(w/2, h, -w/2, h/4, w*.3, -h/3, w/2, h/4)...))}, .2
	}
	return nil, 0
}

// angular is round for the shapes without curves.
func (p preset) angular(name string) (path, float64) {
	w, h := p.w, p.h
	d := func(usual float64) float64 { return min(w, p.short*p.adjust("adj", usual)) }
	switch name {
	case "triangle", "flowChartExtract":
		return polygon(w*p.adjust("adj", .5), 0, w, h, 0, h), .2
	case "rtTriangle":
		return polygon(0, 0, w, h, 0, h), .1
	case "diamond", "flowChartDecision":
		return polygon(w/2, 0, w, h/2, w/2, h, 0, h/2), .25
	case "parallelogram", "flowChartInputOutput":
		return polygon(d(.25), 0, w, 0, w-d(.25), h, 0, h), .1
	case "trapezoid":
		return polygon(d(.25), 0, w-d(.25), 0, w, h, 0, h), .1
	case "pentagon":
		return polygon(w/2, 0, w, h*.38, w*.81, h, w*.19, h, 0, h*.38), .18
	case "hexagon", "flowChartPreparation":
		return polygon(d(.25), 0, w-d(.25), 0, w, h/2, w-d(.25), h, d(.25), h, 0, h/2), .12
	case "octagon":
		c := d(.29)
		return polygon(c, 0, w-c, 0, w, c, w, h-c, w-c, h, c, h, 0, h-c, 0, c), .12
	case "plus", "mathPlus":
		c := d(.25)
		return polygon(c, 0, w-c, 0, w-c, c, w, c, w, h-c, w-c, h-c, w-c, h, c, h, c, h-c, 0, h-c, 0, c, c, c), 0
	case "homePlate":
		return polygon(0, 0, w-d(.5), 0, w, h/2, w-d(.5), h, 0, h), .03
	case "chevron":
		return polygon(0, 0, w-d(.5), 0, w, h/2, w-d(.5), h, 0, h, d(.5), h/2), .1
	case "rightArrow", "notchedRightArrow", "stripedRightArrow":
		return p.arrow(w, h, false), .03
	case "leftArrow":
		return p.arrow(w, h, false).transformed(rasterx.Matrix2D{A: -1, D: 1, E: w}), .03
	case "downArrow":
		return p.arrow(h, w, false).transformed(rasterx.Matrix2D{B: 1, C: 1}), .03
	case "upArrow":
		return p.arrow(h, w, false).transformed(rasterx.Matrix2D{B: -1, C: 1, F: h}), .03
	case "leftRightArrow":
		return p.arrow(w, h, true), .03
	case "upDownArrow":
		return p.arrow(h, w, true).transformed(rasterx.Matrix2D{B: 1, C: 1}), .03
	}
	if tips, ok := strings.CutPrefix(name, "star"); ok {
		return p.star(int(min(32, max(4, ooxml.Number(tips, 5))))), .25
	}
	return rectangle(w, h), 0
}

// arrow points right, or both ways.
func (p preset) arrow(length, breadth float64, both bool) path {
	head, edge := min(length, p.short*p.adjust("adj2", .5)), breadth*(1-p.adjust("adj1", .5))/2
	tail := polyline(0, breadth-edge, 0, edge)
	if both {
		tail = polyline(head, breadth-edge, head, breadth, 0, breadth/2, head, 0, head, edge)
	}
	x := length - head
	return path{closed(polyline(x, edge, x, 0, length, breadth/2, x, breadth, x, breadth-edge), tail)}
}

func (p preset) star(tips int) path {
	centre, depth := point{p.w / 2, p.h / 2}, 2*p.adjust("adj", min(.375, .04*float64(tips)))
	points := arc(centre, p.w/2, p.h/2, -math.Pi/2, 2*math.Pi, 2*tips)
	for i := 1; i < len(points); i += 2 {
		points[i] = centre.plus(points[i].minus(centre).times(depth))
	}
	if tips == 5 { // it reaches every side of its box
		return path{closed(points)}.transformed(rasterx.Identity.Translate(-p.w*.0257, 0).Scale(1.0515, 1.1056))
	}
	return path{closed(points)}
}

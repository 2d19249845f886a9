package slides

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/srwiley/rasterx"

	"clawx/host/preview/ooxml"
)

type point struct{ x, y float64 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{p.x * k, p.y * k} }
func (p point) normal() point         { return point{-p.y, p.x} }
func (p point) unit() point           { return p.times(1 / max(1e-9, math.Hypot(p.x, p.y))) }

// path is contours of straight lines. One that is closed ends where it began.
type path [][]point

// transformed also keeps the points within what the rasteriser can take.
func (p path) transformed(matrix rasterx.Matrix2D) (moved path) {
	bounded := func(v float64) float64 {
		if math.IsNaN(v) {
			return 0
		}
		return min(3e4, max(-3e4, v))
	}
	for _, contour := range p {
		points := make([]point, len(contour))
		for i, q := range contour {
			x, y := matrix.Transform(q.x, q.y)
			points[i] = point{bounded(x), bounded(y)}
		}
		moved = append(moved, points)
	}
	return moved
}

func closed(points ...[]point) []point {
	all := slices.Concat(points...)
	return append(all, all[0])
}

// polygon takes its corners as x and y in turn.
func polygon(coordinates ...float64) path { return path{closed(polyline(coordinates...))} }

func polyline(coordinates ...float64) (points []point) {
	for pair := range slices.Chunk(coordinates, 2) {
		points = append(points, point{pair[0], pair[1]})
	}
	return points
}

func rectangle(w, h float64) path { return polygon(0, 0, w, 0, w, h, 0, h) }

// arc runs clockwise from an angle.
func arc(centre point, rx, ry, from, sweep float64, steps int) (points []point) {
	for i := range steps + 1 {
		sin, cos := math.Sincos(from + sweep*float64(i)/float64(steps))
		points = append(points, point{centre.x + rx*cos, centre.y + ry*sin})
	}
	return points
}

func bezier(controls ...point) (points []point) {
	const steps = 20
	for i := 1; i <= steps; i++ {
		p := slices.Clone(controls)
		for n := len(p) - 1; n > 0; n-- {
			for j := range n {
				p[j] = p[j].plus(p[j+1].minus(p[j]).times(float64(i) / steps))
			}
		}
		points = append(points, p[0])
	}
	return points
}

// figure is a path of a shape. One that is hollow has no fill, and one that is bare no line.
type figure struct {
	path         path
	hollow, bare bool
}

// guides are the named values of a custom shape.
type guides map[string]float64

func (g guides) value(s string) float64 { return cmp.Or(g[s], float64(ooxml.Number(s, 0))) }

func (g guides) define(n *ooxml.Node) {
	words := append(strings.Fields(n.Attr("fmla")), "", "", "", "")
	x, y, z := g.value(words[1]), g.value(words[2]), g.value(words[3])
	g[n.Attr("name")] = map[string]float64{
		"val": x, "*/": x * y / cmp.Or(z, 1), "+-": x + y - z, "+/": (x + y) / cmp.Or(z, 1), "?:": map[bool]float64{true: y, false: z}[x > 0],
		"abs": math.Abs(x), "min": min(x, y), "max": max(x, y), "pin": min(z, max(x, y)), "sqrt": math.Sqrt(max(0, x)),
		"sin": x * math.Sin(radians(y)), "cos": x * math.Cos(radians(y)), "mod": math.Sqrt(x*x + y*y + z*z),
	}[words[0]]
}

func radians(angle float64) float64 { return angle * math.Pi / 180 / 60000 }

// custom reads the paths of a shape that was drawn freely.
func custom(geometry *ooxml.Node, w, h float64) (figures []figure) {
	g := guides{"w": w * emus, "h": h * emus, "r": w * emus, "b": h * emus, "hc": w * emus / 2, "vc": h * emus / 2, "ss": min(w, h) * emus, "cd2": 108e5, "cd4": 54e5, "3cd4": 162e5}
	g["wd2"], g["hd2"] = g["hc"], g["vc"]
	for _, n := range slices.Concat(geometry.Child("avLst").Children(), geometry.Child("gdLst").Children()) {
		g.define(n)
	}
	for _, n := range geometry.Child("pathLst").Children() {
		p := path{{{}}}
		for _, step := range n.Children() {
			contour := &p[len(p)-1]
			points := []point{(*contour)[len(*contour)-1]}
			for _, pt := range step.Children()[:min(3, len(step.Children()))] {
				points = append(points, point{g.value(pt.Attr("x")), g.value(pt.Attr("y"))})
			}
			switch step.Name {
			case "moveTo":
				p = append(p, points[len(points)-1:])
			case "lnTo":
				*contour = append(*contour, points[1:]...)
			case "cubicBezTo", "quadBezTo":
				*contour = append(*contour, bezier(points...)...)
			case "arcTo":
				curve := arc(point{}, g.value(step.Attr("wR")), g.value(step.Attr("hR")), radians(g.value(step.Attr("stAng"))), radians(g.value(step.Attr("swAng"))), 32)
				for _, q := range curve[1:] {
					*contour = append(*contour, points[0].plus(q.minus(curve[0])))
				}
			case "close":
				*contour = closed(*contour)
			}
		}
		scaleX, scaleY := w/cmp.Or(float64(n.Number("w", 0)), g["w"], 1), h/cmp.Or(float64(n.Number("h", 0)), g["h"], 1)
		figures = append(figures, figure{p.transformed(rasterx.Identity.Scale(scaleX, scaleY)), n.Attr("fill") == "none", n.Attr("stroke") != "" && !n.Flag("stroke")})
	}
	return figures
}

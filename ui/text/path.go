package text

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/vector"

	"clawx/assets/fonts"
)

// Point is a place on a path, with y downward.
type Point struct{ X, Y float32 }

// Path is a set of closed contours.
type Path []segment

type segment struct {
	op sfnt.SegmentOp
	to [3]Point
}

func (s *segment) points() []Point { return s.to[:max(1, int(s.op))] }

// Drawing is a picture in one colour that stands in a line, such as a formula.
// Its origin is at its left on the baseline.
type Drawing struct {
	Width, Ascent, Descent float32
	Outlines               []Path
	// Rules are thin bars, which are fitted to whole pixels.
	Rules []Rect
}

// Glyph returns the outline and advance, in ems, of a character in a built-in font.
func Glyph(font fonts.File, r rune) (outline Path, advance float32, ok bool) {
	f := builtIn(font)
	id := f.glyphID(r)
	return f.outline(nil, id), f.advance(id), id != 0
}

// Trace returns the outlines and the width of a line of text.
func Trace(s string, style Style) (outline Path, width float32) {
	p := Plain(s, style, Options{})
	for _, c := range p.clusters {
		for _, g := range c.shape.glyphs {
			outline = outline.Add(g.face.outline(nil, g.id), Point{c.x + g.x*style.Size, g.y * style.Size}, style.Size, style.Size)
		}
		width += c.advance
	}
	return outline, width
}

// Polygon returns the path with these corners.
func Polygon(corners ...Point) Path {
	path := make(Path, len(corners))
	for i, corner := range corners {
		path[i] = segment{op: sfnt.SegmentOpLineTo, to: [3]Point{corner}}
	}
	path[0].op = sfnt.SegmentOpMoveTo
	return path
}

// Add appends other to p, scaled and then moved.
func (p Path) Add(other Path, at Point, scaleX, scaleY float32) Path {
	p = append(p, other...)
	p[len(p)-len(other):].transform(func(q Point) Point { return Point{at.X + q.X*scaleX, at.Y + q.Y*scaleY} })
	return p
}

// Bounds returns a rectangle that holds the path.
func (p Path) Bounds() Rect {
	if len(p) == 0 {
		return Rect{}
	}
	low, high := p[0].to[0], p[0].to[0]
	for i := range p {
		for _, q := range p[i].points() {
			low, high = Point{min(low.X, q.X), min(low.Y, q.Y)}, Point{max(high.X, q.X), max(high.Y, q.Y)}
		}
	}
	return Rect{low.X, low.Y, high.X - low.X, high.Y - low.Y}
}

func (p Path) transform(move func(Point) Point) {
	for i := range p {
		for j, q := range p[i].points() {
			p[i].to[j] = move(q)
		}
	}
}

var rasterizer vector.Rasterizer

// fill returns the coverage of a path that is given in pixels.
func (p Path) fill() *image.Alpha {
	b := p.Bounds()
	floor := func(v float32) int { return int(math.Floor(float64(v))) }
	bounds := image.Rect(floor(b.X), floor(b.Y), floor(b.X+b.W)+1, floor(b.Y+b.H)+1)
	if len(p) == 0 || bounds.Dx()*bounds.Dy() > 1<<22 {
		return &image.Alpha{}
	}
	rasterizer.Reset(bounds.Dx(), bounds.Dy())
	rasterizer.DrawOp = draw.Src
	x, y := float32(bounds.Min.X), float32(bounds.Min.Y)
	for i, s := range p {
		a, b, c := s.to[0], s.to[1], s.to[2]
		switch s.op {
		case sfnt.SegmentOpMoveTo:
			if i > 0 {
				rasterizer.ClosePath()
			}
			rasterizer.MoveTo(a.X-x, a.Y-y)
		case sfnt.SegmentOpLineTo:
			rasterizer.LineTo(a.X-x, a.Y-y)
		case sfnt.SegmentOpQuadTo:
			rasterizer.QuadTo(a.X-x, a.Y-y, b.X-x, b.Y-y)
		case sfnt.SegmentOpCubeTo:
			rasterizer.CubeTo(a.X-x, a.Y-y, b.X-x, b.Y-y, c.X-x, c.Y-y)
		}
	}
	rasterizer.ClosePath()
	mask := image.NewAlpha(image.Rectangle{Max: bounds.Size()})
	rasterizer.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	mask.Rect = bounds
	return mask
}

// Transposed returns a copy of the path with x and y swapped.
func (p Path) Transposed() Path {
	p = slices.Clone(p)
	p.transform(func(q Point) Point { return Point{q.Y, q.X} })
	return p
}

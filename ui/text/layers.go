package text

import (
	"image"
	"image/color"
	"math"
)

// layerPainter draws a glyph of a COLR table. Of version 1 it knows what emoji need at the size of
// text: layers, transforms and gradients, but no blend modes.
type layerPainter struct {
	face    *face
	palette table
	picture *image.RGBA
	steps   int // left, since paints can refer to each other
}

// affine maps a point in font units to pixels: xx, yx, xy, yy, dx, dy.
type affine [6]float32

func (m affine) apply(p Point) Point {
	return Point{m[0]*p.X + m[2]*p.Y + m[4], m[1]*p.X + m[3]*p.Y + m[5]}
}

// after returns the map that applies n and then m.
func (m affine) after(n affine) affine {
	linear := affine{m[0], m[1], m[2], m[3]}
	x, y, origin := linear.apply(Point{n[0], n[1]}), linear.apply(Point{n[2], n[3]}), m.apply(Point{n[4], n[5]})
	return affine{x.X, x.Y, y.X, y.Y, origin.X, origin.Y}
}

func (m affine) undo(p Point) Point {
	x, y, determinant := p.X-m[4], p.Y-m[5], m[0]*m[3]-m[1]*m[2]
	return Point{(m[3]*x - m[2]*y) / determinant, (m[0]*y - m[1]*x) / determinant}
}

func (t table) i16(at int) float32      { return float32(int16(t.u16(at))) }
func (t table) fraction(at int) float32 { return t.i16(at) / (1 << 14) }
func (t table) child(at int) table      { return t.from(t.u32(at) >> 8) } // a 24-bit offset

func (f *face) layered(id int, size float32) *image.RGBA {
	colr, cpal := f.color.colr, f.color.cpal
	p := layerPainter{face: f, palette: cpal.from(cpal.u32(8) + 4*cpal.u16(12)), steps: 4000}
	toPixels := affine{size / f.em, 0, 0, -size / f.em}
	p.picture = image.NewRGBA(image.Rect(0, -pixel(size*1.2), pixel(size*1.5), pixel(size*.5)))

	bases := colr.from(colr.u32(4))
	if at := bases.search(colr.u16(2), 6, id); at >= 0 && bases.u16(6*at) == id {
		for i := range bases.u16(6*at + 4) {
			layer := colr.from(colr.u32(8) + 4*(bases.u16(6*at+2)+i))
			blend(p.picture, p.mask(layer.u16(0), toPixels), image.Point{}, p.color(layer.u16(2), 1))
		}
		return p.picture
	}
	if root := p.rootOf(id); root.exists() {
		p.paint(root, toPixels, nil)
		return p.picture
	}
	return nil
}

func (p *layerPainter) rootOf(id int) table {
	colr := p.face.color.colr
	if colr.u16(0) == 0 {
		return nil
	}
	list := colr.from(colr.u32(14))
	if at := list.from(4).search(list.u32(0), 6, id); at >= 0 && list.u16(4+6*at) == id {
		return list.from(list.u32(6 + 6*at))
	}
	return nil
}

func (p *layerPainter) mask(id int, m affine) *image.Alpha {
	path, em := p.face.outline(nil, uint16(id)), p.face.em
	path.transform(func(q Point) Point { return m.apply(Point{q.X * em, -q.Y * em}) })
	return path.fill()
}

func (p *layerPainter) color(entry int, alpha float32) color.NRGBA {
	bgra := []byte{0, 0, 0, 0xFF}
	if entry != 0xFFFF {
		bgra = p.palette.bytes(4*entry, 4)
	}
	return color.NRGBA{R: bgra[2], G: bgra[1], B: bgra[0], A: uint8(float32(bgra[3]) * max(0, min(1, alpha)))}
}

// paint draws a paint table through the mask of the glyph that encloses it.
func (p *layerPainter) paint(t table, m affine, mask *image.Alpha) {
	const layers, solid, linear, radial, glyph, colorGlyph, composite, sourceOver = 1, 2, 4, 6, 10, 11, 32, 3
	if p.steps--; p.steps < 0 {
		return
	}
	switch format := t.u16(0) >> 8; {
	case format == layers:
		list := p.face.color.colr.from(p.face.color.colr.u32(18))
		for i := range t.u16(0) & 0xFF {
			p.paint(list.from(list.u32(4+4*(t.u32(2)+i))), m, mask)
		}
	case format == glyph:
		p.paint(t.child(1), m, p.mask(t.u16(4), m))
	case format == colorGlyph:
		p.paint(p.rootOf(t.u16(1)), m, mask)
	case format == composite:
		if p.paint(t.child(5), m, mask); t.u16(3)&0xFF == sourceOver {
			p.paint(t.child(1), m, mask)
		}
	case format > colorGlyph:
		p.paint(t.child(1), m.after(transformOf(format, t)), mask)
	case mask == nil:
	case format == solid:
		blend(p.picture, mask, image.Point{}, p.color(t.u16(1), t.fraction(3)))
	case format == linear, format == radial:
		p.gradient(t, format == radial, m, mask)
	}
}

func transformOf(format int, t table) (m affine) {
	const matrix, translate, scale, uniformScale, rotate = 12, 14, 16, 20, 24
	centre := 6 // where a variant that has one keeps its centre
	switch {
	case format == matrix:
		for i := range m {
			m[i] = float32(int32(t.child(4).u32(4*i))) / (1 << 16)
		}
		return m
	case format == translate:
		return affine{1, 0, 0, 1, t.i16(4), t.i16(6)}
	case format&^2 == scale:
		m, centre = affine{t.fraction(4), 0, 0, t.fraction(6)}, 8
	case format&^2 == uniformScale:
		m = affine{t.fraction(4), 0, 0, t.fraction(4)}
	case format&^2 == rotate:
		sin, cos := math.Sincos(float64(t.fraction(4)) * math.Pi)
		m = affine{float32(cos), float32(sin), float32(-sin), float32(cos)}
	default:
		return affine{1, 0, 0, 1}
	}
	if format&2 != 0 {
		c := Point{t.i16(centre), t.i16(centre + 2)}
		moved := m.apply(c)
		m[4], m[5] = c.X-moved.X, c.Y-moved.Y
	}
	return m
}

func (p *layerPainter) gradient(t table, radial bool, m affine, mask *image.Alpha) {
	area := mask.Rect.Intersect(p.picture.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			q := m.undo(Point{float32(x) + .5, float32(y) + .5})
			var along float32
			if radial {
				distance := float32(math.Hypot(float64(q.X-t.i16(10)), float64(q.Y-t.i16(12))))
				along = (distance - float32(t.u16(8))) / float32(t.u16(14)-t.u16(8))
			} else { // colours are even along the line from the first point to the third
				across := func(x, y float32) float32 {
					return (x-t.i16(4))*(t.i16(14)-t.i16(6)) - (y-t.i16(6))*(t.i16(12)-t.i16(4))
				}
				along = across(q.X, q.Y) / across(t.i16(8), t.i16(10))
			}
			dot := &image.Alpha{Pix: mask.Pix[mask.PixOffset(x, y):], Rect: image.Rect(x, y, x+1, y+1)}
			blend(p.picture, dot, image.Point{}, p.colorAlong(t.child(1), along))
		}
	}
}

func (p *layerPainter) colorAlong(line table, along float32) color.NRGBA {
	before, after := line.from(3), line.from(3)
	for i := 1; i < line.u16(1) && after.fraction(0) < along; i++ {
		before, after = after, line.from(3+6*i)
	}
	a, b := p.color(before.u16(2), before.fraction(4)), p.color(after.u16(2), after.fraction(4))
	share := (along - before.fraction(0)) / (after.fraction(0) - before.fraction(0))
	if !(share > 0 && share < 1) {
		return b
	}
	mix := func(x, y uint8) uint8 { return uint8(float32(x) + share*(float32(y)-float32(x))) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: mix(a.A, b.A)}
}

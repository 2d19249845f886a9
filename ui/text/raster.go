package text

import (
	"image"
	"image/color"
)

// phases is the number of places within a pixel at which a glyph can start.
const phases = 4

// sprite is a glyph at one size in pixels, placed about its origin.
type sprite struct {
	mask    *image.Alpha
	picture *image.RGBA // set instead of mask for a colour glyph
}

type spriteKey struct {
	face           uint32
	size           float32
	id             uint16
	phase          uint8
	thicken, slant bool
}

var (
	sprites      = Cache[spriteKey, sprite]{Limit: 2 << 20}
	glyphOutline Path
)

func (g *glyph) sprite(size float32, phase int) sprite {
	key := spriteKey{g.face.id, size, g.id, uint8(phase), g.thicken, g.slant}
	s, ok := sprites.Get(key)
	if ok {
		return s
	}
	const overhead = 160
	if s.picture = g.face.picture(g.id, size); s.picture != nil {
		sprites.Put(key, s, overhead+len(s.picture.Pix))
		return s
	}
	fit := g.face.gridFit(size)
	glyphOutline = g.face.outline(glyphOutline[:0], g.id)
	glyphOutline.transform(func(p Point) Point {
		if g.slant {
			p.X -= p.Y * .2
		}
		return Point{p.X*size + float32(phase)/phases, -fit(-p.Y)}
	})
	s.mask = glyphOutline.fill()
	if g.thicken {
		s.mask = thickened(s.mask, size/24)
	}
	darken(s.mask)
	sprites.Put(key, s, overhead+len(s.mask.Pix))
	return s
}

// gridFit returns the height in pixels for a height in ems. At small sizes it puts the tops of
// small letters and of capitals on whole pixels, which is most of what hinting does for sharpness.
func (f *face) gridFit(size float32) func(float32) float32 {
	low, high := f.xHeight, f.capHeight
	if size > 36 || low <= 0 || high <= low {
		return func(y float32) float32 { return y * size }
	}
	lowPixels := round(low*size + .1)
	highPixels := max(round(high*size+.1), lowPixels+1)
	return func(y float32) float32 {
		switch {
		case y <= 0:
			return y * size
		case y <= low:
			return y / low * lowPixels
		case y <= high:
			return lowPixels + (y-low)/(high-low)*(highPixels-lowPixels)
		}
		return highPixels + (y-high)*size
	}
}

// darken raises partial coverage. Blending in sRGB otherwise makes thin strokes look washed out.
func darken(mask *image.Alpha) {
	for i, a := range mask.Pix {
		mask.Pix[i] = a + uint8(uint32(a)*uint32(255-a)/680)
	}
}

// thickened smears a mask to the right by some pixels.
func thickened(mask *image.Alpha, by float32) *image.Alpha {
	bounds := mask.Rect
	bounds.Max.X += int(by) + 1
	wide := image.NewAlpha(bounds)
	for y := range bounds.Dy() {
		row := wide.Pix[y*wide.Stride:]
		for x, a := range mask.Pix[y*mask.Stride : (y+1)*mask.Stride] {
			for step := range int(by) + 2 {
				row[x+step] = uint8(min(255, float32(row[x+step])+float32(a)*min(1, by+1-float32(step))))
			}
		}
	}
	return wide
}

// blend paints a colour onto dst through a mask that is moved by at.
func blend(dst *image.RGBA, mask *image.Alpha, at image.Point, c color.NRGBA) {
	area := mask.Rect.Add(at).Intersect(dst.Rect)
	r, g, b := uint32(c.R), uint32(c.G), uint32(c.B)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := dst.Pix[dst.PixOffset(area.Min.X, y):]
		for x, coverage := range mask.Pix[mask.PixOffset(area.Min.X-at.X, y-at.Y):][:area.Dx()] {
			if coverage == 0 {
				continue
			}
			a := uint32(coverage) * uint32(c.A) / 255
			p, rest := row[4*x:4*x+4:4*x+4], 255-a
			p[0] = uint8((r*a + uint32(p[0])*rest) / 255)
			p[1] = uint8((g*a + uint32(p[1])*rest) / 255)
			p[2] = uint8((b*a + uint32(p[2])*rest) / 255)
			p[3] = uint8(a + uint32(p[3])*rest/255)
		}
	}
}

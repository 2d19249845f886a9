package text

import (
	"hash/maphash"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/bits"
	"slices"
	"sync"
)

// stamp is one sprite at its place in a line's picture.
type stamp struct {
	sprite
	at    image.Point
	color color.NRGBA
}

// painter gathers the stamps of a line. Its origin is the paragraph's left edge on the baseline.
type painter struct {
	scale  float32
	crop   image.Rectangle
	stamps []stamp
	ink    image.Rectangle
}

var (
	linePainter painter
	keySeed     = maphash.MakeSeed()
)

// PaintLine draws the part of a line that lies in crop, at scale pixels to the unit. The pixel
// (0, 0) is the paragraph's left edge on the line's baseline. The picture is no larger than its ink.
func (p *Paragraph) PaintLine(line int, scale float32, crop image.Rectangle) *image.RGBA {
	l, pt := &p.Lines[line], &linePainter
	*pt = painter{scale: scale, crop: crop, stamps: pt.stamps[:0]}
	p.decorate(l, pt)
	for i := range l.clusters {
		pt.cluster(&l.clusters[i], &p.spans[l.clusters[i].span])
	}
	if l.ellipsis != nil {
		pt.cluster(l.ellipsis, &p.spans[l.ellipsis.span])
	}
	picture := blankPicture(pt.ink.Intersect(crop))
	for _, s := range pt.stamps {
		if s.picture != nil {
			draw.Draw(picture, s.picture.Rect.Add(s.at), s.picture, s.picture.Rect.Min, draw.Over)
		} else {
			blend(picture, s.mask, s.at, s.color)
		}
	}
	return picture
}

// pictures holds unused pictures by the power of two of their capacity.
var pictures [bits.UintSize]sync.Pool

func blankPicture(bounds image.Rectangle) *image.RGBA {
	n := 4 * bounds.Dx() * bounds.Dy()
	class := bits.Len(uint(n))
	picture, ok := pictures[class].Get().(*image.RGBA)
	if !ok {
		picture = &image.RGBA{Pix: make([]byte, 1<<class)}
	}
	picture.Pix, picture.Stride, picture.Rect = picture.Pix[:n], 4*bounds.Dx(), bounds
	clear(picture.Pix)
	return picture
}

// recycle takes back a picture from blankPicture.
func recycle(picture *image.RGBA) { pictures[bits.Len(uint(len(picture.Pix)))].Put(picture) }

func (pt *painter) add(s sprite, at image.Point, c color.NRGBA) {
	if s.picture != nil {
		pt.ink = pt.ink.Union(s.picture.Rect.Add(at))
	} else {
		pt.ink = pt.ink.Union(s.mask.Rect.Add(at))
	}
	pt.stamps = append(pt.stamps, stamp{s, at, c})
}

func (pt *painter) cluster(c *cluster, span *Span) {
	style := &span.Style
	x, size := c.x*pt.scale, style.Size*pt.scale
	if c.flags&isSpace != 0 || x-size > float32(pt.crop.Max.X) || x+c.advance*pt.scale+size < float32(pt.crop.Min.X) {
		return
	}
	if c.flags&isPadded != 0 {
		x += style.Padding * pt.scale
	}
	if c.shape == nil {
		pt.drawing(span.Drawing, x, style.Color)
		return
	}
	for i := range c.shape.glyphs {
		g := &c.shape.glyphs[i]
		steps := pixel((x + g.x*size) * phases)
		if c.shape.advance > .9 && g.face.kerning == nil { // ideographs are many, and sharper on whole pixels
			steps = pixel(x+g.x*size) * phases
		}
		phase := steps & (phases - 1)
		pt.add(g.sprite(size, phase), image.Pt((steps-phase)/phases, pixel(g.y*size-style.Rise*pt.scale)), style.Color)
	}
}

func (pt *painter) drawing(d *Drawing, x float32, c color.NRGBA) {
	for _, outline := range d.Outlines {
		glyphOutline = glyphOutline[:0].Add(outline, Point{X: x}, pt.scale, pt.scale)
		b := glyphOutline.Bounds()
		if image.Rect(int(b.X)-1, int(b.Y)-1, int(b.X+b.W)+1, int(b.Y+b.H)+1).Overlaps(pt.crop) {
			mask := glyphOutline.fill()
			darken(mask)
			pt.add(sprite{mask: mask}, image.Point{}, c)
		}
	}
	for _, rule := range d.Rules {
		rule.X += x / pt.scale
		pt.bar(rule, 0, c)
	}
}

func (pt *painter) bar(r Rect, radius float32, c color.NRGBA) {
	corner := image.Pt(pixel(r.X*pt.scale), pixel(r.Y*pt.scale))
	size := image.Pt(max(1, pixel(r.W*pt.scale)), max(1, pixel(r.H*pt.scale)))
	part := image.Rectangle{Max: size}.Intersect(pt.crop.Sub(corner))
	pt.add(sprite{mask: pixelBox{size: size, radius: radius * pt.scale}.mask(part, 0)}, corner, c)
}

// decorate adds the backgrounds, underlines and strikes of a line.
func (p *Paragraph) decorate(l *Line, pt *painter) {
	for rest := l.clusters; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].span == rest[0].span {
			n++
		}
		run, style := rest[:n], &p.spans[rest[0].span].Style
		if rest = rest[n:]; style.Background.A == 0 && !style.Underline && !style.Strike {
			continue
		}
		rects := make([]Rect, n)
		for i, c := range run {
			rects[i] = Rect{X: c.x, W: c.advance, H: 1}.Intersect(Rect{X: l.X, W: l.Width, H: 1})
		}
		for _, r := range joinTouching(slices.DeleteFunc(rects, Rect.Empty)) {
			size := style.Size
			if style.Background.A != 0 {
				pt.bar(Rect{r.X, -round(size * 1.1), r.W, round(size * 1.48)}, 4, style.Background)
			}
			if style.Underline {
				pt.bar(Rect{r.X, size * .15, r.W, size / 16}, 0, style.Color)
			}
			if style.Strike {
				pt.bar(Rect{r.X, -size * .33, r.W, size / 16}, 0, style.Color)
			}
		}
	}
}

// lineKey is equal for lines that look the same, so that a picture outlives its paragraph.
func (p *Paragraph) lineKey(l *Line) uint64 {
	if l.key != 0 {
		return l.key
	}
	key := uint64(math.Float32bits(l.Width))
	mix := func(v uint64) { key = (key ^ v ^ key>>29) * 0x9E3779B97F4A7C15 }
	span := int32(-1)
	for _, c := range l.clusters {
		if c.span != span {
			span = c.span
			mix(maphash.Comparable(keySeed, p.spans[span].Style))
			mix(maphash.Comparable(keySeed, p.spans[span].Drawing))
		}
		mix(uint64(math.Float32bits(c.x))<<8 | uint64(c.flags))
		if c.shape != nil {
			for _, g := range c.shape.glyphs {
				mix(uint64(g.face.id)<<16 | uint64(g.id))
			}
		}
	}
	l.key = key | 1
	return l.key
}

package tex

import (
	"math"

	"clawx/assets/fonts"
	"clawx/ui/text"
)

const xHeight = .431

// attach sets scripts at the right of base.
func attach(base atom, above, below *box, s style) (b box) {
	k, small := s.scale(), s.script().scale()
	var up, down float32
	if !base.single {
		up, down = base.height-.386*small, base.depth+.05*small
	}
	if above != nil {
		least := s.pick(.413, .363)
		if s.cramped {
			least = .289 * k
		}
		up = max(up, least, above.depth+xHeight*k/4)
	}
	switch {
	case below == nil:
	case above == nil:
		down = max(down, .15*k, below.height-xHeight*k*.8)
	default:
		down = max(down, .247*k)
		if lack := 4*s.rule() - (up - above.depth + down - below.height); lack > 0 {
			lift := max(0, xHeight*k*.8-(up-above.depth))
			up, down = up+lift, down+lack-lift
		}
	}
	b.put(base.box, 0, 0)
	if above != nil {
		b.put(*above, base.width, up)
	}
	if below != nil {
		b.put(*below, base.width-base.overhang, -down)
	}
	b.width += .05 * k
	return b
}

// stack sets limits above and below base.
func stack(base box, above, below *box, s style) (b box) {
	k, width := s.scale(), base.width
	for _, limit := range []*box{above, below} {
		if limit != nil {
			width = max(width, limit.width)
		}
	}
	b.center(base, width, 0)
	if above != nil {
		b.center(*above, width, base.height+max(.111*k+above.depth, .2*k))
	}
	if below != nil {
		b.center(*below, width, -base.depth-max(.166*k+below.height, .6*k))
	}
	return b
}

func fraction(top, bottom box, ruled bool, s style) (b box) {
	gap := s.pick(.15, .07) + s.rule()/2
	up := max(s.pick(.677, .394), s.axis()+gap+top.depth)
	down := max(s.pick(.686, .345), bottom.height+gap-s.axis())
	width := max(top.width, bottom.width) + .1*s.scale()
	b.center(top, width, up)
	b.center(bottom, width, -down)
	if b.width = width; ruled {
		b.bar(0, s.axis()-s.rule()/2, width, s.rule())
	}
	return b
}

// sized returns the first variant of a glyph that is about as large as wanted, or the largest.
func sized(r rune, s style, enough func(box) bool) (best box) {
	for _, font := range []fonts.File{fonts.TeXMain, fonts.TeXSize1, fonts.TeXSize2, fonts.TeXSize3, fonts.TeXSize4} {
		if b, ok := glyph(font, r, s); ok {
			if best = b; enough(b) {
				break
			}
		}
	}
	return best
}

// delimiter returns a bracket that spans total ems. The rune 0 is an invisible one.
func delimiter(r rune, total float32, s style) box {
	if r == 0 {
		return space(.12 * s.scale())
	}
	b := sized(r, s, func(b box) bool { return b.height+b.depth >= total })
	if has := b.height + b.depth; has < total && has > 0 {
		b = b.stretched(1, total/has)
	}
	return b.onAxis(s)
}

// span is the size of the delimiters for a content.
func span(content box, s style) float32 {
	reach := max(content.height-s.axis(), content.depth+s.axis())
	return max(1.8*reach, 2*reach-.5*s.scale())
}

func fenced(left rune, content box, right rune, s style) box {
	total := span(content, s)
	return row(delimiter(left, total, s), content, delimiter(right, total, s))
}

func root(content, degree box, s style) (b box) {
	top := max(content.height, xHeight*s.scale()) + s.pick(.16, .1) + s.rule()
	total := max(top+content.depth+.05, .9*s.scale())
	sign := sized('√', s, func(b box) bool { return b.height+b.depth >= total*.9 })
	sign = sign.stretched(1, total/(sign.height+sign.depth))
	top += (total - top - content.depth) / 2
	x := max(0, degree.width-.55*sign.width)
	b.put(degree, max(0, .55*sign.width-degree.width), top-.38*total)
	b.put(sign, x, top-sign.height)
	x += sign.width
	b.bar(x, top-s.rule(), content.width+.05, s.rule())
	b.put(content, x, 0)
	return b
}

// accented puts a mark over base. A wide mark is stretched to the width of base.
func accented(base atom, r rune, wide bool, s style) (b box) {
	mark := sized(r, s, func(b box) bool { return !wide || b.width >= base.width })
	ink := mark.outlines[0].Bounds()
	if wide && base.width > 0 {
		mark = mark.stretched(max(base.width, .4)/ink.W, 1)
		ink = mark.outlines[0].Bounds()
	}
	x := base.width/2 - ink.X - ink.W/2
	if base.single && s.font == mathItalic {
		x += .12 * base.height
	}
	b.put(base.box, 0, 0)
	b.put(mark, x, max(base.height, xHeight*s.scale())+.08*s.scale()+mark.depth)
	b.width, b.overhang = base.width, base.overhang
	return b
}

// stroke returns a straight line.
func stroke(from, to text.Point, s style) box {
	dx, dy := to.X-from.X, to.Y-from.Y
	k := s.rule() / 2 / float32(math.Hypot(float64(dx), float64(dy)))
	nx, ny := -dy*k, dx*k
	return inked(text.Polygon(
		text.Point{X: from.X + nx, Y: from.Y + ny}, text.Point{X: to.X + nx, Y: to.Y + ny},
		text.Point{X: to.X - nx, Y: to.Y - ny}, text.Point{X: from.X - nx, Y: from.Y - ny},
	), 0)
}

// braced puts a horizontal brace above or below content.
func braced(content box, above bool, s style) (b box) {
	upright := sized('{', s, func(b box) bool { return b.height+b.depth >= content.width })
	brace := upright.outlines[0].Transposed()
	ink := brace.Bounds()
	thick, flip := .3*s.scale(), float32(1)
	y := -content.height - .1 - thick
	if !above {
		y, flip = content.depth+.1+thick, -1
	}
	scaleX, scaleY := content.width/ink.W, flip*thick/ink.H
	b.put(content, 0, 0)
	b.put(inked(text.Path{}.Add(brace, text.Point{X: -ink.X * scaleX, Y: y - ink.Y*scaleY}, scaleX, scaleY), 0), 0, 0)
	return b
}

// longArrow returns an arrow of at least a width, with its head unstretched.
func longArrow(r rune, width float32, s style) (b box) {
	head := character(r, s).box
	shaft := max(0, width-head.width)
	x, start := shaft, float32(.05)
	if r == '←' {
		x, start = 0, head.width-.2
	}
	b.put(head, x, 0)
	b.put(stroke(text.Point{X: start, Y: -s.axis()}, text.Point{X: start + shaft + .15, Y: -s.axis()}, s), 0, 0)
	b.width = head.width + shaft
	return b
}

func boxed(content box, s style) (b box) {
	pad, t := .3*s.scale(), s.rule()
	width, up, down := content.width+2*pad, content.height+pad, content.depth+pad
	b.put(content, pad, 0)
	b.bar(0, up-t, width, t)
	b.bar(0, -down, width, t)
	b.bar(0, -down, t, up+down)
	b.bar(width-t, -down, t, up+down)
	return b
}

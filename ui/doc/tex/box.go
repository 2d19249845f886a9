package tex

import (
	"strings"

	"clawx/ui/text"
)

// box is typeset material in ems. Its origin is at its left on the baseline.
type box struct {
	width, height, depth float32
	// overhang is the part of width that only the top of a slanted glyph needs.
	overhang float32
	outlines []text.Path
	rules    []text.Rect
}

// put places other with its origin at x and raised by up. It takes other's outlines for its own.
func (b *box) put(other box, x, up float32) {
	for _, outline := range other.outlines {
		b.outlines = append(b.outlines, outline[:0].Add(outline, text.Point{X: x, Y: -up}, 1, 1))
	}
	for _, r := range other.rules {
		b.rules = append(b.rules, text.Rect{X: r.X + x, Y: r.Y - up, W: r.W, H: r.H})
	}
	b.width = max(b.width, x+other.width)
	b.height, b.depth = max(b.height, other.height+up), max(b.depth, other.depth-up)
}

// append puts other at the right. Its width may be negative.
func (b *box) append(other box) {
	width := b.width + other.width
	b.put(other, b.width, 0)
	b.width = width
}

// center puts other in the middle of a width.
func (b *box) center(other box, width, up float32) { b.put(other, (width-other.width)/2, up) }

// bar adds a rule whose lower edge is raised by up.
func (b *box) bar(x, up, width, thickness float32) {
	b.put(box{width: width, height: thickness, rules: []text.Rect{{Y: -thickness, W: width, H: thickness}}}, x, up)
}

func row(boxes ...box) (joined box) {
	for _, b := range boxes {
		joined.append(b)
	}
	return joined
}

func space(width float32) box { return box{width: width} }

// inked returns a box around an outline.
func inked(outline text.Path, width float32) box {
	ink := outline.Bounds()
	return box{width: width, height: -ink.Y, depth: ink.Y + ink.H, outlines: []text.Path{outline}}
}

// stretched returns a box of one glyph, scaled.
func (b box) stretched(x, y float32) box {
	scaled := inked(text.Path{}.Add(b.outlines[0], text.Point{}, x, y), b.width*x)
	scaled.overhang = b.overhang * x
	return scaled
}

// onAxis returns b centred on the axis.
func (b box) onAxis(s style) (centred box) {
	centred.put(b, 0, s.axis()-(b.height-b.depth)/2)
	centred.overhang = b.overhang
	return centred
}

func (b box) drawing(size float32) *text.Drawing {
	d := &text.Drawing{Width: max(0, b.width) * size, Ascent: b.height * size, Descent: b.depth * size}
	for _, outline := range b.outlines {
		d.Outlines = append(d.Outlines, outline[:0].Add(outline, text.Point{}, size, size))
	}
	for _, r := range b.rules {
		d.Rules = append(d.Rules, text.Rect{X: r.X * size, Y: r.Y * size, W: r.W * size, H: r.H * size})
	}
	return d
}

// class decides the space around an atom.
type class uint8

const (
	ordinary class = iota
	operator
	binary
	relation
	opening
	closing
	punctuation
	inner
	glue // explicit space, which the atoms around it ignore
)

type atom struct {
	box
	class  class
	single bool // one character, whose scripts go by the baseline and not by its size
	limits bool // its scripts go above and below
	end    int  // in the source
}

// spacing gives the space between two classes: thin, medium or thick. Capitals hold in scripts too.
var spacing = [...]string{
	ordinary:    "-Tmk---t",
	operator:    "TT-k---t",
	binary:      "mm--m--m",
	relation:    "kk--k--k",
	opening:     "--------",
	closing:     "-Tmk---t",
	punctuation: "tt-ttttt",
	inner:       "tTmkt-tt",
}

// spaced widens each atom by the space that follows it.
func spaced(atoms []atom, s style) []atom {
	var solid []*atom
	for i := range atoms {
		if atoms[i].class != glue {
			solid = append(solid, &atoms[i])
		}
	}
	for i, a := range solid { // a sign with nothing to join is no operation
		if a.class == binary && (i == 0 || i == len(solid)-1 ||
			solid[i-1].class != ordinary && solid[i-1].class != closing && solid[i-1].class != inner ||
			solid[i+1].class == relation || solid[i+1].class == closing || solid[i+1].class == punctuation) {
			a.class = ordinary
		}
	}
	for i := 1; i < len(solid); i++ {
		if kind := spacing[solid[i-1].class][solid[i].class]; kind == 'T' || s.level == 0 {
			solid[i-1].width += float32(strings.IndexByte("-..tmk", kind|0x20)) / 18 * s.scale()
		}
	}
	return atoms
}

func pack(atoms []atom, s style) (packed box) {
	for _, a := range spaced(atoms, s) {
		packed.append(a.box)
	}
	return packed
}

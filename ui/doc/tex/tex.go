// Package tex typesets TeX math with the KaTeX fonts, by the rules of The TeXbook's appendix G.
// Use it on the ui goroutine only.
package tex

import (
	"errors"
	"fmt"

	"clawx/ui/text"
)

// Formulas past these limits are refused.
const (
	maxLength = 8 << 10
	maxDepth  = 40
	maxExtent = 400 // ems
)

// ErrUnsupported is the cause of every refusal.
var ErrUnsupported = errors.New("unsupported TeX")

// Piece is a part of a formula after which a line may break.
type Piece struct {
	// End is where the piece's source ends.
	End     int
	Drawing *text.Drawing
}

// Typeset sets a formula at a font size, for a line of text or for display on its own.
func Typeset(source string, size float32, display bool) ([]Piece, error) {
	if len(source) > maxLength {
		return nil, fmt.Errorf("%w: longer than %d bytes", ErrUnsupported, maxLength)
	}
	p, s := &parser{source: source}, style{display: display}
	atoms := p.list(s)
	if next := p.peek(); next == `\\` || next == "&" {
		p.at = 0
		whole := p.grid(s, environments()["gathered"])
		atoms = []atom{{box: whole, end: len(source)}}
	}
	if next := p.peek(); next != "" {
		p.fail("stray " + next)
	}
	if len(atoms) == 0 {
		p.fail("empty")
	}
	var pieces []Piece
	var piece box
	for i, a := range spaced(atoms, s) {
		if piece.append(a.box); max(piece.width, piece.height, piece.depth) > maxExtent {
			p.fail("too large")
		}
		if i == len(atoms)-1 {
			pieces = append(pieces, Piece{len(source), piece.drawing(size)})
		} else if (a.class == relation || a.class == binary) && piece.width > 3 && a.end < len(source) {
			pieces, piece = append(pieces, Piece{a.end, piece.drawing(size)}), box{}
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return pieces, nil
}

// style is the size and alphabet in force.
type style struct {
	display bool
	level   int // of scripts: 0, 1 or 2
	cramped bool
	font    alphabet
}

func (s style) scale() float32 { return [...]float32{1, .7, .55}[s.level] }

func (s style) script() style {
	s.display, s.level = false, min(s.level+1, 2)
	return s
}

// fraction returns the style of a numerator.
func (s style) fraction() style {
	if s.display {
		s.display = false
		return s
	}
	return s.script()
}

func (s style) cramp() style {
	s.cramped = true
	return s
}

// axis is the height of a fraction's bar, on which delimiters and large operators are centred.
func (s style) axis() float32 { return .25 * s.scale() }

// rule is the thickness of a bar.
func (s style) rule() float32 { return .045 * s.scale() }

// pick returns a length for display style or for the others.
func (s style) pick(display, other float32) float32 {
	if s.display {
		return display * s.scale()
	}
	return other * s.scale()
}

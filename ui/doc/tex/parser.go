package tex

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// parser sets a formula as it reads it. After a failure it reads nothing more.
type parser struct {
	source    string
	at, depth int
	err       error
}

func (p *parser) fail(what string) {
	if p.err == nil {
		p.err = fmt.Errorf("%w: %s", ErrUnsupported, what)
	}
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// peek returns the next command or character, or "" at the end.
func (p *parser) peek() string {
	rest := strings.TrimLeft(p.source[p.at:], " \t\r\n")
	if p.at = len(p.source) - len(rest); rest == "" || p.err != nil {
		return ""
	}
	_, n := utf8.DecodeRuneInString(rest)
	if rest[0] == '\\' && len(rest) > 1 {
		n = 2
		for isLetter(rest[1]) && n < len(rest) && isLetter(rest[n]) {
			n++
		}
	}
	return rest[:n]
}

func (p *parser) next() string {
	token := p.peek()
	p.at += len(token)
	return token
}

func (p *parser) accept(token string) bool {
	if p.peek() != token {
		return false
	}
	p.at += len(token)
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail("missing " + token)
	}
}

// raw returns the source of the next argument.
func (p *parser) raw() string {
	if !p.accept("{") {
		return p.next()
	}
	for start, depth := p.at, 1; p.at < len(p.source); p.at++ {
		switch p.source[p.at] {
		case '\\':
			p.at++
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				p.at++
				return p.source[start : p.at-1]
			}
		}
	}
	p.at = len(p.source)
	p.fail("missing }")
	return ""
}

// optional returns the source of an argument in square brackets, if one comes next.
func (p *parser) optional() string {
	if !p.accept("[") {
		return ""
	}
	content, _, closed := strings.Cut(p.source[p.at:], "]")
	if p.at += len(content); closed {
		p.at++
	}
	return content
}

// nested sets a part of the source that has been read already.
func (p *parser) nested(source string, s style) box {
	sub := &parser{source: source, depth: p.depth}
	b := pack(sub.list(s), s)
	if sub.peek() != "" || sub.err != nil {
		p.fail(source)
	}
	return b
}

// list reads atoms up to something that ends a group, a cell or the formula.
func (p *parser) list(s style) []atom {
	var atoms []atom
	for {
		switch token := p.peek(); token {
		case "", "}", "&", `\\`, `\end`, `\right`, `\middle`:
			return atoms
		case `\displaystyle`, `\textstyle`, `\scriptstyle`:
			if s.display, s.level = token == `\displaystyle`, 0; p.next() == `\scriptstyle` {
				s.level = 1
			}
		case `\rm`, `\bf`, `\it`, `\cal`:
			s.font = symbols().alphabets[`\math`+p.next()[1:]]
		default:
			a := p.scripts(p.nucleus(s), s)
			a.end = p.at
			atoms = append(atoms, a)
		}
	}
}

// argument reads a group or a single token.
func (p *parser) argument(s style) atom {
	switch token := p.peek(); token {
	case "", "}", "&", "^", "_":
		p.fail("missing argument")
	}
	return p.nucleus(s)
}

func (p *parser) nucleus(s style) atom {
	if p.depth++; p.depth > maxDepth {
		p.fail("nested too deeply")
	}
	defer func() { p.depth-- }()
	switch token := p.peek(); {
	case token == "" || token == "^" || token == "_" || token == "'":
		return atom{}
	case p.accept("{"):
		atoms := p.list(s)
		if p.expect("}"); len(atoms) == 1 && atoms[0].class != punctuation { // 1{,}000 asks for no space
			return atoms[0]
		}
		return atom{box: pack(atoms, s)}
	case token[0] == '\\' || token == "~":
		return p.command(p.next(), s)
	default:
		r, _ := utf8.DecodeRuneInString(p.next())
		return character(r, s)
	}
}

// scripts reads what is written above and below base.
func (p *parser) scripts(base atom, s style) atom {
	var above, below *box
	primed := false
	for {
		switch {
		case p.accept(`\limits`):
			base.limits = true
		case p.accept(`\nolimits`):
			base.limits = false
		case (above == nil || primed) && (p.peek() == "^" || p.peek() == "'"):
			var script box
			if primed = p.next() == "'"; primed {
				script = character('′', s.script()).box
			} else {
				script = p.argument(s.script()).box
			}
			if above == nil {
				above = &box{}
			}
			above.append(script)
		case below == nil && p.accept("_"):
			script := p.argument(s.script().cramp())
			below = &script.box
		case above == nil && below == nil:
			return base
		case base.limits:
			return atom{box: stack(base.box, above, below, s), class: base.class}
		default:
			return atom{box: attach(base, above, below, s), class: base.class}
		}
	}
}

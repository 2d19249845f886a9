package tex

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"clawx/ui/text"
)

// command sets a command and its arguments.
func (p *parser) command(name string, s style) atom {
	table := symbols()
	if r, ok := table.characters[name]; ok {
		return character(r, s)
	}
	if width, ok := table.spaces[name]; ok {
		return atom{box: space(width * s.scale()), class: glue}
	}
	if font, ok := table.alphabets[name]; ok {
		s.font = font
		return p.argument(s)
	}
	if font, ok := table.texts[name]; ok {
		return atom{box: p.words(p.raw(), font, s)}
	}
	if limits, ok := table.functions[name]; ok {
		spelling := strings.NewReplacer("liminf", "lim inf", "limsup", "lim sup", "argm", "arg m").Replace(name[1:])
		return atom{box: p.words(spelling, roman, s), class: operator, limits: limits && s.display}
	}
	if mark, ok := table.accents[name]; ok {
		base := p.argument(s.cramp())
		return atom{box: accented(base, mark, strings.HasPrefix(name, `\wide`), s), single: base.single}
	}
	if class, ok := table.classes[name]; ok {
		return atom{box: p.argument(s).box, class: class, limits: class == operator && s.display}
	}
	for _, set := range []func(string, style) (atom, bool){p.structure, p.decoration, p.notation} {
		if a, ok := set(name, s); ok {
			return a
		}
	}
	p.fail(name)
	return atom{}
}

// structure sets fractions, roots, delimiters and environments.
func (p *parser) structure(name string, s style) (atom, bool) {
	switch name {
	case `\frac`, `\dfrac`, `\tfrac`, `\cfrac`, `\binom`, `\dbinom`, `\tbinom`:
		if kind := name[1]; kind == 'd' || kind == 'c' || kind == 't' {
			s.display, s.level = kind != 't', 0
		}
		top, bottom := p.argument(s.fraction()).box, p.argument(s.fraction().cramp()).box
		if strings.HasSuffix(name, "binom") {
			return atom{box: fenced('(', fraction(top, bottom, false, s), ')', s)}, true
		}
		return atom{box: row(delimiter(0, 0, s), fraction(top, bottom, true, s), delimiter(0, 0, s))}, true
	case `\sqrt`:
		degree := p.nested(p.optional(), s.script().script())
		return atom{box: root(p.argument(s.cramp()).box, degree, s)}, true
	case `\left`:
		return p.leftRight(s), true
	case `\begin`:
		return atom{box: p.environment(s), class: inner}, true
	case `\substack`:
		p.expect("{")
		defer p.expect("}")
		return atom{box: p.grid(s, environment{columns: "c", pitch: .9})}, true
	}
	size := slices.Index([]string{`\big`, `\Big`, `\bigg`, `\Bigg`}, strings.TrimRight(name, "lrm"))
	if size < 0 {
		return atom{}, false
	}
	class := map[byte]class{'l': opening, 'r': closing, 'm': relation}[name[len(name)-1]]
	return atom{box: delimiter(p.delimiter(), (1.15+.6*float32(size))*s.scale(), s), class: class}, true
}

func (p *parser) delimiter() rune {
	token := p.next()
	r, ok := symbols().characters[token]
	if !ok {
		r, _ = utf8.DecodeRuneInString(token)
	}
	switch r {
	case '.':
		return 0
	case '‖':
		return '∥'
	case '<':
		return '⟨'
	case '>':
		return '⟩'
	}
	if !strings.ContainsRune(`()[]{}|∣∥⟨⟩⌊⌋⌈⌉/↑↓`, r) && token != `\backslash` {
		p.fail("delimiter " + token)
		return 0
	}
	return r
}

func (p *parser) leftRight(s style) atom {
	marks := []rune{p.delimiter()}
	var parts []box
	var extent box
	for more := true; more; {
		part := pack(p.list(s), s)
		extent.height, extent.depth = max(extent.height, part.height), max(extent.depth, part.depth)
		if more = p.accept(`\middle`); !more {
			p.expect(`\right`)
		}
		parts, marks = append(parts, part), append(marks, p.delimiter())
	}
	b := delimiter(marks[0], span(extent, s), s)
	for i, part := range parts {
		b = row(b, part, delimiter(marks[i+1], span(extent, s), s))
	}
	return atom{box: b, class: inner}
}

// decoration sets what is drawn over, under or around its argument.
func (p *parser) decoration(name string, s style) (atom, bool) {
	var a atom
	switch name {
	case `\overline`:
		a.box = p.argument(s.cramp()).box
		a.bar(0, a.height+3*s.rule(), a.width, s.rule())
	case `\underline`:
		a.box = p.argument(s).box
		a.bar(0, -a.depth-4*s.rule(), a.width, s.rule())
	case `\overrightarrow`, `\overleftarrow`:
		a.box = p.argument(s).box
		arrow := longArrow(symbols().characters[`\`+name[len(`\over`):]], a.width, s.script())
		a.center(arrow, a.width, a.height+.05)
	case `\xrightarrow`, `\xleftarrow`:
		below := p.nested(p.optional(), s.script())
		above := p.argument(s.script()).box
		arrow := longArrow(symbols().characters[`\`+name[len(`\x`):]], max(above.width, below.width)+.7, s)
		arrow.height = s.axis() + .1
		a = atom{box: stack(arrow, &above, &below, s), class: relation}
	case `\overbrace`, `\underbrace`:
		a = atom{box: braced(p.argument(s).box, name == `\overbrace`, s), limits: true}
	case `\overset`, `\stackrel`, `\underset`:
		script, base := p.argument(s.script()).box, p.argument(s)
		if a.class = base.class; name == `\underset` {
			a.box = stack(base.box, nil, &script, s)
		} else {
			a.box = stack(base.box, &script, nil, s)
		}
	case `\boxed`:
		a.box = boxed(p.argument(s).box, s)
	case `\cancel`:
		a.box = p.argument(s).box
		a.put(stroke(text.Point{Y: a.depth + .1}, text.Point{X: a.width, Y: -a.height - .1}, s), 0, 0)
	case `\not`:
		a = negated(p.argument(s), s)
	case `\phantom`:
		hidden := p.argument(s)
		a.box = box{width: hidden.width, height: hidden.height, depth: hidden.depth}
	default:
		return a, false
	}
	return a, true
}

// notation sets named operators and the like, and passes over what only matters on paper.
func (p *parser) notation(name string, s style) (atom, bool) {
	switch name {
	case `\operatorname`:
		limits := p.accept("*")
		s.font = roman
		return atom{box: p.argument(s).box, class: operator, limits: limits && s.display}, true
	case `\bmod`, `\mod`:
		return atom{box: row(space(.1), p.words("mod", roman, s), space(.1)), class: binary}, true
	case `\pmod`:
		return atom{box: row(space(.45), p.words("(mod ", roman, s), p.argument(s).box, character(')', s).box)}, true
	case `\tag`:
		return atom{box: row(space(2), p.words("("+p.raw()+")", roman, s))}, true
	case `\textcolor`:
		p.raw()
		return p.argument(s), true
	case `\hspace`:
		return atom{box: space(length(p.raw())), class: glue}, true
	case `\color`, `\label`:
		p.raw()
		return atom{class: glue}, true
	}
	return atom{}, false
}

// length returns a TeX length in ems, or 0 if it cannot be read.
func length(s string) float32 {
	s = strings.TrimSpace(s)
	number := strings.TrimRight(s, "abcdefghijklmnopqrstuvwxyz")
	value, _ := strconv.ParseFloat(strings.TrimSpace(number), 32)
	unit := map[string]float64{"em": 1, "ex": xHeight, "pt": .1, "mm": .285, "cm": 2.85, "in": 7.2}[s[len(number):]]
	if ems := value * unit; ems > -20 && ems < 20 {
		return float32(ems)
	}
	return 0
}

// words sets text, in which dollar signs enclose math again.
func (p *parser) words(source string, font alphabet, s style) (b box) {
	s.font = font
	for source != "" {
		r, n := utf8.DecodeRuneInString(source)
		switch rest := source[n:]; {
		case r == '$' && strings.Contains(rest, "$"):
			formula, _, _ := strings.Cut(rest, "$")
			b.append(p.nested(formula, style{level: s.level}))
			n += len(formula) + 1
		case r == '{' || r == '}':
		case r == '\\' && rest != "" && isLetter(rest[0]):
			p.fail("command in text")
		case r == '\\' && rest != "" && strings.Contains(",;: ", rest[:1]):
			b.append(space(.25 * s.scale()))
			n++
		case r == '\\' && rest != "":
			r, size := utf8.DecodeRuneInString(rest)
			b.append(letter(r, s))
			n += size
		case r == ' ' || r == '~' || r == '\n':
			b.append(space(.28 * s.scale()))
		default:
			b.append(letter(r, s))
		}
		source = source[n:]
	}
	return b
}

package tex

import (
	"strings"
	"sync"
)

// environment describes a \begin … \end table.
type environment struct {
	// columns holds l, c or r for each column, and | for a rule. It repeats as needed.
	columns     string
	left, right rune
	gap, pitch  float32 // between columns, and the least between baselines
	display     bool
	// paired is for equations: a column and the next meet at a relation, with no gap.
	paired bool
}

var environments = sync.OnceValue(func() map[string]environment {
	matrix := func(left, right rune) environment {
		return environment{columns: "c", left: left, right: right, gap: 1, pitch: 1.2}
	}
	aligned := environment{columns: "rl", gap: 2, pitch: 1.5, display: true, paired: true}
	gathered := environment{columns: "c", gap: 1, pitch: 1.5, display: true}
	return map[string]environment{
		"matrix": matrix(0, 0), "smallmatrix": matrix(0, 0), "array": matrix(0, 0),
		"pmatrix": matrix('(', ')'), "bmatrix": matrix('[', ']'), "Bmatrix": matrix('{', '}'),
		"vmatrix": matrix('∣', '∣'), "Vmatrix": matrix('∥', '∥'),
		"cases":   {columns: "l", left: '{', gap: 1, pitch: 1.44},
		"dcases":  {columns: "l", left: '{', gap: 1, pitch: 1.5, display: true},
		"rcases":  {columns: "l", right: '}', gap: 1, pitch: 1.44},
		"aligned": aligned, "align": aligned, "split": aligned, "alignat": aligned, "alignedat": aligned,
		"gathered": gathered, "gather": gathered, "equation": gathered, "multline": gathered,
	}
})

func (p *parser) environment(s style) box {
	name := p.raw()
	e, ok := environments()[strings.TrimSuffix(name, "*")]
	switch {
	case !ok:
		p.fail("environment " + name)
		return box{}
	case name == "array":
		if e.columns = strings.ReplaceAll(p.raw(), " ", ""); strings.Trim(e.columns, "lcr|") != "" || strings.Trim(e.columns, "|") == "" {
			p.fail("columns " + e.columns)
			return box{}
		}
	case name == "smallmatrix":
		s = s.script()
	case strings.Contains(name, "at") && e.paired:
		p.raw()
	}
	s.display = e.display
	b := p.grid(s, e)
	if p.expect(`\end`); p.raw() != name {
		p.fail("end of " + name)
	}
	if e.left == 0 && e.right == 0 {
		return b
	}
	return fenced(e.left, row(space(.1), b, space(.1)), e.right, s)
}

type gridRow struct {
	cells  []box
	ruled  bool    // above
	gap    float32 // added below
	extent box
}

func (p *parser) gridRows(s style, e environment) (rows []gridRow) {
	for more := true; more; {
		r := gridRow{extent: box{height: .7 * e.pitch * s.scale(), depth: .3 * e.pitch * s.scale()}}
		for p.accept(`\hline`) {
			r.ruled = true
		}
		if next := p.peek(); len(rows) > 0 && (next == `\end` || next == "" || next == "}") {
			return append(rows, gridRow{ruled: r.ruled})
		}
		for cell := true; cell; cell = p.accept("&") {
			atoms := p.list(s)
			if e.paired && len(r.cells)%2 == 1 {
				atoms = append([]atom{{}}, atoms...)
			}
			b := pack(atoms, s)
			r.cells = append(r.cells, b)
			r.extent.height, r.extent.depth = max(r.extent.height, b.height+.1), max(r.extent.depth, b.depth+.1)
		}
		if more = p.accept(`\\`); more && strings.HasPrefix(p.source[p.at:], "[") {
			r.gap = length(p.optional())
		}
		rows = append(rows, r)
	}
	return rows
}

// grid reads rows of cells and centres them on the axis.
func (p *parser) grid(s style, e environment) (b box) {
	rows := p.gridRows(s, e)
	var widths []float32
	for _, r := range rows {
		for i, cell := range r.cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], cell.width)
		}
	}
	lefts, rules, width := e.place(widths, s)
	alignments := strings.ReplaceAll(e.columns, "|", "")
	var y float32
	for _, r := range rows {
		if r.ruled {
			b.bar(0, -y, width, s.rule())
		}
		y += r.extent.height
		for i, cell := range r.cells {
			share := float32(strings.IndexByte("lcr", alignments[i%len(alignments)])) / 2
			b.put(cell, lefts[i]+(widths[i]-cell.width)*share, -y)
		}
		y += r.extent.depth + r.gap
	}
	for _, x := range rules {
		b.bar(x, -y, s.rule(), y)
	}
	b.width, b.height, b.depth = width, 0, y
	return b.onAxis(s)
}

// place returns where the columns start, where the rules between them go, and the whole width.
func (e environment) place(widths []float32, s style) (lefts, rules []float32, x float32) {
	half, spec := e.gap*s.scale()/2, e.columns
	for i := 0; i <= len(widths); i++ {
		ruled := strings.HasPrefix(spec, "|")
		spec = strings.TrimLeft(spec, "|")
		gap := ruled || i > 0 && i < len(widths) && (!e.paired || i%2 == 0)
		if gap && i > 0 {
			x += half
		}
		if ruled {
			rules = append(rules, x)
		}
		if i == len(widths) {
			break
		}
		if gap {
			x += half
		}
		lefts, x, spec = append(lefts, x), x+widths[i], spec[min(1, len(spec)):]
	}
	return lefts, rules, x
}

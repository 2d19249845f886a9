package export

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clawx/ui/doc"
	"clawx/ui/doc/highlight"
	"clawx/ui/doc/markdown"
)

// markdown writes a reply from the blocks that the window shows, so that both read it alike.
func (p *page) markdown(source string) {
	var open []markdown.Container
	closeTo := func(depth int) {
		for _, c := range slices.Backward(open[depth:]) {
			p.put([...]string{markdown.Quote: "</blockquote>", markdown.Bulleted: "</li></ul>", markdown.Numbered: "</li></ol>"}[c.Kind])
		}
		open = open[:depth]
	}
	for _, block := range new(markdown.Stream).Read(source, false) {
		kept := 0
		for kept < min(len(open), len(block.Within)) && !block.Within[kept].First {
			kept++
		}
		closeTo(kept)
		for _, c := range block.Within[kept:] {
			task := [...]string{markdown.TaskOpen: "open", markdown.TaskDone: "done"}[c.Task]
			switch open = append(open, c); c.Kind {
			case markdown.Quote:
				p.put("<blockquote>")
			case markdown.Bulleted:
				p.put(`<ul><li class="%s">`, task)
			case markdown.Numbered:
				p.put(`<ol start="%s"><li class="%s">`, strconv.Itoa(c.Number), task)
			}
		}
		p.block(block)
	}
	closeTo(0)
}

func (p *page) block(block *markdown.Block) {
	switch block.Kind {
	case markdown.Paragraph:
		p.prose("p", "", block.Runs)
	case markdown.Heading:
		p.prose("h"+strconv.Itoa(block.Level), "", block.Runs)
	case markdown.Code:
		p.code(block)
	case markdown.Table:
		p.table(block)
	case markdown.Math:
		p.put(`<div class="math">`)
		p.formula("$$" + block.Text + "$$")
		p.put("</div>")
	case markdown.Image: // named and not fetched, as in the window
		p.prose("div", "file", []markdown.Run{{Text: cmp.Or(block.Plain(), block.Text), Link: block.Text}})
	case markdown.Rule:
		p.put("<hr>")
	}
}

func (p *page) code(block *markdown.Block) {
	p.put(`<figure><figcaption>%s</figcaption><pre>`+"\n", block.Language)
	var from int32
	for _, token := range highlight.Tokens(nil, block.Language, block.Text) {
		end := min(token.End, int32(len(block.Text)))
		p.put(`<span class="t%s">%s</span>`, strconv.Itoa(int(token.Class)), block.Text[from:end])
		from = end
	}
	p.put("%s</pre></figure>", block.Text[from:])
}

func (p *page) table(block *markdown.Block) {
	p.put(`<div class="wide"><table>`)
	tag := "th"
	for _, row := range block.Rows {
		p.put("<tr>")
		for i, cell := range row[:min(len(row), len(block.Columns))] {
			p.prose(tag, [...]string{markdown.AlignCenter: "center", markdown.AlignRight: "right"}[block.Columns[i]], cell)
		}
		tag = "td"
	}
	p.put("</table></div>")
}

func (p *page) prose(tag, class string, runs []markdown.Run) {
	p.put(`<%s dir="auto" class="%s">`, tag, class)
	for _, run := range runs {
		closing := ""
		if doc.IsWeb(run.Link) {
			p.put(`<a rel="noreferrer" href="%s">`, run.Link)
			closing = "</a>"
		}
		for i, name := range []string{"strong", "em", "s", "code"} { // in the order of the formats
			if run.Format&(markdown.Strong<<i) != 0 {
				p.put("<%s>", name)
				closing = "</" + name + ">" + closing
			}
		}
		if run.Format&markdown.Formula != 0 {
			p.formula(run.Text)
		} else {
			p.put("%s", run.Text)
		}
		p.put(closing)
	}
	p.put("</%s>", tag)
}

// formula draws TeX that is given with its delimiters, or writes its source if it is not supported.
func (p *page) formula(formula string) {
	source := markdown.TeX(formula)
	drawings := p.Formula(source, strings.HasPrefix(formula, "$$") || strings.HasPrefix(formula, `\[`))
	if drawings == nil {
		p.put("%s", formula)
		return
	}
	p.put(`<span role="img" aria-label="%s">`, source)
	for _, d := range drawings {
		fmt.Fprintf(p, `<svg width="%.2f" height="%.2f" style="vertical-align:%.2fpx"><g transform="translate(0 %.2f)">`, d.Width, d.Ascent+d.Descent, -d.Descent, d.Ascent)
		for _, outline := range d.Outlines {
			p.put(`<path d="%s"/>`, outline.SVG())
		}
		for _, r := range d.Rules {
			fmt.Fprintf(p, `<rect x="%.2f" y="%.2f" width="%.2f" height="%.2f"/>`, r.X, r.Y, r.W, r.H)
		}
		p.put("</g></svg>")
	}
	p.put("</span>")
}

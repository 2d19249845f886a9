package doc

import (
	"slices"

	"fyne.io/fyne/v2"

	"clawx/ui/doc/markdown"
	"clawx/ui/i18n"
	"clawx/ui/text"
	"clawx/ui/theme"
)

const (
	cellPaddingX = 12
	cellPaddingY = 7
	// Column widths come from this many rows, so that a long table opens at once and stays still.
	measuredRows = 60
	// A column wraps its text down to this width before the table scrolls.
	comfortable = 120
	widestWord  = 400
)

// columns is the widths that a table's columns would like, and the least they can do with.
type columns struct{ wanted, least []float32 }

func tableRows(table *markdown.Block, join string, add addRow) {
	measured := &columns{}
	for i := range table.Rows {
		add(36, join, func(b *Builder, r *blockRow) { buildTableRow(b, r, measured, i) })
		join = "\n"
	}
}

func (r *blockRow) cell(row, column int) inline {
	style := r.body()
	if style.LineHeight -= 2; row == 0 {
		style.Weight = text.Semibold
	}
	align := [...]text.Align{text.Start, text.Left, text.Center, text.Right}[r.block.Columns[column]]
	return layOutRuns(r.block.Rows[row][column], style, text.Options{Align: align, Language: r.slot.language})
}

func (c *columns) measure(r *blockRow) {
	count := len(r.block.Columns)
	c.wanted, c.least = make([]float32, count), make([]float32, count)
	for row := range min(len(r.block.Rows), measuredRows) {
		for i := range count {
			p := r.cell(row, i)
			width := p.Size().Width
			c.wanted[i] = max(c.wanted[i], width, 8)
			if width > c.least[i] {
				c.least[i] = max(c.least[i], min(width, comfortable), min(p.WidestWord(), widestWord), 8)
			}
		}
	}
}

// fit shares a width out. Each column gets its least, one that wants no more than an equal share
// gets that too if it can, and the rest goes by how much more the others want.
func (c *columns) fit(width float32) (widths []float32, total float32) {
	const chrome = 2*cellPaddingX + 1
	room := width - 1 - float32(len(c.wanted))*chrome
	widths = slices.Clone(c.least)
	spare, lacking := room, float32(0)
	for _, least := range c.least {
		spare -= least
	}
	lack := func(i int) float32 { return max(0, min(c.wanted[i], 2*width)-widths[i]) }
	for i := range widths {
		switch {
		case spare < 0: // it scrolls anyway, so there is no call to squeeze
			widths[i] = max(widths[i], min(c.wanted[i], 2*comfortable))
		case c.wanted[i] <= room/float32(len(widths)) && lack(i) <= spare:
			spare, widths[i] = spare-lack(i), widths[i]+lack(i)
		}
		lacking += lack(i)
	}
	share := max(0, min(1, spare/max(1, lacking)))
	total = 1
	for i := range widths {
		widths[i] = float32(int(widths[i]+share*lack(i))) + chrome
		total += widths[i]
	}
	return widths, total
}

func buildTableRow(b *Builder, r *blockRow, measured *columns, row int) {
	if measured.wanted == nil {
		measured.measure(r)
	}
	widths, total := measured.fit(b.Width())
	cells := make([]inline, len(widths))
	var height float32
	for i := range cells {
		cells[i] = r.cell(row, i)
		cells[i].SetWidth(widths[i] - 2*cellPaddingX - 1)
		height = max(height, cells[i].Size().Height+2*cellPaddingY+1)
	}
	last := row == len(r.block.Rows)-1
	if b.Y = height; last {
		b.Y++
		if total > b.Width() {
			b.Y += barWidth - 2
		}
	}
	colors := theme.Colors()
	line := text.Box{Fill: colors.Divider}
	area := text.Rect{X: b.Left, W: b.Width(), H: b.Y}
	b.Scroll(Scroller{i18n.T("doc.table"), area, fyne.NewSize(total, b.Y), &r.slot.offset}, func() {
		if row == 0 {
			b.Box(text.Rect{X: b.Left, W: total, H: height}, text.Box{Fill: colors.Hover})
		}
		if b.Box(text.Rect{X: b.Left, W: total, H: 1}, line); last {
			b.Box(text.Rect{X: b.Left, Y: height, W: total, H: 1}, line)
		}
		x := b.Left
		for i, cell := range cells {
			b.Box(text.Rect{X: x, W: 1, H: height}, line)
			piece := cell.add(b, fyne.NewPos(x+1+cellPaddingX, 1+cellPaddingY))
			piece.Join, piece.Zone = "\t", text.Rect{X: x, W: widths[i], H: height}
			x += widths[i]
		}
		b.Box(text.Rect{X: x, W: 1, H: height}, line)
	})
}

package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"clawx/host/api"
)

const maxColumns = 128

// arrange sets the items of a flex box or a grid side by side.
func (r *reader) arrange(parent *html.Node, s *style, b *api.Block) {
	var shares []float32
	for n := range parent.ChildNodes() {
		l, share := &lines{style: s, spaced: true}, float32(0)
		if n.Type == html.ElementNode && n.Data != "img" && n.Data != "svg" {
			if item := r.sheet.styleOf(n, s); item.display() != "none" {
				share, _, _ = number(clockwise(strings.Fields(cmp.Or(item.other["flex"], item.other["flex-grow"])))[0])
				l.blocks = append(l.blocks, r.block(n, item))
			}
		} else {
			r.add(n, s, l)
		}
		if l.endLine(); len(l.blocks) > 0 {
			b.Blocks, shares = append(b.Blocks, l.blocks[0]), append(shares, max(0, share))
		}
	}
	b.Gap = max(0, s.length(clockwise(strings.Fields(cmp.Or(s.other["gap"], s.other["grid-gap"], s.other["column-gap"])))[0], 0))
	grid := strings.HasSuffix(s.display(), "grid")
	if grid {
		b.Columns, b.Wrap = s.tracks()
	}
	switch centred := s.other["justify-content"] == "center"; {
	case grid && len(b.Columns) > 1:
	case grid || strings.HasPrefix(s.other["flex-direction"], "column") || len(b.Blocks) < 2:
		b.Columns, b.Wrap = nil, 0
		for i := range b.Blocks {
			if item := &b.Blocks[i]; centred || s.other["align-items"] == "center" && len(b.Blocks) > 1 {
				item.Place, item.Fit = api.AlignCenter, item.Width == 0
			}
			b.Blocks[i].Margin[api.Top] += b.Gap * float32(min(i, 1))
		}
	case s.other["flex-wrap"] == "wrap" && slices.Max(shares) > 0 || len(b.Blocks) > 12:
		b.Columns, b.Wrap = slices.Repeat([]float32{1}, min(len(b.Blocks), 12)), 140
	default:
		s.row(b, shares)
	}
}

// row makes the items of a flex box the cells of one row.
func (s *style) row(b *api.Block, shares []float32) {
	row, justify := api.Block{Columns: shares, Gap: b.Gap, Rows: [][]api.Cell{nil}}, s.other["justify-content"]
	for i, item := range b.Blocks {
		cell := api.Cell{Column: i, Block: api.Block{Blocks: []api.Block{item}}, Anchor: map[string]api.Align{"center": api.AlignCenter}[s.other["align-items"]]}
		if item.Margin == [4]float32{} && cell.Anchor == api.AlignStart && item.Width == 0 { // it stretches
			cell.Block = item
		} else if justify == "space-between" && i == len(b.Blocks)-1 {
			cell.Blocks[0].Fit, cell.Blocks[0].Place = true, api.AlignEnd
		}
		row.Rows[0] = append(row.Rows[0], cell)
	}
	row.Fit = slices.Max(shares) == 0 && !strings.HasPrefix(justify, "space")
	row.Place = map[string]api.Align{"center": api.AlignCenter, "flex-end": api.AlignEnd, "end": api.AlignEnd}[justify]
	b.Blocks = []api.Block{row}
}

// tracks returns the columns of a grid, and the least width of one.
func (s *style) tracks() (columns []float32, least float32) {
	least = 96
	for _, track := range split(s.other["grid-template-columns"], " ") {
		count := 1
		if inside, ok := strings.CutPrefix(track, "repeat("); ok {
			times, each, _ := strings.Cut(inside, ",")
			if count, _ = strconv.Atoi(times); count <= 0 {
				smallest, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(each), "minmax("), ",")
				count, least = 12, cmp.Or(s.length(smallest, viewWidth), 200)
			}
		}
		share := s.length(track, viewWidth) / (viewWidth / 2)
		if n, unit, _ := number(track); unit == "fr" {
			share = n
		}
		columns = append(columns, slices.Repeat([]float32{cmp.Or(max(0, share), 1)}, min(count, 12))...)
	}
	return columns, max(1, least)
}

func (r *reader) table(n *html.Node, s *style) api.Block {
	table, captions := s.box, []api.Block(nil)
	table.Fit = s.other["width"] == ""
	busy := map[int]int{} // the row from which each column is free again
	var visit func(parent *html.Node, around *style)
	visit = func(parent *html.Node, around *style) {
		for child := range parent.ChildNodes() {
			if child.Type != html.ElementNode {
				continue
			}
			inner := r.sheet.styleOf(child, around)
			switch inner.box.Fill = cmp.Or(inner.box.Fill, around.box.Fill); {
			case inner.display() == "none":
			case child.Data == "caption":
				captions = append(captions, r.block(child, inner))
			case child.Data == "tr":
				r.tableRow(child, inner, &table, busy)
			default:
				visit(child, inner)
			}
		}
	}
	if visit(n, s); len(table.Columns) == 0 {
		table.Rows = nil
	}
	if captions == nil {
		return table
	}
	return api.Block{Blocks: append(captions, table), Fit: table.Fit}
}

func (r *reader) tableRow(tr *html.Node, row *style, table *api.Block, busy map[int]int) {
	var cells []api.Cell
	y, column := len(table.Rows), 0
	for n := range tr.ChildNodes() {
		for busy[column] > y {
			column++
		}
		if n.Data != "td" && n.Data != "th" || n.Type != html.ElementNode || column >= maxColumns {
			continue
		}
		s := r.sheet.styleOf(n, row)
		more := func(name string, limit int) int {
			span, _ := strconv.Atoi(attr(n, name))
			return min(limit, max(0, span-1))
		}
		cell := api.Cell{Block: r.block(n, s), Column: column, MoreColumns: more("colspan", maxColumns-1-column), MoreRows: more("rowspan", 1000)}
		cell.Fill, cell.Anchor = cmp.Or(cell.Fill, row.box.Fill), map[string]api.Align{"middle": api.AlignCenter, "bottom": api.AlignEnd}[s.other["vertical-align"]]
		if cell.Border[api.Bottom].Width == 0 {
			cell.Border[api.Bottom] = row.box.Border[api.Bottom]
		}
		for range cell.MoreColumns + 1 {
			busy[column], column = y+1+cell.MoreRows, column+1
		}
		cells = append(cells, cell)
	}
	table.Rows, table.Columns = append(table.Rows, cells), append(table.Columns, make([]float32, max(0, column-len(table.Columns)))...)
}

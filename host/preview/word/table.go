package word

import (
	"cmp"
	"slices"
	"strconv"

	"clawx/host/api"
	"clawx/host/preview/ooxml"
)

const maxColumns = 64

// table is a table being read.
type table struct {
	styles, properties ooxml.Chain
	rows, columns      int
}

func (r *reader) table(n *ooxml.Node, around surround) []api.Block {
	named := func(parent *ooxml.Node, name string) []*ooxml.Node {
		return slices.DeleteFunc(unwrapped(parent), func(n *ooxml.Node) bool { return n.Name != name })
	}
	rows := named(n, "tr")
	t := table{styles: r.styles.chain("table", n.Val("tblPr", "tblStyle")), rows: len(rows)}
	t.properties = slices.Concat(ooxml.Chain{n.Child("tblPr")}, t.styles.Child("tblPr"))
	b := api.Block{Place: alignment(t.properties.Any("jc").Val()), Margin: [4]float32{api.Top: 2, api.Bottom: 4}}
	for _, column := range n.Child("tblGrid").All("gridCol") {
		b.Columns = append(b.Columns, max(0, column.Number("w", 0)/twips))
		b.Width += b.Columns[len(b.Columns)-1]
	}
	if t.properties.Any("tblW").Attr("type") == "pct" || b.Width > r.width*.95 || b.Width < 40*float32(len(b.Columns)) && t.properties.Any("tblLayout") == nil {
		b.Width = 0
	}
	t.columns = len(b.Columns)
	// above has the row and the index of the cell that each column could continue.
	above := map[int][2]int{}
	for y, row := range rows {
		column, cells := max(0, row.Child("trPr", "gridBefore").Int("val")), []api.Cell(nil)
		for _, tc := range named(row, "tc") {
			span := max(1, tc.Child("tcPr", "gridSpan").Int("val"))
			if column+span > maxColumns {
				break
			}
			start, merging := above[column]
			if merge := tc.Child("tcPr", "vMerge"); merging && merge != nil && merge.Val() != "restart" {
				cell := &b.Rows[start[0]][start[1]]
				cell.MoreRows, cell.Border[api.Bottom] = y-start[0], r.cell(t, tc, y, column, span, around).Border[api.Bottom]
			} else {
				cell := r.cell(t, tc, y, column, span, around)
				cell.MinHeight = min(1000, row.Child("trPr", "trHeight").Number("val", 0)/twips)
				above[column], cells = [2]int{y, len(cells)}, append(cells, cell)
			}
			column += span
		}
		b.Rows, b.Columns = append(b.Rows, cells), append(b.Columns, make([]float32, max(0, min(column, maxColumns)-len(b.Columns)))...)
	}
	if len(b.Rows) == 0 || len(b.Columns) == 0 {
		return nil
	}
	return []api.Block{b}
}

// conditions returns the parts of the table's style that apply to a cell, the strongest first.
func (t table) conditions(y, x, span int) (chain ooxml.Chain) {
	look := t.properties.Any("tblLook")
	bits, _ := strconv.ParseUint(cmp.Or(look.Val(), "04A0"), 16, 16)
	on := func(name string, bit uint64) bool { return look.Flag(name) || look.Attr(name) == "" && bits&bit != 0 }
	firstRow, firstColumn := on("firstRow", 0x20), on("firstColumn", 0x80)
	band := func(index int, headed bool) string {
		return map[bool]string{true: "band1", false: "band2"}[(index%2 == 0) != headed]
	}
	for _, condition := range []struct {
		name  string
		holds bool
	}{
		{"firstRow", firstRow && y == 0},
		{"lastRow", on("lastRow", 0x40) && y == t.rows-1},
		{"firstCol", firstColumn && x == 0},
		{"lastCol", on("lastColumn", 0x100) && x+span == t.columns},
		{band(y, firstRow) + "Horz", !on("noHBand", 0x200) && (y > 0 || !firstRow)},
		{band(x, firstColumn) + "Vert", !on("noVBand", 0x400) && (x > 0 || !firstColumn)},
	} {
		for _, style := range t.styles {
			for _, part := range style.All("tblStylePr") {
				if condition.holds && part.Attr("type") == condition.name {
					chain = append(chain, part)
				}
			}
		}
	}
	return append(chain, t.styles...)
}

func (r *reader) cell(t table, tc *ooxml.Node, y, x, span int, around surround) api.Cell {
	styles := t.conditions(y, x, span)
	c := slices.Concat(ooxml.Chain{tc.Child("tcPr")}, styles.Child("tcPr"))
	cell := api.Cell{Column: x, MoreColumns: span - 1, Anchor: alignment(c.Any("vAlign").Val())}
	cell.Fill = shading(cmp.Or(c.Any("shd"), t.properties.Any("shd")))
	outer := [4]bool{y == 0, x+span >= t.columns, y == t.rows-1, x == 0}
	for side, names := range sides {
		shared := names
		if !outer[side] {
			shared = []string{[2]string{"insideH", "insideV"}[side%2]}
		}
		styled := [2][]string{names, shared}[side%2] // the sides of a styled row are those of the table
		cell.Border[side] = border(cmp.Or(c[:1].Child("tcBorders").Any(names...), c[1:].Child("tcBorders").Any(styled...), t.properties.Child("tblBorders").Any(shared...)))
		margin := cmp.Or(c.Child("tcMar").Any(names...), t.properties.Child("tblCellMar").Any(names...))
		cell.Padding[side] = min(60, max(2, margin.Number("w", float32(108*(side%2)))/twips))
	}
	cell.Blocks = r.blocks(tc, surround{styles, isDark(cell.Fill, around.dark)})
	return cell
}

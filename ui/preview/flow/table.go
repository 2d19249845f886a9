package flow

import (
	"math"
	"slices"

	"clawx/host/api"
	"clawx/ui/text"
)

// measured is the number of rows or blocks from which widths are taken.
const measured = 60

func sum(values []float32) (total float32) {
	for _, v := range values {
		total += v
	}
	return total
}

func (f *Flow) columnExtents(table *api.Block) (least, most []float32) {
	least, most = make([]float32, len(table.Columns)), make([]float32, len(table.Columns))
	for _, row := range table.Rows[:min(len(table.Rows), measured)] {
		for i := range row {
			low, high := f.extent(&row[i].Block)
			count := float32(row[i].MoreColumns + 1)
			for c := row[i].Column; c <= row[i].Column+row[i].MoreColumns && c < len(least); c++ {
				least[c], most[c] = max(least[c], low/count), max(most[c], high/count)
			}
		}
	}
	return least, most
}

// Columns shares a width among a table's columns. With overflow they may take more, to break no word.
func (f *Flow) Columns(table *api.Block, width float32, overflow bool) []float32 {
	width -= table.Gap * f.Zoom * float32(len(table.Columns)-1)
	widths, weights := make([]float32, len(table.Columns)), table.Columns
	if shares := sum(weights); shares <= 0 || slices.Contains(weights, 0) || overflow {
		least, most := f.columnExtents(table)
		if need := sum(least); need >= width {
			for i := range least {
				if !overflow {
					least[i] *= width / max(1, need)
				}
			}
			return least
		}
		widths, weights = f.wishes(table, least, most, width)
	}
	spare, total := width-sum(widths), max(1e-3, sum(weights))
	for i := range widths {
		widths[i] += spare * weights[i] / total
	}
	return widths
}

// wishes returns what each column gets for sure, and its claim on the rest.
func (f *Flow) wishes(table *api.Block, least, most []float32, width float32) (widths, claims []float32) {
	shares, wanted := sum(table.Columns), slices.Clone(most)
	for i, share := range table.Columns {
		if share > 0 {
			wanted[i] = 0
		}
	}
	if shares <= 0 && sum(most) <= width {
		return most, most
	}
	rest := max(width/3, width-sum(wanted))
	for i, share := range table.Columns {
		if share > 0 {
			wanted[i] = rest * share / shares
		}
		wanted[i] = max(0, min(wanted[i], 2*width)-least[i])
	}
	return least, wanted
}

// Rows lays out rows of a table, from which no cell reaches further, and returns their height.
func (f *Flow) Rows(table *api.Block, rows [][]api.Cell, widths []float32, x, y float32) float32 {
	type placed struct {
		*api.Cell
		text.Rect
		row   int
		items []Item
	}
	gap, heights := table.Gap*f.Zoom, make([]float32, len(rows))
	reach := func(sizes []float32, first, count int) float32 {
		sizes = sizes[min(first, len(sizes)):min(first+count, len(sizes))]
		return sum(sizes) + gap*float32(len(sizes))
	}
	var cells []placed
	for r, row := range rows {
		for i := range row {
			c, inner := placed{Cell: &row[i], row: r}, f.aside()
			c.X, c.W = x+reach(widths, 0, c.Column), reach(widths, c.Column, c.MoreColumns+1)-gap
			if c.H = inner.inside(&c.Block, c.W); c.MoreRows == 0 {
				heights[r] = max(heights[r], c.H)
			}
			if first := slices.IndexFunc(inner.Items, func(item Item) bool { return item.Text != nil }); first >= 0 && i > 0 {
				inner.Items[first].Join = "\t"
			}
			c.items = inner.Items
			cells = append(cells, c)
		}
	}
	for _, c := range cells {
		heights[min(c.row+c.MoreRows, len(rows)-1)] += max(0, c.H+gap-reach(heights, c.row, c.MoreRows+1))
	}
	var tops []float32
	for r, top := 0, y; r < len(rows); r++ {
		tops, top = append(tops, top), top+heights[r]+gap
	}
	for _, c := range cells {
		area := text.Rect{X: c.X, Y: tops[c.row], W: c.W, H: reach(heights, c.row, c.MoreRows+1) - gap}
		spare := area.H - c.H
		if gap == 0 { // neighbours share the line between them
			area.W, area.H = area.W+min(1, ceil(c.Border[api.Right].Width)), area.H+min(1, ceil(c.Border[api.Bottom].Width))
		}
		f.surface(&c.Block, area)
		f.Append(c.items, c.X, area.Y+spare*c.Anchor.Share())
	}
	return reach(heights, 0, len(rows)) - gap
}

func ceil(v float32) float32 { return float32(math.Ceil(float64(v))) }

// grid lays blocks out as the cells of a table.
func (f *Flow) grid(b *api.Block, x, y, width float32) float32 {
	count := max(1, min(len(b.Columns), len(b.Blocks), int((width/f.Zoom+b.Gap)/(b.Wrap+b.Gap))))
	table := &api.Block{Columns: b.Columns[:count], Gap: b.Gap}
	for blocks := range slices.Chunk(b.Blocks, count) {
		row := make([]api.Cell, len(blocks))
		for i, block := range blocks {
			row[i] = api.Cell{Block: block, Column: i}
		}
		table.Rows = append(table.Rows, row)
	}
	return f.Rows(table, table.Rows, f.Columns(table, width, false), x, y)
}

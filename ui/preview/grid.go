package preview

import (
	"cmp"
	"image"
	"image/color"
	"sort"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/doc"
	"clawx/ui/text"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const rowHeight, cellPadding = 26, 8

// grid shows rows of cells under headings that stay in view.
type grid struct {
	pan
	rows  api.Rows
	first int // the number of rows before these
	// lefts has the left of each column, and then the right of the last.
	lefts    []float32
	cursor   image.Point
	onCursor func(place, value string)
	texts    text.Cache[image.Point, *text.Paragraph]
	drawn    []doc.Element
}

func newGrid(onCursor func(place, value string)) *grid {
	g := &grid{onCursor: onCursor}
	g.init(g)
	return g
}

func (g *grid) show(rows api.Rows, first int) {
	g.rows, g.first, g.texts, g.offset.Y = rows, first, text.Cache[image.Point, *text.Paragraph]{Limit: 4000}, 0
	var longest []string
	for y, row := range rows.Cells {
		longest = append(longest, make([]string, max(0, len(row)-len(longest)))...)
		for x, cell := range row {
			if len(cell.Text) > len(longest[x]) && g.span(image.Pt(x, y)).Dx() == 1 && (len(row) > x+1 || x > 0 || len(longest) == 1 && y > 0) {
				longest[x] = cell.Text
			}
		}
	}
	g.lefts = []float32{20 + 7*float32(max(2, len(strconv.Itoa(first+len(rows.Cells)))))}
	for x, sample := range longest {
		width := min(280, max(56, text.Plain(oneLine(sample, 200), w.Semibold(12, desk()), text.Options{}).Size().Width*1.06+2*cellPadding+2))
		if x < len(rows.Widths) {
			width = max(width, min(rows.Widths[x], 400))
		}
		g.lefts = append(g.lefts, g.lefts[x]+whole(width))
	}
	g.moveTo(image.Pt(g.cursor.X, 0))
}

func oneLine(s string, limit int) string {
	return strings.ReplaceAll(s[:min(len(s), limit)], "\n", " ")
}

func (g *grid) cell(at image.Point) (cell api.SheetCell) {
	if at.Y < len(g.rows.Cells) && at.X < len(g.rows.Cells[at.Y]) {
		cell = g.rows.Cells[at.Y][at.X]
	}
	return cell
}

// span returns the cells that are merged with one.
func (g *grid) span(at image.Point) image.Rectangle {
	for _, merged := range g.rows.Merged {
		if at.In(merged) {
			return merged
		}
	}
	return image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))}
}

// area returns where cells are in the view.
func (g *grid) area(cells image.Rectangle) text.Rect {
	left, right := g.lefts[min(max(0, cells.Min.X), len(g.lefts)-1)], g.lefts[min(cells.Max.X, len(g.lefts)-1)]
	return text.Rect{X: left - g.offset.X, Y: rowHeight*float32(1+cells.Min.Y) - g.offset.Y, W: right - left, H: rowHeight * float32(cells.Dy())}
}

func (g *grid) cellAt(p fyne.Position) image.Point {
	p = p.Add(g.offset)
	x := sort.Search(len(g.lefts)-2, func(i int) bool { return g.lefts[i+1] > p.X })
	return image.Pt(x, max(0, min(int(p.Y/rowHeight)-1, len(g.rows.Cells)-1)))
}

func columnName(x int) (name string) {
	for x++; x > 0; x = (x - 1) / 26 {
		name = string(rune('A'+(x-1)%26)) + name
	}
	return name
}

func (g *grid) Draw(s *text.Surface) {
	if g.drawn = g.drawn[:0]; len(g.lefts) < 2 {
		return
	}
	size := g.Size()
	g.fit(fyne.NewSize(g.lefts[len(g.lefts)-1], rowHeight*float32(1+len(g.rows.Cells))+barWidth))
	from, to := g.cellAt(fyne.Position{}), g.cellAt(fyne.NewPos(size.Width, size.Height))
	c, all := theme.Colors(), g.area(image.Rect(0, 0, len(g.lefts), len(g.rows.Cells)))
	for x := from.X; x <= to.X; x++ {
		s.Box(text.Rect{X: g.lefts[x+1] - g.offset.X - 1, W: 1, H: min(size.Height, all.Y+all.H)}, text.Box{Fill: c.Divider})
	}
	seen := map[image.Point]bool{}
	for y := from.Y; y <= to.Y; y++ {
		s.Box(text.Rect{Y: rowHeight*float32(y+2) - g.offset.Y - 1, W: min(size.Width, all.X+all.W), H: 1}, text.Box{Fill: c.Divider})
		for x := from.X; x <= to.X; x++ {
			if span := g.span(image.Pt(x, y)); !seen[span.Min] {
				seen[span.Min] = true
				g.drawCell(s, span)
			}
		}
	}
	if g.focused {
		s.Box(g.area(g.span(g.cursor)).Add(fyne.NewPos(-.5, -.5)).Inset(-.5, -.5).Intersect(s.Visible()), text.Box{Border: c.Primary, BorderWidth: 2})
	}
	heading := func(r text.Rect, label string) {
		s.Box(r, text.Box{Fill: c.Divider})
		s.Box(text.Rect{X: r.X, Y: r.Y, W: r.W - 1, H: r.H - 1}, text.Box{Fill: c.Recessed})
		p := text.Plain(label, w.Sans(11, c.Muted), text.Options{})
		s.Text(p, fyne.NewPos(r.X+(r.W-p.Size().Width)/2, r.Y+(r.H-p.Size().Height)/2))
	}
	for x := from.X; x <= to.X; x++ {
		heading(text.Rect{X: g.lefts[x] - g.offset.X, W: g.lefts[x+1] - g.lefts[x], H: rowHeight}, columnName(x))
	}
	for y := from.Y; y <= to.Y; y++ {
		heading(text.Rect{Y: rowHeight*float32(y+1) - g.offset.Y, W: g.lefts[0], H: rowHeight}, strconv.Itoa(g.first+y+1))
	}
	heading(text.Rect{W: g.lefts[0], H: rowHeight}, "")
	g.clicked = true // the cursor shows the focus
	g.drawFrame(s)
}

// ink keeps a cell's own colour where that can be read, on its fill or else in either theme.
func ink(cell api.SheetCell) color.NRGBA {
	c := cell.Color
	switch grey := max(c.R, c.G, c.B)-min(c.R, c.G, c.B) < 48; {
	case cell.Fill.A > 0:
		return cmp.Or(c, theme.Light.Text)
	case grey:
		return theme.Colors().Text
	case theme.Colors().Dark:
		return color.NRGBA{R: 128 + c.R/2, G: 128 + c.G/2, B: 128 + c.B/2, A: 255}
	}
	return c
}

func (g *grid) drawCell(s *text.Surface, span image.Rectangle) {
	cell, merged := g.cell(span.Min), span.Size() != image.Pt(1, 1)
	// Text runs on over empty neighbours, as in a spreadsheet.
	for next := image.Pt(span.Max.X, span.Min.Y); !merged && cell.Text != "" && cell.Align == api.AlignStart && cell.Fill.A == 0 &&
		next.X < min(len(g.lefts)-1, span.Min.X+8) && g.cell(next) == (api.SheetCell{}) && g.span(next).Size() == image.Pt(1, 1); next.X++ {
		span.Max.X++
	}
	r := g.area(span)
	r.W, r.H = r.W-1, r.H-1
	if cell.Fill.A > 0 || merged {
		s.Box(r, text.Box{Fill: cmp.Or(cell.Fill, theme.Colors().Page)})
	}
	if cell.Text == "" {
		return
	}
	p, ok := g.texts.Get(span.Min)
	if !ok {
		style := w.Sans(12, ink(cell))
		if style.Italic = cell.Italic; cell.Bold {
			style.Weight = text.Semibold
		}
		p = text.Plain(oneLine(cell.Text, 1000), style, text.Options{Width: max(1, r.W-2*cellPadding), MaxLines: 1, Align: text.Align(cell.Align)})
		g.texts.Put(span.Min, p, 1)
	}
	if !merged && span.Dx() > 1 {
		s.Box(text.Rect{X: r.X, Y: r.Y, W: p.Size().Width + cellPadding, H: r.H}, text.Box{Fill: theme.Colors().Page})
	}
	s.Text(p, fyne.NewPos(r.X+cellPadding, r.Y+(r.H-p.Size().Height)/2))
	g.drawn = append(g.drawn, doc.Element{Text: cell.Text, Rect: r})
}

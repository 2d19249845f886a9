package preview

import (
	"cmp"
	"image/color"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/preview/flow"
	"clawx/ui/text"
	"clawx/ui/theme"
)

// document turns the blocks of a Word or HTML file into rows, so that only those in view are laid out.
type document struct {
	paper    api.Paper
	gallery  *gallery
	language string
	rows     []doc.Row
	// below is the margin under the last row.
	below float32
}

// frame is a box whose content is spread over rows. The outermost, which has no block, is the paper.
type frame struct {
	*document
	parent *frame
	block  *api.Block
}

func newDocument(preview *api.Preview, callbacks doc.Callbacks) *reader {
	r := newReader(callbacks, 1e4, 0)
	r.backdrop.Fill = preview.Paper.Color
	d := &document{paper: preview.Paper, gallery: newGallery(preview.Parts, r.Refresh), language: flow.LanguageOf(preview.Blocks)}
	paper, edge := &frame{document: d}, float32(0)
	if d.paper.Width > 0 {
		r.Column, r.Margin, r.backdrop.Fill = d.paper.Width, 14, desk()
		d.rows, edge = append(d.rows, space(14, nil)), 36
	}
	d.rows = append(d.rows, space(edge, paper))
	d.add(preview.Blocks, paper)
	r.show(append(d.rows, space(edge, paper)))
	return r
}

// desk is the colour behind pages.
func desk() color.NRGBA { return theme.Colors().Recessed }

// enter narrows the builder to the frame's content, and returns a flow for that.
func (f *frame) enter(b *doc.Builder) *flow.Flow {
	if f.parent == nil {
		l, margin := &flow.Flow{Zoom: 1, Language: f.language}, f.paper.Margin
		if f.paper.Width > 0 {
			b.Panel(doc.Panel{Key: f, W: b.Width(), Look: text.Box{Fill: f.paper.Color, Border: theme.Light.Hairline, Radius: 3}})
			body := max(1, f.paper.Width-2*margin)
			margin = max(min(margin, 24), (b.Width()-body)/2) // margins give way first, then the type
			share := (b.Width() - 2*margin) / body
			l.Zoom = min(1, max(.86, float32(int(share*50))/50))
			l.Squeeze = share / l.Zoom
		}
		b.Left, b.Right = b.Left+margin, b.Right-margin
		return l
	}
	l := f.parent.enter(b)
	x, width := l.Span(f.block, b.Left, b.Width())
	look, whole := l.Look(f.block)
	if look.Fill.A > 0 || look.Border.A > 0 {
		look.Radius = min(look.Radius, 24)
		b.Panel(doc.Panel{Key: f, X: x, W: width, Look: look})
	}
	if bar := f.block.Border[api.Left]; bar.Width > 0 && !whole {
		b.Panel(doc.Panel{Key: f.block, X: x, W: bar.Width, Look: text.Box{Fill: bar.Color}})
	}
	b.Left, b.Right = x+l.Inset(f.block, api.Left), x+width-l.Inset(f.block, api.Right)
	return l
}

func (f *frame) Build(b *doc.Builder) { f.enter(b) }

// weight is roughly the number of lines in a block.
func weight(b *api.Block) int {
	n := 10 * len(b.Pictures)
	for _, run := range b.Runs {
		n += len(run.Text) / 70
	}
	for i := range b.Blocks {
		n += weight(&b.Blocks[i])
	}
	return n + max(1-n, 2*len(b.Rows))
}

func (d *document) add(blocks []api.Block, within *frame) {
	const rowLines = 40
	for i := range blocks {
		block := &blocks[i]
		first, gap, lines := len(d.rows), max(d.below, block.Margin[api.Top]), weight(block)
		switch {
		case len(block.Rows) > 0 && !block.Fit && block.Border == [4]api.Line{} || len(block.Rows) > rowLines:
			d.box(block, within, func(inner *frame) { d.addTable(block, inner) })
		case len(block.Blocks) > 0 && lines > rowLines && block.Wrap == 0:
			d.box(block, within, func(inner *frame) { d.add(block.Blocks, inner) })
		default:
			d.addRow(within, 22*float32(lines), func(b *doc.Builder, l *flow.Flow) {
				b.Y = l.Block(block, b.Left, 0, b.Width())
				d.emit(b, l)
			})
		}
		d.rows[first].Gap, d.below = gap, max(0, block.Margin[api.Bottom])
	}
}

func (d *document) box(block *api.Block, within *frame, fill func(inner *frame)) {
	inner := &frame{d, within, block}
	d.rows, d.below = append(d.rows, space(block.Padding[api.Top], inner)), 0
	fill(inner)
	d.rows = append(d.rows, space(block.Padding[api.Bottom]+d.below, inner))
}

func (d *document) addRow(within *frame, height float32, build func(*doc.Builder, *flow.Flow)) {
	d.rows = append(d.rows, doc.Row{Height: height, Content: &content{func(b *doc.Builder) { build(b, within.enter(b)) }}})
}

// addTable makes a row of each run of the table's rows that merged cells tie together.
func (d *document) addTable(table *api.Block, within *frame) {
	var widths []float32
	var measuredAt, total float32
	offset := &fyne.Position{}
	for start, end := 0, 0; start < len(table.Rows); start = end {
		for r := start; r == start || r < end; r++ {
			for _, cell := range table.Rows[r] {
				end = max(end, r+1+cell.MoreRows)
			}
			end = min(max(end, r+1), len(table.Rows))
		}
		rows := table.Rows[start:end]
		d.addRow(within, 32*float32(len(rows)), func(b *doc.Builder, l *flow.Flow) {
			if measuredAt != b.Width() {
				widths, measuredAt, total = l.Columns(table, b.Width(), true), b.Width(), -table.Gap
				for _, width := range widths {
					total += width + table.Gap
				}
			}
			b.Y = l.Rows(table, rows, widths, b.Left, 0)
			area := text.Rect{X: b.Left, W: b.Width() + 1, H: b.Y + 1}
			b.Scroll(doc.Scroller{Label: i18n.T("doc.table"), Area: area, Content: fyne.NewSize(total+1, b.Y), Offset: offset}, func() { d.emit(b, l) })
		})
		if start > 0 {
			d.rows[len(d.rows)-1].Gap = table.Gap
		}
	}
}

func (d *document) emit(b *doc.Builder, l *flow.Flow) {
	for _, item := range l.Items {
		switch {
		case item.Text != nil:
			piece := b.Text(item.Text, fyne.NewPos(item.X, item.Y))
			piece.Join, piece.Zone, piece.Highlight = item.Join, item.Rect, theme.Light.Selection
		case item.Picture != nil:
			b.Paint(func(s *text.Surface, origin fyne.Position) {
				if r := item.Add(origin); !d.gallery.draw(s, item.Picture.Index, r) {
					drawMissing(s, r, cmp.Or(item.Picture.Alt, i18n.T("doc.image")))
				}
			})
		default:
			b.Box(item.Rect, item.Box)
		}
	}
}

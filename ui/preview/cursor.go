package preview

import (
	"image"
	"strconv"

	"fyne.io/fyne/v2"

	"clawx/ui/doc"
	w "clawx/ui/widgets"
)

// Elements lists the cells in view.
func (g *grid) Elements() []doc.Element { return g.drawn }

// moveTo puts the cursor on the nearest cell, and scrolls until that shows.
func (g *grid) moveTo(at image.Point) {
	g.cursor = image.Pt(max(0, min(at.X, len(g.lefts)-2)), max(0, min(at.Y, len(g.rows.Cells)-1)))
	if r, size := g.area(image.Rectangle{Min: g.cursor, Max: g.cursor.Add(image.Pt(1, 1))}), g.Size(); !size.IsZero() {
		g.offset.X += min(r.X-g.lefts[0], max(0, r.X+r.W-size.Width))
		g.offset.Y += min(r.Y-rowHeight, max(0, r.Y+r.H+barWidth-size.Height))
	}
	origin := g.span(g.cursor).Min
	g.onCursor(columnName(origin.X)+strconv.Itoa(g.first+origin.Y+1), oneLine(g.cell(origin).Text, 4000))
	g.Refresh()
}

func (g *grid) Tapped(event *fyne.PointEvent) {
	if g.gain.DX < 0 { // not on a scrollbar
		g.moveTo(g.cellAt(event.Position))
	}
}

func (g *grid) TypedKey(event *fyne.KeyEvent) {
	screen, span := max(1, int(g.Size().Height/rowHeight)-2), g.span(g.cursor)
	x, y := g.cursor.X, g.cursor.Y
	to, ok := map[fyne.KeyName]image.Point{
		fyne.KeyLeft: {span.Min.X - 1, y}, fyne.KeyRight: {span.Max.X, y}, fyne.KeyUp: {x, span.Min.Y - 1}, fyne.KeyDown: {x, span.Max.Y},
		fyne.KeyPageUp: {x, y - screen}, fyne.KeyPageDown: {x, y + screen}, fyne.KeyHome: {0, y}, fyne.KeyEnd: {len(g.lefts), y},
	}[event.Name]
	if ok {
		g.moveTo(to)
	} else {
		w.PassKey(event)
	}
}

func (g *grid) TypedShortcut(shortcut fyne.Shortcut) {
	if _, ok := shortcut.(*fyne.ShortcutCopy); ok {
		w.Copy(g.cell(g.span(g.cursor).Min).Text)
	} else if window, ok := fyne.CurrentApp().Driver().CanvasForObject(g).(fyne.Shortcutable); ok {
		window.TypedShortcut(shortcut)
	}
}

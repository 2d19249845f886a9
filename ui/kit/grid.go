package kit

import (
	"fyne.io/fyne/v2"

	w "clawx/ui/widgets"
)

// Cells gives the shape of a Grid.
type Cells struct {
	Height, Gap float32
	// Width is the least that a cell needs. With 0 there is one column.
	Width float32
}

// Grid lays out a cell for each item, somewhere in a page, and builds only those in view.
func Grid[T any](page *Page, cells Cells, items []T, build func(T) fyne.CanvasObject) fyne.CanvasObject {
	g := &grid{Cells: cells, page: page, count: len(items), build: func(i int) fyne.CanvasObject { return build(items[i]) }}
	g.Init(g)
	return g
}

type grid struct {
	w.Base
	Cells
	page     *Page
	count    int
	build    func(int) fyne.CanvasObject
	built    map[int]fyne.CanvasObject
	children []fyne.CanvasObject
}

func (g *grid) columns(width float32) int {
	if g.Width == 0 {
		return 1
	}
	return max(1, int((width+g.Gap)/(g.Width+g.Gap)))
}

func (g *grid) Children() []fyne.CanvasObject { return g.children }

func (g *grid) Measure(width float32) fyne.Size {
	columns := g.columns(width)
	return fyne.NewSize(width, max(0, float32((g.count+columns-1)/columns)*(g.Height+g.Gap)-g.Gap))
}

// Arrange builds a row or two past each edge of the view, for the Tab key to land on.
func (g *grid) Arrange(size fyne.Size) {
	top, _ := topIn(g.page.Scroll, g)
	columns, pitch := g.columns(size.Width), g.Height+g.Gap
	first := min(max(int(-top/pitch)-1, 0), max(g.count-1, 0)/columns) * columns
	end := min(max(int((g.page.Size().Height-top)/pitch)+2, 1)*columns, g.count)
	stride := (size.Width + g.Gap) / float32(columns)
	built := map[int]fyne.CanvasObject{}
	g.children = nil
	for i := first; i < end; i++ {
		if built[i] = g.built[i]; built[i] == nil {
			built[i] = g.build(i)
		}
		g.children = append(g.children, built[i])
		w.Place(built[i], float32(i%columns)*stride, float32(i/columns)*pitch, stride-g.Gap, g.Height)
	}
	g.built = built
}

// topIn returns how far target lies below the top of root.
func topIn(root, target fyne.CanvasObject) (top float32, found bool) {
	parent, ok := root.(w.Parent)
	if _, isGrid := root.(*grid); isGrid || !ok {
		return 0, root == target
	}
	for _, child := range parent.Children() {
		if top, found := topIn(child, target); found {
			return child.Position().Y + top, true
		}
	}
	return 0, false
}

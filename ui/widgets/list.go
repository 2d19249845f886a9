package widgets

import (
	"iter"
	"maps"
	"sort"

	"fyne.io/fyne/v2"
)

// List is a scrolling list that builds only the rows in view. A row is described by a value, and
// keeps its widget for as long as an equal value is in view; the values must all differ.
type List[T comparable] struct {
	scroller
	// Margin is kept free at both sides of the rows.
	Margin float32
	height func(T) float32
	build  func(T) fyne.CanvasObject
	rows   []T
	// tops has the top of each row, and then the bottom of the last.
	tops     []float32
	built    map[T]fyne.CanvasObject
	children []fyne.CanvasObject
}

// NewList returns an empty list.
func NewList[T comparable](height func(T) float32, build func(T) fyne.CanvasObject) *List[T] {
	l := &List[T]{height: height, build: build, tops: []float32{0}}
	l.init(l)
	return l
}

// SetRows replaces the rows.
func (l *List[T]) SetRows(rows []T) {
	l.rows, l.tops = rows, l.tops[:1]
	for i, row := range rows {
		l.tops = append(l.tops, l.tops[i]+l.height(row))
	}
	Relayout()
}

// ShowRow scrolls just enough to show the row at an index.
func (l *List[T]) ShowRow(index int) {
	if stage.settle(); !l.Size().IsZero() {
		l.Reveal(l.tops[index]-l.offset, l.tops[index+1]-l.tops[index])
	}
}

// Built returns the rows that have a widget now.
func (l *List[T]) Built() iter.Seq2[T, fyne.CanvasObject] { return maps.All(l.built) }

// Children implements Parent.
func (l *List[T]) Children() []fyne.CanvasObject { return l.children }

// Measure implements Measurer.
func (l *List[T]) Measure(maxWidth float32) fyne.Size {
	return fyne.NewSize(maxWidth, l.bound(l.tops[len(l.rows)]))
}

// Arrange implements Parent. It builds two rows past each edge, for the Tab key to land on.
func (l *List[T]) Arrange(size fyne.Size) {
	l.fit(size, l.tops[len(l.rows)])
	rowAt := func(y float32) int { return sort.Search(len(l.rows), func(i int) bool { return l.tops[i+1] > y }) }
	first, end := max(rowAt(l.offset)-2, 0), min(rowAt(l.offset+size.Height)+3, len(l.rows))
	built, children := make(map[T]fyne.CanvasObject, end-first), make([]fyne.CanvasObject, 0, end-first+1)
	for i := first; i < end; i++ {
		object, ok := l.built[l.rows[i]]
		if !ok {
			object = l.build(l.rows[i])
		}
		built[l.rows[i]], children = object, append(children, object)
		Place(object, l.Margin, l.tops[i]-l.offset, size.Width-2*l.Margin, l.tops[i+1]-l.tops[i])
	}
	l.built, l.children = built, append(children, l.thumb)
}

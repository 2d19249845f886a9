package widgets

import "fyne.io/fyne/v2"

// Measure implements Measurer.
func (b *Box) Measure(maxWidth float32) fyne.Size {
	if b.limit > 0 {
		maxWidth = min(maxWidth, b.limit)
	}
	width := b.width
	if b.maxWidth > 0 {
		width = min(maxWidth, b.maxWidth)
	}
	if width > 0 && b.height > 0 {
		return fyne.NewSize(width, b.height)
	}
	if width > 0 {
		maxWidth = width
	}
	var size fyne.Size
	slots := b.slots(maxWidth - b.left - b.right)
	for _, s := range slots {
		if b.vertical {
			size = fyne.NewSize(max(size.Width, s.size.Width), size.Height+s.size.Height)
		} else {
			size = fyne.NewSize(size.Width+s.size.Width, max(size.Height, s.size.Height))
		}
	}
	if b.vertical {
		size.Height += b.gaps(slots)
	} else {
		size.Width += b.gaps(slots)
	}
	size = size.AddWidthHeight(b.left+b.right, b.top+b.bottom)
	if width > 0 {
		size.Width = width
	}
	if b.height > 0 {
		size.Height = b.height
	}
	return size
}

// slot is a visible item and the size that it gets.
type slot struct {
	object fyne.CanvasObject
	flex   flex
	size   fyne.Size
}

func (b *Box) gaps(slots []slot) float32 { return b.gap * float32(max(len(slots)-1, 0)) }

// slots measures the items for an inner width. In a row, rigid items are served first.
func (b *Box) slots(width float32) []slot {
	slots := make([]slot, 0, len(b.items))
	for _, item := range b.items {
		if f := unwrap(item); f.Visible() {
			slots = append(slots, slot{object: f.CanvasObject, flex: f.flex})
		}
	}
	if b.vertical {
		for i := range slots {
			slots[i].size = Measure(slots[i].object, width)
		}
		return slots
	}
	left := width - b.gaps(slots)
	for _, kind := range []flex{rigid, shrink} {
		for i := range slots {
			if slots[i].flex == kind {
				slots[i].size = Measure(slots[i].object, left)
				left -= slots[i].size.Width
			}
		}
	}
	for i := range slots {
		if slots[i].flex == grow {
			share := max(left, 0) / count(slots, grow)
			slots[i].size = fyne.NewSize(share, Measure(slots[i].object, share).Height)
		}
	}
	return slots
}

func count(slots []slot, kind flex) (n float32) {
	for _, s := range slots {
		if s.flex == kind {
			n++
		}
	}
	return n
}

// Arrange implements Parent.
func (b *Box) Arrange(size fyne.Size) {
	if b.surface != nil {
		b.surface.Resize(size)
	}
	inner := size.SubtractWidthHeight(b.left+b.right, b.top+b.bottom)
	slots := b.slots(inner.Width)
	if b.vertical {
		b.arrangeColumn(slots, inner)
	} else {
		b.arrangeRow(slots, inner)
	}
}

func (b *Box) arrangeRow(slots []slot, inner fyne.Size) {
	spare := inner.Width - b.gaps(slots)
	for _, s := range slots {
		spare -= s.size.Width
	}
	x := b.left + b.along.offset(spare)
	for _, s := range slots {
		if b.across == Stretch {
			s.size.Height = inner.Height
		}
		Place(s.object, x, b.top+b.across.offset(inner.Height-s.size.Height), s.size.Width, s.size.Height)
		x += s.size.Width + b.gap
	}
}

func (b *Box) arrangeColumn(slots []slot, inner fyne.Size) {
	spare := inner.Height - b.gaps(slots)
	for _, s := range slots {
		if s.flex != grow {
			spare -= s.size.Height
		}
	}
	for i, s := range slots {
		if s.flex == shrink && spare < 0 {
			slots[i].size.Height, spare = s.size.Height+spare, 0
		}
	}
	y, growing := b.top, count(slots, grow)
	if growing == 0 {
		y += b.along.offset(spare)
	}
	for _, s := range slots {
		if s.flex == grow {
			s.size.Height = max(spare, 0) / growing
		}
		if b.across == Stretch {
			s.size.Width = inner.Width
		}
		Place(s.object, b.left+b.across.offset(inner.Width-s.size.Width), y, s.size.Width, s.size.Height)
		y += s.size.Height + b.gap
	}
}

// Layers stacks objects on one another, each as large as itself. The first one sets the size.
type Layers struct {
	Base
	children []fyne.CanvasObject
}

// NewLayers returns objects stacked from the bottom up.
func NewLayers(objects ...fyne.CanvasObject) *Layers {
	l := &Layers{children: objects}
	l.Init(l)
	return l
}

// Children implements Parent.
func (l *Layers) Children() []fyne.CanvasObject { return l.children }

// Measure implements Measurer.
func (l *Layers) Measure(maxWidth float32) fyne.Size { return Measure(l.children[0], maxWidth) }

// Arrange implements Parent.
func (l *Layers) Arrange(size fyne.Size) {
	for _, child := range l.children {
		if child.Visible() {
			Place(child, 0, 0, size.Width, size.Height)
		}
	}
}

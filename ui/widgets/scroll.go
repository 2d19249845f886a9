package widgets

import (
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"clawx/ui/theme"
)

// scroller is the offset and the scrollbar that Scroll and List share.
type scroller struct {
	Base
	// MaxHeight bounds the height that the widget asks for, if not zero.
	MaxHeight     float32
	offset, total float32
	thumb         *thumb
	// pinned stays at the top of the view until the next scroll.
	pinned fyne.CanvasObject
}

func (s *scroller) init(self Parent) {
	s.Init(self)
	s.thumb = &thumb{owner: s}
	s.thumb.Init(s.thumb)
	s.thumb.bar.FillColor, s.thumb.bar.CornerRadius = theme.Alpha(theme.Colors().Muted, .35), 3
}

// Offset returns how far the content is scrolled.
func (s *scroller) Offset() float32 { return s.offset }

// ScrollTo scrolls as near to offset as the content allows.
func (s *scroller) ScrollTo(offset float32) {
	s.offset, s.pinned = offset, nil
	if size := s.Size(); !size.IsZero() {
		s.self.Arrange(size)
	}
	repaint()
}

// Reveal scrolls just enough to show a band of the view.
func (s *scroller) Reveal(top, height float32) {
	s.ScrollTo(s.offset + min(top-4, max(0, top+height+4-s.Size().Height)))
}

// Scrolled implements fyne.Scrollable.
func (s *scroller) Scrolled(event *fyne.ScrollEvent) {
	distance := event.Scrolled.DY
	if runtime.GOOS != "darwin" { // Fyne's step for a notch of the wheel is far below a browser's
		distance *= 2.5
	}
	hideTip()
	s.ScrollTo(s.offset - distance)
}

// Press scrolls for an arrow or page key, and reports whether key was one.
func (s *scroller) Press(key fyne.KeyName) bool {
	page := s.Size().Height - 40
	distance, ok := map[fyne.KeyName]float32{
		fyne.KeyUp: -40, fyne.KeyDown: 40, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -s.total, fyne.KeyEnd: s.total,
	}[key]
	if ok {
		s.ScrollTo(s.offset + distance)
	}
	return ok
}

func (s *scroller) bound(height float32) float32 {
	if s.MaxHeight > 0 {
		return min(height, s.MaxHeight)
	}
	return height
}

// fit keeps the offset within content of a height, and places the thumb.
func (s *scroller) fit(size fyne.Size, total float32) {
	s.total = total
	s.offset = max(0, min(s.offset, total-size.Height))
	if s.thumb.Hidden = total <= size.Height+.5; !s.thumb.Hidden {
		length := min(max(size.Height*size.Height/total, 28), size.Height)
		Place(s.thumb, size.Width-8, (size.Height-length)*s.offset/(total-size.Height), 8, length)
	}
}

type thumb struct {
	Base
	owner *scroller
	bar   canvas.Rectangle
}

func (t *thumb) Children() []fyne.CanvasObject { return []fyne.CanvasObject{&t.bar} }
func (t *thumb) Arrange(size fyne.Size)        { Place(&t.bar, 1, 2, 5, size.Height-4) }
func (t *thumb) DragEnd()                      {}

func (t *thumb) Dragged(event *fyne.DragEvent) {
	view := t.owner.Size().Height
	t.owner.ScrollTo(t.owner.offset + event.Dragged.DY*(t.owner.total-view)/max(view-t.Size().Height, 1))
}

// Scroll shows content that may be higher than its room.
type Scroll struct {
	scroller
	content fyne.CanvasObject
}

// NewScroll returns a vertical scroller around content, which is made at least as high as the view.
func NewScroll(content fyne.CanvasObject) *Scroll {
	s := &Scroll{content: content}
	s.init(s)
	return s
}

// Children implements Parent.
func (s *Scroll) Children() []fyne.CanvasObject { return []fyne.CanvasObject{s.content, s.thumb} }

// Measure implements Measurer.
func (s *Scroll) Measure(maxWidth float32) fyne.Size {
	size := Measure(s.content, maxWidth)
	return fyne.NewSize(size.Width, s.bound(size.Height))
}

// Arrange implements Parent.
func (s *Scroll) Arrange(size fyne.Size) {
	height := max(Measure(s.content, size.Width).Height, size.Height)
	if s.pinned != nil {
		Place(s.content, 0, 0, size.Width, height)
		s.offset = positionOf(searchIn(s.content, s.pinned)).Y - pinMargin
	}
	s.fit(size, height)
	Place(s.content, 0, -s.offset, size.Width, height)
}

const pinMargin = 24

// Pin scrolls a part of the content to the top. It stays there, whatever loads above it, until the
// next scroll.
func (s *Scroll) Pin(part fyne.CanvasObject) {
	s.pinned = part
	Relayout()
}

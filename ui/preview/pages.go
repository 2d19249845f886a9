package preview

import (
	"cmp"
	"fmt"
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"clawx/host/api"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/text"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const pageGap = 14

var zoomSteps = []float32{.05, .1, .15, .25, .35, .5, .67, .8, 1, 1.25, 1.5, 2, 3, 4, 6, 8}

// pages shows an image, one slide at a time, or all the pages of a PDF under one another.
type pages struct {
	pan
	format  api.Format
	sizes   []api.Size
	gallery *gallery
	// chosen is the zoom, or 0 to fit. zoom is the one last drawn.
	chosen, zoom float32
	current      int
	// turnedAt is the offset at which current was chosen, which need not be the top of that page.
	turnedAt float32
	// tops has the top of each page that is in the content, and then the bottom.
	tops    []float32
	stepper *stepper
	percent *w.Label
}

func newPages(preview *api.Preview) fyne.CanvasObject {
	p := &pages{format: preview.Format, sizes: preview.Pages, percent: w.Text("", w.Sans(12, theme.Colors().Muted))}
	p.init(p)
	p.gallery = newGallery(preview.Parts, p.Refresh)
	p.stepper = newStepper(func(by int) { p.turnTo(p.current + by) })
	fit := w.NewPressable(i18n.T("preview.fit"), w.Ghost(7), w.Centered(p.percent).Fix(52, 28), func() { p.setZoom(0) })
	fit.Tip = fit.Name
	var left fyne.CanvasObject = p.stepper.Box
	if p.format == api.FormatImage {
		left = w.Row(0, w.Text(fmt.Sprintf("%.0f × %.0f", p.sizes[0].W, p.sizes[0].H), w.Sans(12, theme.Colors().Muted))).Pad(8, 0)
	}
	p.report()
	bar := newBar(left, w.Spacer(), w.IconButton("zoom-out", i18n.T("preview.zoomOut"), 28, func() { p.step(-1) }), fit,
		w.IconButton("zoom-in", i18n.T("preview.zoomIn"), 28, func() { p.step(1) }))
	return w.Column(0, w.Grow(p), bar)
}

// shown returns the pages that are in the content, and the index of the first.
func (p *pages) shown() (sizes []api.Size, first int) {
	if p.format == api.FormatPDF {
		return p.sizes, 0
	}
	return p.sizes[p.current : p.current+1], p.current
}

func (p *pages) fitting() float32 {
	room, size := p.Size().SubtractWidthHeight(2*pageGap, 2*pageGap).Max(fyne.NewSize(20, 20)), p.sizes[0]
	switch p.format {
	case api.FormatPDF:
		return min(1.5, room.Width/size.W)
	case api.FormatImage:
		return min(1, room.Width/size.W, room.Height/size.H)
	}
	return min(room.Width/size.W, room.Height/size.H)
}

// arrange places the pages. At a new zoom it keeps the top of a PDF, or the middle of a picture, still.
func (p *pages) arrange() {
	zoom, size, before := cmp.Or(p.chosen, p.fitting()), p.Size(), p.content
	sizes, _ := p.shown()
	var width float32
	p.tops = append(p.tops[:0], pageGap)
	for i, page := range sizes {
		width, p.tops = max(width, whole(page.W*zoom)+2*pageGap), append(p.tops, p.tops[i]+whole(page.H*zoom)+pageGap)
	}
	content := fyne.NewSize(width, p.tops[len(sizes)])
	if zoom != p.zoom && p.zoom > 0 {
		still := func(offset, at, view, before, after float32) float32 {
			return (offset+at)/max(view, before)*max(view, after) - at
		}
		middle := map[bool]float32{false: size.Height / 2}[p.format == api.FormatPDF]
		p.offset.X = still(p.offset.X, size.Width/2, size.Width, before.Width, content.Width)
		p.offset.Y = still(p.offset.Y, middle, size.Height, before.Height, content.Height)
	}
	p.zoom = zoom
	p.fit(content)
}

func whole(v float32) float32 { return max(1, float32(int(v))) }

func (p *pages) pageAt(y float32) int {
	return sort.Search(len(p.tops)-2, func(i int) bool { return p.tops[i+1] > y })
}

func (p *pages) Draw(s *text.Surface) {
	size := p.Size()
	if size.Width < 1 || size.Height < 1 {
		return
	}
	zoom, current := p.zoom, p.current
	p.arrange()
	s.Box(s.Visible(), text.Box{Fill: desk()})
	sizes, first := p.shown()
	for i := p.pageAt(p.offset.Y); i <= p.pageAt(p.offset.Y+size.Height); i++ {
		r := p.place(i, sizes[i])
		if p.format != api.FormatImage || theme.Colors().Dark { // where dark ink on nothing would vanish
			s.Box(r.Inset(-1, -1), text.Box{Fill: theme.Colors().Hairline})
			s.Box(r, text.Box{Fill: theme.Light.Page})
		}
		if page, known := p.gallery.pages.Get(first + i); !p.gallery.draw(s, first+i, r) {
			drawMissing(s, r, i18n.Error(page.err))
		} else if !known {
			s.Spinner("loader-circle", 20, r.Intersect(s.Visible()), theme.Light.Muted)
		}
	}
	if p.format == api.FormatPDF && p.offset.Y != p.turnedAt {
		p.current, p.turnedAt = p.pageAt(p.offset.Y+size.Height*p.offset.Y/max(1, p.room().Height)), -1
	}
	if p.drawFrame(s); zoom != p.zoom || current != p.current {
		loop.Post(p.report)
	}
}

// place returns where one of the shown pages is in the view.
func (p *pages) place(i int, page api.Size) text.Rect {
	area, r := p.content.Max(p.Size()), text.Rect{W: whole(page.W * p.zoom), H: whole(page.H * p.zoom)}
	r.X, r.Y = float32(int((area.Width-r.W)/2-p.offset.X)), float32(int(p.tops[i]+(area.Height-p.content.Height)/2-p.offset.Y))
	return r
}

// Elements lists the text that is set over the current page.
func (p *pages) Elements() (elements []doc.Element) {
	if page, ok := p.gallery.pages.Get(p.current); ok {
		_, first := p.shown()
		at := p.place(p.current-first, p.sizes[p.current])
		for _, item := range page.items {
			if item.Text != nil {
				elements = append(elements, doc.Element{Text: item.Text.Text(), Rect: item.Add(fyne.NewPos(at.X, at.Y))})
			}
		}
	}
	return elements
}

func (p *pages) report() {
	p.stepper.show(fmt.Sprintf("%d / %d", p.current+1, len(p.sizes)), p.current > 0, p.current+1 < len(p.sizes))
	p.percent.SetText(fmt.Sprintf("%.0f%%", 100*p.zoom))
}

func (p *pages) turnTo(index int) {
	p.current = max(0, min(index, len(p.sizes)-1))
	if p.arrange(); p.format == api.FormatPDF {
		p.offset.Y = min(p.tops[p.current]-pageGap, p.room().Height)
		p.turnedAt = p.offset.Y
	}
	p.Refresh()
	p.report()
}

func (p *pages) setZoom(zoom float32) {
	p.chosen = zoom
	p.Refresh()
}

// step goes to the next larger zoom, or for -1 the next smaller.
func (p *pages) step(by int) {
	next := sort.Search(len(zoomSteps), func(i int) bool { return zoomSteps[i] > p.zoom*(1+.03*float32(by)) }) + min(0, by)
	if next >= 0 && next < len(zoomSteps) {
		p.setZoom(zoomSteps[next])
	}
}

func (p *pages) Scrolled(event *fyne.ScrollEvent) {
	driver, ok := fyne.CurrentApp().Driver().(desktop.Driver)
	if ok && driver.CurrentKeyModifiers()&fyne.KeyModifierShortcutDefault != 0 && event.Scrolled.DY != 0 {
		p.step(cmp.Compare(event.Scrolled.DY, 0))
	} else {
		p.pan.Scrolled(event)
	}
}

func (p *pages) TypedRune(r rune) {
	switch r {
	case '+', '=':
		p.step(1)
	case '-':
		p.step(-1)
	case '0':
		p.setZoom(0)
	default:
		p.pan.TypedRune(r)
	}
}

// TypedKey turns the page with the keys of a direction in which there is nothing to scroll.
func (p *pages) TypedKey(event *fyne.KeyEvent) {
	count, room := len(p.sizes), p.room()
	across := map[fyne.KeyName]int{fyne.KeyLeft: -1, fyne.KeyRight: 1}[event.Name]
	down := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyPageUp: -1, fyne.KeyDown: 1, fyne.KeyPageDown: 1, fyne.KeySpace: 1, fyne.KeyHome: -count, fyne.KeyEnd: count}[event.Name]
	if across != 0 && room.Width < 1 || down != 0 && room.Height < 1 {
		p.turnTo(p.current + across + down)
	} else {
		p.pan.TypedKey(event)
	}
}

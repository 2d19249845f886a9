package doc

import (
	"context"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"clawx/ui/loop"
	"clawx/ui/text"
)

// The column in which rows are laid out.
const (
	maxColumn    = 896
	sideMargin   = 24
	bottomMargin = 20
)

// Callbacks connect a view to the rest of the app.
type Callbacks struct {
	// OpenLink gets the http or https address of a link that was pressed.
	OpenLink func(url string)
	// FetchImage gets the http or https address of an image that the user asked to see. It is
	// called off the ui goroutine, and returns the encoded image.
	FetchImage func(ctx context.Context, url string) ([]byte, error)
	// ShowMenu is called for a secondary click, with the link under it if there is one.
	ShowMenu func(at fyne.Position, link string)
}

// View is the widget that shows a document. It stays at the end as that grows, unless the reader
// has scrolled away.
type View struct {
	widget.BaseWidget
	// Reading is for a document that does not grow: it opens at its top and never follows its end.
	Reading bool
	// Column, if set, replaces the width of a chat's column, and Margin the room at its sides.
	Column, Margin float32

	outer     text.Drawer
	callbacks Callbacks

	sections []*Section
	loaded   []*Section // those that hold their rows
	frame    int
	// Layouts last as long as they are used in each frame.
	layouts, lastLayouts map[layoutKey]*layout
	placed               []placedRow
	targets              []target
	bars                 []bar

	scroll     scrollState
	pending    Bookmark // to go to once there are sections
	selection  selection
	highlights highlights
	pointer    pointerState
	focus      focusState
	pictures   text.Cache[any, *picture]

	refreshDue bool
	copied     targetID
	stopTick   func()
}

type layoutKey struct {
	frame, content Content
	width          float32
}

// placedRow is a row on or just off the screen.
type placedRow struct {
	mark
	*layout
	origin fyne.Position
}

// Init prepares a view, with an empty document, that is embedded in the widget outer.
func (v *View) Init(outer text.Drawer, callbacks Callbacks) {
	v.callbacks, v.outer = callbacks, outer
	v.layouts, v.lastLayouts = map[layoutKey]*layout{}, map[layoutKey]*layout{}
	v.scroll.follow = true
	v.pictures.Limit = 24 << 20
	v.ExtendBaseWidget(outer)
}

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer { return text.NewRenderer(v.outer) }

// MinSize implements fyne.Widget.
func (v *View) MinSize() fyne.Size { return fyne.NewSize(200, 80) }

// SetSections replaces the document. The reader's place and selection stay with their rows.
func (v *View) SetSections(sections []*Section) {
	place := v.Bookmark()
	v.sections = sections
	v.GoTo(place)
}

// Clear empties the view for another document.
func (v *View) Clear() {
	v.sections, v.loaded, v.selection, v.focus.target = nil, nil, selection{}, targetID{}
	v.pointer.pressed, v.copied = targetID{}, targetID{}
	v.ScrollToEnd()
}

// RefreshSoon draws at the next beat, together with whatever else is waiting for it.
func (v *View) RefreshSoon() {
	if !v.refreshDue {
		v.refreshDue = true
		loop.After(loop.NextFrame(), func() {
			if v.refreshDue {
				v.Refresh()
			}
		})
	}
}

func (v *View) canvas() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(v.outer) }

func (v *View) column() (x, width float32) {
	widest, margin := float32(maxColumn), float32(sideMargin)
	if v.Column > 0 {
		widest, margin = v.Column, v.Margin
	}
	width = max(120, min(widest, float32(math.Floor(float64(v.Size().Width)))-2*margin))
	return float32(int((v.Size().Width - width) / 2)), width
}

// build lays a row out. One that is not for the screen starts no work in the background.
func (v *View) build(row Row, forScreen bool) *layout {
	_, width := v.column()
	b := Builder{Right: width, view: v, forScreen: forScreen, layout: &layout{}}
	if row.Frame != nil {
		row.Frame.Build(&b)
	}
	row.Content.Build(&b)
	b.layout.height = float32(math.Ceil(float64(b.Y)))
	return b.layout
}

func (v *View) layoutOf(c cursor) *layout {
	row := &v.rows(c.section)[c.row]
	_, width := v.column()
	key := layoutKey{row.Frame, row.Content, width}
	l := v.layouts[key]
	if l == nil {
		if l = v.lastLayouts[key]; l == nil || l.stale != nil && l.stale() {
			l = v.build(*row, true)
		}
		v.layouts[key] = l
	}
	v.sections[c.section].Height += l.height - row.Height
	row.Height = l.height
	return l
}

// extent returns the height of a row with its gap.
func (v *View) extent(c cursor) float32 {
	height := v.layoutOf(c).height + v.rows(c.section)[c.row].Gap
	if c.section == len(v.sections)-1 && c == v.lastRow() {
		height += bottomMargin
	}
	return height
}

// arrange works out what is on screen.
func (v *View) arrange() {
	const overscan = 32 // enough to keep the corners of a panel that goes on out of sight
	v.frame++
	clear(v.lastLayouts)
	v.layouts, v.lastLayouts = v.lastLayouts, v.layouts
	v.placed, v.targets, v.bars = v.placed[:0], v.targets[:0], nil
	if len(v.sections) == 0 || v.Size().Height <= 0 {
		return
	}
	c, y := v.settle()
	for y+v.rows(c.section)[c.row].Gap > -overscan {
		previous, ok := v.step(c, -1)
		if !ok {
			break
		}
		c, y = previous, y-v.extent(previous)
	}
	x, _ := v.column()
	for more := true; more; c, more = v.step(c, 1) {
		l, top := v.layoutOf(c), y+v.rows(c.section)[c.row].Gap
		v.placed = append(v.placed, placedRow{v.markAt(c), l, fyne.NewPos(x, top)})
		if y += v.extent(c); y > v.Size().Height+overscan {
			break
		}
	}
	v.findTargets()
	v.bars = v.findBars()
}

// within returns the origin of what a scroller holds, and the area in which it shows.
func (v *View) within(row placedRow, s *Scroller) (origin fyne.Position, clip text.Rect) {
	clip = text.Rect{W: v.Size().Width, H: v.Size().Height}
	if s == nil {
		return row.origin, clip
	}
	return row.origin.Subtract(s.offset()), clip.Intersect(s.Area.Add(row.origin))
}

package preview

import (
	"cmp"
	"context"
	"image"
	"math"

	"fyne.io/fyne/v2"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"clawx/host/api"
	"clawx/ui/loop"
	"clawx/ui/preview/flow"
	"clawx/ui/text"
	"clawx/ui/theme"
)

// gallery draws pages and pictures. It fetches one at a time, and only what the latest drawing
// asked for, so that scrolling and zooming leave no queue behind.
type gallery struct {
	parts   api.PreviewParts
	refresh func()
	pages   text.Cache[int, *page]
	busy    bool
}

type page struct {
	api.Page
	asked image.Point
	err   error
	// The frames are laid out for this many device pixels across.
	laidFor    float32
	items      []flow.Item
	turned     []turned
	turnedArea int
}

// turned is rotated text, as a picture.
type turned struct {
	text.Rect
	pixels *image.RGBA
}

func newGallery(parts api.PreviewParts, refresh func()) *gallery {
	return &gallery{parts: parts, refresh: refresh, pages: text.Cache[int, *page]{Limit: 24 << 20}}
}

func (g *gallery) fetch(index int, pixels image.Point) {
	g.busy = true
	loop.Go(func(ctx context.Context) (api.Page, error) { return g.parts.Page(ctx, index, pixels) }, func(got api.Page, err error) {
		cost := 1 << 10
		if err == nil { // two large pages may be in view at once, and must not evict each other
			cost = min(len(got.Pixels.Pix), g.pages.Limit/3)
		}
		g.busy = false
		g.pages.Put(index, &page{Page: got, asked: pixels, err: err}, cost)
		g.refresh()
	})
}

// draw draws a page over r, at first with whatever pixels it has. It reports false if that failed.
func (g *gallery) draw(s *text.Surface, index int, r text.Rect) bool {
	if r.Intersect(s.Visible()).Empty() || index < 0 {
		return index >= 0
	}
	p, known := g.pages.Get(index)
	pixels := image.Pt(int(r.W*s.Scale()+.5), int(r.H*s.Scale()+.5))
	if !g.busy && (!known || p.err == nil && p.asked != pixels) {
		g.fetch(index, pixels)
	}
	if !known || p.err != nil {
		return !known
	}
	s.Picture(p.Pixels, r, 0)
	if p.laidFor != r.W*s.Scale() {
		p.layOut(r.W/p.Size.W, s.Scale())
		p.laidFor = r.W * s.Scale()
	}
	origin := fyne.NewPos(r.X, r.Y)
	s.Clip(r, func() {
		for _, item := range p.items {
			if at := item.Add(origin); item.Text != nil {
				s.Text(item.Text, fyne.NewPos(at.X, at.Y))
			} else {
				s.Box(at, item.Box)
			}
		}
	})
	for _, t := range p.turned {
		s.Picture(t.pixels, t.Add(origin), 0)
	}
	return true
}

func (p *page) layOut(zoom, scale float32) {
	all := &flow.Flow{}
	p.turned, p.turnedArea = nil, 0
	for _, frame := range p.Frames {
		all.Language = cmp.Or(all.Language, flow.LanguageOf(frame.Blocks))
	}
	for _, frame := range p.Frames {
		r := text.Rect{X: frame.X * zoom, Y: frame.Y * zoom, W: frame.W * zoom, H: frame.H * zoom}
		var l *flow.Flow
		var height float32
		for size := float32(1); l == nil || frame.Shrink && height > r.H+1 && size > .5; size -= .075 {
			l = &flow.Flow{Zoom: zoom * size, NoWrap: frame.NoWrap, Language: all.Language}
			height = l.Stack(frame.Blocks, 0, 0, r.W)
		}
		if top := (r.H - height) * frame.Anchor.Share(); frame.Rotation == 0 {
			all.Append(l.Items, r.X, r.Y+top)
		} else {
			p.turn(l.Items, fyne.NewPos(-r.W/2, top-r.H/2), fyne.NewPos(r.X+r.W/2, r.Y+r.H/2), frame.Rotation, scale)
		}
	}
	p.items = all.Items
}

// turn paints the lines of items, which begin at corner as seen from centre, rotated about centre.
func (p *page) turn(items []flow.Item, corner, centre fyne.Position, degrees, scale float32) {
	const reach, maxTurnedArea = 2048, 8 << 20
	sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
	for _, item := range items {
		for i := 0; item.Text != nil && i < len(item.Text.Lines) && p.turnedArea <= maxTurnedArea; i++ {
			line := item.Text.PaintLine(i, scale, image.Rect(-reach, -reach, reach, reach))
			x, y := float64((corner.X+item.X)*scale), float64((corner.Y+item.Y+item.Text.Lines[i].Baseline)*scale)
			matrix := f64.Aff3{cos, -sin, math.Round(x*cos - y*sin + float64(centre.X*scale)), sin, cos, math.Round(x*sin + y*cos + float64(centre.Y*scale))}
			var bounds image.Rectangle
			for _, c := range []image.Point{line.Rect.Min, line.Rect.Max, {line.Rect.Min.X, line.Rect.Max.Y}, {line.Rect.Max.X, line.Rect.Min.Y}} {
				to := image.Pt(int(float64(c.X)*cos-float64(c.Y)*sin+matrix[2]), int(float64(c.X)*sin+float64(c.Y)*cos+matrix[5]))
				bounds = bounds.Union(image.Rectangle{Min: to, Max: to}.Inset(-1))
			}
			if p.turnedArea += bounds.Dx() * bounds.Dy(); p.turnedArea > maxTurnedArea {
				return
			}
			pixels := image.NewRGBA(bounds)
			draw.BiLinear.Transform(pixels, matrix, line, line.Rect, draw.Src, nil)
			pixels.Rect = bounds.Sub(bounds.Min)
			r := text.Rect{X: float32(bounds.Min.X) / scale, Y: float32(bounds.Min.Y) / scale, W: float32(bounds.Dx()) / scale, H: float32(bounds.Dy()) / scale}
			p.turned = append(p.turned, turned{r, pixels})
		}
	}
}

// drawMissing stands in for a picture or a page that cannot be drawn.
func drawMissing(s *text.Surface, r text.Rect, why string) {
	c := theme.Light
	s.Box(r, text.Box{Fill: c.Recessed, Border: c.Divider, Radius: min(6, r.W/2, r.H/2)})
	p := text.Plain(why, text.Style{Size: 12, Color: c.Muted}, text.Options{Width: max(1, r.W-40), MaxLines: max(1, int(r.H/24))})
	x := r.X + max(0, r.W-p.Size().Width-22)/2
	s.Clip(r, func() {
		s.Icon("image-off", 14, text.Rect{X: x, Y: r.Y, W: 16, H: r.H}, c.Muted)
		s.Text(p, fyne.NewPos(x+22, r.Y+(r.H-p.Size().Height)/2))
	})
}

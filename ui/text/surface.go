package text

import (
	"image"
	"image/color"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"clawx/ui/theme"
)

// Surface turns a widget's drawing calls into Fyne objects, back to front. Each line of text is
// one image in device pixels. Objects are pooled, and a line drawn again keeps its texture.
type Surface struct {
	size  fyne.Size
	scale float32
	// visible decides what is drawn at all, and crop where it is cut. A widget that scrolls is
	// clipped by Fyne, so its lines are not cut, and painted anew, as they cross its edge.
	visible, crop Rect

	objects, before []fyne.CanvasObject
	boxes           []*canvas.Rectangle
	boxCount        int
	tiles           map[tileKey][]*tile
	spare           []*tile
	frame           int
	spinning        bool
}

type tile struct {
	*canvas.Image
	own    *image.RGBA // what it shows, unless that is a caller's picture
	bounds image.Rectangle
	frame  int
}

type tileKey struct {
	line    uint64
	scale   float32
	crop    image.Rectangle
	icon    *image.Alpha
	color   color.NRGBA
	picture *image.RGBA
	box     pixelBox
}

// Size returns the size of the widget.
func (s *Surface) Size() fyne.Size { return s.size }

// Scale returns the device pixels to the unit.
func (s *Surface) Scale() float32 { return s.scale }

// Visible returns the area in which drawing shows.
func (s *Surface) Visible() Rect { return s.visible }

// Clip keeps what draw draws within r.
func (s *Surface) Clip(r Rect, draw func()) {
	visible, crop := s.visible, s.crop
	s.visible, s.crop = visible.Intersect(r), crop.Intersect(r)
	draw()
	s.visible, s.crop = visible, crop
}

func (s *Surface) begin(size fyne.Size, scale float32) {
	s.size, s.scale, s.boxCount, s.spinning = size, scale, 0, false
	s.visible = Rect{W: size.Width, H: size.Height}
	s.crop = s.visible.Inset(-4, -64)
	s.objects, s.before = s.before[:0], s.objects
	s.frame++
	if s.tiles == nil {
		s.tiles = map[tileKey][]*tile{}
	}
}

// end recycles the tiles that were not drawn, and reports whether the list of objects changed.
func (s *Surface) end() bool {
	for key, tiles := range s.tiles {
		used := 0
		for used < len(tiles) && tiles[used].frame == s.frame {
			used++
		}
		for _, t := range tiles[used:] {
			if t.own != nil {
				recycle(t.own)
			}
			t.own, t.Image.Image, s.spare = nil, nil, append(s.spare, t)
		}
		if used == 0 {
			delete(s.tiles, key)
		} else if used < len(tiles) {
			s.tiles[key] = tiles[:used]
		}
	}
	return !slices.Equal(s.objects, s.before)
}

// Text draws the visible lines of a paragraph whose top left corner is at.
func (s *Surface) Text(p *Paragraph, at fyne.Position) {
	if s.visible.Empty() {
		return
	}
	for i := p.LineAt(s.visible.Y - at.Y); i < len(p.Lines) && at.Y+p.Lines[i].Top < s.visible.Y+s.visible.H; i++ {
		l := &p.Lines[i]
		reach := Rect{l.X, l.Top, l.Width, l.Height}
		if reach.Add(at).Intersect(s.visible).Empty() {
			continue
		}
		origin := image.Pt(pixel(at.X*s.scale), pixel((at.Y+l.Baseline)*s.scale))
		reach.Y -= l.Baseline
		crop := s.pixels(reach.Inset(-4, -8)).Intersect(s.pixels(s.crop).Sub(origin))
		s.tile(tileKey{line: p.lineKey(l), scale: s.scale, crop: crop}, origin, func() *image.RGBA {
			return p.PaintLine(i, s.scale, crop)
		})
	}
}

// Icon draws an icon of a size in the middle of r.
func (s *Surface) Icon(icon theme.Icon, size float32, r Rect, tint color.NRGBA) {
	s.icon(icon, size, r, tint, 0)
}

// Spinner is Icon for one that turns. The widget is drawn again at each beat while it is on screen.
func (s *Surface) Spinner(icon theme.Icon, size float32, r Rect, tint color.NRGBA) {
	const step = 15 // degrees
	if !r.Intersect(s.visible).Empty() {
		s.spinning = true
		s.icon(icon, size, r, tint, int(time.Now().UnixMilli()%1000)*360/1000/step*step)
	}
}

func (s *Surface) icon(icon theme.Icon, size float32, r Rect, tint color.NRGBA, degrees int) {
	if r.Intersect(s.visible).Empty() {
		return
	}
	mask := icon.Mask(pixel(size*s.scale), degrees)
	origin := s.pixels(r.Inset((r.W-size)/2, (r.H-size)/2)).Min
	crop := mask.Rect.Intersect(s.pixels(s.crop).Sub(origin))
	s.tile(tileKey{icon: mask, color: tint, crop: crop}, origin, func() *image.RGBA {
		picture := blankPicture(crop)
		blend(picture, mask, image.Point{}, tint)
		return picture
	})
}

// Picture draws an image stretched over r, with round corners. Clip does not cut it.
func (s *Surface) Picture(picture *image.RGBA, r Rect, radius float32) {
	if r.Intersect(s.visible).Empty() {
		return
	}
	t, fresh := s.take(tileKey{picture: picture})
	if fresh {
		t.Image.Image, t.ScaleMode, t.CornerRadius = picture, canvas.ImageScaleFastest, radius
		t.Refresh()
	}
	s.place(t.Image, s.pixels(r))
}

func (s *Surface) tile(key tileKey, origin image.Point, paint func() *image.RGBA) {
	if t := s.painted(key, paint); !t.bounds.Empty() {
		s.place(t.Image, t.bounds.Add(origin))
	}
}

// painted returns a tile that shows key, and calls paint only if there is none yet.
func (s *Surface) painted(key tileKey, paint func() *image.RGBA) *tile {
	t, fresh := s.take(key)
	if fresh {
		picture := paint()
		t.own, t.bounds = picture, picture.Rect
		picture.Rect = picture.Rect.Sub(picture.Rect.Min)
		t.Image.Image, t.ScaleMode, t.CornerRadius = picture, canvas.ImageScalePixels, 0
		t.Refresh()
	}
	return t
}

// take returns a tile that shows key, or a fresh one that has yet to.
func (s *Surface) take(key tileKey) (t *tile, fresh bool) {
	tiles := s.tiles[key]
	for _, t := range tiles {
		if t.frame != s.frame {
			t.frame = s.frame
			return t, false
		}
	}
	if n := len(s.spare); n > 0 {
		t, s.spare = s.spare[n-1], s.spare[:n-1]
	} else {
		t = &tile{Image: &canvas.Image{}}
	}
	t.frame = s.frame
	s.tiles[key] = append(tiles, t)
	return t, true
}

func (s *Surface) pixels(r Rect) image.Rectangle {
	return image.Rect(pixel(r.X*s.scale), pixel(r.Y*s.scale), pixel((r.X+r.W)*s.scale), pixel((r.Y+r.H)*s.scale))
}

// place stays a hair short of whole pixels. Fyne rounds in one painter and rounds up in the other,
// and an image that came out one pixel larger would be resampled.
func (s *Surface) place(object fyne.CanvasObject, area image.Rectangle) {
	object.Move(fyne.NewPos((float32(area.Min.X)-.02)/s.scale, (float32(area.Min.Y)-.02)/s.scale))
	object.Resize(fyne.NewSize((float32(area.Dx())-.002)/s.scale, (float32(area.Dy())-.002)/s.scale))
	s.objects = append(s.objects, object)
}

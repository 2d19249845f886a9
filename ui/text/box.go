package text

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2/canvas"
)

// Box is the look of a rectangle. The border lies inside it, over the fill, and BorderWidth is 1
// when zero.
type Box struct {
	Fill, Border        color.NRGBA
	Radius, BorderWidth float32
}

// pixelBox is a Box in device pixels, with its corner at the origin.
type pixelBox struct {
	fill, border      color.NRGBA
	size              image.Point
	radius, thickness float32
}

// Box draws a rectangle, fitted to whole pixels.
//
// One with round corners or a border is painted here: as its top, its bottom, and one row of pixels
// that is stretched between them. Fyne's shader smears a hairline, and is slow without a GPU.
func (s *Surface) Box(r Rect, look Box) {
	if r.Empty() || r.Intersect(s.visible.Inset(-2, -2)).Empty() || look.Fill.A == 0 && look.Border.A == 0 {
		return
	}
	area, hairline := s.pixels(r), max(1, int(s.scale))
	if r.H <= 1 { // a hairline is equally thick wherever it falls
		area.Max.Y = area.Min.Y + hairline
	}
	if r.W <= 1 {
		area.Max.X = area.Min.X + hairline
	}
	if look.Radius == 0 && look.Border.A == 0 {
		s.plainBox(area.Intersect(s.pixels(s.crop)), look.Fill)
		return
	}
	w, h := area.Dx(), area.Dy()
	box := pixelBox{fill: look.Fill, border: look.Border, size: area.Size(), radius: min(look.Radius*s.scale, float32(w)/2, float32(h)/2)}
	if look.Border.A != 0 {
		box.thickness = max(float32(hairline), round(look.BorderWidth*s.scale))
	}
	shown := s.pixels(s.crop).Sub(area.Min)
	edge := int(ceil(max(box.radius, box.thickness)))
	if h <= 2*edge+1 || w*h <= 8<<10 {
		s.boxPart(box, area.Min, image.Rect(0, 0, w, h).Intersect(shown))
		return
	}
	box.size.Y = 2*edge + 1
	below := image.Pt(0, h-box.size.Y)
	s.boxPart(box, area.Min, image.Rect(0, 0, w, edge).Intersect(shown))
	s.boxPart(box, area.Min.Add(below), image.Rect(0, edge+1, w, box.size.Y).Intersect(shown.Sub(below)))
	if middle := image.Rect(0, edge, w, h-edge).Intersect(shown); !middle.Empty() {
		row := image.Rect(middle.Min.X, edge, middle.Max.X, edge+1)
		s.place(s.boxTile(box, row).Image, middle.Add(area.Min))
	}
}

func (s *Surface) plainBox(area image.Rectangle, fill color.NRGBA) {
	if area.Empty() {
		return
	}
	if s.boxCount == len(s.boxes) {
		s.boxes = append(s.boxes, &canvas.Rectangle{})
	}
	box := s.boxes[s.boxCount]
	if s.boxCount++; box.FillColor != fill {
		box.FillColor = fill
		box.Refresh()
	}
	s.place(box, area)
}

func (s *Surface) boxPart(box pixelBox, origin image.Point, part image.Rectangle) {
	if !part.Empty() {
		s.place(s.boxTile(box, part).Image, part.Add(origin))
	}
}

func (s *Surface) boxTile(box pixelBox, part image.Rectangle) *tile {
	return s.painted(tileKey{box: box, crop: part}, func() *image.RGBA {
		picture := blankPicture(part)
		mask := box.mask(part, 0)
		blend(picture, mask, image.Point{}, box.fill)
		if box.thickness > 0 {
			for i, inside := range box.mask(part, box.thickness).Pix {
				mask.Pix[i] -= min(inside, mask.Pix[i])
			}
			blend(picture, mask, image.Point{}, box.border)
		}
		return picture
	})
}

// mask returns a part of the coverage of the box, shrunk by some whole pixels.
func (b pixelBox) mask(part image.Rectangle, inset float32) *image.Alpha {
	mask := image.NewAlpha(part)
	area := image.Rectangle{Max: b.size}.Inset(int(inset)).Intersect(part)
	radius := max(0, b.radius-inset)
	// beyond returns how far a pixel's centre lies past the centres of the corners.
	beyond := func(at, length int) float32 {
		return max(inset+radius-float32(at)-.5, float32(at)+.5-float32(length)+inset+radius)
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		dy, row := beyond(y, b.size.Y), mask.Pix[mask.PixOffset(area.Min.X, y):][:area.Dx()]
		for i := range row {
			row[i] = 0xFF
			if dx := beyond(area.Min.X+i, b.size.X); dx > 0 && dy > 0 {
				row[i] = uint8(255 * max(0, min(1, radius+.5-float32(math.Sqrt(float64(dx*dx+dy*dy))))))
			}
		}
	}
	return mask
}

package slides

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"github.com/srwiley/rasterx"
	xdraw "golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	"golang.org/x/image/vector"

	"clawx/host/api"
	"clawx/host/preview/decoded"
	"clawx/host/preview/ooxml"
	"clawx/host/preview/picture"
)

var (
	fills = []string{"noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill"}
	// absent stands in for a picture that cannot be drawn.
	absent = decoded.RGB(0xE8EAED)
)

// canvas is a page being drawn.
type canvas struct {
	api.Page
	theme ooxml.Theme
	// device leads from the page to its pixels.
	device rasterx.Matrix2D
}

func newCanvas(theme ooxml.Theme, size api.Size, pixels image.Point) *canvas {
	return &canvas{
		Page: api.Page{Pixels: image.NewRGBA(image.Rectangle{Max: pixels}), Size: size}, theme: theme,
		device: rasterx.Identity.Scale(float64(pixels.X)/float64(size.W), float64(pixels.Y)/float64(size.H)),
	}
}

// paint is a colour, a gradient or a picture. The zero value is nothing.
type paint struct {
	color  color.NRGBA
	stops  []stop
	angle  float64
	radial bool
	image  []byte
	crop   [4]float32
}

type stop struct {
	at    float64
	color color.NRGBA
}

// Crop returns the shares that a srcRect cuts from the sides of a picture.
func Crop(n *ooxml.Node) (crop [4]float32) {
	for side, name := range []string{"t", "r", "b", "l"} {
		crop[side] = min(.95, max(-1, n.Number(name, 0)/1e5))
	}
	return crop
}

// styled returns the entry of one of the theme's lists that a reference names, and the theme to read it in.
func (c *canvas) styled(list string, reference *ooxml.Node) (*ooxml.Node, ooxml.Theme) {
	theme, index := c.theme, reference.Int("idx")
	if theme.Placeholder = theme.Color(reference); index > 1000 {
		list, index = "bgFillStyleLst", index-1000
	}
	if entries := theme.Elements.Child("fmtScheme", list).Children(); index >= 1 && index <= len(entries) {
		return entries[index-1], theme
	}
	return nil, theme
}

// paint reads a fill, or where there is none the theme's that reference names.
func (c *canvas) paint(part *ooxml.Part, fill, reference *ooxml.Node) paint {
	inherited, theme := c.styled("fillStyleLst", reference)
	if fill = cmp.Or(fill, inherited); fill == nil {
		return paint{}
	}
	p := paint{color: flat(theme, fill), angle: float64(fill.Child("lin").Number("ang", 0)) * math.Pi / 180 / 60000, radial: fill.Child("path") != nil}
	for _, n := range fill.Child("gsLst").Children() {
		p.stops = append(p.stops, stop{float64(n.Number("pos", 0)) / 1e5, theme.Color(n)})
	}
	slices.SortStableFunc(p.stops, func(a, b stop) int { return cmp.Compare(a.at, b.at) })
	if fill.Name == "blipFill" && fill != inherited && part != nil {
		p.color, p.image, p.crop = absent, part.Bytes(fill.Child("blip").Attr("r:embed")), Crop(fill.Child("srcRect"))
	}
	return p
}

// flat returns the one colour that best stands for a fill.
func flat(theme ooxml.Theme, fill *ooxml.Node) color.NRGBA {
	return theme.Color(cmp.Or(fill.Child("gsLst", "gs"), fill.Child("bgClr"), fill))
}

func (p paint) at(t float64) color.NRGBA {
	next := slices.IndexFunc(p.stops, func(s stop) bool { return s.at > t })
	if next <= 0 {
		return p.stops[(next+len(p.stops))%len(p.stops)].color
	}
	a, b := p.stops[next-1], p.stops[next]
	mix := func(x, y uint8) uint8 { return uint8(float64(x) + (float64(y)-float64(x))*(t-a.at)/(b.at-a.at) + .5) }
	return color.NRGBA{mix(a.color.R, b.color.R), mix(a.color.G, b.color.G), mix(a.color.B, b.color.B), mix(a.color.A, b.color.A)}
}

// source returns the colours of a paint over an area of the pixels, where matrix puts the box.
func (p paint) source(area image.Rectangle, b box, matrix rasterx.Matrix2D) image.Image {
	if p.image != nil {
		size := image.Pt(int(min(4096, b.w*math.Hypot(matrix.A, matrix.B))+1), int(min(4096, b.h*math.Hypot(matrix.C, matrix.D))+1))
		if page, err := picture.DrawPart(p.image, p.crop, size); err == nil {
			out, from := image.NewRGBA(area), page.Pixels.Rect
			m := matrix.Translate(-.5, -.5).Scale((b.w+1)/float64(from.Dx()), (b.h+1)/float64(from.Dy()))
			xdraw.ApproxBiLinear.Transform(out, f64.Aff3{m.A, m.C, m.E, m.B, m.D, m.F}, page.Pixels, from, draw.Src, nil)
			return out
		}
	}
	if len(p.stops) < 2 {
		return image.NewUniform(p.color)
	}
	var ramp [256]color.RGBA
	for i := range ramp {
		ramp[i] = color.RGBAModel.Convert(p.at(float64(i) / 255)).(color.RGBA)
	}
	out, inverse := image.NewRGBA(area), matrix.Invert()
	sin, cos := math.Sincos(p.angle)
	length := math.Abs(b.w*cos) + math.Abs(b.h*sin)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			u, v := inverse.Transform(float64(x), float64(y))
			t := .5 + ((u-b.w/2)*cos+(v-b.h/2)*sin)/length
			if p.radial {
				t = math.Hypot(u/b.w-.5, v/b.h-.5) * math.Sqrt2
			}
			out.SetRGBA(x, y, ramp[uint8(min(255, max(0, t*255)))])
		}
	}
	return out
}

func (c *canvas) fill(shape path, b box, p paint) {
	if p.color.A == 0 && p.stops == nil {
		return
	}
	matrix := c.device.Mult(b.matrix)
	shape = shape.transformed(matrix)
	var area image.Rectangle
	for _, contour := range shape {
		for _, q := range contour {
			area = area.Union(image.Rect(int(q.x)-1, int(q.y)-1, int(q.x)+2, int(q.y)+2))
		}
	}
	if area = area.Intersect(c.Pixels.Rect); area.Empty() {
		return
	}
	r, mask := vector.NewRasterizer(area.Dx(), area.Dy()), image.NewAlpha(image.Rectangle{Max: area.Size()})
	for _, contour := range shape {
		for i, q := range contour {
			if x, y := float32(q.x)-float32(area.Min.X), float32(q.y)-float32(area.Min.Y); i == 0 {
				r.MoveTo(x, y)
			} else {
				r.LineTo(x, y)
			}
		}
		r.ClosePath()
	}
	r.DrawOp = draw.Src
	r.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	draw.DrawMask(c.Pixels, area, p.source(area, b, matrix), area.Min, mask, image.Point{}, draw.Over)
}

// shadow draws a shape's shadow, with a few fainter copies in place of blur.
func (c *canvas) shadow(shape path, b box, n *ooxml.Node) {
	const copies = 6
	tint := c.theme.Color(n)
	tint.A /= copies - 1
	sin, cos := math.Sincos(radians(float64(n.Number("dir", 0))))
	centre, blur := point{cos, sin}.times(pixels(n, "dist")), min(20, pixels(n, "blurRad"))/2
	for _, at := range arc(centre, blur, blur, 0, 2*math.Pi, copies)[1:] {
		c.fill(shape, box{b.w, b.h, rasterx.Identity.Translate(at.x, at.y).Mult(b.matrix)}, paint{color: tint})
	}
}

// pen is how a line is drawn.
type pen struct {
	color color.NRGBA
	width float64
	// dash is the length of a dash in widths, or 0 for a solid line.
	dash       float64
	head, tail bool
}

func (c *canvas) pen(lines ooxml.Chain, reference *ooxml.Node) pen {
	inherited, theme := c.styled("lnStyleLst", reference)
	lines = append(lines, inherited)
	ends := func(name string) bool { return cmp.Or(lines.Child(name).Attr("type"), "none") != "none" }
	return pen{
		color: flat(theme, lines.Any(fills...)), width: min(200, float64(ooxml.Number(lines.Attr("w"), emus))/emus),
		dash: map[string]float64{"dot": 1, "sysDot": 1, "dash": 4, "sysDash": 3, "lgDash": 8, "dashDot": 4}[lines.Any("prstDash").Val()],
		head: ends("headEnd"), tail: ends("tailEnd"),
	}
}

// stroke fills a band along each segment and a disc at each bend, all wound the same way.
func (c *canvas) stroke(shape path, b box, p pen) {
	if p.color.A == 0 {
		return
	}
	var ink path
	half := max(p.width, .8/c.device.A) / 2
	band := func(from, to point) {
		n := to.minus(from).unit().normal().times(half)
		ink = append(ink, []point{from.minus(n), to.minus(n), to.plus(n), from.plus(n)})
	}
	for _, contour := range shape {
		travelled := 0.0
		for i := 1; i < len(contour); i++ {
			from, step := contour[i-1], contour[i].minus(contour[i-1])
			length, period := min(1e4, math.Hypot(step.x, step.y)), (p.dash+3)*2*half
			for at := -math.Mod(travelled, period); p.dash > 0 && at < length; at += period {
				if end := min(length, at+p.dash*2*half); end > 0 {
					band(from.plus(step.unit().times(max(0, at))), from.plus(step.unit().times(end)))
				}
			}
			if travelled += length; p.dash == 0 {
				band(from, contour[i])
			}
			if p.dash == 0 && half*c.device.A > .7 && (i > 1 || from == contour[len(contour)-1]) {
				ink = append(ink, arc(from, half, half, 0, 2*math.Pi, 12))
			}
		}
		if last := len(contour) - 1; last > 0 && contour[0] != contour[last] {
			ink = append(ink, arrowhead(p.head, contour[1], contour[0], half), arrowhead(p.tail, contour[last-1], contour[last], half))
		}
	}
	c.fill(ink, b, paint{color: p.color})
}

func arrowhead(wanted bool, from, tip point, half float64) []point {
	if !wanted {
		return nil
	}
	along := tip.minus(from).unit().times(max(8, 7*half))
	tip = tip.plus(along.times(.25))
	return []point{tip, tip.minus(along).plus(along.normal().times(.5)), tip.minus(along).minus(along.normal().times(.5))}
}

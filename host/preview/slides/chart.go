package slides

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/srwiley/rasterx"

	"clawx/host/api"
	"clawx/host/preview/decoded"
	"clawx/host/preview/ooxml"
	"clawx/host/preview/sheet"
)

const maxPoints = 2000

// series is one row of a chart's numbers, as the file last saw them. A gap is NaN.
type series struct {
	node, plot   *ooxml.Node
	name, format string
	color        color.NRGBA
	values, xs   []float64
}

// chart is a chart being drawn.
type chart struct {
	*canvas
	box
	font       api.Font
	area       *ooxml.Node
	series     []series
	categories []string
	// The part of the box that is still free.
	left, top, right, bottom float64
}

// Chart draws a chart on a page of its own.
func Chart(space *ooxml.Node, theme ooxml.Theme, size api.Size, pixels image.Point) (api.Page, error) {
	c := newCanvas(theme, size, pixels)
	c.chart(space, box{float64(size.W), float64(size.H), rasterx.Identity})
	return c.Page, nil
}

// points returns the cached values under a reference.
func points(reference *ooxml.Node) (values []string) {
	cache := cmp.Or(reference.Find("lvl"), reference.Find("numCache"), reference.Find("strCache"), reference.Any("numLit", "strLit"))
	for _, pt := range cache.All("pt") {
		if i := pt.Int("idx"); i >= 0 && i < maxPoints {
			values = append(values, make([]string, max(0, i+1-len(values)))...)
			values[i] = pt.Child("v").Text()
		}
	}
	return values
}

func numbers(reference *ooxml.Node) (values []float64) {
	for _, s := range points(reference) {
		value, err := strconv.ParseFloat(s, 64)
		if err != nil || math.Abs(value) > 1e30 {
			value = math.NaN()
		}
		values = append(values, value)
	}
	return values
}

func (c *canvas) accent(i int) color.NRGBA {
	return ooxml.Lighten(cmp.Or(c.theme.Scheme("accent"+strconv.Itoa(i%6+1)), decoded.RGB(0x4472C4)), 1-.3*float32(i/6%2), 0)
}

func (c *canvas) chart(space *ooxml.Node, b box) {
	root, text := space.Child("chart"), space.Child("txPr").Find("defRPr")
	ch := &chart{canvas: c, box: b, area: root.Child("plotArea"), left: 8, top: 10, right: b.w - 10, bottom: b.h - 6}
	ch.font = api.Font{Size: text.Number("sz", ch.area.Child("valAx", "txPr").Find("defRPr").Number("sz", 1000)) / 75, Narrow: .9}
	ch.font.Color = cmp.Or(flat(c.theme, cmp.Or(ch.area.Child("catAx", "txPr").Find("solidFill"), text.Child("solidFill"))), c.theme.Scheme("tx1"), decoded.Black)
	c.fill(rectangle(b.w, b.h), b, c.paint(nil, space.Child("spPr").Any(fills...), nil))
	for _, plot := range ch.area.Children() {
		for _, n := range plot.All("ser") {
			ch.add(plot, n)
		}
	}
	if len(ch.series) == 0 {
		c.fill(rectangle(b.w, b.h), b, paint{color: absent})
		return
	}
	if title := root.Child("title"); title != nil {
		var name string
		for _, run := range title.Find("p").All("r") {
			name += run.Child("t").Text()
		}
		font := ch.font
		font.Size, font.Bold = title.Find("defRPr").Number("sz", font.Size*90)/75, true
		ch.label(cmp.Or(name, ch.series[0].name), font, point{b.w / 2, ch.top + float64(font.Size)/2}, api.AlignCenter)
		ch.top += float64(font.Size) * 2
	}
	round := strings.HasPrefix(ch.series[0].plot.Name, "pie") || ch.series[0].plot.Name == "doughnutChart"
	if root.Child("legend") != nil {
		ch.legend(round, root.Val("legend", "legendPos"))
	}
	if round {
		ch.pie(ch.series[0])
	} else {
		ch.plot()
	}
}

func (c *chart) add(plot, n *ooxml.Node) {
	values := n.Any("val", "yVal")
	s := series{node: n, plot: plot, name: n.Child("tx").Find("v").Text(), values: numbers(values), xs: numbers(n.Child("xVal"))}
	s.color = cmp.Or(flat(c.theme, n.Child("spPr").Any(fills...)), flat(c.theme, n.Child("spPr", "ln").Any(fills...)), c.accent(len(c.series)))
	s.format = cmp.Or(n.Child("dLbls", "numFmt").Attr("formatCode"), values.Find("formatCode").Text())
	names := points(n.Child("cat"))
	for i := len(c.categories); i < len(s.values); i++ {
		name := strconv.Itoa(i + 1)
		if i < len(names) {
			name = names[i]
		}
		if value, err := strconv.ParseFloat(name, 64); err == nil && n.Child("cat", "numRef") != nil {
			name = sheet.Format(value, n.Child("cat").Find("formatCode").Text(), false)
		}
		c.categories = append(c.categories, name)
	}
	if len(s.values) > 0 && len(c.series) < 64 {
		c.series = append(c.series, s)
	}
}

// label writes a line whose middle is at a height.
func (c *chart) label(text string, font api.Font, at point, align api.Align) {
	x, y := c.matrix.Transform(at.x, at.y)
	c.Frames = append(c.Frames, api.Frame{
		X: float32(x), Y: float32(y), Anchor: api.AlignCenter, NoWrap: true, Blocks: []api.Block{{Align: align, Runs: []api.Run{{Text: text, Font: font}}}},
	})
}

// widest guesses the width of the longest of some labels.
func (c *chart) widest(labels ...string) (width float64) {
	for _, s := range labels {
		width = max(width, float64(len(s)+len([]rune(s)))*.27*float64(c.font.Size))
	}
	return width
}

func (c *chart) rect(a, b point, fill color.NRGBA) {
	c.fill(polygon(a.x, a.y, b.x, a.y, b.x, b.y, a.x, b.y), c.box, paint{color: fill})
}

// pointColor returns the colour of one bar or slice.
func (c *chart) pointColor(s series, i int, usual color.NRGBA) color.NRGBA {
	for _, n := range s.node.All("dPt") {
		if n.Child("idx").Int("val") == i {
			return cmp.Or(flat(c.theme, n.Child("spPr").Any(fills...)), usual)
		}
	}
	return usual
}

func (c *chart) legend(byPoint bool, side string) {
	var names []string
	var colors []color.NRGBA
	for _, s := range c.series {
		names, colors = append(names, s.name), append(colors, s.color)
	}
	if byPoint {
		names, colors = c.categories[:min(len(c.categories), 24)], nil
		for i := range names {
			colors = append(colors, c.pointColor(c.series[0], i, c.accent(i)))
		}
	}
	size, count := float64(c.font.Size), float64(len(names))
	width := c.widest(names...) + 2*size
	at, step := point{(c.w - width*count) / 2, c.bottom - size/2}, point{width, 0}
	if (side == "b" || side == "t") && at.x > 0 {
		c.bottom -= 2 * size
	} else {
		c.right -= min(width, c.w/2)
		at, step = point{c.right + size/2, (c.top + c.bottom - 1.5*size*(count-1)) / 2}, point{0, 1.5 * size}
	}
	for i, name := range names {
		c.rect(at.minus(point{0, size * .3}), at.plus(point{size * .6, size * .3}), colors[i])
		c.label(name, c.font, at.plus(point{size, 0}), api.AlignStart)
		at = at.plus(step)
	}
}

func (s series) shows(flag string) bool {
	return ooxml.Chain{s.node, s.plot}.Child("dLbls").Any(flag).On()
}

func (c *chart) pie(s series) {
	values, total := slices.Clone(s.values), 0.0
	for i, value := range values {
		if math.IsNaN(value) {
			values[i] = 0
		}
		total += math.Abs(values[i])
	}
	centre, radius := point{(c.left + c.right) / 2, (c.top + c.bottom) / 2}, min(c.right-c.left, c.bottom-c.top)*.47
	hole, from := radius*float64(s.plot.Child("holeSize").Number("val", 0))/100, -math.Pi/2
	for i, value := range values {
		if value == 0 {
			continue
		}
		sweep, fill := 2*math.Pi*math.Abs(value)/total, c.pointColor(s, i, c.accent(i))
		c.fill(path{closed(arc(centre, radius, radius, from, sweep, 64), arc(centre, hole, hole, from+sweep, -sweep, 64))}, c.box, paint{color: fill})
		font, reach := c.font, max(radius*.68, (radius+hole)/2)
		font.Color = map[bool]color.NRGBA{true: decoded.White, false: decoded.Black}[decoded.IsDark(fill)]
		if at := arc(centre, reach, reach, from, sweep, 2)[1]; s.shows("showPercent") {
			c.label(sheet.Format(math.Abs(value)/total, "0%", false), font, at, api.AlignCenter)
		} else if s.shows("showVal") {
			c.label(sheet.Format(value, s.format, false), font, at, api.AlignCenter)
		}
		from += sweep
	}
}

package slides

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"clawx/host/api"
	"clawx/host/preview/ooxml"
	"clawx/host/preview/sheet"
)

// scale is an axis of round numbers.
type scale struct{ low, high, step float64 }

func scaleFor(values []float64, axis *ooxml.Node) scale {
	var low, high float64
	for _, v := range values {
		if !math.IsNaN(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	fixedLow, fixedHigh := axis.Child("scaling", "min"), axis.Child("scaling", "max")
	low, high = float64(fixedLow.Number("val", float32(low))), float64(fixedHigh.Number("val", float32(high)))
	if high <= low {
		high = low + 1
	}
	step := math.Pow(10, math.Floor(math.Log10((high-low)/8)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 8 {
			step *= factor
		}
	}
	if fixedLow == nil {
		low = math.Floor(low/step) * step
	}
	if fixedHigh == nil {
		high = math.Ceil(high/step) * step
	}
	return scale{low, high, step}
}

func (s scale) share(value float64) float64 { return min(1, max(0, (value-s.low)/(s.high-s.low))) }

func (s scale) ticks(format string) (values []float64, labels []string) {
	for i := 0.0; i <= min(20, (s.high-s.low)/s.step+1e-6); i++ {
		values, labels = append(values, s.low+i*s.step), append(labels, sheet.Format(s.low+i*s.step, format, false))
	}
	return values, labels
}

func (s series) isBar() bool   { return strings.HasPrefix(s.plot.Name, "bar") }
func (s series) stacked() bool { return strings.HasSuffix(s.plot.Val("grouping"), "tacked") }

// reaches returns where each value of each series begins and ends, which differs in a stack.
func (c *chart) reaches() (bases, tops [][]float64) {
	totals, above, below := make([]float64, len(c.categories)), make([]float64, len(c.categories)), make([]float64, len(c.categories))
	for _, s := range c.series {
		for i, v := range s.values {
			if !math.IsNaN(v) {
				totals[i] += math.Abs(v)
			}
		}
	}
	for _, s := range c.series {
		base, top := make([]float64, len(s.values)), slices.Clone(s.values)
		for i, v := range s.values {
			if s.plot.Val("grouping") == "percentStacked" {
				v /= totals[i]
			}
			if pile := map[bool][]float64{true: above, false: below}[v >= 0]; s.stacked() && !math.IsNaN(v) {
				base[i], top[i], pile[i] = pile[i], pile[i]+v, pile[i]+v
			}
		}
		bases, tops = append(bases, base), append(tops, top)
	}
	return bases, tops
}

// axes maps a share along the categories, and a value, to a place.
type axes func(along, value float64) point

// plot draws bars, lines, areas and points. Series on a second axis get a scale of their own.
func (c *chart) plot() {
	bases, tops := c.reaches()
	first, valueAxes := c.series[0], c.area.All("valAx")
	second := func(s series) bool { return s.plot.Val("axId") != first.plot.Val("axId") }
	var values [2][]float64
	var xs []float64
	for i, s := range c.series {
		side := map[bool]int{true: 1}[second(s)]
		values[side], xs = append(values[side], tops[i]...), append(xs, s.xs...)
	}
	var axis *ooxml.Node
	if at := min(len(xs), 1); at < len(valueAxes) {
		axis = valueAxes[at]
	}
	scales, across := [2]scale{scaleFor(values[0], axis), scaleFor(values[1], nil)}, scaleFor(xs, nil)
	format := cmp.Or(map[string]string{"percentStacked": "0%"}[first.plot.Val("grouping")], axis.Child("numFmt").Attr("formatCode"), first.format)
	ticks, labels := scales[0].ticks(format)
	otherTicks, otherLabels := scales[1].ticks("")
	size, lying := float64(c.font.Size), first.plot.Val("barDir") == "bar"
	c.left, c.bottom = c.left+min(c.w/3, c.widest(map[bool][]string{false: labels, true: c.categories}[lying]...))+size/2, c.bottom-1.8*size
	if values[1] != nil {
		c.right -= c.widest(otherLabels...) + size/2
	}
	on := func(s scale) axes {
		return func(along, value float64) point {
			if c.area.Val("catAx", "scaling", "orientation") == "maxMin" {
				along = 1 - along
			}
			x, y := along, s.share(value)
			if lying {
				x, y = y, x
			}
			return point{c.left + x*(c.right-c.left), c.bottom - y*(c.bottom-c.top)}
		}
	}
	c.grid(on(scales[0]), ticks, labels, lying, across, xs != nil)
	for i := 0; values[1] != nil && i < len(otherTicks); i++ {
		c.label(otherLabels[i], c.font, on(scales[1])(1, otherTicks[i]).plus(point{size / 2, 0}), api.AlignStart)
	}
	for i, s := range c.series {
		if place := on(scales[map[bool]int{true: 1}[second(s)]]); s.isBar() {
			c.bars(i, bases[i], tops[i], place, lying)
		} else {
			c.line(s, bases[i], tops[i], place, across)
		}
	}
}

func (c *chart) grid(place axes, ticks []float64, labels []string, lying bool, across scale, numeric bool) {
	size, faint := float64(c.font.Size), c.font.Color
	faint.A = 50
	mark := func(text string, at point, under bool) {
		if under {
			c.label(text, c.font, point{at.x, c.bottom + size}, api.AlignCenter)
		} else {
			c.label(text, c.font, point{c.left - size/2, at.y}, api.AlignEnd)
		}
	}
	for i, tick := range ticks {
		c.stroke(path{{place(0, tick), place(1, tick)}}, c.box, pen{color: faint, width: 1})
		mark(labels[i], place(0, tick), lying)
	}
	if numeric {
		xs, names := across.ticks("")
		for i, x := range xs {
			mark(names[i], place(across.share(x), 0), true)
		}
		return
	}
	count := float64(len(c.categories))
	crowding := c.widest(c.categories...) * count / max(1, c.right-c.left)
	if lying {
		crowding = size * count / max(1, c.bottom-c.top)
	}
	for i := 0; i < len(c.categories); i += int(min(count, max(0, crowding))) + 1 {
		mark(c.categories[i], place((float64(i)+.5)/count, 0), !lying)
	}
}

func (c *chart) bars(index int, bases, tops []float64, place axes, lying bool) {
	s, slot, slots := c.series[index], 0.0, 1.0
	for i, other := range c.series {
		if other.isBar() && !s.stacked() && i != index {
			if slots++; i < index {
				slot++
			}
		}
	}
	gap, size := float64(max(0, s.plot.Child("gapWidth").Number("val", 150)))/100, float64(c.font.Size)
	width := 1 / (slots + gap) / float64(len(c.categories))
	for i, top := range tops {
		if math.IsNaN(top) {
			continue
		}
		start := (float64(i)*(slots+gap) + gap/2 + slot) * width
		c.rect(place(start, bases[i]), place(start+width, top), c.pointColor(s, i, s.color))
		switch text, end := sheet.Format(s.values[i], s.format, false), place(start+width/2, top); {
		case !s.shows("showVal"):
		case s.stacked():
			c.label(text, c.font, place(start+width/2, (top+bases[i])/2), api.AlignCenter)
		case lying:
			c.label(text, c.font, end.plus(point{size / 3, 0}), api.AlignStart)
		default:
			c.label(text, c.font, end.minus(point{0, size * .7}), api.AlignCenter)
		}
	}
}

func (c *chart) line(s series, bases, tops []float64, place axes, across scale) {
	var line, floor []point
	for i, top := range tops {
		along := (float64(i) + .5) / float64(len(c.categories))
		if i < len(s.xs) {
			along = across.share(s.xs[i])
		}
		if at := place(along, top); !math.IsNaN(top + along) {
			if line, floor = append(line, at), append(floor, place(along, bases[i])); s.shows("showVal") {
				c.label(sheet.Format(s.values[i], s.format, false), c.font, at.minus(point{0, float64(c.font.Size)}), api.AlignCenter)
			}
		}
	}
	if slices.Reverse(floor); strings.HasPrefix(s.plot.Name, "area") {
		c.fill(path{slices.Concat(line, floor)}, c.box, paint{color: s.color})
		return
	}
	if s.node.Child("spPr", "ln", "noFill") == nil && s.plot.Name != "bubbleChart" {
		c.stroke(path{line}, c.box, pen{color: s.color, width: min(20, cmp.Or(pixels(s.node.Child("spPr", "ln"), "w"), 3))})
	}
	for i := 0; s.node.Val("marker", "symbol") != "none" && i < len(line); i++ {
		c.fill(path{arc(line[i], 4, 4, 0, 2*math.Pi, 16)}, c.box, paint{color: s.color})
	}
}

package web

import (
	"image/color"
	"math"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"
)

// The view that relative lengths are taken from, since the real one changes.
const viewWidth, viewHeight = 800, 600

// number splits a value such as "1.5em". It reports false for one that has no finite number.
func number(s string) (value float32, unit string, ok bool) {
	digits := strings.TrimRight(s, "abcdefghijklmnopqrstuvwxyz%")
	v, err := strconv.ParseFloat(digits, 32)
	return float32(v), s[len(digits):], err == nil && math.Abs(v) < 1e5
}

// length returns pixels. Whole is what a percentage is of.
func length(s string, em, whole float32) (float32, bool) {
	if name, arguments, ok := strings.Cut(s, "("); ok && (name == "clamp" || name == "min" || name == "max") {
		return length(append(split(strings.TrimSuffix(arguments, ")"), ","), "")[0], em, whole)
	}
	value, unit, ok := number(s)
	scale, known := map[string]float32{
		"": 1, "px": 1, "pt": 4. / 3, "em": em, "rem": 16, "ch": em * .55, "%": whole / 100, "vw": viewWidth / 100, "vh": viewHeight / 100, "in": 96, "cm": 37.8, "mm": 3.78,
	}[unit]
	if !ok || !known {
		return 0, false
	}
	return min(4000, value*scale), true
}

// parseColor reads a colour. A gradient counts as the mean of its colours.
func parseColor(s string) (c color.NRGBA, ok bool) {
	name, arguments, _ := strings.Cut(strings.TrimSuffix(s, ")"), "(")
	switch named, isNamed := colornames.Map[s]; {
	case isNamed || s == "transparent" || s == "none":
		return color.NRGBA(named), true
	case strings.HasPrefix(s, "#"):
		return hexColor(s[1:])
	case strings.HasSuffix(name, "gradient"):
		var sum [4]int
		count := 0
		for _, word := range split(arguments, ", ") {
			if stop, ok := parseColor(word); ok && stop.A > 0 {
				sum, count = [4]int{sum[0] + int(stop.R), sum[1] + int(stop.G), sum[2] + int(stop.B), sum[3] + int(stop.A)}, count+1
			}
		}
		n := max(1, count)
		return color.NRGBA{uint8(sum[0] / n), uint8(sum[1] / n), uint8(sum[2] / n), uint8(sum[3] / n)}, count > 0
	case strings.HasPrefix(name, "rgb"), strings.HasPrefix(name, "hsl"):
		return functionColor(name[0] == 'h', append(split(arguments, ", /"), "1"))
	}
	return c, false
}

func hexColor(digits string) (color.NRGBA, bool) {
	if len(digits) <= 4 {
		var doubled []rune
		for _, r := range digits {
			doubled = append(doubled, r, r)
		}
		digits = string(doubled)
	}
	if len(digits) == 6 {
		digits += "ff"
	}
	v, err := strconv.ParseUint(digits, 16, 32)
	return color.NRGBA{uint8(v >> 24), uint8(v >> 16), uint8(v >> 8), uint8(v)}, err == nil && len(digits) == 8
}

func functionColor(hsl bool, words []string) (color.NRGBA, bool) {
	if len(words) < 4 {
		return color.NRGBA{}, false
	}
	var v [4]float32
	for i := range v {
		value, unit, _ := number(words[i])
		switch v[i] = value; {
		case unit == "%", hsl && (i == 1 || i == 2):
			v[i] /= 100
		case !hsl && i < 3:
			v[i] /= 255
		}
	}
	if hue, reach, lightness := float64(v[0]), v[1]*min(v[2], 1-v[2]), v[2]; hsl {
		for i, n := range []float64{0, 8, 4} {
			k := float32(math.Mod(n+hue/30+12, 12))
			v[i] = lightness - reach*max(-1, min(k-3, 9-k, 1))
		}
	}
	channel := func(i int) uint8 { return uint8(min(1, max(0, v[i]))*255 + .5) }
	return color.NRGBA{channel(0), channel(1), channel(2), channel(3)}, true
}

// clockwise spreads one to four values over the four sides.
func clockwise(words []string) [4]string {
	if len(words) == 0 {
		return [4]string{}
	}
	order := [][4]int{{0, 0, 0, 0}, {0, 1, 0, 1}, {0, 1, 2, 1}, {0, 1, 2, 3}}[min(len(words), 4)-1]
	return [4]string{words[order[0]], words[order[1]], words[order[2]], words[order[3]]}
}

package ooxml

import (
	"cmp"
	"image/color"
	"math"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"clawx/host/preview/decoded"
)

// Theme is the colours, fonts and fills that a document refers to by name.
type Theme struct {
	// Elements is the theme's themeElements.
	Elements *Node
	// Map says which colours are those of text and background.
	Map *Node
	// Placeholder is the colour that a style from the theme is applied in.
	Placeholder color.NRGBA
}

// ThemeOf returns the theme that a part refers to.
func ThemeOf(part *Part) Theme { return Theme{Elements: part.Related("theme").Child("themeElements")} }

// Hex parses RRGGBB, or the end of AARRGGBB. Anything else is no colour.
func Hex(s string) color.NRGBA {
	value, err := strconv.ParseUint(s, 16, 32)
	if err != nil || len(s) < 6 {
		return color.NRGBA{}
	}
	return decoded.RGB(uint32(value))
}

// Scheme returns a colour by its name in the theme.
func (t Theme) Scheme(name string) color.NRGBA {
	if name == "phClr" {
		return t.Placeholder
	}
	name = cmp.Or(t.Map.Attr(name), map[string]string{"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}[name], name)
	return Theme{}.Color(t.Elements.Child("clrScheme", name))
}

// Typeface resolves a name such as "+mj-lt" or "minorHAnsi", and returns any other as it is.
func (t Theme) Typeface(name string) string {
	switch fonts := t.Elements.Child("fontScheme"); {
	case strings.HasPrefix(name, "+mj"), strings.HasPrefix(name, "major"):
		return fonts.Child("majorFont", "latin").Attr("typeface")
	case strings.HasPrefix(name, "+mn"), strings.HasPrefix(name, "minor"):
		return fonts.Child("minorFont", "latin").Attr("typeface")
	}
	return name
}

// Color returns the colour that is the child of holder, with its modifiers applied.
func (t Theme) Color(holder *Node) (c color.NRGBA) {
	n := holder.Any("srgbClr", "schemeClr", "sysClr", "prstClr", "scrgbClr")
	switch {
	case n == nil:
		return c
	case n.Name == "schemeClr" && t.Elements != nil:
		c = t.Scheme(n.Val())
	case n.Name == "sysClr":
		c = cmp.Or(Hex(n.Attr("lastClr")), map[string]color.NRGBA{"window": decoded.White}[n.Val()], decoded.Black)
	case n.Name == "prstClr":
		c = color.NRGBA(colornames.Map[strings.ToLower(n.Val())])
	case n.Name == "scrgbClr":
		c = color.NRGBA{gamma(n.Number("r", 0) / 1e5), gamma(n.Number("g", 0) / 1e5), gamma(n.Number("b", 0) / 1e5), 255}
	default:
		c = Hex(n.Val())
	}
	for _, modifier := range n.children {
		switch v := modifier.Number("val", 0) / 1e5; modifier.Name {
		case "alpha":
			c.A = channel(v)
		case "lumMod":
			c = Lighten(c, v, 0)
		case "lumOff":
			c = Lighten(c, 1, v)
		case "shade":
			c = blend(c, v, 0)
		case "tint":
			c = blend(c, v, 1-v)
		}
	}
	return c
}

func channel(v float32) uint8 { return uint8(min(1, max(0, v))*255 + .5) }

func gamma(v float32) uint8 { return channel(float32(math.Pow(float64(max(0, v)), 1/2.2))) }

// blend scales and offsets a colour in linear light.
func blend(c color.NRGBA, scale, offset float32) color.NRGBA {
	mix := func(v uint8) uint8 { return gamma(float32(math.Pow(float64(v)/255, 2.2))*scale + offset) }
	return color.NRGBA{mix(c.R), mix(c.G), mix(c.B), c.A}
}

// Lighten scales and offsets the lightness of a colour, and keeps its hue and saturation.
func Lighten(c color.NRGBA, scale, offset float32) color.NRGBA {
	reach := func(lightness float32) float32 { return min(lightness, 1-lightness) }
	before := (float32(max(c.R, c.G, c.B)) + float32(min(c.R, c.G, c.B))) / 510
	after := min(1, max(0, before*scale+offset))
	move := func(v uint8) uint8 {
		return channel(after + (float32(v)/255-before)*reach(after)/max(reach(before), 1e-6))
	}
	return color.NRGBA{move(c.R), move(c.G), move(c.B), c.A}
}

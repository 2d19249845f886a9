package word

import (
	"cmp"
	"image/color"
	"slices"

	"clawx/host/api"
	"clawx/host/preview/decoded"
	"clawx/host/preview/ooxml"
)

type styles struct {
	byID map[string]*ooxml.Node
	// usual has the style that each kind of thing takes when it names none.
	usual    map[string]string
	defaults ooxml.Chain
}

func readStyles(root *ooxml.Node) styles {
	s := styles{byID: map[string]*ooxml.Node{}, usual: map[string]string{}, defaults: root.Child("docDefaults").Children()}
	for _, style := range root.All("style") {
		if s.byID[style.Attr("styleId")] = style; style.Flag("default") {
			s.usual[style.Attr("type")] = style.Attr("styleId")
		}
	}
	return s
}

// chain returns a style and those that it is based on.
func (s styles) chain(kind, id string) (chain ooxml.Chain) {
	style := cmp.Or(s.byID[id], s.byID[s.usual[kind]])
	for ; style != nil && len(chain) < 20 && !slices.Contains(chain, style); style = s.byID[style.Val("basedOn")] {
		chain = append(chain, style)
	}
	return chain
}

var highlights = map[string]uint32{
	"yellow": 0xFFFF00, "green": 0x00FF00, "cyan": 0x00FFFF, "magenta": 0xFF00FF, "blue": 0x0000FF, "red": 0xFF0000, "lightGray": 0xC0C0C0,
	"darkBlue": 0x000080, "darkCyan": 0x008080, "darkGreen": 0x008000, "darkMagenta": 0x800080, "darkRed": 0x800000, "darkYellow": 0x808000, "darkGray": 0x808080,
}

// font resolves the properties of a run that lies on a light or a dark ground.
func (r *reader) font(c ooxml.Chain, dark bool) api.Font {
	font := api.Font{
		Bold: c.Any("b").On(), Italic: c.Any("i").On(), Underline: c.Any("u").On(), Strike: c.Any("strike", "dstrike").On(),
		Size: c.Any("sz").Number("val", 20) * 2 / 3, Highlight: shading(c.Any("shd")),
		Rise: map[string]int8{"superscript": 1, "subscript": -1}[c.Any("vertAlign").Val()],
	}
	// LibreOffice writes a script as a smaller size at a shifted position.
	if shift := c.Any("position").Number("val", 0); shift != 0 && font.Rise == 0 {
		font.Rise, font.Size = int8(cmp.Compare(shift, 0)), font.Size*1.25
	}
	if hex, ok := highlights[c.Any("highlight").Val()]; ok {
		font.Highlight = decoded.RGB(hex)
	}
	font.Color = cmp.Or(ooxml.Hex(c.Any("color").Val()), map[bool]color.NRGBA{true: decoded.White}[isDark(font.Highlight, dark)], decoded.Black)
	decoded.SetTypeface(&font, cmp.Or(r.theme.Typeface(c.Child("rFonts").Attr("asciiTheme", "ascii")), "Times"))
	return font
}

// isDark reports whether a fill is dark, or for none whether what lies behind it is.
func isDark(fill color.NRGBA, behind bool) bool {
	return fill.A == 0 && behind || fill.A > 0 && decoded.IsDark(fill)
}

func shading(n *ooxml.Node) color.NRGBA {
	if n.Val() == "solid" {
		return cmp.Or(ooxml.Hex(n.Attr("color")), ooxml.Hex(n.Attr("fill")))
	}
	return ooxml.Hex(n.Attr("fill"))
}

func border(n *ooxml.Node) api.Line {
	if !n.On() {
		return api.Line{}
	}
	return api.Line{Width: min(8, max(1, n.Number("sz", 4)/6)), Color: cmp.Or(ooxml.Hex(n.Attr("color")), decoded.Black)}
}

// sides has the names of each side of a block.
var sides = [4][]string{{"top"}, {"right", "end"}, {"bottom"}, {"left", "start"}}

func alignment(name string) api.Align {
	return map[string]api.Align{"center": api.AlignCenter, "right": api.AlignEnd, "end": api.AlignEnd, "bottom": api.AlignEnd}[name]
}

// length returns the strongest of some attributes, in pixels.
func length(c ooxml.Chain, names ...string) float32 {
	return min(2000, max(-2000, ooxml.Number(c.Attr(names...), 0)/twips))
}

package web

import (
	"cmp"
	"image/color"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"clawx/host/api"
	"clawx/host/preview/decoded"
)

var sideNames = []string{"top", "right", "bottom", "left"}

// inherited is the part of a style that an element hands down.
type inherited struct {
	font                api.Font
	align               api.Align
	leading, lineHeight float32
	preformatted, upper bool
	listStyle           string
	variables           map[string]string
}

// style is how an element looks.
type style struct {
	inherited
	box api.Block
	// other has the properties that are read only where they matter.
	other map[string]string
}

func (s *style) display() string { return cmp.Or(s.other["display"], "inline") }

func (s *style) length(value string, whole float32) float32 {
	pixels, _ := length(value, s.font.Size, whole)
	return pixels
}

func (sh *sheet) styleOf(n *html.Node, parent *style) *style {
	s, all := &style{inherited: parent.inherited, other: map[string]string{}}, sh.cascade(n)
	if slices.ContainsFunc(all, isVariable) {
		s.variables = maps.Clone(s.variables)
	}
	for _, d := range all {
		if isVariable(d) {
			s.variables[d.name] = s.expand(d.value)
		}
	}
	for i, d := range all { // the font comes first, since lengths depend on it
		all[i].value = s.expand(d.value)
		s.setText(all[i], parent)
	}
	for _, d := range all {
		s.other[d.name] = d.value
		s.setBox(d)
	}
	if strings.Contains(s.other["-webkit-background-clip"]+s.other["background-clip"], "text") {
		s.font.Color, s.box.Fill = cmp.Or(s.box.Fill, parent.font.Color), color.NRGBA{}
	}
	return s
}

func isVariable(d declaration) bool { return strings.HasPrefix(d.name, "--") }

// expand puts the values of variables in, a bounded number of times.
func (s *style) expand(value string) string {
	for range 8 {
		before, rest, found := strings.Cut(value, "var(")
		if !found || len(value) > 4<<10 {
			break
		}
		end := 0
		for depth := 1; end < len(rest); end++ {
			if depth += strings.Count(rest[end:end+1], "(") - strings.Count(rest[end:end+1], ")"); depth == 0 {
				break
			}
		}
		name, otherwise, _ := strings.Cut(rest[:end], ",")
		value = before + cmp.Or(s.variables[strings.TrimSpace(name)], strings.TrimSpace(otherwise)) + rest[min(end+1, len(rest)):]
	}
	return value
}

func (s *style) setText(d declaration, parent *style) {
	switch value := d.value; d.name {
	case "color":
		if c, ok := parseColor(value); ok {
			s.font.Color = c
		} else if value == "inherit" {
			s.font.Color = parent.font.Color
		}
	case "font":
		for i, word := range split(value, " ") {
			size, leading, _ := strings.Cut(word, "/")
			if _, unit, ok := number(size); ok && unit != "" {
				s.setText(declaration{"font-size", size}, parent)
				s.setText(declaration{"line-height", leading}, parent)
				s.setText(declaration{"font-family", strings.Join(split(value, " ")[i+1:], " ")}, parent)
				break
			}
			s.font.Bold, s.font.Italic = s.font.Bold || isBold(word), s.font.Italic || word == "italic"
		}
	case "font-size":
		if size, ok := length(value, parent.font.Size, parent.font.Size); ok {
			s.font.Size = min(200, max(1, size))
		}
	case "font-weight":
		s.font.Bold = isBold(value)
	case "font-style":
		s.font.Italic = value != "normal"
	case "font-family":
		decoded.SetTypeface(&s.font, value)
	case "line-height":
		if n, unit, ok := number(value); ok && unit == "" {
			s.leading, s.lineHeight = n, 0
		} else if ok {
			s.lineHeight = s.length(value, s.font.Size)
		}
	case "text-align":
		s.align = map[string]api.Align{"center": api.AlignCenter, "right": api.AlignEnd, "end": api.AlignEnd}[value]
	case "text-decoration", "text-decoration-line":
		s.font.Underline, s.font.Strike = strings.Contains(value, "underline"), strings.Contains(value, "line-through")
	case "text-transform":
		s.upper = value == "uppercase"
	case "white-space":
		s.preformatted = strings.HasPrefix(value, "pre")
	case "vertical-align":
		s.font.Rise = map[string]int8{"super": 1, "sub": -1}[value]
	case "list-style", "list-style-type":
		s.listStyle = value
	}
}

func isBold(weight string) bool {
	n, _, _ := number(weight)
	return strings.HasPrefix(weight, "bold") || n >= 600
}

func (s *style) setBox(d declaration) {
	b, words := &s.box, split(d.value, " ")
	property, rest, _ := strings.Cut(d.name, "-")
	sideName, _, _ := strings.Cut(rest, "-")
	only := slices.Index(sideNames, sideName)
	switch {
	case d.name == "background" || d.name == "background-color" || d.name == "background-image":
		for _, word := range split(d.value, ", ") {
			if c, ok := parseColor(word); ok {
				b.Fill = c
			}
		}
	case d.name == "border-radius":
		b.Radius = s.length(clockwise(words)[0], 100)
	case d.name == "max-width", d.name == "width":
		if width := s.length(d.value, 0); width > 0 {
			b.Width = min(width, cmp.Or(b.Width, width))
		}
	case d.name == "height" || d.name == "min-height":
		if !strings.HasSuffix(d.value, "vh") {
			b.MinHeight = s.length(d.value, 0)
		}
	case rest != "" && only < 0 && rest != "color" && rest != "width" && rest != "style", strings.HasSuffix(rest, "radius"):
	case property == "margin" || property == "padding" || property == "border":
		for side, value := range clockwise(words) {
			if only < 0 || only == side {
				s.setSide(property, side, value, words)
			}
		}
	}
}

func (s *style) setSide(property string, side int, value string, words []string) {
	switch b := &s.box; property {
	case "padding":
		b.Padding[side] = s.length(value, viewWidth/2)
	case "margin":
		if b.Margin[side] = max(0, s.length(value, viewWidth/2)); side == api.Left {
			b.Place = map[string]api.Align{"auto": api.AlignCenter}[value]
		}
	default:
		line := &b.Border[side]
		line.Color = cmp.Or(line.Color, s.font.Color)
		for _, word := range words {
			if width, ok := length(word, s.font.Size, 0); ok || word == "none" {
				line.Width = min(width, 40)
			} else if c, ok := parseColor(word); ok {
				line.Color = c
			}
		}
	}
}

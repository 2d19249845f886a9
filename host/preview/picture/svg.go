package picture

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"image"
	"image/color"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"

	"clawx/host/api"
	"clawx/host/preview/decoded"
)

// svgState is what an element hands down to the text inside it.
type svgState struct {
	matrix rasterx.Matrix2D
	font   api.Font
	anchor api.Align
	x, y   float64
	// central says that y is the middle of the letters, not their baseline.
	central, inText, hidden bool
}

// svgReader collects the text, which the rasteriser does not draw, and rewrites the rest
// without the percentages and units that it would stop at.
type svgReader struct {
	box     [4]float64
	size    api.Size
	frames  []api.Frame
	newLine bool
	classes map[string]string
	shapes  bytes.Buffer
}

func openSVG(data []byte) (*decoded.Document, error) {
	r := &svgReader{classes: map[string]string{}}
	if err := r.read(data); err != nil {
		return nil, err
	}
	icon, err := oksvg.ReadIconStream(&r.shapes, oksvg.IgnoreErrorMode)
	if err != nil {
		return nil, err
	}
	page := func(_ int, pixels image.Point) (api.Page, error) {
		canvas := image.NewRGBA(image.Rectangle{Max: pixels})
		sx, sy := float64(pixels.X)/r.box[2], float64(pixels.Y)/r.box[3]
		icon.Transform = rasterx.Identity.Scale(sx, sy).Translate(-r.box[0], -r.box[1])
		dasher := rasterx.NewDasher(pixels.X, pixels.Y, rasterx.NewScannerGV(pixels.X, pixels.Y, canvas, canvas.Rect))
		for _, path := range icon.SVGPaths {
			path.LineWidth *= sx
			path.DrawTransformed(dasher, 1, icon.Transform)
		}
		return api.Page{Pixels: canvas, Size: api.Size{W: float32(r.box[2]), H: float32(r.box[3])}, Frames: r.frames}, nil
	}
	return &decoded.Document{Preview: api.Preview{Pages: []api.Size{r.size}}, Page: page}, nil
}

func numbers(s string) (list []float64) {
	for _, field := range strings.FieldsFunc(s, func(r rune) bool { return r == ',' || r <= ' ' }) {
		n, _ := strconv.ParseFloat(strings.TrimRight(field, "abcdefghijklmnopqrstuvwxyz%"), 64)
		list = append(list, n)
	}
	return append(list, 0, 0, 0, 0, 0, 0)
}

func (r *svgReader) read(data []byte) error {
	in, out := xml.NewDecoder(bytes.NewReader(data)), xml.NewEncoder(&r.shapes)
	in.Strict, in.Entity = false, xml.HTMLEntity
	stack, name := []svgState{{matrix: rasterx.Identity, font: api.Font{Size: 16, Narrow: .94, Color: decoded.Black}}}, ""
	for {
		token, err := in.Token()
		if err != nil {
			return err
		}
		state := stack[len(stack)-1]
		switch t := token.(type) {
		case xml.StartElement:
			if name = t.Name.Local; len(stack) == 1 && !r.setSize(t) {
				return image.ErrFormat
			}
			stack = append(stack, r.enter(&t, state))
			_ = out.EncodeToken(t)
		case xml.CharData:
			if name == "style" {
				for _, rule := range regexp.MustCompile(`\.?([\w-]+)\s*\{([^}]*)\}`).FindAllStringSubmatch(string(t), -1) {
					r.classes[rule[1]] += rule[2] + ";"
				}
			} else if state.inText && !state.hidden {
				r.addText(string(t), state)
			}
		case xml.EndElement:
			name, stack = "", stack[:len(stack)-1]
			if _ = out.EncodeToken(xml.EndElement{Name: xml.Name{Local: t.Name.Local}}); len(stack) == 1 {
				return out.Flush()
			}
		}
	}
}

func (r *svgReader) setSize(root xml.StartElement) bool {
	var width, height float64
	for _, a := range root.Attr {
		switch relative := strings.HasSuffix(a.Value, "%"); {
		case a.Name.Local == "viewBox":
			r.box = [4]float64(numbers(a.Value))
		case a.Name.Local == "width" && !relative:
			width = numbers(a.Value)[0]
		case a.Name.Local == "height" && !relative:
			height = numbers(a.Value)[0]
		}
	}
	r.box[2], r.box[3] = cmp.Or(r.box[2], width, 300), cmp.Or(r.box[3], height, 150)
	scale := min(max(width, r.box[2]), 8192) / r.box[2]
	r.size = api.Size{W: float32(max(1, r.box[2]*scale)), H: float32(max(1, r.box[3]*scale))}
	return root.Name.Local == "svg" && r.box[2] > 0 && r.box[3] > 0 && r.size.H < 1e6
}

// enter applies an element's properties, and leaves it with those that the rasteriser reads.
func (r *svgReader) enter(element *xml.StartElement, state svgState) svgState {
	name, declared, inline := element.Name.Local, r.classes[element.Name.Local], ""
	var properties [][2]string
	for _, a := range element.Attr {
		switch a.Name.Local {
		case "class":
			for class := range strings.FieldsSeq(a.Value) {
				declared += r.classes[class]
			}
		case "style":
			inline = a.Value
		default:
			properties = append(properties, [2]string{a.Name.Local, a.Value})
		}
	}
	for declaration := range strings.SplitSeq(declared+inline, ";") {
		if key, value, ok := strings.Cut(declaration, ":"); ok {
			properties = append(properties, [2]string{strings.TrimSpace(key), strings.TrimSpace(value)})
		}
	}
	if at := slices.IndexFunc(properties, func(p [2]string) bool { return p[0] == "rx" }); at >= 0 {
		properties = slices.Insert(properties, 0, [2]string{"ry", properties[at][1]})
	}
	if name == "text" {
		state.inText, state.x, state.y, r.newLine = true, 0, 0, true
	}
	state.hidden = state.hidden || name == "defs" || name == "title" || name == "desc"
	*element = xml.StartElement{Name: xml.Name{Local: name}}
	for _, p := range properties {
		key, value := p[0], r.plain(name, p[0], p[1])
		if r.apply(&state, key, value); name != "svg" || strings.HasPrefix(key, "fill") || strings.HasPrefix(key, "stroke") {
			element.Attr = append(element.Attr, xml.Attr{Name: xml.Name{Local: key}, Value: value})
		}
	}
	return state
}

// plain spells a value in the way that the rasteriser knows.
func (r *svgReader) plain(element, key, value string) string {
	axis := map[string]int{"x": 2, "cx": 2, "x1": 2, "x2": 2, "width": 2, "r": 2, "y": 3, "cy": 3, "y1": 3, "y2": 3, "height": 3}[key]
	switch {
	case value == "currentColor":
		return "black"
	case value == "transparent":
		return "none"
	case strings.HasPrefix(value, "rgba("):
		n := numbers(strings.Trim(value, "rgba()"))
		return fmt.Sprintf("rgb(%.0f,%.0f,%.0f)", 255-(255-n[0])*n[3], 255-(255-n[1])*n[3], 255-(255-n[2])*n[3])
	case axis > 0 && strings.HasSuffix(value, "%") && !strings.HasSuffix(element, "Gradient"):
		return fmt.Sprint(numbers(value)[0] / 100 * r.box[axis])
	}
	return value
}

func (r *svgReader) apply(state *svgState, key, value string) {
	n := numbers(value)[0]
	if strings.HasSuffix(value, "em") {
		n *= float64(state.font.Size)
	}
	switch key {
	case "x":
		state.x, r.newLine = n, true
	case "y":
		state.y = n
	case "dy":
		state.y += n
	case "font-size":
		state.font.Size = float32(cmp.Or(n, 16))
	case "font-weight":
		state.font.Bold = value == "bold" || n >= 600
	case "font-family":
		decoded.SetTypeface(&state.font, value)
	case "fill":
		if c, err := oksvg.ParseSVGColor(value); err == nil && c != nil {
			state.font.Color = color.NRGBAModel.Convert(c).(color.NRGBA)
		}
	case "text-anchor":
		state.anchor = map[string]api.Align{"middle": api.AlignCenter, "end": api.AlignEnd}[value]
	case "dominant-baseline":
		state.central = value == "middle" || value == "central"
	case "transform":
		for step := range strings.SplitSeq(value, ")") {
			kind, arguments, _ := strings.Cut(step, "(")
			switch a, m := numbers(arguments), state.matrix; strings.Trim(kind, ", \n\t") {
			case "translate":
				state.matrix = m.Translate(a[0], a[1])
			case "scale":
				state.matrix = m.Scale(a[0], cmp.Or(a[1], a[0]))
			case "rotate":
				state.matrix = m.Translate(a[1], a[2]).Rotate(a[0]*math.Pi/180).Translate(-a[1], -a[2])
			case "matrix":
				state.matrix = m.Mult(rasterx.Matrix2D{A: a[0], B: a[1], C: a[2], D: a[3], E: a[4], F: a[5]})
			}
		}
	}
}

func (r *svgReader) addText(text string, state svgState) {
	if text = strings.Join(strings.Fields(text), " "); text == "" {
		return
	}
	if !state.central {
		state.y -= .36 * float64(state.font.Size)
	}
	state.font.Size *= float32(math.Hypot(state.matrix.A, state.matrix.B))
	if !r.newLine {
		line := &r.frames[len(r.frames)-1].Blocks[0]
		line.Runs = decoded.AppendRun(line.Runs, " "+text, state.font)
		return
	}
	x, y := state.matrix.Transform(state.x, state.y)
	r.newLine, r.frames = false, append(r.frames, api.Frame{
		X: float32(x - r.box[0]), Y: float32(y - r.box[1]), Anchor: api.AlignCenter, NoWrap: true,
		Rotation: float32(math.Atan2(state.matrix.B, state.matrix.A) * 180 / math.Pi),
		Blocks:   []api.Block{{Align: state.anchor, Runs: []api.Run{{Text: text, Font: state.font}}}},
	})
}

package slides

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"clawx/host/api"
	"clawx/host/preview/decoded"
	"clawx/host/preview/ooxml"
)

var alignments = map[string]api.Align{"ctr": api.AlignCenter, "r": api.AlignEnd, "b": api.AlignEnd}

// story is the text of a shape or a cell, with what it inherits.
type story struct {
	*slide
	// own has the list styles of the shape and its placeholders, and general those of the master and the deck.
	own, general ooxml.Chain
	// color and bold come from the style of the shape or table, which ranks between those.
	color          color.NRGBA
	bold           bool
	scale, tighten float32
	counts         [9]int
}

// frame returns a frame that lies inside a box by inset, and turns with it.
func (b box) frame(inset [4]float64) api.Frame {
	w, h := b.w-inset[api.Left]-inset[api.Right], b.h-inset[api.Top]-inset[api.Bottom]
	x, y := b.matrix.Transform(inset[api.Left]+w/2, inset[api.Top]+h/2)
	degrees := math.Atan2(-b.matrix.C, b.matrix.D) * 180 / math.Pi // text is never mirrored
	return api.Frame{X: float32(x - w/2), Y: float32(y - h/2), W: float32(w), H: float32(h), Rotation: float32(math.Round(degrees))}
}

func (s *slide) text(lineage ooxml.Chain, b box, inset [4]float64) {
	body := lineage[0].Child("txBody")
	if body.Find("t") == nil {
		return
	}
	properties, fit := lineage.Child("txBody", "bodyPr"), lineage.Child("txBody", "bodyPr").Any("normAutofit", "spAutoFit", "noAutofit")
	for side, name := range []string{"tIns", "rIns", "bIns", "lIns"} {
		inset[side] += float64(ooxml.Number(properties.Attr(name), float32(45720*(1+side%2)))) / emus
	}
	t := s.story(lineage.Child("txBody", "lstStyle"))
	if ph := placeholder(lineage[0]); ph != nil {
		t.general = slices.Insert(t.general, 0, s.master.Child("txStyles", cmp.Or(map[string]string{"title": "titleStyle", "body": "bodyStyle"}[role(ph)], "otherStyle")))
	}
	t.color = s.theme.Color(lineage.Any("style").Child("fontRef"))
	t.scale, t.tighten = fit.Number("fontScale", 1e5)/1e5, fit.Number("lnSpcReduction", 0)/1e5
	frame := b.frame(inset)
	frame.Blocks, frame.Anchor = t.read(body), alignments[properties.Attr("anchor")]
	frame.NoWrap, frame.Shrink = properties.Attr("wrap") == "none" || frame.W < 4, fit != nil && fit.Name == "normAutofit"
	switch direction := properties.Attr("vert"); direction {
	case "eaVert":
		frame.Blocks, frame.Anchor = upright(frame), api.AlignStart
	case "vert", "vert270":
		frame.X, frame.Y, frame.W, frame.H = frame.X+(frame.W-frame.H)/2, frame.Y+(frame.H-frame.W)/2, frame.H, frame.W
		frame.Rotation += map[string]float32{"vert": 90, "vert270": -90}[direction]
	}
	s.Frames = append(s.Frames, frame)
}

// upright sets a frame's text in columns from the right, as a table of single characters.
func upright(frame api.Frame) []api.Block {
	forms := strings.NewReplacer("ー", "丨", "、", "︑", "。", "︒", "「", "﹁", "」", "﹂", "（", "︵", "）", "︶")
	table := api.Block{Place: api.AlignEnd - frame.Anchor}
	var columns []api.Cell
	for _, p := range frame.Blocks {
		room := float32(-1)
		for _, run := range p.Runs {
			for _, r := range forms.Replace(run.Text) {
				text := "\n" + string(r)
				if room -= run.Size; room < 0 {
					columns, room, text = slices.Insert(columns, 0, api.Cell{Block: api.Block{Align: api.AlignCenter, Leading: 1}}), frame.H-run.Size, string(r)
					table.Columns, table.Width = slices.Insert(table.Columns, 0, run.Size), table.Width+run.Size*1.3
				}
				columns[0].Runs = decoded.AppendRun(columns[0].Runs, text, run.Font)
			}
		}
	}
	for i := range columns {
		columns[i].Column = i
	}
	table.Rows = [][]api.Cell{columns}
	return []api.Block{table}
}

func (s *slide) story(own ooxml.Chain) *story {
	return &story{slide: s, own: own, general: ooxml.Chain{s.deck.Child("defaultTextStyle")}, scale: 1}
}

func (t *story) read(body *ooxml.Node) (blocks []api.Block) {
	for _, n := range body.All("p") {
		b := t.paragraph(n)
		if last := len(blocks) - 1; last < 0 {
			b.Margin[api.Top] = 0
		} else { // here the two spaces add up
			b.Margin[api.Top] += blocks[last].Margin[api.Bottom]
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func (t *story) paragraph(n *ooxml.Node) api.Block {
	depth := min(8, max(0, n.Child("pPr").Int("lvl")))
	level := "lvl" + strconv.Itoa(depth+1) + "pPr"
	own, general := t.own.Child(level), t.general.Child(level)
	c := slices.Concat(ooxml.Chain{n.Child("pPr")}, own, general)
	own, general = slices.Concat(ooxml.Chain{n.Child("pPr")}, own).Child("defRPr"), general.Child("defRPr")
	b := api.Block{Align: alignments[c.Attr("algn")], Indent: ooxml.Number(c.Attr("indent"), 0) / emus}
	for _, run := range n.Children() {
		text := map[string]string{"r": run.Child("t").Text(), "fld": run.Child("t").Text(), "br": "\n"}[run.Name]
		if run.Attr("type") == "slidenum" {
			text = strconv.Itoa(t.number)
		}
		if properties := slices.Concat(ooxml.Chain{run.Child("rPr")}, own); text != "" {
			if slices.Concat(properties, general).Attr("cap") == "all" {
				text = strings.ToUpper(text)
			}
			b.Runs = decoded.AppendRun(b.Runs, text, t.font(properties, general))
		}
	}
	if b.Runs == nil {
		b.Runs = []api.Run{{Text: " ", Font: t.font(slices.Concat(ooxml.Chain{n.Child("endParaRPr")}, own), general)}}
	} else {
		b.Marker = t.marker(c, depth, b.Runs[0].Font)
	}
	space := func(name string) float32 {
		n := c.Any(name)
		return n.Child("spcPts").Number("val", 0)/75 + n.Child("spcPct").Number("val", 0)/1e5*b.Runs[0].Size*1.2
	}
	b.Margin = [4]float32{space("spcBef"), 0, space("spcAft"), max(ooxml.Number(c.Attr("marL"), 0)/emus, -b.Indent)}
	b.LineHeight = c.Any("lnSpc").Child("spcPts").Number("val", 0) / 75
	b.Leading = 1.2 * max(.3, c.Any("lnSpc").Child("spcPct").Number("val", 1e5)/1e5-t.tighten)
	return b
}

func (t *story) font(own, general ooxml.Chain) api.Font {
	c := slices.Concat(own, general)
	on := func(name string) bool {
		return !slices.Contains([]string{"", "0", "false", "none", "noStrike"}, c.Attr(name))
	}
	font := api.Font{
		Size: ooxml.Number(c.Attr("sz"), 1800) / 75 * t.scale, Bold: on("b") || t.bold && own.Attr("b") == "", Italic: on("i"), Underline: on("u"), Strike: on("strike"),
		Rise: int8(cmp.Compare(ooxml.Number(c.Attr("baseline"), 0), 0)), Highlight: t.theme.Color(c.Any("highlight")),
		Color: cmp.Or(flat(t.theme, own.Any(fills...)), t.color, flat(t.theme, general.Any(fills...)), t.theme.Scheme("tx1"), decoded.Black),
	}
	if own.Any("hlinkClick") != nil {
		font.Color, font.Underline = cmp.Or(t.theme.Scheme("hlink"), font.Color), true
	}
	decoded.SetTypeface(&font, t.theme.Typeface(cmp.Or(c.Child("latin").Attr("typeface"), "+mn-lt")))
	return font
}

func (t *story) marker(c ooxml.Chain, depth int, font api.Font) api.Run {
	bullet := c.Any("buNone", "buChar", "buAutoNum", "buBlip")
	font.Color, font.Size = cmp.Or(t.theme.Color(c.Any("buClr", "buClrTx")), font.Color), font.Size*c.Any("buSzPct").Number("val", 1e5)/1e5
	font.Underline, font.Strike, font.Rise, font.Highlight = false, false, 0, color.NRGBA{}
	clear(t.counts[depth+1:])
	if bullet == nil || bullet.Name != "buAutoNum" {
		if t.counts[depth] = 0; bullet == nil || bullet.Name == "buNone" {
			return api.Run{}
		}
		font.Family, font.Bold = api.Sans, false
		return api.Run{Text: decoded.Bullet(cmp.Or(bullet.Attr("char"), "•"), c.Any("buFont").Attr("typeface")), Font: font}
	}
	t.counts[depth]++
	return api.Run{Text: numeral(bullet.Attr("type"), t.counts[depth]+max(1, bullet.Int("startAt"))-1), Font: font}
}

// numeral writes a number in a scheme such as "alphaLcParenR".
func numeral(scheme string, n int) string {
	has := func(part string) bool { return strings.Contains(scheme, part) }
	s := strconv.Itoa(n)
	switch {
	case has("alpha"):
		s = decoded.Letters(n)
	case has("roman"):
		s = decoded.Roman(n)
	case has("circleNum"):
		s = decoded.Circled(n)
	case has("ea1"):
		s = decoded.Han(n)
	}
	if has("Uc") {
		s = strings.ToUpper(s)
	}
	switch {
	case has("ParenBoth"):
		return "(" + s + ")"
	case has("ParenR"):
		return s + ")"
	case has("Period"):
		return s + "."
	}
	return s
}

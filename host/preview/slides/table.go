package slides

import (
	"cmp"
	"image/color"
	"strings"

	"clawx/host/api"
	"clawx/host/preview/ooxml"
)

// usualStyleID names the style that PowerPoint gives a new table. Files name it without defining it.
const usualStyleID = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"

func usualStyle() *ooxml.Node {
	fill := func(inner string) string {
		return `<fill><solidFill><schemeClr val="accent1">` + inner + `</schemeClr></solidFill></fill>`
	}
	var borders string
	for side := range strings.FieldsSeq("left right top bottom insideH insideV") {
		borders += "<" + side + `><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></` + side + ">"
	}
	style := `<wholeTbl><tcTxStyle><schemeClr val="dk1"/></tcTxStyle><tcStyle><tcBdr>` + borders + "</tcBdr>" + fill(`<tint val="20000"/>`) + "</tcStyle></wholeTbl>" +
		"<band1H><tcStyle>" + fill(`<tint val="40000"/>`) + "</tcStyle></band1H>"
	for part := range strings.FieldsSeq("firstRow lastRow firstCol lastCol") {
		style += "<" + part + `><tcTxStyle b="on"><schemeClr val="lt1"/></tcTxStyle><tcStyle>` + fill("") + "</tcStyle></" + part + ">"
	}
	node, _ := ooxml.NewScanner(strings.NewReader("<style>" + style + "</style>")).Next()
	return node
}

func (s *slide) tableStyle(id string) *ooxml.Node {
	for _, style := range s.deck.Related("tableStyles").Children() {
		if style.Attr("styleId") == id {
			return style
		}
	}
	if id == usualStyleID {
		return usualStyle()
	}
	return nil
}

func (s *slide) table(n *ooxml.Node, b box) {
	properties, rows := n.Child("tblPr"), n.All("tr")
	style, table := s.tableStyle(properties.Child("tableStyleId").Text()), api.Block{}
	b.w = 0
	for _, column := range n.Child("tblGrid").Children() {
		table.Columns, b.w = append(table.Columns, max(1, float32(pixels(column, "w")))), b.w+pixels(column, "w")
	}
	for y, row := range rows {
		var cells []api.Cell
		for x, tc := range row.All("tc") {
			if tc.Flag("hMerge") || tc.Flag("vMerge") || x >= len(table.Columns) {
				continue
			}
			outer := [4]bool{y == 0, x == len(table.Columns)-1, y == len(rows)-1, x == 0}
			var parts ooxml.Chain
			for _, side := range []int{api.Top, api.Bottom, api.Left, api.Right} {
				if name := [...]string{"firstRow", "lastCol", "lastRow", "firstCol"}[side]; outer[side] && properties.Flag(name) {
					parts = append(parts, style.Child(name))
				}
			}
			if properties.Flag("bandRow") {
				parts = append(parts, style.Child(map[bool]string{true: "band1H", false: "band2H"}[(y%2 == 0) != properties.Flag("firstRow")]))
			}
			cell := s.cell(tc, append(parts, style.Child("wholeTbl")), outer)
			cell.Column, cell.MinHeight = x, float32(pixels(row, "h"))
			cells = append(cells, cell)
		}
		table.Rows = append(table.Rows, cells)
	}
	frame := b.frame([4]float64{})
	frame.Blocks, frame.Rotation = []api.Block{table}, 0
	s.Frames = append(s.Frames, frame)
}

func (s *slide) cell(tc *ooxml.Node, style ooxml.Chain, outer [4]bool) api.Cell {
	own := tc.Child("tcPr")
	cell := api.Cell{MoreColumns: min(1000, max(0, tc.Int("gridSpan")-1)), MoreRows: min(1000, max(0, tc.Int("rowSpan")-1)), Anchor: alignments[own.Attr("anchor")]}
	cell.Fill = flat(s.theme, cmp.Or(own.Any(fills...), style.Child("tcStyle", "fill").Any(fills...)))
	for side, name := range []string{"top", "right", "bottom", "left"} {
		letter := strings.ToUpper(name[:1])
		if !outer[side] {
			name = [2]string{"insideH", "insideV"}[side%2]
		}
		shared := style.Child("tcStyle", "tcBdr").Any(name)
		if line := s.pen(ooxml.Chain{own.Child("ln" + letter), shared.Child("ln")}, shared.Child("lnRef")); line.color.A > 0 {
			cell.Border[side] = api.Line{Width: float32(line.width), Color: line.color}
		}
		cell.Padding[side] = own.Number("mar"+letter, float32(45720*(1+side%2))) / emus
	}
	t := s.story(nil)
	for _, text := range style.Child("tcTxStyle") {
		if t.color == (color.NRGBA{}) {
			t.color = s.theme.Color(text)
		}
	}
	t.bold = style.Child("tcTxStyle").Attr("b") == "on"
	cell.Blocks = t.read(tc.Child("txBody"))
	return cell
}

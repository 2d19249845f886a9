package sheet

import (
	"cmp"
	"errors"
	"image"
	"image/color"
	"io"
	"strconv"
	"strings"

	"clawx/host/api"
	"clawx/host/preview/decoded"
	"clawx/host/preview/ooxml"
)

// style is a cell's look, and how its number is written.
type style struct {
	api.SheetCell
	aligned bool
	format  string
}

// book is what the sheets of a workbook share.
type book struct {
	styles   []style
	strings  []string
	from1904 bool
}

func at[T any](list []T, index int) (item T) {
	if index >= 0 && index < len(list) {
		item = list[index]
	}
	return item
}

func (b *book) text(styleIndex int, text string) api.SheetCell {
	cell := at(b.styles, styleIndex).SheetCell
	cell.Text = text
	return cell
}

func (b *book) number(styleIndex int, value float64) api.SheetCell {
	s := at(b.styles, styleIndex)
	if s.Text = Format(value, s.format, b.from1904); !s.aligned {
		s.Align = api.AlignEnd
	}
	return s.SheetCell
}

type xlsx struct {
	book
	main *ooxml.Part
	// unread is the rest of the shared strings.
	unread *ooxml.Scanner
}

func openXLSX(data []byte) (*decoded.Document, error) {
	main, err := ooxml.Open(data, "workbook")
	if err != nil {
		return nil, err
	}
	x := &xlsx{main: main, book: book{styles: readStyles(main), from1904: main.Child("workbookPr").Flag("date1904")}}
	if content, err := main.Stream("sharedStrings"); err == nil {
		x.unread = ooxml.NewScanner(content)
	}
	var names []string
	var grids []*grid
	for _, s := range main.Child("sheets").All("sheet") {
		if cmp.Or(s.Attr("state"), "visible") == "visible" {
			names, grids = append(names, s.Attr("name")), append(grids, x.sheet(s.Attr("r:id")))
		}
	}
	if names == nil {
		return nil, errors.New("no sheets")
	}
	return document(names, grids), nil
}

func readStyles(main *ooxml.Part) (styles []style) {
	all, theme := main.Related("styles"), ooxml.ThemeOf(main)
	formats := map[int]string{}
	for _, f := range all.Child("numFmts").Children() {
		formats[f.Int("numFmtId")] = f.Attr("formatCode")
	}
	for _, xf := range all.Child("cellXfs").Children() {
		font, fill := at(all.Child("fonts").Children(), xf.Int("fontId")), at(all.Child("fills").Children(), xf.Int("fillId")).Child("patternFill")
		s := style{format: cmp.Or(formats[xf.Int("numFmtId")], builtInFormat(xf.Int("numFmtId")))}
		s.Bold, s.Italic, s.Color = font.Child("b").On(), font.Child("i").On(), cellColor(font.Child("color"), theme)
		if fill.Attr("patternType") == "solid" {
			s.Fill = cellColor(fill.Child("fgColor"), theme)
		}
		s.Align, s.aligned = map[string]api.Align{"left": api.AlignStart, "center": api.AlignCenter, "right": api.AlignEnd}[xf.Child("alignment").Attr("horizontal")]
		styles = append(styles, s)
	}
	return styles
}

func cellColor(n *ooxml.Node, theme ooxml.Theme) color.NRGBA {
	c := ooxml.Hex(n.Attr("rgb"))
	if n.Attr("theme") != "" {
		c = theme.Scheme(at(strings.Fields("lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink"), n.Int("theme")))
	}
	tint := n.Number("tint", 0)
	return ooxml.Lighten(c, 1-max(tint, -tint), max(0, tint))
}

func (x *xlsx) sheet(id string) *grid {
	g, row := &grid{}, -1
	var scanner *ooxml.Scanner
	g.more = func() (int, error) {
		if scanner == nil {
			content, err := x.main.Stream(id)
			if err != nil {
				return 0, err
			}
			scanner = ooxml.NewScanner(content)
		}
		n, err := scanner.Next("row", "col", "mergeCell")
		switch {
		case errors.Is(err, io.EOF):
			g.more, err = nil, nil
		case err != nil:
		case n.Name == "col":
			g.setWidth(n.Int("min")-1, n.Int("max")-1, n.Number("width", 0))
		case n.Name == "mergeCell":
			from, to, _ := strings.Cut(n.Attr("ref"), ":")
			g.merged = append(g.merged, image.Rectangle{Min: place(from), Max: place(to).Add(image.Pt(1, 1))})
		default:
			column := -1
			row = cmp.Or(n.Int("r"), row+2) - 1
			for _, c := range n.All("c") {
				if column++; c.Attr("r") != "" {
					column = place(c.Attr("r")).X
				}
				g.set(row, column, x.cell(c))
			}
		}
		return 1 + len(n.Children()), err
	}
	return g
}

// place reads a name such as B12 as a column and a row, from 0.
func place(name string) (p image.Point) {
	for _, r := range strings.ToUpper(name) {
		if r >= 'A' && r <= 'Z' {
			p.X = min(maxRows, p.X*26+int(r-'A')+1)
		} else if r >= '0' && r <= '9' {
			p.Y = min(maxRows, p.Y*10+int(r-'0'))
		}
	}
	return p.Sub(image.Pt(1, 1))
}

func (x *xlsx) cell(c *ooxml.Node) api.SheetCell {
	value, look := c.Child("v").Text(), c.Int("s")
	switch kind := c.Attr("t"); {
	case kind == "inlineStr":
		value = richText(c.Child("is"))
	case value == "" && kind != "str" && c.Child("f").Text() != "": // written by a script, and never calculated
		value = "=" + c.Child("f").Text()
	case value == "":
	case kind == "s":
		index, _ := strconv.Atoi(value)
		value = x.shared(index)
	case kind == "b":
		value = truth(value == "1" || value == "true")
	case kind == "" || kind == "n":
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			return x.number(look, number)
		}
	}
	return x.text(look, value)
}

func truth(value bool) string { return strings.ToUpper(strconv.FormatBool(value)) }

func (x *xlsx) shared(index int) string {
	for x.unread != nil && index >= len(x.strings) {
		n, err := x.unread.Next("si")
		if err != nil {
			x.unread = nil
		}
		x.strings = append(x.strings, richText(n))
	}
	return at(x.strings, index)
}

// richText leaves out the readings that Japanese text carries.
func richText(n *ooxml.Node) string {
	text := n.Child("t").Text()
	for _, run := range n.All("r") {
		text += run.Child("t").Text()
	}
	return strings.ReplaceAll(text, "_x000D_", "")
}

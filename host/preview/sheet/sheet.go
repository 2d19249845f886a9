// Package sheet reads CSV, XLSX and XLS files as the cells that a spreadsheet would display.
package sheet

import (
	"encoding/csv"
	"errors"
	"image"
	"strings"

	"clawx/host/api"
	"clawx/host/preview/decoded"
	"clawx/host/preview/ooxml"
)

const (
	maxRows, maxColumns = 1 << 20, 1 << 14
	// readAhead is the number of cells read past a page, so that most sheets are known whole at once.
	readAhead = 100_000
)

// Open reads a workbook of either format, whatever its name says.
func Open(data []byte) (*decoded.Document, error) {
	if ooxml.IsCompound(data) {
		if document, err := openXLS(data); !errors.Is(err, errNoWorkbook) {
			return document, err
		}
	}
	return openXLSX(data)
}

// grid is a sheet, as far as it has been read.
type grid struct {
	rows   [][]api.SheetCell
	widths []float32
	merged []image.Rectangle
	// more reads on and counts the cells that it added. It is nil once the sheet has ended.
	more func() (cells int, err error)
}

func (g *grid) set(row, column int, cell api.SheetCell) {
	if row < 0 || row >= maxRows || column < 0 || column >= maxColumns || cell.Text == "" && (cell.Fill.A == 0 || column > 64) {
		return
	}
	g.rows = grown(g.rows, row)
	g.rows[row] = grown(g.rows[row], column)
	g.rows[row][column] = cell
}

// setWidth takes the width of a range of columns in characters.
func (g *grid) setWidth(first, last int, characters float32) {
	for column := max(0, first); column <= min(last, 255); column++ {
		g.widths = grown(g.widths, column)
		g.widths[column] = min(characters, 255)*7 + 5
	}
}

func grown[T any](list []T, index int) []T {
	return append(list, make([]T, max(0, index+1-len(list)))...)
}

func (g *grid) page(page int) (api.Rows, error) {
	first, end := page*api.SheetRows, (page+1)*api.SheetRows
	for ahead := 0; g.more != nil && ahead < readAhead; {
		cells, err := g.more()
		if err != nil {
			return api.Rows{}, err
		}
		if len(g.rows) > end {
			ahead += cells
		}
	}
	rows := api.Rows{Cells: g.rows[min(first, len(g.rows)):min(end, len(g.rows))], Widths: g.widths, Total: len(g.rows), More: g.more != nil}
	for _, m := range g.merged {
		if m.Min.Y >= first && m.Min.Y < end {
			rows.Merged = append(rows.Merged, m.Sub(image.Pt(0, first)))
		}
	}
	return rows, nil
}

func document(names []string, grids []*grid) *decoded.Document {
	return &decoded.Document{
		Preview: api.Preview{Sheets: names},
		Rows:    func(sheet, page int) (api.Rows, error) { return grids[sheet].page(page) },
	}
}

// Delimited reads CSV. Values stay as they are written, so no date or number can be misread.
func Delimited(text string, tabs bool) *decoded.Document {
	separator := '\t'
	if first, rest, _ := strings.Cut(text, "\n"); len(first) == 5 && strings.EqualFold(first[:4], "sep=") {
		separator, text = rune(first[4]), rest
	} else if !tabs {
		separator = separatorOf(text)
	}
	g := &grid{}
	for row, record := range records(text, separator) {
		for column, value := range record {
			cell := api.SheetCell{Text: value}
			if strings.Trim(value, "0123456789.,+-%$€£¥ ") == "" {
				cell.Align = api.AlignEnd
			}
			g.set(row, column, cell)
		}
	}
	return document([]string{""}, []*grid{g})
}

func records(text string, separator rune) [][]string {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	all, _ := reader.ReadAll() // with these settings, any text can be read
	return all
}

// separatorOf picks the character that cuts the most lines into one same number of fields.
// A comma wins no tie, since it may be a decimal point.
func separatorOf(text string) rune {
	best, most := ',', 0
	for _, separator := range "\t;,|" {
		lines := map[int]int{}
		for _, record := range records(text[:min(len(text), 64<<10)], separator) {
			if lines[len(record)]++; len(record) > 1 && lines[len(record)] > most {
				best, most = separator, lines[len(record)]
			}
		}
	}
	return best
}

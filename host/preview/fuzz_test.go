package preview

import (
	"image"
	"maps"
	"slices"
	"strings"
	"testing"

	"clawx/host/api"
)

// readAll decodes a file and the first of its parts. The file may be refused, but nothing may panic.
func readAll(t *testing.T, format api.Format, data []byte) {
	d, err := open(&file{Format: format, Data: data})
	if err != nil {
		return
	}
	for i := range min(2, len(d.Pages)) {
		if page, err := d.Page(i, image.Pt(48, 36)); err == nil && page.Pixels.Rect.Empty() {
			t.Error("a page has no pixels")
		}
	}
	for i := range min(2, len(d.Sheets)) {
		if rows, _ := d.Rows(i, 0); len(rows.Cells) > api.SheetRows {
			t.Errorf("a page has %d rows", len(rows.Cells))
		}
	}
}

// fuzzParts changes one part of a package at a time, since few changes to a zip file leave it whole.
func fuzzParts(f *testing.F, format api.Format, packages ...map[string]string) {
	for i, parts := range packages {
		for j, name := range slices.Sorted(maps.Keys(parts)) {
			if len(parts[name]) < 24<<10 && strings.HasSuffix(name, ".xml") {
				f.Add(uint8(i), uint8(j), parts[name])
			}
		}
	}
	f.Fuzz(func(t *testing.T, i, j uint8, content string) {
		parts := maps.Clone(packages[int(i)%len(packages)])
		parts[slices.Sorted(maps.Keys(parts))[int(j)%len(parts)]] = content
		readAll(t, format, zipped(parts))
	})
}

func FuzzWord(f *testing.F) {
	table := `<tbl><tblGrid><gridCol w="900"/></tblGrid><tr><trPr><gridBefore val="1"/></trPr><tc><tcPr><gridSpan val="2"/><vMerge val="restart"/></tcPr><p/></tc></tr>
		<tr><tc/><tc><tcPr><vMerge/></tcPr><p><pPr><tabs><tab pos="9"/></tabs></pPr><r><br type="page"/><drawing><blip r:embed="a"/></drawing></r></p></tc></tr></tbl>`
	fuzzParts(f, api.FormatWord, wordParts(wordBody+table))
}

func FuzzSlides(f *testing.F) {
	free := `<sp><spPr><xfrm rot="9"><ext cx="90000" cy="90000"/></xfrm><custGeom><gdLst><gd name="g" fmla="*/ w 1 2"/></gdLst><pathLst><path w="9"><moveTo><pt x="g" y="1"/></moveTo>
		<arcTo wR="3" hR="3" swAng="9000"/><cubicBezTo><pt/><pt y="4"/><pt x="2"/></cubicBezTo></path></pathLst></custGeom><gradFill><gsLst><gs pos="0"/><gs pos="9"/></gsLst></gradFill>
		<ln w="9"><solidFill><srgbClr val="112233"/></solidFill><prstDash val="dash"/><tailEnd type="arrow"/></ln></spPr><txBody><bodyPr vert="eaVert"/><p><r><t>縦</t></r></p></txBody></sp>`
	fuzzParts(f, api.FormatSlides, slideParts(slideShapes+free), unzipped(f, fixture(f, "deck.pptx")))
}

func FuzzXLSX(f *testing.F) {
	fuzzParts(f, api.FormatSheet, sheetParts(sheetRows), unzipped(f, fixture(f, "book.xlsx")))
}

func FuzzXLS(f *testing.F) {
	book := fixture(f, "book.xls")
	f.Add(uint16(2100), []byte{0xFC, 0, 9, 0})
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		data := slices.Clone(book)
		copy(data[int(at)%len(data):], patch)
		readAll(t, api.FormatSheet, data)
	})
}

func FuzzHTML(f *testing.F) {
	f.Add(fixture(f, "page.html"))
	f.Add(fixture(f, "chart.svg"))
	f.Fuzz(func(t *testing.T, data []byte) { readAll(t, api.FormatHTML, data) })
}

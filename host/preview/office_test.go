package preview

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"clawx/host/api"
	"clawx/host/preview/decoded"
)

func TestWordDocumentKeepsItsStylesListsTablesAndPictures(t *testing.T) {
	d := read(t, "report.docx", fixture(t, "report.docx"))
	for _, want := range []string{"株式会社アクメ\t\t社外秘|四半期報告書|", "|• 箇条書き", "|1. 箇条書き", "|2. 箇条書き", "|地域|第1期|第2期|アジア|1,200|"} {
		if !strings.Contains(textOf(d.Blocks), want) {
			t.Errorf("no %q in %s", want, textOf(d.Blocks))
		}
	}
	heading := fontOf(t, d.Blocks, "要点")
	equal(t, "the heading", [3]any{heading.Bold, heading.Size, heading.Color}, [3]any{true, float32(28) * 2 / 3, decoded.RGB(0x365F91)})
	equal(t, "the header cell's ink", fontOf(t, d.Blocks, "地域").Color, decoded.White)
	tables := slices.DeleteFunc(slices.Clone(d.Blocks), func(b api.Block) bool { return b.Rows == nil })
	equal(t, "the header cell's fill", tables[0].Rows[0][0].Fill, decoded.RGB(0x4F81BD))
	equal(t, "the merges", [2]int{tables[1].Rows[0][0].MoreColumns, tables[1].Rows[1][2].MoreRows}, [2]int{1, 1})
	shown := d.Blocks[slices.IndexFunc(d.Blocks, func(b api.Block) bool { return b.Pictures != nil })].Pictures[0]
	page, err := d.Page(shown.Index, image.Pt(60, 30))
	if err != nil || shown.W != 192 || page.Pixels.Rect.Dx() != 60 {
		t.Errorf("the picture is %v: %v", shown, err)
	}
}

func wordParts(body string) map[string]string {
	return map[string]string{
		"_rels/.rels": links("officeDocument", "/d.xml"), "d.xml": "<document><body>" + body + "</body></document>",
		"_rels/d.xml.rels": links("numbering", "n.xml", "styles", "s.xml", "footnotes", "f.xml"),
		"s.xml":            `<styles><style styleId="a"><basedOn val="b"/><rPr><b/></rPr></style><style styleId="b"><basedOn val="a"/><rPr><b val="0"/><i/></rPr></style></styles>`,
		"f.xml":            `<footnotes><footnote id="7"><p><r><footnoteRef/><t>Note</t></r></p></footnote></footnotes>`,
		"n.xml": `<numbering><abstractNum abstractNumId="0"><lvl ilvl="0"><numFmt val="japaneseCounting"/><lvlText val="第%1条"/></lvl>
			<lvl ilvl="1"><numFmt val="lowerRoman"/><lvlText val="%1.%2"/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num>
			<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="11"/></lvlOverride></num></numbering>`,
	}
}

func item(list, level string) string {
	return `<p><pPr><numPr><ilvl val="` + level + `"/><numId val="` + list + `"/></numPr></pPr><r><t>x</t></r></p>`
}

var wordBody = item("1", "0") + item("1", "1") + item("1", "1") + item("1", "0") + item("1", "1") + item("2", "0") + item("2", "0") +
	`<p><pPr><pStyle val="a"/></pPr><ins><r><t>new</t></r></ins><del><r><delText>old</delText></r></del><r><rPr><vanish/></rPr><t>hidden</t></r>
	<r><instrText>PAGE</instrText></r><hyperlink><r><t> link</t><footnoteReference id="7"/></r></hyperlink></p>`

func TestWordCountsListsAndShowsTheTextAsAccepted(t *testing.T) {
	d := read(t, "a.docx", zipped(wordParts(wordBody)))
	equal(t, "the text", textOf(d.Blocks), "第一条 x|一.i x|一.ii x|第二条 x|二.i x|第十一条 x|第十二条 x|new link1|1 Note")
	font := fontOf(t, d.Blocks, "new")
	equal(t, "a style based on one based on it", font.Bold && font.Italic, true)
}

func slideParts(shapes string) map[string]string {
	title := `<sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr>`
	return map[string]string{
		"_rels/.rels": links("officeDocument", "p.xml"), "_rels/p.xml.rels": links("slide", "s.xml"), "_rels/s.xml.rels": links("slideLayout", "l.xml"),
		"_rels/l.xml.rels": links("slideMaster", "m.xml"), "_rels/m.xml.rels": links("theme", "t.xml"),
		"p.xml": `<presentation><sldIdLst><sldId id="9" r:id="slide"/></sldIdLst><sldSz cx="952500" cy="952500"/></presentation>`,
		"t.xml": `<theme><themeElements><clrScheme><dk1><srgbClr val="101010"/></dk1><lt1><sysClr val="window"/></lt1><accent1><srgbClr val="4472C4"/></accent1></clrScheme>
			<fmtScheme><fillStyleLst><solidFill><schemeClr val="phClr"><lumMod val="75000"/></schemeClr></solidFill></fillStyleLst></fmtScheme></themeElements></theme>`,
		"m.xml": `<sldMaster><cSld><bg><bgPr><solidFill><schemeClr val="bg1"/></solidFill></bgPr></bg><spTree>` + title +
			`<spPr><xfrm><off x="95250" y="190500"/><ext cx="762000" cy="381000"/></xfrm></spPr><txBody><bodyPr lIns="0" tIns="0" rIns="0" bIns="0"/><p><r><t>Prompt</t></r></p></txBody></sp>
			</spTree></cSld><clrMap bg1="dk1" tx1="lt1"/><txStyles><titleStyle><lvl1pPr algn="ctr"><defRPr sz="3000" b="1"/></lvl1pPr></titleStyle></txStyles></sldMaster>`,
		"l.xml": `<sldLayout><cSld><spTree>` + title + `<txBody><lstStyle><lvl1pPr><defRPr sz="1500"/></lvl1pPr></lstStyle></txBody></sp></spTree></cSld></sldLayout>`,
		"s.xml": `<sld><cSld><spTree>` + title + `<txBody><p><r><t>Title</t></r></p></txBody></sp>` + shapes + `</spTree></cSld></sld>`,
	}
}

const slideShapes = `<grpSp><grpSpPr><xfrm><off x="476250" y="476250"/><ext cx="476250" cy="476250"/><chOff x="0" y="0"/><chExt cx="100" cy="100"/></xfrm></grpSpPr>
	<sp><spPr><xfrm><off x="0" y="0"/><ext cx="100" cy="100"/></xfrm><prstGeom prst="ellipse"/></spPr><style><fillRef idx="1"><schemeClr val="accent1"/></fillRef></style></sp></grpSp>`

func TestSlideInheritsFromLayoutMasterAndTheme(t *testing.T) {
	page, err := read(t, "a.pptx", zipped(slideParts(slideShapes))).Page(0, image.Pt(100, 100))
	if err != nil || len(page.Frames) != 1 {
		t.Fatal(page.Frames, err)
	}
	title, font := page.Frames[0], fontOf(t, page.Frames[0].Blocks, "Title")
	equal(t, "the title's place", [4]float32{title.X, title.Y, title.W, title.H}, [4]float32{10, 20, 80, 40})
	equal(t, "its look", [4]any{font.Size, font.Bold, font.Color, title.Blocks[0].Align}, [4]any{float32(20), true, decoded.White, api.AlignCenter})
	equal(t, "the background beside the ellipse", page.Pixels.RGBAAt(52, 52), color.RGBA{0x10, 0x10, 0x10, 255})
	equal(t, "the ellipse, a quarter darker than its accent", page.Pixels.RGBAAt(75, 75), color.RGBA{0x2F, 0x55, 0x97, 255})
}

func TestSlideHasItsTableAndCharts(t *testing.T) {
	d := read(t, "deck.pptx", fixture(t, "deck.pptx"))
	page, err := d.Page(1, image.Pt(640, 360))
	var blocks []api.Block
	for _, frame := range page.Frames {
		blocks = append(blocks, frame.Blocks...)
	}
	for _, want := range []string{"ACME 社外秘", "Table and charts", "地域|Sales|Asia|1,200", "Q1|Q2|Q3", "40%", "Trend"} {
		if err != nil || len(d.Pages) != 2 || !strings.Contains(textOf(blocks), want) {
			t.Errorf("no %q in %s: %v", want, textOf(blocks), err)
		}
	}
}

func TestBothKindsOfWorkbookShowWhatExcelWould(t *testing.T) {
	for _, name := range []string{"book.xlsx", "book.xls"} {
		d := read(t, name, fixture(t, name))
		equal(t, name, strings.Join(d.Sheets, ","), "売上,Summary,Empty")
		rows, _ := d.Rows(0, 0)
		equal(t, "the page", [2]int{len(rows.Cells), rows.Total}, [2]int{200, 210})
		equal(t, "the merge", rows.Merged[0], image.Rect(0, 0, 4, 1))
		equal(t, "the header's weight", rows.Cells[1][0].Bold, true)
		rows.Cells = rows.Cells[1:4]
		equal(t, name, cellsOf(rows), "Item|Date|Amount|Share|OK\n品目 0|2026-01-01|-¥2,000|0.0%|TRUE\n品目 1|2026-01-02|-¥766|0.2%|FALSE")
		rows, _ = d.Rows(0, 1)
		equal(t, "the second page", rows.Cells[9][0].Text, "品目 207")
		rows, _ = d.Rows(1, 0)
		equal(t, "a formula's text", rows.Cells[1][2].Text, "Total!")
	}
}

func sheetParts(rows string) map[string]string {
	return map[string]string{
		"_rels/.rels": links("officeDocument", "w.xml"), "_rels/w.xml.rels": links("sheet", "s.xml", "sharedStrings", "t.xml"),
		"w.xml": `<workbook><sheets><sheet name="S" r:id="sheet"/></sheets></workbook>`, "s.xml": "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
		"t.xml": `<sst><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si></sst>`,
	}
}

const sheetRows = `<row><c t="s"><v>0</v></c><c><f>1+1</f><v/></c><c r="D1" t="inlineStr"><is><t>d</t></is></c></row><row r="3"><c><v>0.30000000000000004</v></c></row>`

func TestWorkbookFromAScript(t *testing.T) {
	rows, _ := read(t, "a.xlsx", zipped(sheetParts(sheetRows))).Rows(0, 0)
	equal(t, "the sheet", cellsOf(rows), "東京|=1+1||d\n\n0.3")
}

func TestLongSheetIsReadOnlyAsFarAsNeeded(t *testing.T) {
	d := read(t, "a.xlsx", zipped(sheetParts(strings.Repeat("<row><c><v>1</v></c>"+strings.Repeat("<c/>", 98)+"</row>", 1500))))
	first, _ := d.Rows(0, 0)
	last, _ := d.Rows(0, 7)
	if !first.More || first.Total >= 1500 || last.More || last.Total != 1500 || len(last.Cells) != 100 {
		t.Errorf("first %d %v, then %d %v", first.Total, first.More, last.Total, last.More)
	}
}

func TestWordTakesAShiftedPositionAsAScript(t *testing.T) {
	d := read(t, "a.docx", zipped(wordParts(`<p><r><rPr><position val="8"/></rPr><t>up</t></r><r><rPr><position val="-2"/></rPr><t>down</t></r></p>`)))
	equal(t, "the rises", [2]int8{fontOf(t, d.Blocks, "up").Rise, fontOf(t, d.Blocks, "down").Rise}, [2]int8{1, -1})
}

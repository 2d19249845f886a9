package preview

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"

	"clawx/host/api"
	"clawx/host/preview/decoded"
)

func TestTextAsPeopleSaveIt(t *testing.T) {
	for data, want := range map[string][2]string{
		"\xef\xbb\xbf山\r\nb\rc":   {"山\nb\nc", ""},
		"\xff\xfeq\\\r\x00\n\x00": {"山\n", ""},
		"\x1b[1;32mok\x1b[0m":     {"ok", ""},
		"\x8eR\x93c":              {"山田", "Shift_JIS"},
		"これは途中で切れたログです\xe3":       {"これは途中で切れたログです\ufffd", ""},
	} {
		d := read(t, "a.txt", []byte(data))
		equal(t, "the text", [2]string{d.Text, d.Encoding}, want)
	}
	page := read(t, "a.html", []byte("<meta charset=windows-1251>\xc4\xe0"))
	equal(t, "a page that names its encoding", textOf(page.Blocks)+page.Encoding, "Да")
}

func TestCSVAsSpreadsheetsSaveIt(t *testing.T) {
	for data, want := range map[string]string{
		"a,b\n\"x, y\",\"1\n2\"\n":       "a|b\nx, y|1\n2",
		"Title\na;b\n1,5;2,5\n3,5;007\n": "Title\na|b\n1,5|2,5\n3,5|007",
		"a\tb\tc\n\t2,000\t3\n":          "a|b|c\n|2,000|3",
		"sep=|\na|b,c\n":                 "a|b,c",
		"a, \"b, c\"\n5\" disk,x\n":      "a|b, c\n5\" disk|x",
	} {
		rows, _ := read(t, "A.CSV", []byte(data)).Rows(0, 0)
		equal(t, "the cells", cellsOf(rows), want)
	}
}

func TestHTMLFollowsItsStylesAndRunsNothing(t *testing.T) {
	d := read(t, "page.html", fixture(t, "page.html"))
	equal(t, "the text", textOf(d.Blocks), "ACME|Home|About|Contact|Dashboard|四半期の概要|1,204|Users|98%|Uptime over the last ninety days|¥3M|売上|"+
		"Name|Status|Alpha|Active|Beta|Off|A quote with a link.|1. One|2. Two|• Nested|let x = 1\n  y()")
	number := fontOf(t, d.Blocks, "1,204")
	equal(t, "a size in ems and a colour in a variable", [2]any{number.Size, number.Color}, [2]any{float32(32), decoded.RGB(0x2563EB)})
	equal(t, "the page's colour", d.Paper.Color, decoded.RGB(0xF1F5F9))
	equal(t, "whether a remote image has a source", d.Page != nil, false)

	d = read(t, "a.html", []byte(`<style>#a{color:red} p.b{color:blue} .c{color:lime!important} @media print{p{display:none}}</style>
		<p id=a class=b>one<p class=c style="color:red">two<p class=b style="color:hsl(0 0% 100%)">three<p hidden>four`))
	for text, want := range map[string]uint32{"one": 0xFF0000, "two": 0x00FF00, "three": 0xFFFFFF} {
		equal(t, text, fontOf(t, d.Blocks, text).Color, decoded.RGB(want))
	}
	equal(t, "what shows", textOf(d.Blocks), "one|two|three")
}

func TestEveryKindOfImage(t *testing.T) {
	source := image.NewRGBA(image.Rect(0, 0, 40, 20))
	for i := range 40 * 20 {
		source.Set(i%40, i/40, map[bool]color.Color{true: color.White, false: color.Black}[i%40 < 20])
	}
	var asPNG, asGIF, asJPEG bytes.Buffer
	_, _, _ = png.Encode(&asPNG, source), gif.Encode(&asGIF, source, nil), jpeg.Encode(&asJPEG, source, nil)
	const turnedRight = "\xff\xd8\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	photo := slices.Concat([]byte(turnedRight), asJPEG.Bytes()[2:])
	for want, files := range map[api.Size][][]byte{
		{W: 40, H: 20}: {asPNG.Bytes(), asGIF.Bytes(), asJPEG.Bytes()}, {W: 20, H: 40}: {photo}, {W: 120, H: 67}: {fixture(t, "small.webp")},
		{W: 48, H: 48}: {fixture(t, "small.ico")}, {W: 20, H: 10}: {fixture(t, "small.bmp")}, {W: 400, H: 200}: {fixture(t, "chart.svg")},
	} {
		for _, data := range files {
			d := read(t, "misnamed.png", data)
			if page, err := d.Page(0, image.Pt(6, 6)); err != nil || d.Pages[0] != want || page.Pixels.Rect.Dx() != 6 || page.Pixels.RGBAAt(3, 3).A == 0 {
				t.Errorf("%q is %v, want %v: %v", data[:4], d.Pages, want, err)
			}
		}
	}
	page, _ := read(t, "a.jpg", photo).Page(0, image.Pt(10, 20))
	equal(t, "whether the photograph's left became its top", page.Pixels.RGBAAt(8, 2).R > 200 && page.Pixels.RGBAAt(1, 17).R < 50, true)
	page, _ = read(t, "a.svg", fixture(t, "chart.svg")).Page(0, image.Pt(40, 20))
	equal(t, "the drawing's text", [3]any{textOf(page.Frames[0].Blocks), page.Frames[1].X, strings.TrimSpace(textOf(page.Frames[2].Blocks))}, [3]any{"Start 開始", float32(300), "Axis"})
}

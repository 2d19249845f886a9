// Package decoded holds what the readers of all formats share.
package decoded

import (
	"image"
	"image/color"
	"strings"

	"clawx/host/api"
)

// Document is an open file. Page and Rows are set by the formats that have such parts.
type Document struct {
	api.Preview
	Page func(index int, pixels image.Point) (api.Page, error)
	Rows func(sheet, page int) (api.Rows, error)
}

// Refusal is an error that the user is told of by its code. Any other means a damaged file.
type Refusal api.Code

func (r Refusal) Error() string { return string(r) }

// The colours of paper and ink.
var (
	White = RGB(0xFFFFFF)
	Black = RGB(0)
)

// RGB returns the opaque colour 0xRRGGBB.
func RGB(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// IsDark reports whether text on c should be light.
func IsDark(c color.NRGBA) bool { return 299*int(c.R)+587*int(c.G)+114*int(c.B) < 110_000 }

// typefaces gives, for parts of names, the built-in family that stands in and how wide the
// original is beside it. The first that matches counts.
var typefaces = []struct {
	names  string
	family api.Family
	narrow float32
}{
	{"mono|courier|consol|menlo|monaco|code", api.Mono, 1},
	{"narrow|condensed|impact", api.Sans, .8},
	{"calibri|carlito|candara|corbel|gill", api.Sans, .86},
	{"verdana|dejavu sans|montserrat|inter|system", api.Sans, 1},
	{"sans|gothic", api.Sans, .94},
	{"times|liberation serif|garamond|mincho|明朝|song|宋|simsun", api.Serif, .91},
	{"georgia|cambria|caladea|palatino|serif|book|century|baskerville|constantia", api.Serif, .98},
}

// SetTypeface picks the built-in family for a typeface's name.
func SetTypeface(font *api.Font, name string) {
	name = strings.ToLower(name)
	font.Family, font.Narrow = api.Sans, .94
	for _, face := range typefaces {
		for part := range strings.SplitSeq(face.names, "|") {
			if strings.Contains(name, part) {
				font.Family, font.Narrow = face.family, face.narrow
				return
			}
		}
	}
}

// AppendRun adds text to a paragraph, as part of the last run where that looks the same.
func AppendRun(runs []api.Run, text string, font api.Font) []api.Run {
	const longest = 4 << 10 // keeps joining from being quadratic
	if last := len(runs) - 1; last >= 0 && runs[last].Font == font && len(runs[last].Text) < longest {
		runs[last].Text += text
		return runs
	}
	return append(runs, api.Run{Text: text, Font: font})
}

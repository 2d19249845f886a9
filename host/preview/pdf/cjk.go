package pdf

import (
	"errors"
	"image/color"
	"math"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"clawx/host/api"
)

const maxCharacters = 10_000

// lettering finds the CJK text of a page whose font is not in the file. The engine has no such
// font and leaves that text out, so the window sets it instead.
type lettering struct {
	pdfium.Pdfium
	page requests.Page
	text references.FPDF_TEXTPAGE
	size api.Size
}

func missingText(engine pdfium.Pdfium, page requests.Page, size api.Size) (frames []api.Frame) {
	loaded, err := engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil
	}
	l := lettering{engine, page, loaded.TextPage, size}
	defer func() { _, _ = l.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: l.text}) }()
	count, err := l.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: l.text})
	for i := 0; err == nil && i < min(count.Count, maxCharacters); i++ {
		code, err := l.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: l.text, Index: i})
		if err == nil && code.Unicode >= 0x2E80 && l.isLeftOut(i) {
			frames = append(frames, l.frame(i, rune(code.Unicode))...)
		}
	}
	return frames
}

// isLeftOut is false for the invisible text that lies over a scan.
func (l lettering) isLeftOut(index int) bool {
	object, err := l.FPDFText_GetTextObject(&requests.FPDFText_GetTextObject{TextPage: l.text, Index: index})
	if err != nil {
		return false
	}
	font, err := l.FPDFTextObj_GetFont(&requests.FPDFTextObj_GetFont{PageObject: object.TextObject})
	if err != nil {
		return false
	}
	embedded, err := l.FPDFFont_GetIsEmbedded(&requests.FPDFFont_GetIsEmbedded{Font: font.Font})
	if err != nil || embedded.IsEmbedded {
		return false
	}
	mode, err := l.FPDFTextObj_GetTextRenderMode(&requests.FPDFTextObj_GetTextRenderMode{PageObject: object.TextObject})
	return err == nil && mode.TextRenderMode != enums.FPDF_TEXTRENDERMODE_INVISIBLE
}

// frame returns a character at its place, or nothing.
func (l lettering) frame(index int, r rune) []api.Frame {
	const fine = 16 // the engine gives whole numbers
	origin, err1 := l.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: l.text, Index: index})
	points, err2 := l.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: l.text, Index: index})
	matrix, err3 := l.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: l.text, Index: index})
	ink, err4 := l.FPDFText_GetFillColor(&requests.FPDFText_GetFillColor{TextPage: l.text, Index: index})
	if errors.Join(err1, err2, err3, err4) != nil {
		return nil
	}
	m, em := matrix.Matrix, points.FontSize
	middle, err := l.FPDF_PageToDevice(&requests.FPDF_PageToDevice{
		Page: l.page, SizeX: int(l.size.W * fine), SizeY: int(l.size.H * fine),
		PageX: origin.X + em*float64(.5*m.A+.36*m.C), PageY: origin.Y + em*float64(.5*m.B+.36*m.D),
	})
	if err != nil {
		return nil
	}
	font := api.Font{Size: float32(em * math.Hypot(float64(m.C), float64(m.D)) * 4 / 3), Color: color.NRGBA{uint8(ink.R), uint8(ink.G), uint8(ink.B), uint8(ink.A)}}
	return []api.Frame{{
		X: float32(middle.DeviceX) / fine, Y: float32(middle.DeviceY) / fine, Anchor: api.AlignCenter, NoWrap: true,
		Blocks: []api.Block{{Align: api.AlignCenter, Runs: []api.Run{{Text: string(r), Font: font}}}},
	}}
}

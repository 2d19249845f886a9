package text

import (
	"bytes"
	"image"
	"image/png"

	"golang.org/x/image/draw"
)

// colorGlyphs reads the colour tables of a font in place: CBDT (Linux), sbix (macOS) and
// COLR (Windows, Fedora). Apple's table alone is far too large to load.
type colorGlyphs struct{ cblc, cbdt, sbix, colr, cpal table }

func readColorGlyphs(file table, index int) colorGlyphs {
	find := func(tag string) table { return file.find(index, tag) }
	return colorGlyphs{find("CBLC"), find("CBDT"), find("sbix"), find("COLR"), find("CPAL")}
}

// picture returns a glyph in colour, placed about its origin, or nil if it has no colours.
func (f *face) picture(id uint16, size float32) *image.RGBA {
	switch c := f.color; {
	case c.cblc.exists() && c.cbdt.exists():
		return fitBitmap(c.googleBitmap(int(id)), f.advance(id)*size, size)
	case c.sbix.exists():
		return fitBitmap(c.appleBitmap(int(id), size), f.advance(id)*size, size)
	case c.colr.exists() && c.cpal.exists():
		return f.layered(int(id), size)
	}
	return nil
}

// googleBitmap returns a glyph's PNG from the last, and largest, strike.
func (c colorGlyphs) googleBitmap(id int) []byte {
	strike := c.cblc.from(8 + 48*(c.cblc.u32(4)-1))
	ranges := c.cblc.from(strike.u32(0))
	for i := range min(strike.u32(8), 1<<12) {
		first, last := ranges.u16(8*i), ranges.u16(8*i+2)
		if id < first || id > last {
			continue
		}
		index := ranges.from(ranges.u32(8*i + 4))
		if index.u16(0) != 1 || index.u16(2) != 17 { // 32-bit offsets to PNGs with small metrics
			return nil
		}
		glyph := c.cbdt.from(index.u32(4) + index.u32(8+4*(id-first)))
		return glyph.bytes(9, glyph.u32(5))
	}
	return nil
}

// appleBitmap returns a glyph's PNG from the first strike that is large enough.
func (c colorGlyphs) appleBitmap(id int, size float32) []byte {
	strike := c.sbix
	for i := range min(c.sbix.u32(4), 64) {
		if strike = c.sbix.from(c.sbix.u32(8 + 4*i)); float32(strike.u16(0)) >= 2*size {
			break
		}
	}
	start, end := strike.u32(4+4*id), strike.u32(8+4*id)
	return strike.bytes(start+8, end-start-8)
}

// fitBitmap scales a PNG to the glyph's width and centres it on the capitals.
func fitBitmap(data []byte, width, size float32) *image.RGBA {
	source, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	bounds := source.Bounds()
	height := width * float32(bounds.Dy()) / float32(bounds.Dx())
	top := pixel(-size*.36 - height/2)
	fitted := image.NewRGBA(image.Rect(0, top, pixel(width), top+pixel(height)))
	draw.BiLinear.Scale(fitted, fitted.Rect, source, bounds, draw.Src, nil)
	return fitted
}

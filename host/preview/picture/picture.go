// Package picture decodes images and draws them at any size.
package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	_ "image/gif" // the formats that image.Decode knows
	_ "image/jpeg"
	_ "image/png"

	_ "github.com/fyne-io/image/ico"
	_ "golang.org/x/image/bmp"
	xdraw "golang.org/x/image/draw"
	_ "golang.org/x/image/webp"

	"clawx/host/api"
	"clawx/host/preview/decoded"
)

const maxPixels = 64 << 20

// Open reads an image of any format, whatever its name says, as a document of one page.
func Open(data []byte) (*decoded.Document, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case errors.Is(err, image.ErrFormat):
		return openSVG(data)
	case err != nil || config.Width <= 0 || config.Height <= 0:
		return nil, errors.Join(err, image.ErrFormat)
	case config.Width > maxPixels/config.Height:
		return nil, decoded.Refusal(api.CodePreviewPixels)
	}
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	turn, natural := orientation(data), source.Bounds().Size()
	if turn >= 5 {
		natural = image.Pt(natural.Y, natural.X)
	}
	size := api.Size{W: float32(natural.X), H: float32(natural.Y)}
	return &decoded.Document{Preview: api.Preview{Pages: []api.Size{size}}, Page: func(_ int, pixels image.Point) (api.Page, error) {
		if pixels = image.Pt(min(pixels.X, natural.X), min(pixels.Y, natural.Y)); turn >= 5 {
			pixels = image.Pt(pixels.Y, pixels.X)
		}
		return api.Page{Size: size, Pixels: upright(shrink(source, pixels), turn)}, nil
	}}, nil
}

// DrawPart draws an image inside a document, less the shares that crop cuts from each side.
func DrawPart(data []byte, crop [4]float32, pixels image.Point) (api.Page, error) {
	document, err := Open(data)
	if err != nil {
		return api.Page{}, err
	}
	whole := func(pixels int, cut float32) int { return min(8192, max(1, int(float32(pixels)/max(.05, 1-cut)))) }
	page, err := document.Page(0, image.Pt(whole(pixels.X, crop[api.Left]+crop[api.Right]), whole(pixels.Y, crop[api.Top]+crop[api.Bottom])))
	if err != nil || crop == [4]float32{} {
		return page, err
	}
	w, h := float32(page.Pixels.Rect.Dx()), float32(page.Pixels.Rect.Dy())
	kept := image.Rect(int(w*crop[api.Left]), int(h*crop[api.Top]), int(w*(1-crop[api.Right])), int(h*(1-crop[api.Bottom])))
	part := image.NewRGBA(image.Rect(0, 0, max(1, kept.Dx()), max(1, kept.Dy())))
	draw.Draw(part, part.Rect, page.Pixels, kept.Min, draw.Src)
	return api.Page{Pixels: part, Size: page.Size}, nil
}

// shrink averages whole blocks of pixels, a strip at a time, and interpolates the rest of the way.
// The resampling kernels of x/image would take gigabytes for a photograph.
func shrink(source image.Image, size image.Point) *image.RGBA {
	b := source.Bounds()
	kx, ky := max(1, b.Dx()/size.X), max(1, b.Dy()/size.Y)
	reduced := image.NewRGBA(image.Rect(0, 0, b.Dx()/kx, b.Dy()/ky))
	line, sums := image.NewRGBA(image.Rect(0, 0, reduced.Rect.Dx()*kx, 1)), make([]int, reduced.Stride)
	for y := range reduced.Rect.Dy() * ky {
		draw.Draw(line, line.Rect, source, b.Min.Add(image.Pt(0, y)), draw.Src)
		for x, pix := 0, line.Pix; x < len(sums); x += 4 {
			for range kx {
				sums[x], sums[x+1], sums[x+2], sums[x+3] = sums[x]+int(pix[0]), sums[x+1]+int(pix[1]), sums[x+2]+int(pix[2]), sums[x+3]+int(pix[3])
				pix = pix[4:]
			}
		}
		if (y+1)%ky == 0 {
			for x, sum := range sums {
				reduced.Pix[y/ky*reduced.Stride+x] = uint8(sum / (kx * ky))
			}
			clear(sums)
		}
	}
	if reduced.Rect.Size() == size {
		return reduced
	}
	result := image.NewRGBA(image.Rectangle{Max: size})
	xdraw.ApproxBiLinear.Scale(result, result.Rect, reduced, reduced.Rect, draw.Src, nil)
	return result
}

// orientation returns how a camera says that its JPEG is turned, from 1 (not at all) to 8.
func orientation(data []byte) int {
	const tag, entrySize = 0x112, 12
	_, exif, found := bytes.Cut(data[:min(len(data), 1<<16)], []byte("Exif\x00\x00"))
	if !found || len(exif) < 8 || data[0] != 0xFF {
		return 1
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := exif[min(len(exif), int(order.Uint32(exif[4:]))):]
	for at := 2; at+entrySize <= len(directory) && at/entrySize < int(order.Uint16(directory)); at += entrySize {
		if turn := int(order.Uint16(directory[at+8:])); order.Uint16(directory[at:]) == tag && turn <= 8 {
			return turn
		}
	}
	return 1
}

func upright(source *image.RGBA, turn int) *image.RGBA {
	if turn <= 1 {
		return source
	}
	w, h := source.Rect.Dx(), source.Rect.Dy()
	result := image.NewRGBA(source.Rect)
	if turn >= 5 {
		result = image.NewRGBA(image.Rect(0, 0, h, w))
	}
	for y := range h {
		for x := range w {
			right, bottom := w-1-x, h-1-y
			to := [...]image.Point{2: {right, y}, {right, bottom}, {x, bottom}, {y, x}, {bottom, x}, {bottom, right}, {y, right}}[turn]
			result.SetRGBA(to.X, to.Y, source.RGBAAt(x, y))
		}
	}
	return result
}

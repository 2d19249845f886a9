package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
	"golang.org/x/image/bmp"
)

// macMargin is the share of each side that macOS leaves clear around an icon, beyond ours.
const macMargin = 0.07

// writeIcons writes SIZE.png for Linux, clawx.ico and installer.bmp for Windows, and clawx.iconset for macOS.
func writeIcons(dir string) error {
	icon, err := oksvg.ReadIcon(filepath.Join("assets", "app", "icon.svg"))
	if err != nil {
		return err
	}
	files := map[string][]byte{}
	sizes := []int{16, 24, 32, 48, 64, 128, 256}
	var pictures [][]byte
	for _, size := range sizes {
		pictures = append(pictures, draw(icon, size, 0))
		files[fmt.Sprintf("%d.png", size)] = pictures[len(pictures)-1]
	}
	files["clawx.ico"] = ico(sizes, pictures)
	files["installer.bmp"] = panel(icon)
	for _, size := range []int{16, 32, 128, 256, 512} {
		name := fmt.Sprintf("clawx.iconset/icon_%dx%[1]d", size)
		files[name+".png"], files[name+"@2x.png"] = draw(icon, size, macMargin), draw(icon, 2*size, macMargin)
	}
	err = os.MkdirAll(filepath.Join(dir, "clawx.iconset"), 0o755)
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	return err
}

// draw returns the icon as a PNG.
func draw(icon *oksvg.SvgIcon, size int, margin float64) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, size, size))
	inset := margin * float64(size)
	paint(picture, icon, inset, inset, float64(size)-2*inset)
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // a buffer takes every write
	return encoded.Bytes()
}

// panel returns the picture beside the installer's last page, at twice its 164 by 314 points.
func panel(icon *oksvg.SvgIcon) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, 328, 628))
	copy(picture.Pix, bytes.Repeat([]byte{0xEF, 0xF4, 0xFE, 0xFF}, 328*628))
	paint(picture, icon, 68, 80, 192)
	var encoded bytes.Buffer
	_ = bmp.Encode(&encoded, picture) // a buffer takes every write
	return encoded.Bytes()
}

func paint(picture *image.RGBA, icon *oksvg.SvgIcon, x, y, size float64) {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	icon.SetTarget(x, y, size, size)
	icon.Draw(rasterx.NewDasher(width, height, rasterx.NewScannerGV(width, height, picture, picture.Rect)), 1)
}

// ico puts PNGs in Windows's icon format, in which a size of 0 means 256.
func ico(sizes []int, pictures [][]byte) []byte {
	file := []byte{0, 0, 1, 0, byte(len(sizes)), 0}
	offset := len(file) + 16*len(sizes)
	for i, size := range sizes {
		file = append(file, byte(size), byte(size), 0, 0, 1, 0, 32, 0)
		file = binary.LittleEndian.AppendUint32(file, uint32(len(pictures[i])))
		file = binary.LittleEndian.AppendUint32(file, uint32(offset))
		offset += len(pictures[i])
	}
	return append(file, bytes.Join(pictures, nil)...)
}

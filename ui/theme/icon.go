package theme

import (
	"image"
	"math"
	"strings"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"

	"clawx/assets"
)

// Icon is the name of a file in assets/icons, without ".svg".
type Icon string

type iconKey struct {
	icon            Icon
	pixels, degrees int
}

var iconMasks = map[iconKey]*image.Alpha{}

// Mask returns the icon's coverage in a square of that many device pixels, turned clockwise.
// The result is shared and must not be changed. It panics for an icon that is not built in.
func (i Icon) Mask(pixels, degrees int) *image.Alpha {
	key := iconKey{i, pixels, degrees % 360}
	if mask, ok := iconMasks[key]; ok {
		return mask
	}
	source, err := assets.Icons.ReadFile("icons/" + string(i) + ".svg")
	if err != nil {
		panic(err)
	}
	svg, err := oksvg.ReadReplacingCurrentColor(strings.NewReader(separateArcs(string(source))), "#000000")
	if err != nil {
		panic(err)
	}
	size := float64(pixels)
	scale := size / svg.ViewBox.W
	svg.Transform = rasterx.Identity.Translate(size/2, size/2).Rotate(float64(key.degrees)*math.Pi/180).
		Translate(-size/2, -size/2).Scale(scale, scale)
	for p := range svg.SVGPaths {
		svg.SVGPaths[p].LineWidth *= scale // oksvg does not transform stroke widths
	}
	mask := image.NewAlpha(image.Rect(0, 0, pixels, pixels))
	svg.Draw(rasterx.NewDasher(pixels, pixels, rasterx.NewScannerGV(pixels, pixels, mask, mask.Rect)), 1)
	iconMasks[key] = mask
	return mask
}

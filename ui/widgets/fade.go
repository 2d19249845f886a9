package widgets

import (
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"clawx/ui/theme"
)

// EdgeFades returns a layer that melts the top and bottom of what scrolls under it into paper.
func EdgeFades(paper color.NRGBA) fyne.CanvasObject {
	const height = 14
	strip := func(opacity func(share float32) float32) fyne.CanvasObject {
		pixels := image.NewRGBA(image.Rect(0, 0, 1, height))
		for y := range height {
			pixels.Set(0, y, theme.Alpha(paper, opacity((float32(y)+.5)/height)))
		}
		picture := &canvas.Image{Image: pixels, ScaleMode: canvas.ImageScaleFastest}
		picture.SetMinSize(fyne.NewSize(1, height))
		return picture
	}
	top, bottom := strip(func(share float32) float32 { return 1 - share }), strip(func(share float32) float32 { return share })
	return Column(0, top, Spacer(), bottom).Inset(0, 12, 0, 0) // clear of the scrollbar
}

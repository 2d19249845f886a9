package kit

import (
	"image/color"

	"fyne.io/fyne/v2"

	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const progressHeight = 6

// Bar shows a share of a whole.
type Bar struct {
	w.Base
	share       float64
	track, part *w.Box
}

// Progress returns a bar that is filled to a share between 0 and 1.
func Progress(share float64, tint color.NRGBA) *Bar {
	b := &Bar{share: share, track: w.Column(0).Fill(theme.Colors().Hairline, progressHeight/2), part: w.Column(0).Fill(tint, progressHeight/2)}
	b.Init(b)
	return b
}

// Children implements w.Parent.
func (b *Bar) Children() []fyne.CanvasObject { return []fyne.CanvasObject{b.track, b.part} }

// Measure takes all the width on offer.
func (b *Bar) Measure(width float32) fyne.Size { return fyne.NewSize(width, progressHeight) }

// Arrange implements w.Parent.
func (b *Bar) Arrange(size fyne.Size) {
	w.Place(b.track, 0, 0, size.Width, size.Height)
	w.Place(b.part, 0, 0, size.Width*float32(min(1, b.share)), size.Height)
}

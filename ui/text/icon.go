package text

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"clawx/ui/theme"
)

// Icon shows a tinted icon in the middle of its area. Call Refresh after changing a field.
type Icon struct {
	widget.BaseWidget
	Name  theme.Icon
	Side  float32
	Color color.NRGBA
	// Spin turns the icon for as long as it is on screen.
	Spin bool
}

// NewIcon returns an icon whose sides have a length.
func NewIcon(name theme.Icon, side float32, tint color.NRGBA) *Icon {
	i := &Icon{Name: name, Side: side, Color: tint}
	i.ExtendBaseWidget(i)
	return i
}

// MinSize implements fyne.Widget.
func (i *Icon) MinSize() fyne.Size { return fyne.NewSquareSize(i.Side) }

// Draw implements Drawer.
func (i *Icon) Draw(s *Surface) {
	switch {
	case i.Name == "":
	case i.Spin:
		s.Spinner(i.Name, i.Side, s.Visible(), i.Color)
	default:
		s.Icon(i.Name, i.Side, s.Visible(), i.Color)
	}
}

// CreateRenderer implements fyne.Widget.
func (i *Icon) CreateRenderer() fyne.WidgetRenderer { return NewRenderer(i) }

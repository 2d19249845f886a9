package widgets

import (
	"image/color"
	"math"

	"fyne.io/fyne/v2"

	"clawx/ui/text"
	"clawx/ui/theme"
)

// Sans returns the style of ordinary text at a size.
func Sans(size float32, c color.NRGBA) text.Style { return text.Style{Size: size, Color: c} }

// Medium is Sans in a medium weight.
func Medium(size float32, c color.NRGBA) text.Style {
	return text.Style{Size: size, Weight: text.Medium, Color: c}
}

// Semibold is Sans in a semibold weight.
func Semibold(size float32, c color.NRGBA) text.Style {
	return text.Style{Size: size, Weight: text.Semibold, Color: c}
}

// Serif returns the style of a title.
func Serif(size float32, c color.NRGBA) text.Style {
	return text.Style{Family: text.Serif, Size: size, LineHeight: round(size * 1.25), Tracking: -size / 50, Color: c}
}

// Mono returns the style of paths and logs.
func Mono(size float32, c color.NRGBA) text.Style {
	return text.Style{Family: text.Mono, Size: size, Color: c}
}

// Body returns the style of running text.
func Body(c color.NRGBA) text.Style { return text.Style{Size: 14, LineHeight: 22, Color: c} }

// Label is a text.Label that takes part in the layout.
type Label struct{ text.Label }

// Text returns one line, which is elided where it does not fit.
func Text(s string, style text.Style) *Label {
	l := &Label{}
	l.Text, l.Style = s, style
	l.ExtendBaseWidget(l)
	return l
}

// Wrapped returns text that wraps.
func Wrapped(s string, style text.Style) *Label {
	l := Text(s, style)
	l.Wrap = true
	return l
}

// Centered centres the lines, and returns the label.
func (l *Label) Centered() *Label { l.Align = text.Center; return l }

// SetText changes the text.
func (l *Label) SetText(s string) {
	if s != l.Text {
		l.Label.SetText(s)
		Relayout()
	}
}

// SetColor changes the colour.
func (l *Label) SetColor(c color.NRGBA) {
	if c != l.Style.Color {
		l.Style.Color = c
		l.Refresh()
	}
}

// Measure implements Measurer.
func (l *Label) Measure(maxWidth float32) fyne.Size {
	size := l.NaturalSize()
	if size.Width = float32(math.Ceil(float64(size.Width))); size.Width > maxWidth {
		size.Width = maxWidth
		if l.Wrap {
			size.Height = l.HeightFor(maxWidth)
		}
	}
	return size
}

// MinSize is nothing, which keeps Fyne's own layout out of the way.
func (l *Label) MinSize() fyne.Size { return fyne.Size{} }

// CreateRenderer implements fyne.Widget.
func (l *Label) CreateRenderer() fyne.WidgetRenderer { return text.NewRenderer(l) }

// Icon returns an icon in a colour.
func Icon(name theme.Icon, side float32, c color.NRGBA) *text.Icon {
	return text.NewIcon(name, side, c)
}

// Spinner returns the sign of work under way.
func Spinner(side float32, c color.NRGBA) *text.Icon {
	icon := Icon("loader-circle", side, c)
	icon.Spin = true
	return icon
}

// Pill returns a small label on a rounded surface.
func Pill(s string, ink, paper color.NRGBA) *Box {
	return Row(0, Shrink(Text(s, Medium(10, ink)))).Pad(6, 1).Fill(paper, 8)
}

// Rule returns a horizontal hairline.
func Rule() *Box { return Column(0).Fix(0, 1).Fill(theme.Colors().Hairline, 0) }

// Logo returns the app's mark.
func Logo(side float32) *Box {
	return Centered(Icon("logo-clawx", side*.8, theme.Light.OnAccent)).Fix(side, side).Fill(theme.Light.Primary, side/4)
}

// Disc returns content on a circle of wash.
func Disc(side float32, content fyne.CanvasObject) *Box {
	return Centered(content).Fix(side, side).Fill(theme.Colors().Wash, side/2)
}

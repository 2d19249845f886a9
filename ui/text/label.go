package text

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Label shows text of one style: one line that is elided to fit and centred in its height, or
// with Wrap as many as it takes. Call Refresh after changing a field.
type Label struct {
	widget.BaseWidget
	Text  string
	Style Style
	Align Align
	Wrap  bool
	// MaxLines limits a wrapping label, if not zero.
	MaxLines int

	shown     labelContent
	paragraph *Paragraph
	natural   fyne.Size
}

type labelContent struct {
	text    string
	style   Style
	options Options
}

// SetText changes the text.
func (l *Label) SetText(s string) {
	if s != l.Text {
		l.Text = s
		l.Refresh()
	}
}

func (l *Label) layout() *Paragraph {
	content := labelContent{l.Text, l.Style, Options{Align: l.Align, MaxLines: 1}}
	if l.Wrap {
		content.options.MaxLines = l.MaxLines
	}
	if l.paragraph == nil || content != l.shown {
		l.shown, l.paragraph = content, Plain(l.Text, l.Style, content.options)
		l.natural = l.paragraph.Size()
	}
	return l.paragraph
}

// NaturalSize returns the size at which nothing is wrapped or elided.
func (l *Label) NaturalSize() fyne.Size {
	l.layout()
	return l.natural
}

// HeightFor returns the height of the text at a width.
func (l *Label) HeightFor(width float32) float32 {
	p := l.layout()
	p.SetWidth(width)
	return p.Size().Height
}

// Elided reports whether the text is cut short at the label's present size.
func (l *Label) Elided() bool {
	l.HeightFor(l.Size().Width)
	return l.paragraph.Elided()
}

// MinSize is the natural size of one line, which a layout may still narrow. A wrapping label asks
// for no width, and for the height that its present width needs.
func (l *Label) MinSize() fyne.Size {
	if l.Wrap {
		return fyne.NewSize(0, l.HeightFor(l.Size().Width))
	}
	return l.NaturalSize()
}

// Draw implements Drawer.
func (l *Label) Draw(s *Surface) {
	var at fyne.Position
	if height := l.HeightFor(s.Size().Width); !l.Wrap {
		at.Y = (s.Size().Height - height) / 2
	}
	s.Text(l.paragraph, at)
}

// CreateRenderer implements fyne.Widget.
func (l *Label) CreateRenderer() fyne.WidgetRenderer { return NewRenderer(l) }

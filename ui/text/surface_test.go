package text

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"clawx/ui/loop"
	"clawx/ui/theme"
)

func drawn(s *Surface, scale float32, draw func()) (images []image.Image) {
	s.begin(fyne.NewSize(200, 110), scale)
	draw()
	s.end()
	for _, o := range s.objects {
		images = append(images, o.(*canvas.Image).Image)
	}
	return images
}

func TestOnlyVisibleLinesArePaintedAndOnlyOnce(t *testing.T) {
	test.NewTempApp(t)
	var s Surface
	lines := func() *Paragraph { return Plain("a\nb\nc\nd\ne\nf\n"+strings.Repeat("g\n", 1000), body, Options{}) }
	before := drawn(&s, 1, func() { s.Text(lines(), fyne.NewPos(0, 0)) })
	after := drawn(&s, 1, func() { s.Text(lines(), fyne.NewPos(0, -22)) })
	if len(before) != 5 || len(after) != 5 || !slices.Equal(before[1:], after[:4]) {
		t.Errorf("%d then %d images, or the lines that stayed were painted again", len(before), len(after))
	}
	wide := drawn(&s, 2, func() { s.Text(Plain(strings.Repeat("wide ", 5000), body, Options{}), fyne.NewPos(-900, 0)) })
	if width := wide[0].Bounds().Dx(); width < 380 || width > 420 {
		t.Errorf("a long line in 400 pixels became an image of %d", width)
	}
}

func TestLabelReachesTheScreenUnresampledAtAnyScale(t *testing.T) {
	test.NewTempApp(t)
	label := newLabel("Sharp 文字", Style{Size: 14, Color: color.NRGBA{A: 255}})
	w := test.NewTempWindow(t, container.NewStack(canvas.NewRectangle(color.White), label))
	w.Resize(fyne.NewSize(200, 40))
	for _, scale := range []float32{1, 1.3, 2} {
		w.Canvas().(test.WindowlessCanvas).SetScale(scale)
		screen, line := w.Canvas().Capture(), label.paragraph.PaintLine(0, scale, everything)
		var got, want []uint8
		for i := 3; i < len(line.Pix); i += 4 {
			if line.Pix[i] > 0 {
				want = append(want, 255-line.Pix[i])
			}
		}
		inside := screen.Bounds().Inset(int(4*scale) + 1)
		for y := inside.Min.Y; y < inside.Max.Y; y++ {
			for x := int(4*scale + .9); x < inside.Max.X; x++ {
				if grey := color.GrayModel.Convert(screen.At(x, y)).(color.Gray).Y; grey < 255 {
					got = append(got, grey)
				}
			}
		}
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("at scale %v, %d pixels on screen differ from the %d painted", scale, len(got), len(want))
		}
	}
}

func TestBoxHasACrispBorder(t *testing.T) {
	test.NewTempApp(t)
	var s Surface
	red, blue := theme.RGB(0xFF0000), theme.RGB(0x0000FF)
	parts := drawn(&s, 1.3, func() { s.Box(Rect{3, 3, 180, 100}, Box{Fill: blue, Border: red, Radius: 12}) })
	top, middle := parts[0], parts[2]
	for _, c := range []struct {
		got  color.Color
		want color.NRGBA
	}{{top.At(0, 0), color.NRGBA{}}, {top.At(50, 0), red}, {top.At(50, 1), blue}, {middle.At(0, 0), red}, {middle.At(1, 0), blue}} {
		if color.NRGBAModel.Convert(c.got) != c.want {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func TestWrappingLabelIsAsTallAsItsWidthNeeds(t *testing.T) {
	label := newLabel("one two three", code)
	label.Wrap = true
	if wide, narrow := label.HeightFor(100), label.HeightFor(31); wide != 14 || narrow != 42 {
		t.Errorf("heights %v and %v", wide, narrow)
	}
}

func TestSpinnerTurnsOnlyWhileItIsPainted(t *testing.T) {
	test.NewTempApp(t)
	icon := NewIcon("loader-circle", 16, body.Color)
	icon.Spin = true
	page := container.NewStack(icon)
	w := test.NewTempWindow(t, page)
	r := test.WidgetRenderer(icon).(*renderer)
	synctest.Test(t, func(t *testing.T) {
		framesIn := func(beats int) int {
			start := r.surface.frame
			for range beats {
				w.Canvas().Capture()
				time.Sleep(loop.NextFrame())
				synctest.Wait()
				loop.Drain()
			}
			return r.surface.frame - start
		}
		if n := framesIn(10); n < 10 {
			t.Errorf("%d frames in 10 beats", n)
		}
		if page.Hide(); framesIn(10) > 1 {
			t.Error("it turns inside a hidden container")
		}
		if page.Show(); framesIn(10) < 10 {
			t.Error("it does not start again")
		}
	})
}

func newLabel(s string, style Style) *Label {
	l := &Label{Text: s, Style: style}
	l.ExtendBaseWidget(l)
	return l
}

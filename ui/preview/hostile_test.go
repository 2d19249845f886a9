package preview

import (
	"context"
	"image"
	"image/color"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"clawx/host/api"
	"clawx/ui/doc"
	"clawx/ui/loop"
	w "clawx/ui/widgets"
)

// maker makes blocks with the absurd lengths that a file can ask for.
type maker struct{ *rand.Rand }

func (m maker) length() float32 {
	return []float32{0, 0, 0, 0, 1, 8, 12, 40, 300, -20, -4000, 4000, 1e11, -1e11, 1e-9}[m.IntN(15)]
}

func (m maker) block(depth int) api.Block {
	ink, l := color.NRGBA{A: 255}, m.length
	b := api.Block{
		Margin: [4]float32{l(), l(), l(), l()}, Padding: [4]float32{l(), l(), l(), l()}, Fill: ink, Radius: l(), Width: l(), MinHeight: l(),
		Indent: l(), Leading: l(), LineHeight: l(), Align: api.Align(m.IntN(3)), Fit: m.IntN(4) == 0, Tabs: []api.Tab{{At: l(), Dotted: true}},
	}
	b.Border[m.IntN(4)] = api.Line{Width: l(), Color: ink}
	switch kind := m.IntN(5); {
	case kind < 2 || depth == 0:
		b.Runs = []api.Run{{Text: "word\t文字 and\nmore", Font: api.Font{Size: l(), Color: ink, Underline: true, Highlight: ink}}}
		b.Marker.Text = strings.Repeat("•", m.IntN(2))
	case kind == 2:
		b.Pictures = []api.Picture{{Size: api.Size{W: l(), H: l()}, Index: -1}}
	case kind == 3:
		b.Blocks, b.Wrap, b.Gap, b.Columns = []api.Block{m.block(depth - 1), m.block(depth - 1)}, max(0, l()), max(0, l()), []float32{1, 0}
	default:
		b.Columns = []float32{l(), l()}[:m.IntN(3)]
		for range 3 {
			b.Rows = append(b.Rows, []api.Cell{{Block: m.block(depth - 1), Column: m.IntN(4), MoreColumns: m.IntN(3), MoreRows: m.IntN(5)}, {}}[:m.IntN(3)])
		}
	}
	return b
}

type onePage struct {
	api.PreviewParts
	frames []api.Frame
}

func (p onePage) Page(context.Context, int, image.Point) (api.Page, error) {
	return api.Page{Pixels: image.NewRGBA(image.Rect(0, 0, 1, 1)), Size: api.Size{W: 960, H: 540}, Frames: p.frames}, nil
}

// Layout runs in the app itself, so no values from a decoder may make it panic or run away.
func TestAbsurdDocumentsAreLaidOutAndDrawn(t *testing.T) {
	test.NewTempApp(t)
	window := test.NewTempWindow(t, nil)
	stage := w.NewStage(window.Canvas())
	window.SetContent(stage)
	window.Resize(fyne.NewSize(500, 400))
	for seed := range uint64(50) {
		m := maker{rand.New(rand.NewPCG(seed, 1))}
		blocks := []api.Block{{Runs: []api.Run{{Text: "start", Font: api.Font{Size: 12}}}}, m.block(3), m.block(3)}
		frame := api.Frame{X: m.length(), Y: m.length(), W: m.length(), H: m.length(), Rotation: m.length(), Blocks: blocks, NoWrap: seed%2 == 0, Shrink: true}
		preview := &api.Preview{Format: api.FormatSlides, Blocks: blocks, Pages: []api.Size{{W: 960, H: 540}}, Parts: onePage{frames: []api.Frame{frame}}}
		document, slide := newDocument(preview, doc.Callbacks{}), newPages(preview).(*w.Box)
		stage.SetContent(w.Column(0, w.Grow(document), w.Grow(slide)))
		stage.MinSize()
		view := slide.Children()[0].(*pages)
		for laidOut := false; !laidOut; runtime.Gosched() {
			test.WidgetRenderer(view).Objects()
			loop.Drain()
			page, ok := view.gallery.pages.Get(0)
			laidOut = ok && page.laidFor > 0
		}
		document.Refresh()
		if shown := document.Elements(); len(shown) == 0 || shown[0].Text != "start" {
			t.Fatalf("seed %d shows %v", seed, shown)
		}
		document.ScrollToEnd()
	}
}

package previews

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"clawx/ui/loop"
)

// lengthen repeats what a pattern finds in one part of an Office file.
func (d *desk) lengthen(name, part, pattern string, times int) {
	source, err := zip.OpenReader(filepath.Join(d.root, name))
	if err != nil {
		d.t.Fatal(err)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range source.File {
		content, _ := fs.ReadFile(source, f.Name)
		if f.Name == part {
			content = regexp.MustCompile("(?s)"+pattern).ReplaceAllFunc(content, func(found []byte) []byte { return bytes.Repeat(found, times) })
		}
		entry, _ := archive.Create(f.Name)
		_, _ = entry.Write(content)
	}
	archive.Close()
	source.Close()
	d.write(name, out.String())
}

// BenchmarkFirstPage times from the click until the first page is laid out and painted, and then
// each frame of scrolling by a screen.
func BenchmarkFirstPage(b *testing.B) {
	d := newDesk(b)
	d.lengthen("report.docx", "word/document.xml", "<w:p>.*</w:p>", 100)
	d.lengthen("deck.pptx", "ppt/presentation.xml", "<p:sldId [^>]*>", 25)
	d.write("big.csv", strings.Repeat("山田,2026-01-01,1234.5,some more text\n", 50_000))
	d.write("big.go", strings.Repeat("func f(a int) string { return \"x\" } // note\n", 45_000))
	d.write("big.html", "<div>"+strings.Repeat("<h2>Heading</h2><p>Some <b>text</b> in a paragraph.<table><tr><td>a<td>b</table>", 5000))
	for _, c := range [][2]string{{"report.docx", "四半期報告書"}, {"deck.pptx", "図形と文字"}, {"big.csv", "山田"}, {"big.go", "func f"}, {"big.html", "Heading"}} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				d.Preview(file(c[0]))
				d.wait(c[1], func() bool { return strings.Contains(d.screen(), c[1]) })
			}
			var frames []time.Duration
			d.wait("idle", loop.Idle)
			d.walk(func(object fyne.CanvasObject) {
				for view, ok := object.(interface{ ScrollBy(float32) }); ok && len(frames) < 200; {
					start := time.Now()
					view.ScrollBy(300)
					d.screen()
					frames = append(frames, time.Since(start))
				}
			})
			if slices.Sort(frames); frames != nil {
				b.ReportMetric(frames[len(frames)*99/100].Seconds()*1000, "p99-ms/frame")
			}
		})
	}
}

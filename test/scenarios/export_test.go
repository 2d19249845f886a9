package scenarios

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/test/harness"
)

func (u everyday) exporting(t *testing.T) {
	const reply = "Use `<script>` or <script>alert(1)</script>, where $e^{i\\pi}+1=0$ and **東京**:\n\n$$\\int_0^1 \\frac{x^2}{\\sqrt{1+x}}\\,dx$$\n\n" +
		"| Item | Price |\n|---|--:|\n| Tea | 3 |\n\n1. One\n   - [x] Two\n\n```go\nreturn \"done\" // at last\n```\n\n![A chart](https://example.test/chart.png)"
	u.model.On("for the record", harness.Say(reply))
	picture, encoded := image.NewRGBA(image.Rect(0, 0, 120, 60)), new(bytes.Buffer)
	draw.Draw(picture, picture.Rect, image.NewUniform(color.RGBA{R: 240, G: 160, A: 255}), image.Point{}, draw.Src)
	if err := png.Encode(encoded, picture); err != nil {
		t.Fatal(err)
	}
	u.Shortcut(fyne.KeyN)
	file := &model.Attachment{Name: "swatch.png", MimeType: "image/png", Data: encoded.Bytes()}
	if _, err := u.Host.Conversations.Send(u.Host.Conversations.Last(), "For the record", file); err != nil {
		t.Fatal(err)
	}
	u.See("A chart")
	u.AwaitReplies()
	u.Screenshot("export")
	for _, format := range [][]string{
		{"Export as Markdown", ".md", "## You\n\nFor the record", reply},
		{"Export as a web page", ".html", "&lt;script&gt;alert(1)", "<table>", "<path d=", `src="data:image/png`},
	} {
		u.Click("Export this chat")
		u.Click(format[0])
		u.See("For the record" + format[1])
		saved, err := os.ReadFile(filepath.Join(u.Saved, "For the record"+format[1]))
		for _, want := range format[2:] {
			if !strings.Contains(string(saved), want) {
				t.Errorf("the %s file lacks %q (%v)", format[1], want, err)
			}
		}
	}
}

package previews

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/panel"
	w "clawx/ui/widgets"
)

func TestEachFormatShows(t *testing.T) {
	d := newDesk(t)
	d.Preview(file("report.docx"))
	d.see("四半期報告書", "|1.|", "|1,450|")
	d.Preview(file("deck.pptx"))
	d.see("Shapes 図形と文字", "|1 / 2|", "!Table and charts")
	d.press("Next page")
	d.see("Table and charts", "|2 / 2|")
	d.Preview(file("book.xlsx"))
	d.see("|品目 0|", "1–200 of 210")
	d.press("Next page")
	d.see("|品目 207|", "201–210 of 210")
	d.press("Empty")
	d.see("This sheet is empty.")
	d.Preview(file("page.html"))
	d.see("|Dashboard|", "!<style>")
	d.press("Source")
	d.see("<style>")
	d.write("a.md", "---\r\ntitle: Hidden\r\n---\r\n# Shown\r\n")
	d.Preview(file("a.md"))
	d.see("|Shown|", "!Hidden")
	d.Preview(file("small.webp"))
	d.see("120 × 67", "|100%|")
	d.press("Zoom in")
	d.see("|125%|")
	d.press("Fit to the panel")
	d.see("|100%|")
}

func TestPDFIsDrawnPageByPage(t *testing.T) {
	d := newDesk(t)
	page := func(n int, ink string) string {
		paint := ink + " rg 0 0 200 400 re f 0 g BT /F 20 Tf 9 380 Td <4F604EEC> Tj 3 Tr <597D7684> Tj ET"
		return fmt.Sprintf("%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 400]/Contents %d 0 R>>endobj\n%[2]d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", n, n+1, len(paint), paint)
	}
	d.write("a.pdf", "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R 5 0 R]/Count 2"+
		"/Resources<</Font<</F<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0"+
		"/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>/FontDescriptor<</Flags 6>>>>]>>>>>>>>endobj\n"+
		page(3, "1 0 0")+page(5, "0 0 1")+"trailer<</Root 1 0 R>>\n%%EOF")
	d.Preview(file("a.pdf"))
	for i, want := range []color.RGBA{{R: 255, A: 255}, {B: 255, A: 255}} {
		d.see(fmt.Sprintf("|%d / 2|", i+1), "|你|", "!好") // the file has no font for them, and hides the second
		if got := color.RGBAModel.Convert(d.canvas.Capture().At(850, 400)); got != want {
			t.Errorf("page %d is %v", i+1, got)
		}
		d.press("Next page")
	}
	d.Preview(file("locked.pdf"))
	d.see("protected by a password")
}

func TestWhatCannotBeShownSaysWhy(t *testing.T) {
	d := newDesk(t)
	for name, c := range map[string][2]string{
		"big.txt": {strings.Repeat("x", 2<<20+1), "The limit is:\n2 MB"}, "core": {"\x00\x01", "is not text"}, "a.zip": {"PK", "no preview for this kind"},
		"bad.xlsx": {"PK", "is damaged"}, "empty.md": {"", "is empty"}, "app.html": {"<script>go()</script>", "Scripts are not run"},
	} {
		d.write(name, c[0])
		d.Preview(file(name))
		d.see(c[1])
	}
	d.Activate(file("late.txt"))
	d.see("no longer there")
	d.write("late.txt", "here now")
	d.press("Try again")
	d.see("here now")
}

func TestASlowLoadNeverLandsOnANewerOne(t *testing.T) {
	d := newDesk(t)
	d.write("slow.txt", "the old one")
	d.write("fast.txt", "the new one")
	d.Preview(file("slow.txt"))
	d.Activate(file("slow.txt"))
	d.Preview(file("fast.txt"))
	d.wait("the new file", func() bool { return strings.Contains(d.screen(), "the new one") })
	close(d.held)
	d.see("the new one", "!the old one")
	d.SetSession(api.FileSession{Key: "agent:main:b", Generation: 1}, "Main")
	d.see("Click a file in the chat", "!the new one")
}

func TestFullWindowKeepsThePlace(t *testing.T) {
	d := newDesk(t)
	var lines string
	for i := range 500 {
		lines += fmt.Sprintf("line%d\n", i)
	}
	d.write("a.go", lines)
	d.Preview(file("a.go"))
	d.see("line0\n", "|Workspace|")
	d.press("Fill the window")
	d.keys(fyne.KeyEnd)
	d.see("line499", "!|Workspace|")
	d.keys(fyne.KeyEscape)
	d.see("line490", "!line0\n", "|Workspace|")
	d.press("Close the panel")
	d.see("!Workspace")
}

func TestWorkspaceByKeyboard(t *testing.T) {
	d := newDesk(t)
	d.write("src/a.csv", "x;y\n1;2\n")
	d.ShowTab(panel.Workspace)
	d.see("|Main|", "|src|book.xls|")
	d.press("src")
	d.keys(fyne.KeyDown, fyne.KeyReturn)
	d.see("|src|a.csv|", "|x|y|1|2|")
	d.keys(fyne.KeyLeft, fyne.KeyLeft)
	d.see("|src|book.xls|")
	d.write("a.txt", "")
	d.press("Refresh")
	d.see("|src|a.txt|")
}

func TestTheEdgeMovesByKeyboardAndControlsStayInANarrowPanel(t *testing.T) {
	d := newDesk(t)
	d.SetChanges(w.Column(0), 12)
	d.Preview(file("page.html"))
	d.see("|Workspace|Preview|Changes|12|")
	w.Focus(d.Children()[2].(fyne.Focusable))
	for _, c := range []struct {
		key   fyne.KeyName
		width float32
	}{{fyne.KeyLeft, 769}, {fyne.KeyRight, 307}} {
		d.keys(slices.Repeat([]fyne.KeyName{c.key}, 20)...)
		if d.screen(); math.Abs(float64(d.Children()[1].Size().Width-c.width)) > 1 {
			t.Errorf("the panel is %v, want %v", d.Children()[1].Size(), c.width)
		}
	}
	d.walk(func(object fyne.CanvasObject) {
		if control, ok := object.(*w.Pressable); ok && fyne.CurrentApp().Driver().AbsolutePositionForObject(control).X+control.Size().Width > 1100 {
			t.Errorf("%s is cut off", control.Name)
		}
	})
}

func TestAppsJoinTheMenuOnceKnown(t *testing.T) {
	d := newDesk(t)
	d.ShowOpenWith(file("page.html"), w.At(fyne.Position{}))
	if screen := d.screen(); !strings.HasPrefix(screen, "|Open in Preview|Show in ") {
		t.Error(screen)
	}
	close(d.held)
	d.see("|Open in Preview|Some Editor|Show in ")
	d.keys(fyne.KeyReturn)
	d.see("|Dashboard|")
}

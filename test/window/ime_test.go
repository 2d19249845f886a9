//go:build linux

package window

import (
	"image"
	"strings"
	"testing"
)

// composerLine is where the first line of the composer lies in a window of the default size.
var composerLine = image.Rect(426, 664, 1140, 692)

// inkEnd returns the right edge of the text in the composer's first line, in the window's pixels.
// The placeholder is too pale to count.
func (d *desk) inkEnd() (end int) {
	picture := d.screenshot(d.window())
	for y := composerLine.Min.Y; y < composerLine.Max.Y; y++ {
		for x := composerLine.Min.X; x < composerLine.Max.X; x++ {
			if red, _, _, _ := picture.At(x, y).RGBA(); red>>8 < 0x50 {
				end = max(end, x)
			}
		}
	}
	return end
}

// candidates returns where the input method's list lies, in the app window's pixels.
func (d *desk) candidates() image.Rectangle {
	origin := d.area(d.window()).Min
	for _, id := range strings.Fields(d.try("xdotool", "search", "--onlyvisible", "--class", "ibus-ui")) {
		if area := d.area(id); area.Dx() > 50 {
			return area.Sub(origin)
		}
	}
	return image.Rectangle{}
}

func TestPinyinComposesInTheComposer(t *testing.T) {
	d := newDesk(t).withoutGateway()
	d.withBus()
	d.env = append(d.env, "XMODIFIERS=@im=ibus", "GSETTINGS_BACKEND=memory", "NO_AT_BRIDGE=1")
	d.start("ibus-daemon", "--xim", "--emoji-extension=disable")
	d.waitFor("ibus", func() bool {
		return strings.Contains(d.try("xprop", "-root", "XIM_SERVERS"), "ibus") && d.try("ibus", "engine") != ""
	})
	d.launch()
	d.xdotool("type", "ok ")
	d.awaitDraft("ok ")
	d.waitFor("the pinyin engine", func() bool {
		d.try("ibus", "engine", "libpinyin")
		return d.try("ibus", "engine") == "libpinyin"
	})

	// compose types, and waits until the composition shows inline with the candidates beside it.
	// Each composition starts further right, so they must follow the caret to stay within it.
	compose := func(keys string) {
		t.Helper()
		before := d.inkEnd()
		d.xdotool("type", "--delay", "60", keys)
		d.waitFor("the composition and its candidates", func() bool {
			end, list := d.inkEnd(), d.candidates()
			gap := min(abs(list.Min.Y-composerLine.Max.Y), abs(list.Max.Y-composerLine.Min.Y))
			return end > before+20 && list.Min.X > before-10 && list.Min.X < end+20 && gap < 40
		})
	}
	compose("nihao")
	d.awaitDraft("ok ")
	d.xdotool("key", "space")
	d.awaitDraft("ok 你好")

	compose("shijiex")
	d.xdotool("key", "BackSpace", "space")
	d.awaitDraft("ok 你好世界")

	compose("womende")
	d.xdotool("key", "Return")
	d.awaitDraft("ok 你好世界womende")

	// With nothing being composed, the same keys are the editor's again.
	d.xdotool("key", "BackSpace")
	d.awaitDraft("ok 你好世界womend")
}

func abs(n int) int { return max(n, -n) }

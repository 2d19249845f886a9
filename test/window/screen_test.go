//go:build linux

package window

import (
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// A mark is text that any client draws as patches of a colour that nothing else on screen has.
type mark struct {
	text    string
	r, g, b int
}

// The colours are those of Noto Color Emoji.
var (
	purple = mark{"🟪🟪🟪", 0xAB, 0x47, 0xBC}
	green  = mark{"🟩🟩🟩", 0x7C, 0xB3, 0x42}
)

// screen is the X server's own pixels, four bytes each. Reading them costs no client anything.
type screen []byte

func (d *desk) screen() screen {
	file, err := os.Open(filepath.Join(filepath.Dir(d.home), "Xvfb_screen0"))
	d.check(err)
	defer file.Close()
	info, err := file.Stat()
	d.check(err)
	mapped, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	d.check(err)
	return mapped[len(mapped)-1400*900*4:]
}

// shows looks at every sixth pixel of every sixth row.
func (s screen) shows(m mark) bool {
	near := func(a byte, b int) bool { return max(int(a)-b, b-int(a)) < 14 }
	found := 0
	for y := 0; y < 900; y += 6 {
		for at := y * 1400 * 4; at < (y+1)*1400*4; at += 6 * 4 {
			if near(s[at+2], m.r) && near(s[at+1], m.g) && near(s[at], m.b) {
				found++
			}
		}
	}
	return found >= 3
}

// await returns the moment at which a mark shows, or has gone.
func (d *desk) await(s screen, m mark, showing bool) time.Time {
	d.Helper()
	for deadline := time.Now().Add(patience); s.shows(m) != showing; time.Sleep(3 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.keepScreenshot("failure")
			d.Fatalf("gave up waiting until %s showing is %v", m.text, showing)
		}
	}
	return time.Now()
}

// keepScreenshot saves the screen in the folder that CLAWX_SCREENSHOTS names, if it is set.
func (d *desk) keepScreenshot(name string) {
	if dir := os.Getenv("CLAWX_SCREENSHOTS"); dir != "" {
		d.try("import", "-silent", "-window", "root", filepath.Join(dir, name+".png"))
	}
}

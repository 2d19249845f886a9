//go:build linux

package window

import (
	"bytes"
	"context"
	"crypto/rand"
	"image"
	"image/png"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"clawx/config/store"
	"clawx/host/desktop/selection"
)

// copy puts data on the clipboard as another program would.
func (d *desk) copy(format string, data []byte) {
	owner := d.command("xclip", "-quiet", "-selection", "clipboard", "-target", format)
	owner.Stdin = bytes.NewReader(data)
	d.startCommand(owner)
	d.waitFor("the clipboard", func() bool {
		return strings.Contains(d.try("xclip", "-out", "-selection", "clipboard", "-target", "TARGETS"), format)
	})
}

func (d *desk) awaitAttachments(count int) (paths []string) {
	d.waitFor("the attachments", func() bool {
		d.inStore(func(db *store.Store) error {
			drafts, err := db.Drafts(context.Background())
			for _, draft := range drafts {
				paths = strings.FieldsFunc(draft.Files, func(r rune) bool { return r == 0 })
			}
			return err
		})
		return len(paths) == count
	})
	return paths
}

func TestALargeScreenshotAndAFileArePastedAndAnImageIsCopied(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 2560, 1800))
	_, _ = rand.Read(noise.Pix)
	var screenshot bytes.Buffer
	d := newDesk(t).withoutGateway()
	d.check(png.Encode(&screenshot, noise))
	d.launch()

	d.copy("image/png", screenshot.Bytes())
	d.xdotool("key", "ctrl+v")
	if kept, _ := os.ReadFile(d.awaitAttachments(1)[0]); !bytes.Equal(kept, screenshot.Bytes()) {
		t.Errorf("%d of %d bytes were pasted", len(kept), screenshot.Len())
	}

	file := filepath.Join(t.TempDir(), "資料 1.txt")
	d.copy("text/uri-list", []byte((&url.URL{Scheme: "file", Path: file}).String()+"\r\n"))
	d.xdotool("key", "ctrl+v")
	if got := d.awaitAttachments(2)[1]; got != file {
		t.Errorf("the pasted file is %q", got)
	}
	d.awaitDraft("")

	t.Setenv("DISPLAY", d.try("printenv", "DISPLAY"))
	d.check(selection.Offer("image/png", screenshot.Bytes()))
	if got := d.execute("", "xclip", "-out", "-selection", "clipboard", "-target", "image/png").stdout; got != screenshot.String() {
		t.Errorf("another program got %d of %d bytes", len(got), screenshot.Len())
	}
}

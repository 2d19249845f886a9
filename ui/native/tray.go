package native

import (
	"bytes"
	"image/png"
	"runtime"

	"fyne.io/systray"
	"github.com/fyne-io/image/ico"

	"clawx/assets"
	"clawx/ui/loop"
	w "clawx/ui/widgets"
)

// tray is the icon in the system's tray. Fyne's own must be set up before the event loop starts,
// which would put a call to the session bus ahead of the first frame.
type tray struct {
	onTapped func()
	items    []w.Item
	// entries has a menu entry for each item, and nil for a rule. It is nil until the icon shows.
	entries []*systray.MenuItem
	end     func()
}

// SetTray implements ui.Shell. The items differ from call to call only in their labels.
func (t *tray) SetTray(items []w.Item) {
	for i, entry := range t.entries {
		if entry != nil && items[i].Label != t.items[i].Label {
			entry.SetTitle(items[i].Label)
		}
	}
	t.items = items
}

// InTray implements ui.Shell.
func (t *tray) InTray() bool { return t.entries != nil }

func (t *tray) startTray() {
	systray.SetOnTapped(func() { loop.Post(t.onTapped) })
	start, end := systray.RunWithExternalLoop(func() { loop.Post(t.fillTray) }, nil)
	t.end = end
	start()
}

func (t *tray) fillTray() {
	systray.SetIcon(trayIcon())
	systray.SetTooltip("ClawX")
	if runtime.GOOS == "linux" { // elsewhere a title shows beside the icon
		systray.SetTitle("ClawX")
	}
	t.entries = make([]*systray.MenuItem, len(t.items))
	for i, item := range t.items {
		if item.Label == "" {
			systray.AddSeparator()
			continue
		}
		entry := systray.AddMenuItem(item.Label, "")
		if t.entries[i] = entry; item.Do == nil {
			entry.Disable()
			continue
		}
		go func() {
			for range entry.ClickedCh {
				loop.Post(item.Do)
			}
		}()
	}
}

func (t *tray) stopTray() {
	if t.end != nil {
		t.end()
	}
}

func trayIcon() []byte {
	if runtime.GOOS != "windows" {
		return assets.AppIcon
	}
	var encoded bytes.Buffer
	if picture, err := png.Decode(bytes.NewReader(assets.AppIcon)); err == nil {
		_ = ico.Encode(&encoded, picture) // a buffer cannot fail
	}
	return encoded.Bytes()
}

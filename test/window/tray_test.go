//go:build linux

package window

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"
)

// panel plays the parts of a desktop that hold tray icons and show notifications.
type panel struct {
	bus          *dbus.Conn
	item, notice atomic.Value
}

func (p *panel) RegisterStatusNotifierItem(sender dbus.Sender, _ string) *dbus.Error {
	p.item.Store(string(sender))
	return nil
}

func (p *panel) GetCapabilities() ([]string, *dbus.Error) {
	return []string{"body", "body-markup"}, nil
}

func (p *panel) Notify(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	p.notice.Store(title + ": " + body)
	return 1, nil
}

func (d *desk) withPanel() *panel {
	bus, err := dbus.Connect(d.withBus())
	d.check(err)
	d.Cleanup(func() { bus.Close() })
	p := &panel{bus: bus}
	for name, path := range map[string]dbus.ObjectPath{
		"org.kde.StatusNotifierWatcher": "/StatusNotifierWatcher", "org.freedesktop.Notifications": "/org/freedesktop/Notifications",
	} {
		d.check(bus.Export(p, path, name))
		_, err := bus.RequestName(name, 0)
		d.check(err)
	}
	return p
}

// menu returns the ids of the tray menu's entries by label.
func (p *panel) menu() map[string]int32 {
	var revision uint32
	var root struct {
		ID         int32
		Properties map[string]dbus.Variant
		Children   []dbus.Variant
	}
	entries := map[string]int32{}
	if owner, ok := p.item.Load().(string); ok {
		_ = p.bus.Object(owner, "/StatusNotifierMenu").Call("com.canonical.dbusmenu.GetLayout", 0, 0, -1, []string{}).Store(&revision, &root) // empty until it is up
	}
	for _, child := range root.Children {
		fields := child.Value().([]any)
		label, _ := fields[1].(map[string]dbus.Variant)["label"].Value().(string)
		entries[label] = fields[0].(int32)
	}
	return entries
}

func (p *panel) choose(label string) {
	p.bus.Object(p.item.Load().(string), "/StatusNotifierMenu").
		CallWithContext(context.Background(), "com.canonical.dbusmenu.Event", dbus.FlagNoReplyExpected, p.menu()[label], "clicked", dbus.MakeVariant(""), uint32(0))
}

func TestTheTrayHoldsAHiddenWindowAndNotificationsStayText(t *testing.T) {
	d := newDesk(t, `{"<b>bold&": "a key that fails the start, and is named in the notification"}`)
	p := d.withPanel()
	app := d.start(d.program, "--hidden")
	d.waitFor("the failure in the tray", func() bool { return p.menu()["Gateway failed"] != 0 })
	d.waitFor("a notification", func() bool { return p.notice.Load() != nil })
	if notice := p.notice.Load().(string); !strings.Contains(notice, "&lt;b&gt;bold&amp;") || d.window() != "" {
		t.Errorf("the notification is %q, and the windows are %q", notice, d.window())
	}

	p.choose("Show ClawX")
	d.waitFor("the window", func() bool { return d.window() != "" && d.window() == d.try("xdotool", "getwindowfocus") })
	d.waitFor("the window to hide", func() bool {
		hidden := d.window() == ""
		if !hidden {
			d.xdotool("key", "alt+F4")
		}
		return hidden
	})
	if r := d.clawx(); r != (result{}) || d.status().PID != app.ID().PID {
		t.Errorf("a second launch gave %+v", r)
	}
	d.waitFor("the window to be raised", func() bool { return d.window() != "" })
	p.choose("Quit")
	d.check(app.Wait())
}

func TestWithNoTrayClosingAsks(t *testing.T) {
	d := newDesk(t).withoutGateway()
	app := d.launch()
	window := d.window()
	ask := func() {
		d.waitFor("the question", func() bool {
			d.xdotool("key", "alt+F4") // the window manager drops it until it has caught up with the focus
			red, _, _, _ := d.screenshot(window).At(600, 100).RGBA()
			return red>>8 < 0xC0
		})
	}
	ask()
	d.xdotool("key", "Return")
	d.waitFor("the window to be minimised", func() bool { return strings.Contains(d.try("xprop", "-id", window, "WM_STATE"), "Iconic") })
	d.clawx()
	d.waitFor("the window to be back", func() bool { return d.try("xdotool", "getwindowfocus") == window })
	ask()
	d.xdotool("key", "Tab", "Return")
	d.check(app.Wait())
}

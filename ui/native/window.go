// Package native runs the real window: Fyne's event loop, the tray, and what only GLFW can do.
package native

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/canvas"
	"github.com/go-gl/glfw/v3.3/glfw"

	"clawx/assets"
	"clawx/ui/ime"
	"clawx/ui/loop"
	_ "clawx/ui/native/early" // for its effect on Fyne
)

// softwareFrame paces streamed text where the processor has to paint every frame.
const softwareFrame = time.Second / 10

// Window implements ui.Shell. Make it, and call its methods, on the main goroutine.
type Window struct {
	fyne.Window
	tray
	app fyne.App
	// handle is known from the first paint on.
	handle *glfw.Window
	// baseScale is the desktop's scale where Fyne does not apply it, else 1.
	baseScale, zoom float32
	shown           bool
	parker          parker
}

// New returns a window that does not show yet. scheme is "light", "dark" or "": what to take the
// system's theme for until Fyne has found out. On Linux it would assume dark.
func New(version, scheme string) (*Window, error) {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		return nil, errors.New("there is no display to open a window on (DISPLAY is not set)")
	}
	if os.Getenv("FYNE_THEME") == "" {
		os.Setenv("FYNE_THEME", scheme)
	}
	icon := fyne.NewStaticResource("clawx.png", assets.AppIcon)
	app.SetMetadata(fyne.AppMetadata{
		ID: "app.clawx.desktop", Name: "ClawX", Version: version, Icon: icon, Migrations: map[string]bool{"fyneDo": true},
	})
	if err := glfw.Init(); err != nil { // Fyne would only log this, and crash later
		return nil, fmt.Errorf("opening the display: %w", err)
	}
	n := &Window{app: app.New(), baseScale: desktopScale(), zoom: 1}
	// Fyne queues this hook while it closes that very queue, which now and then panics or hangs before
	// the app has stored its drafts. All that it does is save Fyne's preferences, which are unused.
	n.app.Lifecycle().(interface{ SetOnStoppedHookExecuted(func()) }).SetOnStoppedHookExecuted(nil)
	n.Window = n.app.NewWindow("ClawX")
	n.SetMaster()
	n.onTapped = n.toggle
	return n, nil
}

// desktopScale follows the desktop's setting on X11, where Fyne would guess from the monitor's size.
func desktopScale() float32 {
	var chosen float32
	if _, err := fmt.Sscan(os.Getenv("FYNE_SCALE"), &chosen); err != nil || chosen <= 0 {
		chosen = 1
	}
	monitor := glfw.GetPrimaryMonitor()
	if runtime.GOOS != "linux" || monitor == nil {
		return chosen
	}
	os.Setenv("FYNE_DISABLE_DPI_DETECTION", "1")
	scale, _ := monitor.GetContentScale()
	return chosen * max(scale, 1)
}

// Run handles events until Quit, and calls started once the first frame is up. hasTray may block.
// A window that starts hidden but finds no tray starts minimised.
func (n *Window) Run(hidden bool, hasTray func() bool, started func()) {
	defer n.parker.stop()
	n.app.Lifecycle().SetOnStarted(func() {
		n.parker.start()
		started()
		loop.After(50*time.Millisecond, n.takeSignals)
		loop.Go(func(context.Context) (bool, error) { return hasTray(), nil }, func(found bool, _ error) {
			if found {
				n.startTray()
			} else if !n.shown {
				n.Raise()
				n.Minimize()
			}
		})
	})
	if !hidden {
		n.Raise()
	}
	n.app.Run()
	n.stopTray()
}

// takeSignals replaces the handler that Fyne installs as it starts. That one shuts GLFW down while
// other goroutines still post to the event loop.
func (n *Window) takeSignals() {
	signals := make(chan os.Signal, 1)
	signal.Reset(os.Interrupt, syscall.SIGTERM)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		loop.Post(n.Quit)
	}()
}

// Raise implements ui.Shell.
func (n *Window) Raise() {
	if n.shown {
		n.Show()
		if n.handle.GetAttrib(glfw.Iconified) == glfw.True {
			n.handle.Restore()
		}
		n.RequestFocus()
		return
	}
	n.shown = true
	glfw.WindowHintString(glfw.X11ClassName, "ClawX")
	glfw.WindowHintString(glfw.X11InstanceName, "clawx")
	// Fyne has its GL context current only while it paints, and that context leads to the window.
	probe := canvas.NewRaster(func(int, int) image.Image {
		n.handle = glfw.GetCurrentContext()
		if softwareRendering() {
			loop.SetFrameInterval(softwareFrame)
		}
		return image.NewRGBA(image.Rect(0, 0, 1, 1))
	})
	probe.Resize(fyne.NewSquareSize(1))
	n.Canvas().Overlays().Add(probe)
	n.CenterOnScreen()
	n.Show()
	n.Canvas().Overlays().Remove(probe)
	ime.Attach(n.Window)
}

func (n *Window) toggle() {
	if n.visible() {
		n.Hide()
	} else {
		n.Raise()
	}
}

func (n *Window) visible() bool {
	return n.handle != nil && n.handle.GetAttrib(glfw.Visible) == glfw.True && n.handle.GetAttrib(glfw.Iconified) == glfw.False
}

// Minimize implements ui.Shell.
func (n *Window) Minimize() {
	if n.handle != nil {
		n.handle.Iconify()
	}
}

// Attended implements ui.Shell.
func (n *Window) Attended() bool { return n.visible() && n.handle.GetAttrib(glfw.Focused) == glfw.True }

// SetZoom implements ui.Shell. Fyne takes its scale from the environment whenever the theme is set.
func (n *Window) SetZoom(factor float32) {
	os.Setenv("FYNE_SCALE", fmt.Sprint(n.baseScale*factor))
	before := n.zoom
	if n.zoom = factor; n.handle == nil || factor == before {
		return
	}
	width, height := n.handle.GetSize()
	n.app.Settings().SetTheme(n.app.Settings().Theme())
	n.Resize(fyne.NewSize(float32(width)/n.Canvas().Scale(), float32(height)/n.Canvas().Scale()))
}

// Quit implements ui.Shell.
func (n *Window) Quit() {
	if n.parker.stop() {
		n.handle = nil
		n.app.Driver().Quit() // App.Quit closes the window first, and then crashes on a late mouse event
	}
}

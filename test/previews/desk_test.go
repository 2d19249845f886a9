// Package previews works the panel on real files, with the real program as the decoder.
package previews

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"clawx/host/api"
	"clawx/host/desktop"
	"clawx/host/files"
	"clawx/host/preview"
	"clawx/test/harness"
	"clawx/ui/doc"
	"clawx/ui/loop"
	"clawx/ui/panel"
	w "clawx/ui/widgets"
)

var session = api.FileSession{Key: "agent:main:a", Generation: 1}

// desk is a panel in a window, on a workspace that starts with the decoders' samples.
type desk struct {
	*panel.Panel
	t      testing.TB
	root   string
	canvas fyne.Canvas
	// held, if set, delays the preview of slow.txt until it is closed.
	held chan struct{}
}

func (d *desk) FileContext(string) (files.Context, bool) {
	return files.Context{Generation: 1, Root: d.root, Cwd: d.root}, true
}

// heldFiles ignores that a load was given up, as a slow disk would.
type heldFiles struct {
	api.Files
	desk *desk
}

func (h heldFiles) Preview(ctx context.Context, file api.FileRef, language string) (*api.Preview, error) {
	if file.Reference == "slow.txt" {
		<-h.desk.held
		ctx = context.WithoutCancel(ctx)
	}
	return h.Files.Preview(ctx, file, language)
}

func (h heldFiles) Apps(context.Context, api.FileRef) ([]api.App, error) {
	<-h.desk.held
	return []api.App{{ID: "1", Name: "Some Editor"}}, nil
}

func newDesk(t testing.TB) *desk {
	program, err := harness.Binary()
	root, _ := filepath.EvalSymlinks(t.TempDir())
	if err = errors.Join(err, os.CopyFS(root, os.DirFS("../../host/preview/testdata"))); err != nil {
		t.Fatal(err)
	}
	test.NewTempApp(t)
	window := test.NewTempWindow(t, nil)
	d := &desk{t: t, root: root, canvas: window.Canvas(), held: make(chan struct{})}
	service := &files.Service{Sessions: d, Decoder: &preview.Decoder{Command: []string{program, "preview"}, CacheDir: t.TempDir()}}
	stage := w.NewStage(d.canvas)
	d.Panel = panel.New(panel.Options{Main: w.Column(0), Host: api.Host{Files: heldFiles{service, d}, Desktop: desktop.Service{}}})
	d.SetSession(session, "Main")
	stage.SetContent(d.Panel)
	window.SetPadded(false)
	window.SetContent(stage)
	window.Resize(fyne.NewSize(1100, 760))
	t.Cleanup(func() {
		d.Close()
		d.wait("idle", loop.Idle)
	})
	return d
}

func (d *desk) write(name, content string) {
	path := filepath.Join(d.root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		d.t.Fatal(err)
	}
}

func file(name string) api.FileRef {
	return api.FileRef{FileSession: session, Source: api.FromWorkspace, Reference: name}
}

// walk visits what is on top in the window, and draws it as a frame would.
func (d *desk) walk(visit func(fyne.CanvasObject)) {
	var walk func(object fyne.CanvasObject)
	walk = func(object fyne.CanvasObject) {
		if widget, ok := object.(fyne.Widget); ok && object.Visible() {
			children := test.WidgetRenderer(widget).Objects()
			visit(object)
			for _, child := range children {
				walk(child)
			}
		}
	}
	loop.Drain()
	if d.canvas.Content().MinSize(); d.canvas.Overlays().Top() != nil {
		walk(d.canvas.Overlays().Top())
	} else {
		walk(d.canvas.Content())
	}
}

func (d *desk) screen() string {
	var texts []string
	d.walk(func(object fyne.CanvasObject) {
		switch o := object.(type) {
		case *w.Label:
			texts = append(texts, o.Text)
		case interface{ Elements() []doc.Element }:
			for _, element := range o.Elements() {
				texts = append(texts, element.Text)
			}
		}
	})
	return "|" + strings.Join(texts, "|") + "|"
}

func (d *desk) wait(what string, done func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(2 * time.Millisecond) {
		if d.screen(); done() {
			return
		}
		if time.Now().After(deadline) {
			d.t.Fatalf("gave up waiting for %s in %s", what, d.screen())
		}
	}
}

// see waits until nothing is under way, and checks that the texts show and those after "!" do not.
func (d *desk) see(texts ...string) {
	d.t.Helper()
	d.wait("idle", func() bool { return loop.Idle() && d.screen() != "" && loop.Idle() })
	for _, text := range texts {
		if bare, absent := strings.CutPrefix(text, "!"); strings.Contains(d.screen(), bare) == absent {
			d.t.Fatalf("want %q in %s", text, d.screen())
		}
	}
}

// press works the last control of a name by keyboard.
func (d *desk) press(name string) {
	d.t.Helper()
	var found *w.Pressable
	d.walk(func(object fyne.CanvasObject) {
		if control, ok := object.(*w.Pressable); ok && control.Name == name {
			found = control
		}
	})
	if found == nil {
		d.t.Fatalf("no control %q in %s", name, d.screen())
	}
	w.Focus(found)
	d.keys(fyne.KeyReturn)
}

func (d *desk) keys(keys ...fyne.KeyName) {
	for _, key := range keys {
		if d.screen(); w.Focused() != nil {
			w.Focused().TypedKey(&fyne.KeyEvent{Name: key})
		} else {
			w.PassKey(&fyne.KeyEvent{Name: key})
		}
	}
}

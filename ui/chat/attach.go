package chat

import (
	"context"
	"errors"
	"image"
	"image/draw"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/preview"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const (
	maxAttachments = 20
	chipSide       = 64
)

// tray holds the chips of the files that go with the message.
type tray struct {
	*w.Box
	host api.Host
	// onChanged follows each change of what is ready. onWorkspace asks for a chat in a folder.
	onChanged   func()
	onWorkspace func(path string)
	key, folder string
	chips       []*chip
	flow        *w.Flow
}

// chip is one file. It is being prepared until it has a File or an err.
type chip struct {
	path string
	api.Prepared
	thumbnail api.Thumbnail
	err       error
}

func newTray(host api.Host) *tray {
	t := &tray{host: host, flow: w.NewFlow(8)}
	scroll := w.NewScroll(t.flow)
	scroll.MaxHeight = 2.4 * chipSide
	t.Box = w.Column(0, scroll).Inset(0, 0, 8, 0)
	t.Hide()
	return t
}

// follow shows the files of a chat's draft. A folder is judged anew in another workspace.
func (t *tray) follow(conversation api.Conversation) {
	paths := t.host.Conversations.DraftFiles(conversation.Key)
	moved := conversation.Key != t.key || conversation.Workspace != t.folder
	if !moved && slices.EqualFunc(t.chips, paths, func(c *chip, path string) bool { return c.path == path }) {
		return
	}
	known := t.chips
	t.key, t.folder, t.chips = conversation.Key, conversation.Workspace, nil
	for _, path := range paths {
		if i := slices.IndexFunc(known, func(c *chip) bool { return c.path == path }); i >= 0 && !moved {
			t.chips = append(t.chips, known[i])
		} else {
			t.chips = append(t.chips, &chip{path: path})
			t.prepare(t.chips[len(t.chips)-1])
		}
	}
	t.show()
}

func (t *tray) setPaths(change func([]string) []string) {
	t.host.Conversations.SetDraftFiles(t.key, change(slices.Clone(t.host.Conversations.DraftFiles(t.key))))
	t.follow(t.host.Conversations.Get(t.key))
}

func (t *tray) add(paths []string) {
	t.setPaths(func(all []string) []string {
		for _, path := range paths {
			if len(all) == maxAttachments {
				w.ToastError(errors.New(i18n.T("files.tooMany", maxAttachments)))
				break
			}
			if !slices.Contains(all, path) {
				all = append(all, path)
			}
		}
		return all
	})
}

func (t *tray) prepare(c *chip) {
	*c = chip{path: c.path}
	key, path := t.key, c.path
	loop.Go(func(ctx context.Context) (done chip, err error) {
		if done.Prepared, err = t.host.Conversations.Prepare(ctx, key, path); err == nil && strings.HasPrefix(done.File.MimeType, "image/") {
			// An image that cannot be decoded here would not be by the model either.
			done.thumbnail, err = t.host.Files.Thumbnail(ctx, api.FileRef{Source: api.FromData, Reference: string(done.File.Data), MimeType: done.File.MimeType}, 6*chipSide)
		}
		return done, err
	}, func(done chip, err error) {
		c.Prepared, c.thumbnail, c.err = done.Prepared, done.thumbnail, err
		t.show()
	})
}

// files returns what to send, and false while some file is not ready.
func (t *tray) files() (files []*model.Attachment, ready bool) {
	for _, c := range t.chips {
		if c.File == nil || c.err != nil {
			return nil, false
		}
		files = append(files, c.File)
	}
	return files, true
}

func (t *tray) show() {
	var objects []fyne.CanvasObject
	for _, c := range t.chips {
		objects = append(objects, t.build(c))
	}
	t.flow.Set(objects...)
	w.SetVisible(t, len(objects) > 0)
	t.onChanged()
}

func (t *tray) build(c *chip) fyne.CanvasObject {
	colors, name := theme.Colors(), api.SafeName(filepath.Base(c.path))
	face, ink := preview.FileIcon(name, 22), colors.Muted
	var note string
	row, words := w.Row(10).Inset(0, 6, 0, 14).Fix(0, chipSide).Limit(420), w.Column(1, w.Text(name, w.Medium(13, colors.Text)))
	var action fyne.CanvasObject
	switch {
	case c.err != nil:
		face, note, ink = w.Icon("triangle-alert", 20, colors.Error), strings.ReplaceAll(i18n.Error(c.err), "\n", " "), colors.Error
		action = w.IconButton("refresh-cw", i18n.T("common.retry"), 24, func() {
			t.prepare(c)
			t.show()
		})
	case c.File == nil:
		face, note = w.Spinner(20, colors.Muted), i18n.T("files.preparing")
	case c.Outside:
		face, note, ink = w.Icon("folder", 22, colors.Warning), i18n.T("files.outside"), colors.Warning
		action = w.Link(i18n.T("files.workInIt"), func() { t.onWorkspace(c.path) })
	case c.Folder:
		face, note = w.Icon("folder", 22, colors.Muted), i18n.T("workspace.folder")
	case c.thumbnail.Pixels != nil:
		picture := &canvas.Image{Image: squareOf(c.thumbnail.Pixels), ScaleMode: canvas.ImageScaleFastest, CornerRadius: 11}
		picture.SetMinSize(fyne.NewSquareSize(chipSide - 2))
		face, note = picture, i18n.Size(c.Size)
		row.Inset(0, 6, 0, 1)
	default:
		note = i18n.Size(c.Size)
	}
	label := w.Wrapped(note, w.Sans(11, ink))
	label.MaxLines = 2
	if row.Add(face, w.Shrink(words.Add(label))); action != nil {
		row.Add(action)
	}
	remove := w.IconButton("x", i18n.T("files.remove", name), 24, func() {
		t.setPaths(func(all []string) []string {
			return slices.DeleteFunc(all, func(path string) bool { return path == c.path })
		})
	})
	return row.Add(remove).Fill(colors.Raised, 12).Border(colors.Hairline, 1)
}

// squareOf returns the middle of a picture.
func squareOf(picture *image.RGBA) *image.RGBA {
	size := picture.Rect.Size()
	square := image.NewRGBA(image.Rect(0, 0, min(size.X, size.Y), min(size.X, size.Y)))
	draw.Draw(square, square.Rect, picture, picture.Rect.Min.Add(size.Sub(square.Rect.Max).Div(2)), draw.Src)
	return square
}

// choose asks for files: with the system's dialog where there is one, else with our own.
func (t *tray) choose() {
	title := i18n.T("files.attach")
	loop.Go(func(ctx context.Context) ([]string, error) { return t.host.Desktop.ChooseFiles(ctx, title) }, func(paths []string, err error) {
		if err != nil {
			showFileDialog(t.host.Desktop, t.add)
		} else {
			t.add(paths)
		}
	})
}

// paste attaches the files or the image on the clipboard, and else calls insert. A file manager
// offers its paths as text too, so only text that is no path is inserted without a look.
func (t *tray) paste(text string, insert func()) {
	if !utf8.ValidString(text) { // some programs hand out an image's bytes when asked for text
		text = ""
	}
	if first, _, _ := strings.Cut(text, "\n"); text != "" && !filepath.IsAbs(first) && !strings.HasPrefix(first, "file://") {
		insert()
		return
	}
	key := t.key
	loop.Go(t.host.Desktop.Paste, func(paths []string, err error) {
		switch {
		case key != t.key:
		case len(paths) > 0:
			t.add(paths)
		case text != "":
			insert()
		default:
			w.ToastError(err)
		}
	})
}

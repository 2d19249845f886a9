package transcript

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/text"
	"clawx/ui/theme"
)

const (
	imageHeight     = 420
	thumbnailHeight = 72
)

// appendImageTasks appends what has come of the image generations that these calls started.
func (v *turnView) appendImageTasks(rows []doc.Row, calls []*model.Item) []doc.Row {
	if v.turn.Supplement == nil {
		return rows
	}
	for _, task := range v.turn.Supplement.Images {
		if !slices.ContainsFunc(calls, func(item *model.Item) bool { return item.Tool.ID == task.ToolCallID }) {
			continue
		}
		id, caption := "\x00image"+task.ToolCallID, task.Caption
		if task.Running {
			rows = append(rows, replyRow(id, note{text: i18n.T("files.generating")}))
		}
		if task.Uncaptioned {
			caption = i18n.T("files.imageReady")
		}
		if caption != "" {
			rows = entry(&v.texts, id).AppendRows(rows, caption, false, replyRow(id+"caption", nil))
		}
		for i, file := range task.Images {
			row := replyRow(id+"result", generated{v.t, file, v.look(file, true)})
			row.ID.Index, row.Height = i, imageHeight
			rows = append(rows, row)
		}
	}
	return rows
}

// generated is an image whose pixels the host loads.
type generated struct {
	t     *Transcript
	file  *model.Attachment
	state fileState
}

func (g generated) Build(b *doc.Builder) {
	if g.state.known && !g.state.available {
		note{icon: "image-off", text: i18n.T("files.imageLost", api.SafeName(g.file.Name))}.Build(b)
		return
	}
	size := g.state.thumbnail.Size
	width, height := float32(cmp.Or(size.X, g.file.Width, imageHeight)), float32(cmp.Or(size.Y, g.file.Height, imageHeight))
	scale := min(1, b.Width()/width, imageHeight/height)
	r := text.Rect{X: b.Left, W: max(1, width*scale), H: max(1, height*scale)}
	if b.Y = r.H; !g.state.available {
		b.Box(r, text.Box{Fill: theme.Colors().Recessed, Radius: 12})
		return
	}
	b.Paint(func(s *text.Surface, origin fyne.Position) { s.Picture(g.state.thumbnail.Pixels, r.Add(origin), 12) })
	b.Box(r, text.Box{Border: theme.Colors().Hairline, Radius: 12})
	g.t.imageControls(b, r, g.state.info.Name, func() api.FileRef { return g.state.ref })
}

// imageControls makes an image open on a click, and gives it Copy and Save on hover: at its bottom
// right, or beside one that is too small for them.
func (t *Transcript) imageControls(b *doc.Builder, r text.Rect, name string, ref func() api.FileRef) {
	const side, gap = 32, 8
	actions := t.callbacks.FileActions
	button, face := text.Rect{X: r.X + r.W - 2*(side+gap), Y: r.H - side - gap, W: side, H: side}, r
	if face.H -= side + 2*gap; r.W < 4*side || r.H < 3*side {
		button.X, button.Y, face = r.X+r.W+gap, max(0, r.H-side), r
		b.Y = max(b.Y, side)
	}
	b.Control(doc.Control{Label: cmp.Or(name, i18n.T("doc.image")), Rects: []text.Rect{face}, Radius: 12, OnTap: func() { actions.Activate(ref()) }})
	add := func(icon theme.Icon, label string, do func(api.FileRef)) {
		b.Control(doc.Control{
			Label: label, Rects: []text.Rect{button}, Radius: 8, OnTap: func() { do(ref()) },
			Paint: func(s *text.Surface, r text.Rect, state doc.State) {
				if state.Near || state.Focused {
					s.Box(r, text.Box{Fill: theme.Alpha(theme.RGB(0), map[bool]float32{false: .6, true: .8}[state.Hovered]), Radius: 8})
					s.Icon(icon, 16, r, theme.Colors().OnAccent)
				}
			},
		})
		button.X += side + gap
	}
	add("copy", i18n.T("files.copyImage"), actions.CopyImage)
	add("download", i18n.T("files.saveImage"), actions.Save)
}

// inlineImage is an image that the assistant sent in the message itself.
type inlineImage struct {
	t    *Transcript
	file *model.Attachment
}

func (i inlineImage) Build(b *doc.Builder) {
	size, _ := doc.ImageSize(i.file.Data, fyne.NewSize(b.Width(), imageHeight))
	r := text.Rect{X: b.Left, W: size.Width, H: size.Height}
	b.Image(i.file.Data, r)
	b.Y = r.H
	i.t.imageControls(b, r, api.SafeName(i.file.Name), func() api.FileRef { return inlineRef(i.file) })
}

// thumbnails are the images that the user sent, side by side from the right.
type thumbnails struct {
	t       *Transcript
	message *model.UserMessage
}

func (u thumbnails) Build(b *doc.Builder) {
	const gap = 8
	half := float32(int(b.Width() / 2))
	var line []text.Rect
	var files []*model.Attachment
	var width float32
	flush := func() {
		for i, r := range line {
			u.add(b, files[i], r.Add(fyne.NewPos(b.Right-width+gap, b.Y)))
		}
		line, files, width, b.Y = nil, nil, 0, b.Y+thumbnailHeight+gap
	}
	for _, file := range u.message.Attachments {
		if size, ok := doc.ImageSize(file.Data, fyne.NewSize(min(half, 3*thumbnailHeight), thumbnailHeight)); ok {
			if width+size.Width > half {
				flush()
			}
			line, files = append(line, text.Rect{X: width, W: size.Width, H: size.Height}), append(files, file)
			width += size.Width + gap
		}
	}
	flush()
	b.Y -= gap
}

func (u thumbnails) add(b *doc.Builder, file *model.Attachment, r text.Rect) {
	name := cmp.Or(api.SafeName(file.Name), i18n.T("doc.image"))
	words := text.Plain(name, text.Style{Size: 11, Weight: text.Medium, Color: theme.Colors().OnAccent},
		text.Options{Width: max(1, r.W-10), MaxLines: 3, Align: text.Center})
	b.Image(file.Data, r)
	b.Control(doc.Control{
		Label: name, Rects: []text.Rect{r}, Radius: 12, OnTap: func() { u.t.callbacks.Activate(inlineRef(file)) },
		Paint: func(s *text.Surface, r text.Rect, state doc.State) {
			if state.Hovered || state.Focused {
				s.Box(r, text.Box{Fill: theme.Alpha(theme.RGB(0), .5), Radius: 12})
				s.Text(words, fyne.NewPos(r.X+5, r.Y+(r.H-words.Size().Height)/2))
			}
		},
	})
}

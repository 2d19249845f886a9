package transcript

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/preview"
	"clawx/ui/text"
	"clawx/ui/theme"
)

// FileActions are what the user can do with the files in a conversation.
type FileActions struct {
	// Files may be nil, and then no file is available.
	Files                     api.Files
	Activate, Save, CopyImage func(api.FileRef)
	OpenWith                  func(file api.FileRef, at fyne.Position)
	ShowDiff                  func(turnID, path string)
}

// fileState is what is known of an attachment. It is pending until known is set.
type fileState struct {
	known, available bool
	ref              api.FileRef
	info             api.FileInfo
	thumbnail        api.Thumbnail
}

// fileKey stays the same when a later read of the transcript finds the same file again.
type fileKey struct {
	uri, artifact string
	picture       bool
}

type fileLookup struct {
	fileState
	// asked and session are what the last look was made for.
	asked   *model.Attachment
	session api.FileSession
}

// SetSession says which load of which chat the files belong to.
func (t *Transcript) SetSession(session api.FileSession) {
	if session == t.session {
		return
	}
	t.session = session
	for _, v := range t.turns {
		if len(v.lookups) > 0 {
			v.Changed()
		}
	}
	t.Refresh()
}

// look returns the state of a file, with its pixels for picture, and finds it out if need be.
// An unavailable file gets another chance whenever the transcript names it anew.
func (v *turnView) look(file *model.Attachment, picture bool) fileState {
	key, session, files := fileKey{file.URI, file.Artifact, picture}, v.t.session, v.t.callbacks.Files
	l := v.lookups[key]
	if l == nil {
		l = &fileLookup{}
		v.lookups[key] = l
	}
	if files == nil || session.Generation == 0 || l.session == session && (l.asked == file || l.available) {
		return l.fileState
	}
	l.asked, l.session = file, session
	loop.Go(func(ctx context.Context) (fileState, error) { return resolve(ctx, files, session, file, picture), nil }, func(state fileState, _ error) {
		if l.asked == file && l.session == session {
			l.fileState = state
			v.Changed()
			v.t.RefreshSoon()
		}
	})
	return l.fileState
}

// resolve tries the file itself, and then the Gateway's copy.
func resolve(ctx context.Context, files api.Files, session api.FileSession, file *model.Attachment, picture bool) fileState {
	ref := api.FileRef{FileSession: session, Source: api.FromAttachment, Reference: file.URI, Name: file.Name, MimeType: file.MimeType}
	candidates := []api.FileRef{ref}
	if file.Data != nil {
		candidates[0] = inlineRef(file)
	}
	if ref.Source, ref.Reference = api.FromArtifact, file.Artifact; file.Artifact != "" {
		candidates = append(candidates, ref)
	}
	for _, ref := range candidates {
		state := fileState{known: true, available: true, ref: ref}
		var err error
		if state.info, err = files.Stat(ctx, ref); err == nil && picture {
			state.thumbnail, err = files.Thumbnail(ctx, ref, api.MaxThumbnail)
		}
		if err == nil {
			return state
		}
	}
	return fileState{known: true}
}

// PNG returns a linked file as a picture, or nil if it is none or is unavailable. It is for any goroutine.
func PNG(ctx context.Context, files api.Files, session api.FileSession, file *model.Attachment) (encoded []byte) {
	if state := resolve(ctx, files, session, file, false); state.available && state.info.Format == api.FormatImage {
		encoded, _ = files.PNG(ctx, state.ref)
	}
	return encoded
}

func inlineRef(file *model.Attachment) api.FileRef {
	return api.FileRef{Source: api.FromData, Reference: string(file.Data), Name: file.Name, MimeType: file.MimeType}
}

func isInlineImage(file *model.Attachment) bool {
	_, ok := doc.ImageSize(file.Data, fyne.NewSquareSize(1))
	return ok
}

// appendAttachments appends the assistant's files, each once: those that ACP brought, then the rest.
func (v *turnView) appendAttachments(rows []doc.Row) []doc.Row {
	var files []*model.Attachment
	for _, item := range v.turn.Items {
		if item.Kind == model.ItemAttachment && !isInlineImage(item.Attachment) {
			files = append(files, item.Attachment)
		}
	}
	var shown []string
	if s := v.turn.Supplement; s != nil {
		files = append(files, s.Attachments...)
		for _, task := range s.Images {
			for _, file := range task.Images {
				shown = append(shown, cmp.Or(v.look(file, true).info.Location, file.URI))
			}
		}
	}
	gap := float32(blockGap)
	for i, file := range files {
		state := v.look(file, false)
		if place := cmp.Or(state.info.Location, file.URI); !slices.Contains(shown, place) {
			row := replyRow("\x00file", card{t: v.t, file: file, state: state})
			row.ID.Index, row.Gap, row.Height = i, gap, cardHeight
			rows, shown, gap = append(rows, row), append(shown, place), 8
		}
	}
	return rows
}

const (
	cardHeight = 52
	cardWidth  = 440
)

// card is an attachment that is not drawn as an image.
type card struct {
	t        *Transcript
	file     *model.Attachment
	state    fileState
	fromUser bool
}

func (c card) Build(b *doc.Builder) {
	colors, info := theme.Colors(), c.state.info
	r := text.Rect{X: b.Left, W: min(b.Width(), cardWidth), H: cardHeight}
	if c.fromUser {
		r.W = min(float32(int(b.Width()/2)), 320)
		r.X = b.Right - r.W
	}
	b.Y = r.H
	b.Box(r, text.Box{Fill: colors.Raised, Border: colors.Hairline, Radius: 12})
	name := cmp.Or(info.Name, api.SafeName(c.file.Name), i18n.T("transcript.attachment"))
	spot, ink := text.Rect{X: r.X + 12, W: 18, H: r.H}, colors.Text
	if !c.state.available {
		ink = theme.Alpha(ink, .5)
	}
	label := func(s string, style text.Style, middle float32) {
		b.Label(text.Plain(s, style, text.Options{Width: max(1, r.W-52), MaxLines: 1, Align: text.Left}), r.X+40, middle)
	}
	title := text.Style{Size: 14, Weight: text.Medium, Color: ink}
	if !c.state.available {
		b.Icon(map[bool]theme.Icon{false: "paperclip", true: "file-x"}[c.state.known], 18, spot, ink)
		label(name, title, r.H/2)
		return
	}

	actions, ref := c.t.callbacks.FileActions, c.state.ref
	if info.Local && info.Action == api.ActionPreview && !c.fromUser {
		r.W -= c.t.openWith(b, ref, r) + 8
	}
	b.Control(doc.Control{Label: name, Rects: []text.Rect{r}, Radius: 12, Paint: doc.PaintHover(12), OnTap: func() { actions.Activate(ref) }})
	icon, tint := preview.Badge(name)
	facts := info.Location
	if info.Folder {
		icon, tint = "folder", colors.Muted
	} else if info.Size >= 0 {
		facts = strings.TrimPrefix(elideStart(facts, r.W-120)+" · "+i18n.Size(info.Size), " · ")
	}
	b.Icon(icon, 18, spot, tint)
	label(name, title, 18)
	label(facts, text.Style{Size: 11, Color: colors.Muted}, 36)
}

// elideStart shortens a path to about a width at its start, which tells the least.
func elideStart(path string, width float32) string {
	for runes := []rune(path); len(runes) > 8 && text.Plain(path, text.Style{Size: 11}, text.Options{}).Size().Width > width; {
		runes = runes[max(1, len(runes)/10):]
		path = "…" + string(runes)
	}
	return path
}

// openWith adds the button inside the right edge of within, and returns its width.
func (t *Transcript) openWith(b *doc.Builder, file api.FileRef, within text.Rect) float32 {
	colors, label := theme.Colors(), i18n.T("files.openWith")
	words := text.Plain(label, text.Style{Size: 12, Weight: text.Medium, Color: colors.Text}, text.Options{})
	r := text.Rect{Y: within.Y + (within.H-26)/2, W: float32(int(words.Size().Width)) + 34, H: 26}
	r.X = within.X + within.W - r.W - 8
	var painted text.Rect
	b.Box(r, text.Box{Fill: colors.Recessed, Radius: 8})
	b.Control(doc.Control{
		Label: label, Rects: []text.Rect{r}, Radius: 8,
		Paint: func(s *text.Surface, r text.Rect, state doc.State) {
			painted = r
			doc.PaintHover(8)(s, r, state)
		},
		OnTap: func() {
			t.callbacks.OpenWith(file, fyne.CurrentApp().Driver().AbsolutePositionForObject(t).AddXY(painted.X, painted.Y+painted.H+4))
		},
	})
	b.Label(words, r.X+9, r.Y+r.H/2)
	b.Icon("chevron-down", 12, text.Rect{X: r.X + r.W - 20, Y: r.Y, W: 12, H: r.H}, colors.Muted)
	return r.W + 8
}

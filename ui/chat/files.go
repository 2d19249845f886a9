package chat

import (
	"context"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/panel"
	"clawx/ui/transcript"
	w "clawx/ui/widgets"
)

func (p *Page) fileActions() transcript.FileActions {
	return transcript.FileActions{
		Files:    p.host.Files,
		Activate: func(file api.FileRef) { p.panel.Activate(file) },
		Save:     func(file api.FileRef) { p.panel.Save(file) },
		OpenWith: func(file api.FileRef, at fyne.Position) { p.panel.ShowOpenWith(file, w.At(at)) },
		CopyImage: func(file api.FileRef) {
			w.TryAndTell(i18n.T("common.copied"), func(ctx context.Context) error {
				png, err := p.host.Files.PNG(ctx, file)
				if err != nil {
					return err
				}
				return p.host.Desktop.CopyImage(ctx, png)
			})
		},
		ShowDiff: func(turnID, path string) {
			p.panel.ShowTab(panel.Changes)
			w.Reveal(p.changes) // lays it out
			p.changes.ScrollTo(turnID, path)
		},
	}
}

func (p *Page) session() api.FileSession {
	return api.FileSession{Key: p.shown.Key, Generation: p.shown.Generation}
}

// followFiles ties what shows files to the present load of the chat.
func (p *Page) followFiles(agent string) {
	p.transcript.SetSession(p.session())
	p.panel.SetSession(p.session(), agent)
	p.changes.SetTimeline(p.shown.Timeline)
	p.panel.SetChanges(p.changes, p.changes.Files())
}

// Attach adds files or folders to the message being written.
func (p *Page) Attach(paths []string) {
	p.composer.tray.add(paths)
	p.composer.focus()
}

func (p *Page) previewSkill(name string) {
	p.panel.Preview(api.FileRef{FileSession: p.session(), Source: api.FromSkill, Reference: name})
}

// workIn makes an attached folder the workspace: of this chat while it is unsent, else of a new one,
// to which the message being written moves.
func (p *Page) workIn(path string) {
	chats, key := p.host.Conversations, p.shown.Key
	if !p.shown.Unsent {
		from := key
		key = chats.New(p.shown.AgentID, path)
		chats.SetDraft(key, chats.Draft(from))
		chats.SetDraftFiles(key, chats.DraftFiles(from))
		chats.SetDraft(from, "")
		chats.SetDraftFiles(from, nil)
		p.links.OpenChat(key)
	}
	w.Try(func(ctx context.Context) error { return chats.SetWorkspace(ctx, key, path) })
}

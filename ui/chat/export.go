package chat

import (
	"context"
	"strings"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/doc"
	"clawx/ui/export"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/text"
	"clawx/ui/transcript"
	w "clawx/ui/widgets"
)

// ExportMarkdown saves the open chat as Markdown.
func (p *Page) ExportMarkdown() {
	p.export(".md", func(_ context.Context, chat *export.Chat) string { return chat.Markdown() })
}

// ExportHTML saves the open chat as a web page.
func (p *Page) ExportHTML() {
	session := p.session()
	p.export(".html", func(ctx context.Context, chat *export.Chat) string {
		return chat.HTML(export.Sources{
			Picture: func(file *model.Attachment) []byte { return transcript.PNG(ctx, p.host.Files, session, file) },
			Formula: func(source string, display bool) []*text.Drawing {
				typeset := make(chan []*text.Drawing, 1)
				loop.Post(func() { typeset <- doc.Drawings(source, display) })
				return <-typeset
			},
		})
	})
}

func (p *Page) export(extension string, write func(context.Context, *export.Chat) string) {
	if len(p.shown.Timeline.Turns) == 0 {
		w.Inform(i18n.T("export.empty"))
		return
	}
	const maxName = 60 // characters, which fit a file name in any script
	list, prompt := p.host.Chats.List(), i18n.T("export.title")
	title := list.Chat(p.shown.Key).Title
	name := []rune(strings.NewReplacer("/", " ", `\`, " ").Replace(title))
	chat := export.Take(title, list.AgentName(p.shown.AgentID), p.shown.Timeline)
	loop.Go(func(ctx context.Context) (string, error) {
		file := api.FileRef{Source: api.FromData, Name: string(name[:min(len(name), maxName)]) + extension, Reference: write(ctx, chat)}
		return p.host.Files.SaveAs(ctx, file, prompt)
	}, func(path string, err error) {
		if w.ToastError(err); err == nil && path != "" {
			w.Toast(i18n.T("export.saved", path))
		}
	})
}

func (p *Page) showExports(at w.Anchor) {
	w.ShowMenu([]w.Item{
		{Label: i18n.T("export.markdown"), Icon: "file-text", Do: p.ExportMarkdown},
		{Label: i18n.T("export.html"), Icon: "file-code", Do: p.ExportHTML},
	}, 260, at)
}

package export

import (
	"bytes"
	_ "embed" // for the style sheet
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/color"
	"slices"
	"strings"

	"clawx/acp/model"
	"clawx/assets/fonts"
	"clawx/host/api"
	"clawx/ui/doc/highlight"
	"clawx/ui/text"
	"clawx/ui/theme"
)

//go:embed style.css
var styleSheet string

// policy lets nothing run or load, whatever the page holds.
const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'"

// Sources supply what a timeline does not hold.
type Sources struct {
	// Picture returns a linked file as an encoded image, or nil.
	Picture func(*model.Attachment) []byte
	// Formula typesets TeX, and returns nothing for what it does not support.
	Formula func(source string, display bool) []*text.Drawing
}

type page struct {
	strings.Builder
	*Chat
	Sources
}

// put writes markup, in which each %s stands for a text.
func (p *page) put(markup string, texts ...string) {
	escaped := make([]any, len(texts))
	for i, s := range texts {
		escaped[i] = html.EscapeString(strings.ToValidUTF8(s, "\ufffd"))
	}
	fmt.Fprintf(p, markup, escaped...)
}

func colours() string {
	c, sheet := theme.Colors(), new(strings.Builder)
	value := func(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x%02x", c.R, c.G, c.B, c.A) }
	fmt.Fprintf(sheet, ":root{--page:%s;--recessed:%s;--text:%s;--muted:%s;--divider:%s;--bubble:%s;--link:%s;--error:%s;--wash:%s;--hairline:%s}\n",
		value(c.Page), value(c.Recessed), value(c.Text), value(c.Muted), value(c.Divider), value(c.Bubble), value(c.Busy), value(c.Error), value(c.Wash), value(c.Hairline))
	for class := highlight.Plain; class <= highlight.Deleted; class++ {
		fmt.Fprintf(sheet, ".t%d{color:%s}", class, value(class.Color()))
	}
	return sheet.String()
}

// HTML returns the chat as one page that has no script and refers to no other file.
func (c *Chat) HTML(sources Sources) string {
	p := &page{Chat: c, Sources: sources}
	p.put(`<!doctype html><html lang="%s"><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="%s">`, c.language, policy)
	p.put(`<meta http-equiv="x-dns-prefetch-control" content="off"><meta name="viewport" content="width=device-width"><title>%s</title><style>`, c.title)
	p.WriteString(c.style + styleSheet)
	face := func(family, weight string, file fonts.File) {
		p.put("@font-face{font-family:%s;font-weight:%s;src:url(data:font/ttf;base64,%s)}\n", family, weight, base64.StdEncoding.EncodeToString(file))
	}
	face("Inter", "400", fonts.InterRegular)
	face("Inter", "600", fonts.InterSemiBold)
	face("JetBrainsMono", "400", fonts.JetBrainsMonoRegular)
	p.put("</style><body><header>%s<span>%s</span></header>\n", c.title, c.agent)
	if c.timeline.HasOlder {
		p.put(`<p class="note">%s</p>`, c.words["export.partial"])
	}
	for _, turn := range c.timeline.Turns {
		p.turn(turn)
	}
	return p.String() + "</body></html>\n"
}

func (p *page) turn(turn *model.Turn) {
	if turn.User != nil {
		if p.put(`<section class="user">`); turn.User.Text != "" {
			p.put(`<p dir="auto">%s</p>`, turn.User.Text)
		}
		for _, file := range turn.User.Attachments {
			p.file(file)
		}
		p.put("</section>\n")
	}
	p.put(`<section class="reply">`)
	for _, item := range items(turn) {
		p.item(item)
	}
	if note := p.ending(turn); note != "" {
		p.put(`<p class="note">%s</p>`, note)
	}
	p.put("</section>\n")
}

func (p *page) item(item *model.Item) {
	card := func(key, source string) {
		p.put(`<aside><small>%s</small>`, p.words[key])
		p.markdown(source)
		p.put("</aside>")
	}
	switch item.Kind {
	case model.ItemText:
		p.markdown(item.Text)
	case model.ItemThought:
		card("transcript.thought", item.Text)
	case model.ItemPlan:
		card("transcript.plan", planText(item.Plan))
	case model.ItemTool:
		call := item.Tool
		p.put(`<details class="%s"><summary><small>%s</small> %s</summary><pre>%s</pre></details>`,
			string(call.Status), p.words["transcript.tool"], call.Title, strings.TrimSpace(call.Input+"\n\n"+call.Output))
	case model.ItemAttachment:
		p.file(item.Attachment)
	case model.ItemCompaction:
		p.put(`<p class="note">%s</p>`, p.words["transcript.compacted"])
	default: // requests are not part of the stored chat
	}
}

// file embeds a picture in a format that cannot hold a script, and names any other file.
func (p *page) file(file *model.Attachment) {
	data, name := file.Data, api.SafeName(file.Name)
	if data == nil {
		data = p.Picture(file)
	}
	if _, kind, err := image.DecodeConfig(bytes.NewReader(data)); err == nil && slices.Contains([]string{"png", "jpeg", "gif", "webp"}, kind) {
		p.put(`<img alt="%s" src="data:image/%s;base64,%s">`, name, kind, base64.StdEncoding.EncodeToString(data))
	} else {
		p.put(`<div class="file">%s</div>`, name)
	}
}

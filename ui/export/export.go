// Package export writes a chat as a document that can be read without the app.
package export

import (
	"fmt"
	"slices"
	"strings"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/i18n"
)

// Chat is a conversation, with the language and the colours that the window had when it was taken.
type Chat struct {
	title, agent    string
	timeline        *model.Timeline
	language, style string
	words           map[string]string
}

// Take is for the ui goroutine. The Chat's methods are for any other.
func Take(title, agent string, timeline *model.Timeline) *Chat {
	c := &Chat{title: title, agent: agent, timeline: timeline, language: i18n.Current(), style: colours(), words: map[string]string{}}
	for _, key := range []string{
		"export.you", "export.partial", "export.failed", "transcript.thought", "transcript.tool", "transcript.plan",
		"transcript.compacted", "transcript.stopped", "transcript.truncated", "transcript.interrupted",
	} {
		c.words[key] = i18n.T(key)
	}
	return c
}

// ending says how a turn fell short, or is "".
func (c *Chat) ending(turn *model.Turn) string {
	note := c.words[map[model.TurnState]string{
		model.TurnStopped: "transcript.stopped", model.TurnTruncated: "transcript.truncated",
		model.TurnInterrupted: "transcript.interrupted", model.TurnFailed: "export.failed",
	}[turn.State]]
	if turn.Failure != nil {
		note += " " + turn.Failure.Message
	}
	return note
}

// items returns a turn's items, followed by the captions and files that its supplement adds.
func items(turn *model.Turn) []*model.Item {
	all := slices.Clone(turn.Items)
	attach := func(files []*model.Attachment) {
		for _, file := range files {
			if !slices.ContainsFunc(all, func(item *model.Item) bool {
				return item.Attachment != nil && file.URI != "" && item.Attachment.URI == file.URI
			}) {
				all = append(all, &model.Item{Kind: model.ItemAttachment, Attachment: file})
			}
		}
	}
	if s := turn.Supplement; s != nil {
		for _, task := range s.Images {
			all = append(all, &model.Item{Kind: model.ItemText, Text: task.Caption})
			attach(task.Images)
		}
		attach(s.Attachments)
	}
	return all
}

func planText(plan []model.PlanEntry) string {
	var list strings.Builder
	for _, step := range plan {
		mark := " "
		if step.Status == model.StatusCompleted {
			mark = "x"
		}
		fmt.Fprintf(&list, "- [%s] %s\n", mark, literal(oneLine(step.Text)))
	}
	return list.String()
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// literal keeps Markdown from reading markup into a text.
var literal = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`, "#", `\#`, "&", `\&`).Replace

func quoted(s string) string { return "> " + strings.ReplaceAll(strings.TrimSpace(s), "\n", "\n> ") }

func fenced(s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += fence
	}
	return fence + "\n" + strings.TrimRight(s, "\n") + "\n" + fence
}

// Markdown returns the chat with each reply as the model wrote it. Files are only named.
func (c *Chat) Markdown() string {
	parts := []string{"# " + literal(oneLine(c.title))}
	add := func(part string) {
		if part = strings.TrimRight(part, " \n"); part != "" {
			parts = append(parts, part)
		}
	}
	name := func(file *model.Attachment) { add("📎 " + literal(api.SafeName(file.Name))) }
	if c.timeline.HasOlder {
		add(c.words["export.partial"])
	}
	for _, turn := range c.timeline.Turns {
		if turn.User != nil {
			add("## " + c.words["export.you"])
			add(strings.ReplaceAll(literal(turn.User.Text), "\n", "  \n"))
			for _, file := range turn.User.Attachments {
				name(file)
			}
		}
		add("## " + literal(c.agent))
		for _, item := range items(turn) {
			switch item.Kind {
			case model.ItemText:
				add(item.Text)
			case model.ItemThought:
				add(quoted("**" + c.words["transcript.thought"] + "**\n\n" + item.Text))
			case model.ItemTool:
				add("**" + c.words["transcript.tool"] + "** " + literal(oneLine(item.Tool.Title)))
				if item.Tool.Output != "" {
					add(fenced(item.Tool.Output))
				}
			case model.ItemPlan:
				add(planText(item.Plan))
			case model.ItemAttachment:
				name(item.Attachment)
			case model.ItemCompaction:
				add(c.words["transcript.compacted"])
			default: // requests are not part of the stored chat
			}
		}
		add(literal(c.ending(turn)))
	}
	return strings.ToValidUTF8(strings.Join(parts, "\n\n"), "\ufffd") + "\n"
}

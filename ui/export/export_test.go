package export

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"clawx/acp/model"
	"clawx/ui/doc"
)

const markup = `</title></pre><script>alert(1)</script>"><img src=x onerror=alert(1)> 100%s`

func chatOf(text, reply string) *Chat {
	file := &model.Attachment{Name: text, Data: []byte("<svg onload='alert(1)'/>"), MimeType: "image/png"}
	return Take(text, text, &model.Timeline{Turns: []*model.Turn{{
		User: &model.UserMessage{Text: text, Attachments: []*model.Attachment{file}}, State: model.TurnFailed, Failure: &model.Failure{Message: text},
		Items: []*model.Item{
			{Kind: model.ItemThought, Text: text},
			{Kind: model.ItemTool, Tool: &model.ToolCall{Title: text, Input: text, Output: "```\n" + text, Status: model.Status(text)}},
			{Kind: model.ItemPlan, Plan: []model.PlanEntry{{Text: text}}},
			{Text: reply},
		},
		Supplement: &model.Supplement{Images: []*model.ImageTask{{Images: []*model.Attachment{{Name: text, URI: "file:///made.png"}}}}},
	}}})
}

func TestAllTextInAPageStaysText(t *testing.T) {
	reply := strings.ReplaceAll("@\n\n# @\n\n```@\n@\n```\n\n| a |\n|--:|\n| @ |\n\n> 3. - `@`\n\n$$\\text{@}$$\n\n$\\frac12$ "+
		"[a](javascript:alert(1)) [b](https://example.test/\"onclick=\"x) \n\n![c](https://example.test/c.png)", "@", markup)
	page := chatOf(markup, reply).HTML(Sources{Formula: doc.Drawings, Picture: func(*model.Attachment) []byte { return []byte("GIF89a\x01\x00\x01\x00\x00\x00\x00") }})
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	tags, asText := map[string]int{}, 0
	for node := range root.Descendants() {
		if node.Type == html.TextNode {
			asText += strings.Count(node.Data, markup)
			continue
		}
		tags[node.Data]++
		for _, a := range node.Attr {
			if strings.HasPrefix(a.Key, "on") || a.Key == "src" && !strings.HasPrefix(a.Val, "data:image/gif") || a.Key == "href" && !doc.IsWeb(a.Val) {
				t.Errorf("<%s> has %s=%q", node.Data, a.Key, a.Val)
			}
		}
	}
	if tags["script"] > 0 || tags["img"] != 1 || asText < 14 {
		t.Errorf("the text is there %d times, among %v", asText, tags)
	}
	if i := slices.IndexFunc([]string{"table", "path", "rect", "blockquote", "ol", "ul", "h1", "details"}, func(tag string) bool { return tags[tag] == 0 }); i >= 0 {
		t.Errorf("element %d is missing from %v", i, tags)
	}
}

func TestMarkdownKeepsRepliesAndProtectsTheRest(t *testing.T) {
	got := chatOf("a*<b>", "**Bold** $x$").Markdown()
	for _, want := range []string{"## You\n\na\\*\\<b>\n", "\n\n**Bold** $x$\n\n", "``````\n```\na*<b>\n``````", "- [ ] a\\*"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}

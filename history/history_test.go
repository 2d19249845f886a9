package history

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"clawx/acp/model"
)

// answers is a Gateway with one answer for each method.
type answers map[string]string

func (a answers) Call(_ context.Context, method string, _, result any) error {
	if a[method] == "" {
		return errors.New("unknown method")
	}
	return json.Unmarshal([]byte(a[method]), result)
}

func row(role, text string, at int, more string) string {
	return fmt.Sprintf(`{"role":%q,"content":%q,"timestamp":%d%s}`, role, text, at, more)
}

func asked(text string, items ...*model.Item) *model.Turn {
	return &model.Turn{User: &model.UserMessage{Text: text}, Items: items}
}

// read describes the supplement of each turn on a line.
func read(t *testing.T, gateway answers, rows []string, turns ...*model.Turn) string {
	t.Helper()
	for i, turn := range turns {
		turn.ID = fmt.Sprint(i)
	}
	gateway["sessions.get"] = `{"messages":[` + strings.Join(rows, ",") + `]}`
	supplements, err := Read(t.Context(), gateway, "agent:main:x", &model.Timeline{Turns: turns})
	if err != nil {
		t.Fatal(err)
	}
	names := func(files []*model.Attachment) (list []string) {
		for _, file := range files {
			list = append(list, file.URI+file.Artifact)
		}
		return list
	}
	var lines []string
	for _, turn := range turns {
		line := "-"
		if s := supplements[turn.ID]; s != nil {
			line = fmt.Sprint(s.Took.Milliseconds(), names(s.Attachments))
			for _, task := range s.Images {
				line += fmt.Sprintf(" image%v %q running=%v", names(task.Images), task.Caption, task.Running)
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func expect(t *testing.T, got string, want ...string) {
	t.Helper()
	if got != strings.Join(want, "\n") {
		t.Errorf("got\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

func TestTurnsPairByTextCountedFromTheNewest(t *testing.T) {
	linked, otherEntry := asked("see"), asked("mine")
	linked.User.Attachments = []*model.Attachment{{Name: "a (1)", URI: "file:///a"}, {URI: "p.png", Data: []byte{1}}}
	otherEntry.User.EntryID = "not-that-row"
	expect(t, read(t, answers{}, []string{
		row("assistant", "MEDIA:/before-any-user", 1, ""),
		row("user", "[Working directory: /w]\r\n\r\nagain\r\n", 100, ""), row("assistant", "one", 105, ""),
		row("user", "again", 200, ""), row("toolResult", "MEDIA:/in-tool-data", 203, ""),
		row("user", "again", 204, `,"provenance":{"kind":"inter_session"}`), row("assistant", "two", 204, `,"__openclaw":{"recordTimestampMs":209}`),
		row("user", "see\n[Resource link (a \\(1\\))] file:///a", 300, ""), row("assistant", "backwards", 250, ""),
		row("user", "mine", 400, `,"__openclaw":{"id":"that-row"}`), row("assistant", "x", 401, ""),
		row("user", "", 500, ""), row("assistant", "x", 502, ""), `{"role":7}`, row("assistant", "MEDIA:/after-a-bad-row", 900, ""),
	}, asked("again"), asked("again"), asked("again"), asked("never stored"), linked, otherEntry, asked("")),
		"-", "5 []", "9 []", "-", "0 []", "-", "2 []")
}

func TestStoredFactsBeatDirectives(t *testing.T) {
	facts := `,"openclawDelivery":{"mediaUrls":["/w/page.html","/w/r.pdf","ftp://x/y"]},"openclawDisplayContent":[{"type":"text"},` +
		`{"type":"attachment","attachment":{"artifactId":"#r","label":"r.pdf"}},{"type":"attachment_error","attachment":{"label":"page.html"}}]`
	expect(t, read(t, answers{}, []string{
		row("user", "MEDIA:/from-the-user", 1, ""), row("assistant", "I wrote /w/prose.txt\nMEDIA:/w/r.pdf\nMEDIA:out/b.txt", 2, facts),
		row("assistant", "MEDIA:out/b.txt", 3, ""),
	}, asked("MEDIA:/from-the-user")), "2 [/w/page.html /w/r.pdf#r out/b.txt]")
}

func TestOnlyAWholeLineOutsideCodeIsADirective(t *testing.T) {
	for text, want := range map[string][]string{
		"  media: /a.pdf \r\nMEDIA:\"/a b.pdf\"\nMedia:'~/c'":                     {"/a.pdf", "/a b.pdf", "~/c"},
		"- MEDIA:/a.pdf\nsee MEDIA:/a.pdf\nMEDIA:/a b.pdf\nMEDIA:\nMEDIA:\"\"":    nil,
		"MEDIA:`/a`\nMEDIA:</a>\nMEDIA:/a)\nMEDIA:\"/a'\nMEDIA:\"/a\" and \"/b\"": nil,
		"````\nMEDIA:/a\n```\nMEDIA:/b\n```` x\nMEDIA:/c\n`````\nMEDIA:/d":        {"/d"},
		"```a`b\nMEDIA:/a\n    ~~~\nMEDIA:/b\n   ~~~ `x`\nMEDIA:/c":               {"/a", "/b"},
	} {
		if got := directives(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", text, got)
		}
	}
	for reference, want := range map[string]bool{
		`C:\a.txt`: true, "file:///a": true, "HTTPS://host.test/a": true, "a/b": true, "/" + strings.Repeat("字", 4095): true,
		"javascript:x": false, "data:,x": false, "https:///a": false, "file:a": false, "/" + strings.Repeat("a", 4096): false,
	} {
		if acceptable(reference) != want {
			t.Errorf("%.20q: want accepted = %v", reference, want)
		}
	}
}

func TestImagesNeedATaskAndFollowItsCall(t *testing.T) {
	const started = "Background task started for image generation (t-1)."
	draw := func(more ...*model.Item) *model.Turn {
		call := &model.ToolCall{ID: "c", Title: "image_generate: a cat", Status: model.StatusCompleted, Output: started}
		return asked("draw", append([]*model.Item{{Kind: model.ItemTool, Tool: call}}, more...)...)
	}
	start := []string{row("user", "draw", 1, ""), row("toolResult", started, 1, "")}
	final := row("assistant", "A cat. MEDIA:/s/cat.png", 1, `,"__openclaw":{"runId":"image_generate:t-1:ok"},"openclawDelivery":{"mediaUrls":["/s/cat.png","/s/n.txt"]}`)
	message := func(status string) string {
		return row("toolResult", "", 1, `,"toolName":"message","details":{"sourceReplySink":"internal-ui","deliveryStatus":"`+status+`","sourceReply":{"text":"Sent.","mediaUrls":["/s/m.png"]}}`)
	}
	later := row("user", "next", 1, "")

	expect(t, read(t, answers{}, append(start, later, final), draw(), asked("next")), `0 [] image[/s/cat.png] "A cat." running=false`, "0 [/s/n.txt]")
	expect(t, read(t, answers{}, append(start, final, final), draw(&model.Item{Text: "A cat."})), `0 [/s/n.txt] image[/s/cat.png] "" running=false`)
	expect(t, read(t, answers{}, append(start, final), asked("draw")), "0 [/s/cat.png /s/n.txt]")
	expect(t, read(t, answers{}, append(start, message("sent")), draw()), `0 [] image[/s/m.png] "Sent." running=false`)
	expect(t, read(t, answers{"tasks.get": `{"task":{"status":"running"}}`}, append(start, message("failed")), draw()), `0 [] image[] "" running=true`)
	expect(t, read(t, answers{"tasks.get": `{"task":{"status":"failed","error":"No quota."}}`}, append(start, later, row("assistant", "MEDIA:/s/x.png", 1, "")), draw(), asked("next")),
		`0 [] image[] "No quota." running=false`, "0 [/s/x.png]")
}

func TestACutSummaryIsReplacedOnlyByItsOwnContinuation(t *testing.T) {
	start := strings.Repeat("😀", 1000)
	for stored, want := range map[string]string{start + " and the rest": start + " and the rest", "other " + start + "xx": start + "…", start: start + "…"} {
		turns, err := ScheduledRuns(t.Context(), answers{
			"cron.get":      `{"payload":{"message":"Report"}}`,
			"cron.runs":     `{"entries":[{"runAtMs":2,"status":"error","error":"boom"},{"runAtMs":1,"durationMs":40,"model":"m","sessionId":"s","summary":"` + start + `…"}]}`,
			"tasks.list":    `{"tasks":[{"id":"t","childSessionKey":"agent:a:cron:j:run:s"}]}`,
			"tasks.history": `{"messages":[` + row("assistant", stored, 1, "") + `,` + row("assistant", "", 2, "") + `]}`,
		}, "agent:a:cron:j")
		if err != nil || len(turns) != 2 || turns[0].User.Text != "Report" || turns[0].Items[0].Text != want || turns[1].Failure.Message != "boom" {
			t.Errorf("with a transcript of %d bytes: %v, %+v", len(stored), err, turns)
		}
	}
}

func FuzzDirectives(f *testing.F) {
	f.Add("MEDIA:\"/a b\"\n```\nMEDIA:/c\n```\nmedia: 'x'")
	f.Fuzz(func(t *testing.T, text string) {
		for _, reference := range directives(text) {
			if reference == "" || strings.Contains(reference, "\n") || !strings.Contains(text, reference) {
				t.Errorf("%q gives %q", text, reference)
			}
		}
	})
}

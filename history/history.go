// Package history adds to a timeline the four things that ACP does not carry: durations, the
// assistant's attachments, generated images, and the past runs of a schedule. It never repairs or
// extends what ACP replayed, and drops any evidence that it cannot place beyond doubt.
package history

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"clawx/acp/model"
	"clawx/gateway"
	"clawx/gateway/transcript"
)

// maxRows bounds a read of the transcript.
const maxRows = 1000

// Read returns the supplements for a timeline, by the ID of each turn.
func Read(ctx context.Context, c gateway.Caller, key string, timeline *model.Timeline) (map[string]*model.Supplement, error) {
	rows, err := transcript.Newest(ctx, c, key, maxRows)
	if err != nil {
		return nil, err
	}
	supplements, open := match(rows, timeline)
	for _, task := range open {
		task.askGateway(ctx, c)
	}
	return supplements, nil
}

// match also returns the image tasks of which the transcript shows no end.
func match(rows transcript.Rows, timeline *model.Timeline) (supplements map[string]*model.Supplement, open []*imageTask) {
	supplements = map[string]*model.Supplement{}
	of := func(turn *model.Turn) *model.Supplement {
		if supplements[turn.ID] == nil {
			supplements[turn.ID] = &model.Supplement{}
		}
		return supplements[turn.ID]
	}
	tasks := findImageTasks(timeline)
	claimed := tasks.collect(rows)
	for _, task := range tasks {
		task.dropDeliveredCaption(timeline)
		if of(task.turn).Images = append(of(task.turn).Images, task.ImageTask); !task.ended {
			open = append(open, task)
		}
	}
	for turn, span := range pairTurns(rows, timeline) {
		s := of(turn)
		s.Took = duration(span)
		for i := range span {
			if row := &span[i]; row.Role == transcript.RoleAssistant && !row.Hidden() {
				for _, file := range attachments(row) {
					known := func(other *model.Attachment) bool { return other.URI == file.URI && file.URI != "" }
					if !claimed[file.URI] && !slices.ContainsFunc(s.Attachments, known) {
						s.Attachments = append(s.Attachments, file)
					}
				}
			}
		}
	}
	return supplements, open
}

// pairTurns finds the rows of each turn, by its message and by how many newer turns have the same one.
func pairTurns(rows transcript.Rows, timeline *model.Timeline) map[*model.Turn]transcript.Rows {
	spans, end := map[string][]transcript.Rows{}, len(rows)
	for i := range slices.Backward(rows) {
		if rows[i].Damaged { // it may have begun a turn, so what follows it belongs to nobody for sure
			end = i
		} else if rows[i].StartsTurn() {
			text := normalise(rows[i].Content.Text())
			spans[text], end = append(spans[text], rows[i:end]), i
		}
	}
	pairs := map[*model.Turn]transcript.Rows{}
	for _, turn := range slices.Backward(timeline.Turns) {
		if turn.User == nil {
			continue
		}
		text := turn.User.Text
		for _, file := range turn.User.Attachments {
			if file.Data == nil && !strings.HasPrefix(file.URI, "media://") {
				text += "\n[Resource link] " + file.URI
			}
		}
		if text = normalise(text); len(spans[text]) > 0 {
			if span, entry := spans[text][0], turn.User.EntryID; entry == "" || entry == span[0].Record.ID {
				pairs[turn], spans[text] = span, spans[text][1:]
			}
		}
	}
	return pairs
}

var linkTitle = regexp.MustCompile(`(?m)^\[Resource link \((?:[^\\\n]|\\.)*?\)\] `)

// normalise leaves out the titles of links, which each bridge escapes in its own way.
func normalise(text string) string {
	text = strings.TrimSpace(transcript.Typed(strings.ReplaceAll(text, "\r\n", "\n")))
	if strings.Contains(text, "[Resource link (") {
		text = linkTitle.ReplaceAllString(text, "[Resource link] ")
	}
	return text
}

func duration(span transcript.Rows) time.Duration {
	at := func(row *transcript.Message) int64 { return cmp.Or(row.Record.Time, row.Timestamp) }
	for i := range slices.Backward(span) {
		if role := span[i].Role; role == transcript.RoleAssistant || role == transcript.RoleToolResult {
			if began := at(&span[0]); began > 0 {
				return time.Duration(max(at(&span[i])-began, 0)) * time.Millisecond
			}
			break
		}
	}
	return 0
}

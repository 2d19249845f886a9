package history

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"clawx/acp/model"
	"clawx/gateway"
	"clawx/gateway/transcript"
)

var (
	taskID      = regexp.MustCompile(`(?:image generation \(|"taskId":\s*")([\w-]+)`)
	imageName   = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|webp|bmp|avif|svg|ico|tiff?)$`)
	imageMarker = regexp.MustCompile(`(?i)MEDIA:\s*((?:/|~/|[A-Z]:[\\/])[^\s"'` + "`" + `]*\.(?:png|jpe?g|gif|webp|bmp|avif|svg|ico|tiff?))\b`)
)

// imageTask is a task that a tool call in the timeline proves.
type imageTask struct {
	*model.ImageTask
	id    string
	turn  *model.Turn
	ended bool
}

type imageTasks []*imageTask

func findImageTasks(timeline *model.Timeline) (tasks imageTasks) {
	for _, turn := range timeline.Turns {
		for _, item := range turn.Items {
			if item.Kind != model.ItemTool || item.Tool.Status != model.StatusCompleted {
				continue
			}
			if name, _, _ := strings.Cut(item.Tool.Title, ":"); strings.TrimSpace(name) != "image_generate" {
				continue
			}
			// Asking after a task's status names it again.
			if found := taskID.FindStringSubmatch(item.Tool.Output); found != nil && tasks.find(func(t *imageTask) bool { return t.id == found[1] }) == nil {
				tasks = append(tasks, &imageTask{ImageTask: &model.ImageTask{ToolCallID: item.Tool.ID}, id: found[1], turn: turn})
			}
		}
	}
	return tasks
}

func (tasks imageTasks) find(matches func(*imageTask) bool) *imageTask {
	if i := slices.IndexFunc(tasks, matches); i >= 0 {
		return tasks[i]
	}
	return nil
}

// collect gives each task its results, and returns the references that they took.
func (tasks imageTasks) collect(rows transcript.Rows) (claimed map[string]bool) {
	claimed = map[string]bool{}
	var open imageTasks // started, with no message from the user since
	for i := range rows {
		row := &rows[i]
		task := tasks.find(func(t *imageTask) bool { return strings.Contains(row.Record.RunID, "image_generate:"+t.id) })
		ownRun := task != nil
		if !ownRun && len(open) == 1 {
			task = open[0]
		}
		switch {
		case row.StartsTurn():
			open = nil
		case row.Role == transcript.RoleToolResult:
			started := tasks.find(func(t *imageTask) bool { return strings.Contains(row.Content.Text(), t.id) })
			if started != nil && !slices.Contains(open, started) {
				open = append(open, started)
			} else if task != nil {
				task.takeMessage(row, claimed)
			}
		case row.Role == transcript.RoleAssistant && task != nil:
			task.takeReply(row, ownRun, claimed)
		}
	}
	return claimed
}

// takeReply takes the final reply of the task's own run whole, and from any other only image markers.
func (t *imageTask) takeReply(row *transcript.Message, ownRun bool, claimed map[string]bool) {
	text := row.Content.Text()
	var files []*model.Attachment
	for _, marker := range imageMarker.FindAllStringSubmatch(text, -1) {
		files = append(files, &model.Attachment{Name: baseName(marker[1]), URI: marker[1]})
	}
	if ownRun && row.StopReason != "toolUse" {
		t.take(imageMarker.ReplaceAllString(text, ""), append(attachments(row), files...), claimed)
	} else if len(files) > 0 {
		t.take("", files, claimed)
	}
}

// takeMessage takes what the message tool delivered to this window.
func (t *imageTask) takeMessage(row *transcript.Message, claimed map[string]bool) {
	var details struct {
		SourceReplySink, Status, DeliveryStatus string
		SourceReply                             struct {
			Text, MediaURL string
			MediaURLs      []string
		}
	}
	if row.ToolName != "message" || row.IsError || json.Unmarshal(row.Details, &details) != nil || details.SourceReplySink != "internal-ui" ||
		cmp.Or(details.Status, "ok") != "ok" || cmp.Or(details.DeliveryStatus, "sent") != "sent" {
		return
	}
	var files []*model.Attachment
	for _, reference := range append(details.SourceReply.MediaURLs, details.SourceReply.MediaURL) {
		if acceptable(reference) {
			files = append(files, &model.Attachment{Name: baseName(reference), URI: reference})
		}
	}
	t.take(details.SourceReply.Text, files, claimed)
}

func (t *imageTask) take(words string, files []*model.Attachment, claimed map[string]bool) {
	if t.ended = true; !transcript.Silent(words) {
		t.Caption = cmp.Or(t.Caption, strings.TrimSpace(words))
	}
	for _, file := range files {
		if !claimed[file.URI] && (strings.HasPrefix(file.MimeType, "image/") || imageName.MatchString(baseName(file.URI))) {
			claimed[file.URI], t.Images = true, append(t.Images, file)
		}
	}
}

func (t *imageTask) dropDeliveredCaption(timeline *model.Timeline) {
	if t.Uncaptioned = t.Caption == "" && len(t.Images) > 0; t.Caption == "" {
		return
	}
	for _, turn := range timeline.Turns[slices.Index(timeline.Turns, t.turn):] {
		for _, item := range turn.Items {
			if item.Kind == model.ItemText && strings.Contains(imageMarker.ReplaceAllString(item.Text, ""), t.Caption) {
				t.Caption = ""
				return
			}
		}
	}
}

// askGateway finds out whether a task with no result is still running, or why it failed.
// One that the Gateway has forgotten shows nothing.
func (t *imageTask) askGateway(ctx context.Context, c gateway.Caller) {
	var answer struct{ Task task }
	if c.Call(ctx, "tasks.get", map[string]string{"taskId": t.id}, &answer) == nil {
		if t.Running = !answer.Task.ended(); !t.Running && answer.Task.Status != "completed" {
			t.Caption = cmp.Or(answer.Task.Error, answer.Task.TerminalSummary)
		}
	}
}

type task struct{ Kind, Status, SessionKey, Error, TerminalSummary string }

func (t task) ended() bool { return t.Status != "queued" && t.Status != "running" }

// ImageTaskEnded returns the session in which an image generation has ended, if event says so.
func ImageTaskEnded(event gateway.Event) (key string, ok bool) {
	var news struct{ Task task }
	if event.Name != "task" || json.Unmarshal(event.Payload, &news) != nil {
		return "", false
	}
	return news.Task.SessionKey, news.Task.Kind == "image_generation" && news.Task.ended()
}

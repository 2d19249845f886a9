package history

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"clawx/acp/model"
	"clawx/gateway"
	"clawx/gateway/transcript"
)

const (
	// maxRuns leaves room for the prompt among 200 messages.
	maxRuns = 199
	// summaryLimit is where the Gateway cuts a run's summary, in UTF-16 units.
	summaryLimit = 2000
)

var scheduleKey = regexp.MustCompile(`^agent:([^:]+):cron:([^:]+)(?::run:([^:]+))?$`)

// IsSchedule reports whether a session is that of a scheduled task, or of one of its runs.
func IsSchedule(key string) bool { return scheduleKey.MatchString(key) }

type run struct {
	RunAtMs, DurationMs                                  int64
	Status, Summary, Error, Model, SessionID, SessionKey string
}

// ScheduledRuns tells a schedule's session from its log: the prompt, and a reply for each run.
// It is for a session whose replay was wholly empty.
func ScheduledRuns(ctx context.Context, c gateway.Caller, key string) (turns []*model.Turn, err error) {
	parts := scheduleKey.FindStringSubmatch(key)
	agentID, jobID, onlyRun := parts[1], parts[2], parts[3]
	var log struct{ Entries []run }
	err = c.Call(ctx, "cron.runs", struct {
		ID    string `json:"id"`
		Limit int    `json:"limit"`
	}{jobID, maxRuns}, &log)
	if err != nil {
		return nil, err
	}
	var job struct {
		Payload struct{ Message, Text string }
		State   struct{ RunningAtMs int64 }
	}
	_ = c.Call(ctx, "cron.get", map[string]string{"id": jobID}, &job) // a job that ran once is gone, but its log is not

	slices.SortStableFunc(log.Entries, func(a, b run) int { return cmp.Compare(a.RunAtMs, b.RunAtMs) })
	transcripts := &transcript.Runs{Call: c.Call, AgentID: agentID}
	for _, r := range log.Entries {
		if r.SessionKey == "" && r.SessionID != "" {
			r.SessionKey = fmt.Sprintf("agent:%s:cron:%s:run:%s", agentID, jobID, r.SessionID)
		}
		if onlyRun == "" || r.SessionKey == key {
			turns = append(turns, r.turn(wholeSummary(ctx, transcripts, r)))
		}
	}
	if len(turns) == 0 && job.State.RunningAtMs > 0 {
		turns = []*model.Turn{{ID: "run", Supplement: &model.Supplement{Scheduled: true}}}
	}
	if prompt := cmp.Or(job.Payload.Message, job.Payload.Text); prompt != "" && len(turns) > 0 {
		turns[0].User = &model.UserMessage{Text: prompt}
	}
	return turns, nil
}

func (r run) turn(reply string) *model.Turn {
	turn := &model.Turn{
		ID:         fmt.Sprint("run:", r.RunAtMs, r.SessionID),
		Took:       time.Duration(max(r.DurationMs, 1)) * time.Millisecond,
		Supplement: &model.Supplement{Scheduled: true, Model: r.Model},
	}
	if reply != "" {
		turn.Items = []*model.Item{{ID: "reply", Kind: model.ItemText, Text: reply}}
	}
	if r.Status == "error" || reply == "" && r.Error != "" {
		turn.State, turn.Failure = model.TurnFailed, &model.Failure{Cause: model.CauseOther, Message: r.Error}
	}
	return turn
}

// wholeSummary returns the run's last reply in place of a summary that is its beginning, cut short.
func wholeSummary(ctx context.Context, transcripts *transcript.Runs, r run) string {
	start, cut := strings.CutSuffix(r.Summary, "…")
	if !cut || len(utf16.Encode([]rune(r.Summary))) < summaryLimit {
		return r.Summary
	}
	rows, _ := transcripts.Rows(ctx, r.SessionKey) // without them the summary stands
	for _, row := range slices.Backward(rows) {
		if text := strings.TrimSpace(row.Content.Text()); row.Role == transcript.RoleAssistant && text != "" {
			if len(text) > len(start) && strings.HasPrefix(text, start) {
				return text
			}
			break
		}
	}
	return r.Summary
}

package cron

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"time"

	"clawx/gateway/transcript"
	"clawx/host/api"
)

// Runs implements api.Tasks.
func (s *Service) Runs(ctx context.Context, id string) ([]api.TaskRun, error) {
	runs, err := s.readLog(ctx, id, pageSize)
	denials := s.newDenialCheck()
	for i, run := range runs {
		runs[i].Denied = denials.check(ctx, id, run)
	}
	return runs, err
}

func (s *Service) readLog(ctx context.Context, id string, limit int) ([]api.TaskRun, error) {
	var log struct {
		Entries []struct {
			RunAtMs, DurationMs                               int64
			Status, Error, DeliveryError, Summary, SessionKey string
			Diagnostics                                       struct{ Summary string }
		}
	}
	err := s.runtime.Ask(ctx, "cron.runs", jobCall{ID: id, Limit: limit}, &log)
	runs := make([]api.TaskRun, len(log.Entries))
	for i, e := range log.Entries {
		runs[i] = api.TaskRun{
			Time: moment(e.RunAtMs), Duration: time.Duration(e.DurationMs) * time.Millisecond, Status: e.Status,
			Problem: cmp.Or(e.Error, e.DeliveryError, e.Diagnostics.Summary), Summary: e.Summary, SessionKey: e.SessionKey,
		}
	}
	return runs, err
}

// Output implements api.Tasks. The run log cuts a long reply short, and knows nothing of commands.
// Both are in the transcript of the run's task, for as long as the Gateway keeps that.
func (s *Service) Output(ctx context.Context, agentID string, run api.TaskRun) (api.TaskOutput, error) {
	rows, err := (&transcript.Runs{Call: s.runtime.Ask, AgentID: agentID}).Rows(ctx, run.SessionKey)
	return readOutput(rows, run.Summary), err
}

var denial = regexp.MustCompile(`(?i)\b(exec|command|approval)\b.{0,80}\b(denied|unavailable|timed out|is required)`)

func readOutput(rows transcript.Rows, summary string) api.TaskOutput {
	output, commands := api.TaskOutput{Text: summary}, map[string]string{}
	for _, row := range rows {
		switch text := row.Content.Text(); {
		case row.Role == transcript.RoleAssistant && text != "":
			output.Text = text
		case commands[row.ToolCallID] != "" && denial.MatchString(text):
			output.Denied = append(output.Denied, commands[row.ToolCallID])
		}
		for _, block := range row.Content {
			var arguments struct{ Command string }
			if block.Name == "exec" && json.Unmarshal(block.Arguments, &arguments) == nil {
				commands[block.ID] = arguments.Command
			}
		}
	}
	return output
}

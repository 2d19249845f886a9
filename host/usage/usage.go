// Package usage reports the tokens that the agents have used.
package usage

import (
	"cmp"
	"context"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"time"

	"clawx/host/api"
	"clawx/host/runtime"
)

const maxSessions = 1000

// Service implements api.Usage.
type Service struct{ Runtime *runtime.Service }

type totals struct {
	Input, Output, CacheRead, CacheWrite, TotalTokens, MissingCostEntries int
	TotalCost                                                             float64
}

// tokens takes a cost of nothing for an unknown price, since OpenClaw gives that to every model
// that has none in the config.
func (t totals) tokens() api.Tokens {
	return api.Tokens{
		Input: t.Input, Output: t.Output, CacheRead: t.CacheRead, CacheWrite: t.CacheWrite, Total: t.TotalTokens,
		Cost: t.TotalCost, Unpriced: t.MissingCostEntries > 0 || t.TotalCost == 0 && t.TotalTokens > 0,
	}
}

// Report implements api.Usage.
func (s Service) Report(ctx context.Context, period string) (api.UsageReport, error) {
	var answer struct {
		Totals      totals
		CacheStatus struct{ Status string }
		Aggregates  struct {
			ByModel []struct {
				Provider, Model string
				Totals          totals
			}
			CostDaily []struct {
				Date string
				totals
			}
		}
		Sessions []struct {
			Key, Label, AgentID, Model string
			UpdatedAt                  int64
			Usage                      totals
		}
	}
	query := struct {
		Range      string `json:"range"`
		AgentScope string `json:"agentScope"`
		Mode       string `json:"mode"`
		Limit      int    `json:"limit"`
	}{period, "all", "gateway", maxSessions + variant()}
	err := s.Runtime.Ask(ctx, "sessions.usage", query, &answer)
	report := api.UsageReport{Total: answer.Totals.tokens(), Refreshing: answer.CacheStatus.Status == "refreshing"}
	for _, m := range answer.Aggregates.ByModel {
		if tokens := m.Totals.tokens(); tokens.Total > 0 {
			report.ByModel = append(report.ByModel, api.UsageBar{Label: m.Provider + "/" + m.Model, Tokens: tokens})
			report.Total.Unpriced = report.Total.Unpriced || tokens.Unpriced
		}
	}
	for _, day := range answer.Aggregates.CostDaily {
		report.ByDay = append(report.ByDay, api.UsageBar{Label: day.Date, Tokens: day.tokens()})
	}
	for _, row := range answer.Sessions[:min(len(answer.Sessions), maxSessions)] {
		report.Sessions = append(report.Sessions, api.SessionUsage{
			Key: row.Key, Title: row.Label, AgentID: row.AgentID, Model: row.Model, Updated: time.UnixMilli(row.UpdatedAt), Tokens: row.Usage.tokens(),
		})
	}
	slices.SortStableFunc(report.ByModel, func(a, b api.UsageBar) int { return cmp.Compare(b.Total, a.Total) })
	slices.SortStableFunc(report.ByDay, func(a, b api.UsageBar) int { return strings.Compare(a.Label, b.Label) })
	slices.SortStableFunc(report.Sessions, func(a, b api.SessionUsage) int { return b.Updated.Compare(a.Updated) })
	return report, err
}

// CSV implements api.Usage. What is unknown is left empty.
func (Service) CSV(report api.UsageReport) string {
	rows := [][]string{{"time", "chat", "title", "agent", "model", "input", "output", "cache_read", "cache_write", "total", "cost_usd"}}
	for _, s := range report.Sessions {
		row := append([]string{s.Updated.Format(time.RFC3339), inert(s.Key), inert(s.Title), inert(s.AgentID), inert(s.Model)}, make([]string, 6)...)
		for i, count := range []int{s.Input, s.Output, s.CacheRead, s.CacheWrite, s.Total} {
			if s.Total > 0 {
				row[5+i] = strconv.Itoa(count)
			}
		}
		if s.Total > 0 && !s.Unpriced {
			row[10] = strconv.FormatFloat(s.Cost, 'f', 6, 64)
		}
		rows = append(rows, row)
	}
	var text strings.Builder
	text.WriteString("\uFEFF") // or Excel takes it for the local code page
	_ = csv.NewWriter(&text).WriteAll(rows)
	return text.String()
}

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

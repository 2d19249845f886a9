package usage

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"clawx/host/api"
)

const (
	countTimeout = time.Minute
	recountAfter = 400 * time.Millisecond
	// variants is well over the 256 answers that the Gateway keeps.
	variants = 10_000
)

var (
	firstVariant = rand.IntN(variants)
	asked        atomic.Int64
)

// variant returns a number below variants that no recent question has had. The Gateway answers a
// question that it has seen in the last 30 s from a cache.
func variant() int { return (firstVariant + int(asked.Add(1))) % variants }

// span is a range of days, both included.
type span struct {
	StartDate  string `json:"startDate"`
	EndDate    string `json:"endDate"`
	Mode       string `json:"mode"`
	TimeZone   string `json:"timeZone"`
	AgentScope string `json:"agentScope,omitempty"`
	Key        string `json:"key,omitempty"`
	GroupBy    string `json:"groupBy,omitempty"`
}

type day struct {
	Date string
	totals
}

type count struct {
	Totals      totals
	Daily       []day
	CacheStatus struct{ Status string }
}

// current asks until the Gateway has counted everything. Each question ends on another day, years ahead.
func (s Service) current(ctx context.Context, method string, query span) (count, error) {
	ctx, cancel := context.WithTimeout(ctx, countTimeout)
	defer cancel()
	query.Mode = "specific"
	for pause := recountAfter; ; pause += pause / 2 {
		var answer count
		query.EndDate = time.Now().AddDate(2, 0, variant()).Format(time.DateOnly)
		err := s.Runtime.Ask(ctx, method, query, &answer)
		if status := answer.CacheStatus.Status; err != nil || status == "fresh" || status == "" {
			return answer, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return answer, nil // too little is better than nothing
		}
	}
}

// Chat implements api.Usage.
func (s Service) Chat(ctx context.Context, key string) (api.Tokens, error) {
	// A rewound chat goes on in a new session, and its family has what the old ones cost.
	answer, err := s.current(ctx, "sessions.usage", span{StartDate: "2020-01-01", TimeZone: "UTC", Key: key, GroupBy: "family"})
	return answer.Totals.tokens(), err
}

// Spent returns what all agents have used on the day and in the month of now. Its zone must have an IANA name.
func (s Service) Spent(ctx context.Context, now time.Time) (map[api.Period]api.Tokens, error) {
	query := span{StartDate: now.Format("2006-01") + "-01", TimeZone: now.Location().String(), AgentScope: "all"}
	answer, err := s.current(ctx, "usage.cost", query)
	spent := map[api.Period]api.Tokens{api.Month: answer.Totals.tokens()}
	for _, d := range answer.Daily {
		if d.Date == now.Format(time.DateOnly) {
			spent[api.Day] = d.tokens()
		}
	}
	return spent, err
}

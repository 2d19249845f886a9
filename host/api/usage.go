package api

import (
	"context"
	"time"
)

// Usage reports the tokens that all agents have used.
type Usage interface {
	// Report covers "7d", "30d" or "all".
	Report(ctx context.Context, period string) (UsageReport, error)
	// Chat returns all that one chat has used, up to its last reply.
	Chat(ctx context.Context, key string) (Tokens, error)
	// CSV returns the sessions of a report, for a spreadsheet.
	CSV(report UsageReport) string
}

// UsageReport is the usage of a period.
type UsageReport struct {
	Total Tokens
	// ByModel has the largest first, ByDay the oldest and Sessions the newest.
	ByModel, ByDay []UsageBar
	Sessions       []SessionUsage
	// Refreshing is set while the Gateway is still counting.
	Refreshing bool
}

// Tokens counts tokens and their cost in US dollars.
type Tokens struct {
	Input, Output, CacheRead, CacheWrite, Total int
	Cost                                        float64
	// Unpriced is set where Cost leaves out tokens whose price is unknown.
	Unpriced bool
}

// UsageBar is the usage of a model or a day.
type UsageBar struct {
	Label string
	Tokens
}

// SessionUsage is the usage of a chat.
type SessionUsage struct {
	Key, Title, AgentID, Model string
	Updated                    time.Time
	// Tokens is zero where the provider has reported none.
	Tokens
}

package transcript

import (
	"context"
	"encoding/json"
	"slices"

	"clawx/gateway"
)

const (
	// MaxRows is the most that Newest can return. The Gateway also stops at 8 MiB.
	MaxRows = 10_000
	// pageRows and maxRowChars are the Gateway's limits for a page of older rows.
	pageRows    = 1000
	maxRowChars = 500_000
)

// Rows is a stretch of a transcript, oldest first.
type Rows []Message

// UnmarshalJSON keeps a row that cannot be read from hiding the others.
func (r *Rows) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*[]Message)(r)) == nil {
		return nil
	}
	var raw []json.RawMessage
	if err := json.Unmarshal(data, &raw); err != nil {
		return err
	}
	*r = make(Rows, len(raw))
	for i := range raw {
		if json.Unmarshal(raw[i], &(*r)[i]) != nil {
			(*r)[i] = Message{Damaged: true}
		}
	}
	return nil
}

// HasOlder reports whether the transcript begins before these rows.
func (r Rows) HasOlder() bool { return len(r) > 0 && r[0].Record.Seq > 1 }

// Newest returns the last rows of a session, as stored. An unknown session has none.
func Newest(ctx context.Context, c gateway.Caller, key string, limit int) (Rows, error) {
	params := struct {
		Key   string `json:"key"`
		Limit int    `json:"limit"`
	}{key, limit}
	var answer struct {
		Messages Rows `json:"messages"`
	}
	err := c.Call(ctx, "sessions.get", params, &answer)
	return answer.Messages, err
}

// Page is some rows as prepared for display, with the state of their session.
type Page struct {
	Messages Rows `json:"messages"`
	// Total counts the rows of the whole transcript.
	Total   int             `json:"totalMessages"`
	Session gateway.Session `json:"sessionInfo"`
	// InFlight is the run under way, with all its text so far.
	InFlight struct {
		RunID string `json:"runId"`
		Text  string `json:"text"`
	} `json:"inFlightRun"`
}

// ReadPage returns up to limit rows that end offset rows before the transcript does.
func ReadPage(ctx context.Context, c gateway.Caller, key string, offset, limit int) (Page, error) {
	params := struct {
		Key      string `json:"sessionKey"`
		Offset   int    `json:"offset,omitempty"`
		Limit    int    `json:"limit"`
		MaxChars int    `json:"maxChars"`
	}{key, offset, limit, maxRowChars}
	var page Page
	err := c.Call(ctx, "chat.history", params, &page)
	return page, err
}

// Extend puts about count older rows in front of the newest rows of a session.
func Extend(ctx context.Context, c gateway.Caller, key string, rows Rows, count int) (Rows, error) {
	for want := len(rows) + count; rows.HasOlder() && len(rows) < want; {
		first, last := rows[0].Record.Seq, rows[len(rows)-1].Record.Seq
		page, err := ReadPage(ctx, c, key, last-first+1, pageRows)
		if err != nil {
			return nil, err
		}
		// Rows that were added meanwhile make the page overlap.
		older := slices.DeleteFunc(page.Messages, func(m Message) bool { return m.Record.Seq >= first })
		if len(older) == 0 {
			break
		}
		rows = append(older, rows...)
	}
	return rows, nil
}

// FirstPrompt returns the first thing that a person wrote in a session's opening rows, or "".
func FirstPrompt(ctx context.Context, c gateway.Caller, key string) (string, error) {
	const opening = 20
	page, err := ReadPage(ctx, c, key, 0, opening)
	if err == nil && page.Total > opening {
		page, err = ReadPage(ctx, c, key, page.Total-opening, opening)
	}
	for _, row := range page.Messages {
		if text := Typed(row.Content.Text()); row.StartsTurn() && text != "" {
			return text, nil
		}
	}
	return "", err
}

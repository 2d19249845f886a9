package cron

import (
	"encoding/json"
	"fmt"
	"testing"

	"clawx/gateway/transcript"
)

func TestACommandThatNobodyCouldApproveCountsAsDenied(t *testing.T) {
	for result, want := range map[string]string{
		"Exec approval is required, but native chat exec approvals are not configured on Telegram.": "{Done. [touch a]}",
		"touch: cannot touch 'a': Permission denied":                                                "{Done. []}",
	} {
		var rows transcript.Rows
		err := json.Unmarshal(fmt.Appendf(nil, `[
			{"role":"assistant","content":[{"type":"toolCall","id":"1","name":"exec","arguments":{"command":"touch a"}}]},
			{"role":"toolResult","toolCallId":"1","content":%q}, {"role":"assistant","content":"Done."}]`, result), &rows)
		if got := fmt.Sprint(readOutput(rows, "Do…")); err != nil || got != want {
			t.Errorf("%q gave %s (%v)", result, got, err)
		}
	}
}

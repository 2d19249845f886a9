package transcript_test

import (
	"encoding/json"
	"strings"
	"testing"

	"clawx/gateway/transcript"
)

func TestTypedDropsTheEnvelopeAndNothingElse(t *testing.T) {
	const block = "\n```json\n{\"id\":\"1\"}\n```\n\n"
	for stored, want := range map[string]string{
		"[Working directory: ~/a [b]]\r\n\r\nHello":                                             "Hello",
		"[Sat 2027-01-02 07:33 UTC] Sender ⟦openclaw:ctx⟧" + block + "Hello":                    "Hello",
		"Conversation info (untrusted metadata):" + block + "Sender (untrusted):" + block + "嗨": "嗨",
		"[TODO] buy milk":                  "[TODO] buy milk",
		"Is this valid?" + block:           "Is this valid?" + block,
		"see\n[Working directory: /x]\nok": "see\n[Working directory: /x]\nok",
	} {
		if got := transcript.Typed(stored); got != want {
			t.Errorf("%q: got %q", stored, got)
		}
	}
}

func TestOnlyAPersonsMessageStartsATurnAndABadRowHidesNoOther(t *testing.T) {
	var rows transcript.Rows
	err := json.Unmarshal([]byte(`[
		{"role":"user","content":"plain"},
		{"role":"user","content":[{"type":"text","text":"blocks"}],"provenance":{"kind":"external_user"}},
		{"role":"user","content":{"cut":"short"}},
		{"role":"user","content":"[OpenClaw heartbeat poll]"},
		{"role":"user","content":"x","provenance":{"kind":"inter_session"}},
		{"role":"user","content":"x","display":false},
		{"role":"assistant","content":null}]`), &rows)
	if err != nil || len(rows) != 7 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	for i, row := range rows {
		if row.StartsTurn() != (i < 2) || row.Damaged != (i == 2) {
			t.Errorf("row %d: %+v", i, row)
		}
	}
}

func TestATitleIsOneShortLine(t *testing.T) {
	if got := transcript.Title(" a\n\tb " + strings.Repeat("語", 1000)); got != "a b "+strings.Repeat("語", 75)+"…" {
		t.Errorf("got %q", got)
	}
}

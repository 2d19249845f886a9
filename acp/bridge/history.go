package bridge

import (
	"cmp"
	"encoding/json"
	"strings"

	"clawx/acp/wire"
	"clawx/gateway"
	"clawx/gateway/transcript"
)

const noteDamaged = "*A stored message here could not be read.*"

// readTurns divides rows into turns. What precedes the first user's message is a turn without an id.
func readTurns(rows transcript.Rows) []*turn {
	var turns []*turn
	for i := range rows {
		row := &rows[i]
		if row.StartsTurn() {
			t := newTurn(row.MessageID())
			t.user, t.unfinished = row, true
			turns = append(turns, t)
			continue
		}
		if len(turns) == 0 {
			turns = append(turns, newTurn(""))
		}
		turns[len(turns)-1].read(row)
	}
	for _, t := range turns {
		// A stop leaves no trace if there was no text. A channel's message may simply go unanswered.
		if t.unfinished && t.user != nil && t.user.IdempotencyKey != "" {
			t.state.State = wire.Stopped
		}
	}
	return turns
}

// read adds a row that follows the user's message.
func (t *turn) read(row *transcript.Message) {
	switch {
	case row.Damaged:
		t.add(&part{kind: wire.AgentChunk, text: noteDamaged})
	case row.Resumes():
		t.failOpenTools()
		t.run, t.unfinished = row.MessageID(), true
	case row.Record.Kind == "compaction":
		t.add(&part{kind: kindCompaction})
	case row.Hidden():
	case row.Role == transcript.RoleAssistant:
		t.readAssistant(row)
	case row.Role == transcript.RoleToolResult:
		t.end(row.ToolCallID, "", row.ToolName, toolResult{Content: row.Content, Details: row.Details}, row.IsError)
	case row.CustomType == "openclaw.nested-tool.v1":
		var nested struct {
			streamData
			Name  string          `json:"toolName"`
			Input json.RawMessage `json:"input"`
		}
		if json.Unmarshal(row.Details, &nested) == nil {
			t.start(nested.ToolCallID, nested.ParentID, nested.Name, nested.Input)
			t.end(nested.ToolCallID, nested.ParentID, nested.Name, nested.Result, nested.IsError)
		}
	case row.CustomType == "run-failed-before-reply" && t.state.State != wire.Failed:
		t.state, t.unfinished = failure("", row.Content.Text()), false
	}
}

func (t *turn) readAssistant(row *transcript.Message) {
	t.nextMessage()
	t.state, t.unfinished = wire.Turn{State: wire.Done}, row.StopReason == "toolUse"
	switch {
	case row.StopReason == "error":
		// A page of older rows has the runtime's summary in place of the provider's words.
		t.state = failure("", cmp.Or(row.ErrorMessage, row.Content.Text()))
		if row.ErrorMessage == "" {
			return
		}
	case row.Abort != nil:
		t.state.State = wire.Stopped
		t.add(&part{kind: wire.AgentChunk, text: t.unsaid(row.Content.Text()), entryID: row.Record.ID})
		return
	case row.StopReason == "aborted":
		t.state.State = wire.Stopped
	case row.StopReason == "length":
		t.state.State = wire.Truncated
	}
	for _, block := range row.Content {
		switch {
		case block.Type == "thinking":
			t.thought, t.musing = block.Thinking, t.add(&part{kind: wire.ThoughtChunk, text: block.Thinking, entryID: row.Record.ID})
		case block.Type == "text" && !transcript.Silent(block.Text):
			t.said, t.saying = block.Text, t.add(&part{kind: wire.AgentChunk, text: block.Text, entryID: row.Record.ID})
		case block.Type == "toolCall":
			t.start(block.ID, "", block.Name, block.Arguments)
		}
	}
	t.open = len(t.parts)
}

// standing returns the state of a transcript's last turn, given its session's row.
func (t *turn) standing(session gateway.Session) wire.Turn {
	switch {
	case session.AwaitsRecovery():
		return wire.Turn{State: wire.Reconnecting}
	case !t.unfinished:
		return t.state
	case session.Active():
		return wire.Turn{State: wire.Running}
	case session.Status == "killed":
		return wire.Turn{State: wire.Stopped}
	case session.Status == "failed" || session.Status == "timeout":
		return failure(session.Status, strings.TrimSpace(session.LastRunError))
	case session.Status == "interrupted" || t.state.State == wire.Stopped && len(t.parts) == 0:
		return wire.Turn{State: wire.Interrupted}
	}
	return wire.Turn{State: wire.Done}
}

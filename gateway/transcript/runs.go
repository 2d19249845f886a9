package transcript

import (
	"context"
	"slices"
)

// Runs finds the transcripts of an agent's scheduled runs, which only their tasks lead to.
type Runs struct {
	// Call makes a call on the Gateway.
	Call    func(ctx context.Context, method string, params, result any) error
	AgentID string
	tasks   []task
	listed  bool
}

type task struct{ ID, ChildSessionKey string }

// Rows returns the end of the transcript of the run with a session key, or nothing once the
// Gateway has dropped its task.
func (r *Runs) Rows(ctx context.Context, sessionKey string) (Rows, error) {
	type query struct {
		AgentID string `json:"agentId,omitempty"`
		TaskID  string `json:"taskId,omitempty"`
		Limit   int    `json:"limit"`
	}
	if !r.listed {
		var ledger struct{ Tasks []task }
		if err := r.Call(ctx, "tasks.list", query{AgentID: r.AgentID, Limit: 500}, &ledger); err != nil {
			return nil, err
		}
		r.tasks, r.listed = ledger.Tasks, true
	}
	i := slices.IndexFunc(r.tasks, func(t task) bool { return t.ChildSessionKey == sessionKey })
	if sessionKey == "" || i < 0 {
		return nil, nil
	}
	var history struct{ Messages Rows }
	err := r.Call(ctx, "tasks.history", query{TaskID: r.tasks[i].ID, Limit: 200}, &history)
	return history.Messages, err
}

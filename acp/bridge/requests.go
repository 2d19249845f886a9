package bridge

import (
	"cmp"
	"encoding/json"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/jsonrpc"
	"clawx/acp/sessionkey"
	"clawx/gateway"
)

// requests puts the Gateway's approvals and questions to the client. Nothing is ever allowed
// without an answer that says so.
type requests struct {
	*bridge
	mu   sync.Mutex
	open map[string]*request
}

// request is one approval, or one set of questions.
type request struct {
	id, key string
	// withdraw takes back the call that is with the client. It is guarded by requests.mu.
	withdraw func()
}

// list puts everything that is pending, which the Gateway does not send again by itself.
func (q *requests) list(conn *gateway.Conn) {
	for _, family := range []string{execApprovals, pluginApprovals} {
		var pending []approval
		if err := conn.Call(q.ctx, family+".list", struct{}{}, &pending); err != nil {
			q.log.Warn("listing approvals", "error", err)
		}
		for _, a := range pending {
			q.approve(family, a)
		}
	}
	var pending struct {
		Questions []questionSet `json:"questions"`
	}
	if err := conn.Call(q.ctx, "question.list", struct{}{}, &pending); err != nil {
		q.log.Warn("listing questions", "error", err)
	}
	for _, set := range pending.Questions {
		q.question(set)
	}
}

func (q *requests) onEvent(e gateway.Event) {
	family, requested := strings.CutSuffix(e.Name, ".requested")
	var a approval
	var set questionSet
	switch {
	case requested && (family == execApprovals || family == pluginApprovals) && json.Unmarshal(e.Payload, &a) == nil:
		q.approve(family, a)
	case requested && family == "question" && json.Unmarshal(e.Payload, &set) == nil:
		q.question(set)
	case strings.HasSuffix(e.Name, ".resolved") && json.Unmarshal(e.Payload, &a) == nil:
		q.close(a.ID)
	}
}

// admit runs put for a request that is new, in order with its session's updates. A client without
// the extras is asked only about sessions that it has open.
func (q *requests) admit(id, sessionKey, agentID string, put func(*request)) {
	r := &request{id: id, key: sessionkey.Chat(cmp.Or(sessionKey, sessionkey.Main(cmp.Or(agentID, "main"))))}
	q.mu.Lock()
	known := q.open[id] != nil
	if !known {
		q.open[id] = r
	}
	q.mu.Unlock()
	if known {
		return
	}
	q.with(r.key, true, func(s *session) {
		if s.open || q.extras.Load() {
			put(r)
		} else {
			q.close(id)
		}
	})
}

// ask puts one call to the client, unless the request has been closed.
func (q *requests) ask(r *request, params sdk.RequestPermissionRequest, answered func(sdk.RequestPermissionResponse)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open[r.id] != r {
		return
	}
	params.SessionId = sdk.SessionId(r.key)
	r.withdraw = jsonrpc.Start(q.peer, sdk.ClientMethodSessionRequestPermission, params, func(response sdk.RequestPermissionResponse, err error) {
		if err != nil {
			q.log.Debug("a request was left unanswered", "error", err)
			return
		}
		// After a cancel that came first, or the denial would let the agent go on for a moment.
		q.with(r.key, true, func(*session) { answered(response) })
	})
}

// resolve gives the Gateway the answer. If it cannot, the next connection lists the request again.
func (q *requests) resolve(r *request, method string, params any) {
	q.close(r.id)
	if conn := q.link.current(); conn != nil {
		if err := conn.Call(q.ctx, method, params, nil); err != nil {
			q.log.Info("an answer was not taken", "error", err) // another client may have been quicker
		}
	}
}

func (q *requests) close(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closeLocked(id)
}

func (q *requests) withdrawAll() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for id := range q.open {
		q.closeLocked(id)
	}
}

func (q *requests) closeLocked(id string) {
	if r := q.open[id]; r != nil && r.withdraw != nil {
		r.withdraw()
	}
	delete(q.open, id)
}

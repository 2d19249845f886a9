package bridge

import (
	"encoding/json"
	"errors"

	"clawx/acp/sessionkey"
	"clawx/gateway"
	"clawx/gateway/transcript"
)

// event is the payload of any event about one session.
type event struct {
	SessionKey string `json:"sessionKey"`
	RunID      string `json:"runId"`
	// Time is in Unix milliseconds, by the Gateway's clock.
	Time        int64 `json:"ts"`
	IsHeartbeat bool  `json:"isHeartbeat"`

	// Of "agent" and "session.tool".
	Stream string     `json:"stream"`
	Data   streamData `json:"data"`

	// Of "chat".
	State        string      `json:"state"`
	StopReason   string      `json:"stopReason"`
	ErrorMessage string      `json:"errorMessage"`
	ErrorKind    string      `json:"errorKind"`
	ErrorDetail  observation `json:"errorDetail"`
	Retry        struct {
		Attempt     int    `json:"attempt"`
		MaxAttempts int    `json:"maxAttempts"`
		Reason      string `json:"reason"`
	} `json:"retry"`

	// Message is read only when needed, since each "chat" delta repeats the whole text in it.
	Message json.RawMessage  `json:"message"`
	Session *gateway.Session `json:"session"`
}

// streamData is the data of any stream of a run.
type streamData struct {
	Phase string `json:"phase"`

	ItemID       string `json:"itemId"`
	Text         string `json:"text"`
	Kind         string `json:"kind"`
	ProgressText string `json:"progressText"`

	Name          string          `json:"name"`
	ToolCallID    string          `json:"toolCallId"`
	ParentID      string          `json:"parentToolCallId"`
	Args          json.RawMessage `json:"args"`
	Result        toolResult      `json:"result"`
	PartialResult toolResult      `json:"partialResult"`
	IsError       bool            `json:"isError"`

	Steps     []planStep `json:"steps"`
	Completed bool       `json:"completed"`

	Error         string      `json:"error"`
	Observation   observation `json:"errorObservation"`
	FailureDetail string      `json:"fallbackStepFromFailureDetail"`
}

// observation is what the runtime made of a provider's failure.
type observation struct {
	Reason  string `json:"failoverReason"`
	Preview string `json:"providerErrorMessagePreview"`
}

func (e *event) row() *transcript.Message {
	var m transcript.Message
	_ = json.Unmarshal(e.Message, &m) // many events have none
	return &m
}

var sessionEvents = map[string]func(*session, *event){
	"agent":            (*session).onStream,
	"session.tool":     (*session).onStream,
	"chat":             (*session).onChat,
	"session.message":  (*session).onRow,
	"sessions.changed": (*session).onChange,
}

// serve passes on the events of one connection until it ends.
func (b *bridge) serve(conn *gateway.Conn) {
	b.catalog.forget()
	b.withEach((*session).onConnect)
	b.requests.list(conn)
	for e := range conn.Events() {
		switch handle := sessionEvents[e.Name]; {
		case handle != nil:
			b.route(e.Payload, handle)
		case e.Name == "config.changed":
			b.catalog.forget()
			b.withEach((*session).announce)
		default:
			b.requests.onEvent(e)
		}
	}
	b.requests.withdrawAll()
	b.withEach((*session).onDisconnect)
}

func (b *bridge) route(payload json.RawMessage, handle func(*session, *event)) {
	var e event
	// Streams that are of no use here may give one of these names to a value of another type.
	if err := json.Unmarshal(payload, &e); err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) || e.IsHeartbeat {
		return
	}
	job := func(s *session) { handle(s, &e) }
	if !b.with(e.SessionKey, false, job) {
		b.with(sessionkey.Chat(e.SessionKey), false, job)
	}
}

// Package harness runs what the tests and the demo need around the app: a real OpenClaw Gateway,
// and a scripted model on loopback in place of a provider.
package harness

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// The models that a Model lists. Any other id is unknown to it.
const (
	ModelID      = "scripted"
	OtherModelID = "scripted-mini"
)

// The protocols that a Model speaks, in OpenClaw's words.
const (
	Completions = "openai-completions"
	Responses   = "openai-responses"
	Anthropic   = "anthropic-messages"
)

// DefaultReply is what a new Model says to a message that has no script.
const DefaultReply = "This is the scripted model."

// Model is a model provider that plays scripts.
//
//	model.On("take a note", Think("A file will do."), Call("write", Args{"path": "a.txt", "content": "a"}), Say("Done."))
type Model struct {
	server *httptest.Server

	mu       sync.Mutex
	scripts  map[string][][]Step
	fallback [][]Step
	keys     []string
	requests []Request
}

// NewModel starts a model server on a free loopback port.
func NewModel() *Model {
	m := &Model{scripts: map[string][][]Step{}}
	m.Otherwise(Say(DefaultReply))
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", m.list)
	mux.HandleFunc("POST /v1/chat/completions", m.answer(Completions, func(o *output) wire { return &completionsWire{output: o} }))
	mux.HandleFunc("POST /v1/responses", m.answer(Responses, func(o *output) wire { return &responsesWire{output: o} }))
	mux.HandleFunc("POST /v1/messages", m.answer(Anthropic, func(o *output) wire { return &anthropicWire{output: o} }))
	m.server = httptest.NewServer(mux)
	return m
}

// URL is the provider's base URL. It ends in /v1.
func (m *Model) URL() string { return m.server.URL + "/v1" }

// Close stops the server, and the scripts that are playing.
func (m *Model) Close() {
	m.server.CloseClientConnections()
	m.server.Close()
}

// On sets the script for user messages that contain phrase, in any letter case. Of several phrases
// that match, the one that ends last wins, since the runtime puts unanswered messages in front.
func (m *Model) On(phrase string, script ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[strings.ToLower(phrase)] = split(script)
}

// Otherwise sets the script for messages that match no phrase.
func (m *Model) Otherwise(script ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fallback = split(script)
}

// RequireKey refuses every API key but these. With none, any key passes, as it does at first.
func (m *Model) RequireKey(keys ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.keys = keys
}

// Requests returns the requests so far whose Message contains phrase, oldest first.
func (m *Model) Requests(phrase string) []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.requests), func(r Request) bool { return !strings.Contains(r.Message, phrase) })
}

func (m *Model) accepts(key string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.keys) == 0 || slices.Contains(m.keys, key)
}

// steps records a request and returns the response that is due, and the request's number.
func (m *Model) steps(r Request) ([]Step, int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, r)
	script, best, bestEnd, message := m.fallback, "", 0, strings.ToLower(r.Message)
	for phrase, candidate := range m.scripts {
		start := strings.LastIndex(message, phrase)
		if end := start + len(phrase); start >= 0 && cmp.Or(end-bestEnd, len(phrase)-len(best)) > 0 {
			script, best, bestEnd = candidate, phrase, end
		}
	}
	// A request without tools is a key check, or the runtime asking for a title or a summary.
	if len(r.Tools) == 0 || r.Round >= len(script) {
		return []Step{Say("OK")}, len(m.requests)
	}
	return script[r.Round], len(m.requests)
}

const badKey = "Incorrect API key provided."

func (m *Model) list(w http.ResponseWriter, r *http.Request) {
	if !m.accepts(apiKey(r)) {
		writeError(w, http.StatusUnauthorized, badKey)
		return
	}
	writeJSON(w, http.StatusOK, object{"object": "list", "data": []object{{"id": ModelID}, {"id": OtherModelID}}})
}

func (m *Model) answer(protocol string, newWire func(*output) wire) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		request, err := parseRequest(protocol, r)
		if err != nil {
			writeError(w, http.StatusBadRequest, err.Error())
			return
		}
		steps, serial := m.steps(request)
		switch {
		case !m.accepts(request.Key):
			writeError(w, http.StatusUnauthorized, badKey)
		case request.Model != ModelID && request.Model != OtherModelID:
			writeError(w, http.StatusNotFound, "The model `"+request.Model+"` does not exist.")
		default:
			out := &output{w: w, streaming: request.Stream, serial: serial, model: request.Model}
			(&response{ctx: r.Context(), request: request, out: out, wire: newWire(out)}).run(steps)
		}
	}
}

// object is JSON in a provider's own format, which is written here and never read.
type object = map[string]any

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, object{"type": "error", "error": object{"message": message}})
}

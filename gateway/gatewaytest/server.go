// Package gatewaytest is a stand-in Gateway for tests of timing rules. It needs no network, so it
// also runs inside a testing/synctest bubble. Tests of what a Gateway really does use test/harness.
package gatewaytest

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"sync"

	"nhooyr.io/websocket"
	"nhooyr.io/websocket/wsjson"

	"clawx/gateway"
)

// URL is an address to dial with Server.DialContext, which accepts any.
const URL = "ws://127.0.0.1:1"

// Handler answers a call. An error that is not a *gateway.Error is sent as an invalid request.
// ctx ends with the connection.
type Handler func(ctx context.Context, params json.RawMessage) (any, error)

// Server accepts every handshake and answers every call with {}, until told otherwise.
type Server struct {
	network *network
	http    *http.Server
	workers sync.WaitGroup

	mu       sync.Mutex
	handlers map[string]Handler
	calls    map[string]int
	sockets  map[*websocket.Conn]bool // true once the handshake has passed
}

// New starts a server. Dial it through DialContext, or mount it as an http.Handler.
func New() *Server {
	s := &Server{network: newNetwork(), calls: map[string]int{}, sockets: map[*websocket.Conn]bool{}}
	s.handlers = map[string]Handler{"connect": Accept}
	s.http = &http.Server{Handler: s}
	s.workers.Go(func() { _ = s.http.Serve(s.network) })
	return s
}

// Accept is the Handler for "connect" that lets the client in.
func Accept(context.Context, json.RawMessage) (any, error) {
	var hello gateway.Hello
	hello.Auth.Scopes = []string{"operator.admin"}
	hello.Policy.MaxPayload = 25 << 20
	return hello, nil
}

// Refuse returns a Handler that fails with the code and details.
func Refuse(code string, details gateway.Details) Handler {
	raw, _ := json.Marshal(details)
	return func(context.Context, json.RawMessage) (any, error) {
		return nil, &gateway.Error{Code: code, Message: "refused: " + details.Code + details.Reason, RawDetails: raw}
	}
}

// Handle sets the answer to a method. The handshake is the method "connect".
func (s *Server) Handle(method string, h Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[method] = h
}

// Calls counts the calls of a method so far.
func (s *Server) Calls(method string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[method]
}

// Emit sends an event to every client.
func (s *Server) Emit(name string, payload any) {
	s.each(func(ws *websocket.Conn, admitted bool) {
		if admitted {
			send(ws, message{Type: "event", Event: name, Payload: payload})
		}
	})
}

// Shutdown announces a stop or a restart, and closes every connection as a Gateway does.
func (s *Server) Shutdown(restart bool) {
	notice := gateway.Shutdown{Reason: "test"}
	if restart {
		notice.RestartExpectedMs = new(1500)
	}
	s.Emit("shutdown", notice)
	s.each(func(ws *websocket.Conn, _ bool) { _ = ws.Close(websocket.StatusServiceRestart, "") })
}

// Drop ends every connection without a word, as a crash does.
func (s *Server) Drop() { s.each(func(ws *websocket.Conn, _ bool) { _ = ws.CloseNow() }) }

// Close stops the server and waits for its goroutines.
func (s *Server) Close() {
	_ = s.http.Close()
	s.SetFrozen(false)
	s.Drop()
	s.workers.Wait()
}

func (s *Server) each(fn func(ws *websocket.Conn, admitted bool)) {
	s.mu.Lock()
	sockets := maps.Clone(s.sockets)
	s.mu.Unlock()
	for ws, admitted := range sockets {
		fn(ws, admitted)
	}
}

type message struct {
	Type    string          `json:"type"`
	ID      string          `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	OK      bool            `json:"ok"`
	Event   string          `json:"event,omitempty"`
	Payload any             `json:"payload,omitempty"`
	Error   *gateway.Error  `json:"error,omitempty"`
}

// send ignores failure, since a client is free to leave.
func send(ws *websocket.Conn, m message) { _ = wsjson.Write(context.Background(), ws, m) }

// ServeHTTP serves one connection.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ws, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	ws.SetReadLimit(-1)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s.mu.Lock()
	s.sockets[ws] = false
	s.mu.Unlock()
	send(ws, message{Type: "event", Event: "connect.challenge", Payload: json.RawMessage(`{"nonce":"n","ts":1}`)})
	for {
		var call message
		if wsjson.Read(ctx, ws, &call) != nil {
			break
		}
		go s.answer(ctx, ws, call)
	}
	_ = ws.CloseNow()
	s.mu.Lock()
	delete(s.sockets, ws)
	s.mu.Unlock()
}

func (s *Server) answer(ctx context.Context, ws *websocket.Conn, call message) {
	s.mu.Lock()
	s.calls[call.Method]++
	handler := s.handlers[call.Method]
	s.mu.Unlock()
	reply := message{Type: "res", ID: call.ID, Payload: struct{}{}}
	var err error
	if handler != nil {
		reply.Payload, err = handler(ctx, call.Params)
	}
	if reply.OK = err == nil; err != nil && !errors.As(err, &reply.Error) {
		reply.Error = &gateway.Error{Code: gateway.CodeInvalidRequest, Message: err.Error()}
	}
	s.mu.Lock()
	if _, open := s.sockets[ws]; open && reply.OK {
		s.sockets[ws] = true
	}
	s.mu.Unlock()
	send(ws, reply)
}

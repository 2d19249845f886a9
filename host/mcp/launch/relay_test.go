package launch

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// client is the near end of a relay.
type client struct {
	*testing.T
	in    *io.PipeWriter
	out   *bufio.Scanner
	ended chan error
}

func connect(t *testing.T, sse bool, handler http.HandlerFunc) *client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	requests, in := io.Pipe()
	out, answers := io.Pipe()
	t.Cleanup(func() { in.Close() })
	c := &client{t, in, bufio.NewScanner(out), make(chan error, 1)}
	go func() {
		c.ended <- Relay(t.Context(), Target{URL: server.URL + "/mcp?key=hush", SSE: sse, Headers: map[string]string{"X-Key": "hush"}}, requests, answers)
		answers.Close()
	}()
	return c
}

func (c *client) call(method, want string) {
	c.Helper()
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":1,"method":%q}`+"\n", method)
	if c.out.Scan(); !strings.Contains(c.out.Text(), want) || strings.Contains(c.out.Text(), "hush") {
		c.Errorf("%s gave %s, want %s", method, c.out.Text(), want)
	}
}

func TestStreamableHTTPKeepsItsSessionAndAnswersEveryFailure(t *testing.T) {
	var strayed, left atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Store(true) }))
	defer elsewhere.Close()
	c := connect(t, false, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch asks := func(word string) bool { return strings.Contains(string(body), word) }; {
		case r.Method == http.MethodDelete:
			left.Store(true)
		case asks("initialize"):
			w.Header().Set(sessionHeader, "s1")
			fmt.Fprint(w, "{\n\"id\": 1,\n\"result\": {\"protocolVersion\": \"v1\"}}")
		case asks("stream"):
			w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
			fmt.Fprintf(w, ": ping\r\n\r\ndata:\r\n\r\ndata: {\"id\":1,\r\ndata: \"result\":\"%s %s %d\"}\r\n\r\n",
				r.Header.Get(sessionHeader), r.Header.Get("Mcp-Protocol-Version"), len(r.Header.Get("X-Key")))
		case asks("page"):
			fmt.Fprint(w, "<html>")
		case asks("move"):
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		case asks("drop"):
			panic(http.ErrAbortHandler)
		default:
			http.NotFound(w, r)
		}
	})
	c.call("initialize", `{"id":1,"result":{"protocolVersion":"v1"}}`)
	c.call("stream", `{"id":1,"result":"s1 v1 4"}`)
	c.call("page", "no MCP answer")
	c.call("move", "HTTP 307")
	c.call("drop", `"error"`)
	c.call("late", "ended the session")
	if err := <-c.ended; !errors.Is(err, errSessionEnded) || strayed.Load() || !left.Load() {
		t.Errorf("the relay ended with %v; followed the redirect: %v; closed the session: %v", err, strayed.Load(), left.Load())
	}
}

func TestTheOlderTransportAnswersOnItsStream(t *testing.T) {
	posted := make(chan string, 1)
	c := connect(t, true, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			posted <- r.URL.String()
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "event: endpoint\ndata: /messages?s=1\n\n")
		w.(http.Flusher).Flush()
		fmt.Fprintf(w, "event: message\ndata: {\"id\":1,\"result\":%q}\n\n", <-posted)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	c.call("initialize", `"/messages?s=1"`)
	if c.in.Close(); <-c.ended != nil {
		t.Error("the end of the input is a failure")
	}
}

func TestAStreamCannotSendTheHeadersElsewhere(t *testing.T) {
	elsewhere := httptest.NewServer(http.NotFoundHandler())
	defer elsewhere.Close()
	c := connect(t, true, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", elsewhere.URL)
	})
	if err := <-c.ended; err == nil || !strings.Contains(err.Error(), "another host") {
		t.Errorf("the relay ended with %v", err)
	}
}

package launch

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"clawx/acp/jsonrpc"
	"clawx/gateway/proxy"
)

const (
	sessionHeader = "Mcp-Session-Id"
	farewellTime  = 2 * time.Second
)

// errSessionEnded ends the relay, upon which OpenClaw starts another and with it a new session.
var errSessionEnded = errors.New("the server has ended the session")

// envelope is what the relay needs to know of a message.
type envelope struct {
	ID     json.RawMessage
	Method string
	Result struct{ ProtocolVersion string }
}

type relay struct {
	Target
	client *http.Client
	end    context.CancelCauseFunc

	mu               sync.Mutex
	out              io.Writer
	session, version string
}

// Relay carries messages, one to a line, to and from a remote server, until in ends.
func Relay(ctx context.Context, t Target, in io.Reader, out io.Writer) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	r := &relay{Target: t, out: out, end: end, client: &http.Client{Transport: proxy.Client.Transport, CheckRedirect: stayOnOrigin}}
	go func() { end(cmp.Or(r.forward(ctx, in), io.EOF)) }()
	<-ctx.Done()
	r.leave(context.WithoutCancel(ctx))
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) && !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// stayOnOrigin keeps the headers, which are secrets, from following a redirect to anyone else.
func stayOnOrigin(next *http.Request, via []*http.Request) error {
	if !sameOrigin(next.URL, via[0].URL) || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && a.Host == b.Host }

func (r *relay) forward(ctx context.Context, in io.Reader) (err error) {
	address := r.URL
	if r.SSE {
		if address, err = r.openStream(ctx); err != nil {
			return err
		}
	}
	lines := scanLines(in)
	for lines.Scan() {
		body := bytes.Clone(lines.Bytes())
		var message envelope
		if json.Unmarshal(body, &message) != nil {
			continue
		}
		// A call may take minutes and holds nothing up. All else keeps its order.
		if message.ID != nil && message.Method != "" {
			go r.call(ctx, address, message.ID, body)
		} else if response, err := r.do(ctx, http.MethodPost, address, body); err == nil {
			response.Body.Close()
		}
		if message.Method == "notifications/initialized" && !r.SSE {
			go r.listen(ctx)
		}
	}
	return lines.Err()
}

// call sends a request, and sees to it that a failure is answered too.
func (r *relay) call(ctx context.Context, address string, id json.RawMessage, body []byte) {
	response, err := r.do(ctx, http.MethodPost, address, body)
	if err == nil {
		defer response.Body.Close()
		if r.SSE { // the answer comes on the stream
			return
		}
		answered := false
		err = readMessages(response, func(_ string, data []byte) {
			message := r.emit(data)
			answered = answered || message.Method == "" && message.ID != nil
		})
		if answered {
			return
		}
		err = cmp.Or(err, errors.New("the server sent no MCP answer"))
	}
	failure, _ := json.Marshal(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: jsonrpc.CodeInternal, Message: err.Error()}})
	if r.emit(failure); errors.Is(err, errSessionEnded) {
		r.end(err)
	}
}

// listen passes on what the server says unasked, if it offers that.
func (r *relay) listen(ctx context.Context) {
	if response, err := r.do(ctx, http.MethodGet, r.URL, nil); err == nil {
		defer response.Body.Close()
		_ = readMessages(response, func(_ string, data []byte) { r.emit(data) })
	}
}

// openStream starts reading the one stream of the older transport, and returns where to post.
func (r *relay) openStream(ctx context.Context) (string, error) {
	found := make(chan string, 1)
	go func() {
		response, err := r.do(ctx, http.MethodGet, r.URL, nil)
		if err != nil {
			r.end(err)
			return
		}
		defer response.Body.Close()
		var once sync.Once
		r.end(cmp.Or(readMessages(response, func(event string, data []byte) {
			if event != "endpoint" {
				r.emit(data)
			} else if address, err := response.Request.URL.Parse(string(data)); err != nil || !sameOrigin(address, response.Request.URL) {
				r.end(errors.New("the server wants its messages sent to another host"))
			} else {
				once.Do(func() { found <- address.String() })
			}
		}), errSessionEnded))
	}()
	select {
	case address := <-found:
		return address, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func (r *relay) leave(ctx context.Context) {
	r.mu.Lock()
	session := r.session
	r.mu.Unlock()
	if session == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, farewellTime)
	defer cancel()
	if response, err := r.do(ctx, http.MethodDelete, r.URL, nil); err == nil {
		response.Body.Close()
	}
}

// do makes a request within the session. Its errors leave out the address, which may hold a secret.
func (r *relay) do(ctx context.Context, method, address string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the address is not valid")
	}
	r.mu.Lock()
	session, version := r.session, r.version
	r.mu.Unlock()
	protocol := map[string]string{
		"Accept": "application/json, text/event-stream", "Content-Type": "application/json",
		sessionHeader: session, "Mcp-Protocol-Version": version,
	}
	for _, headers := range []map[string]string{protocol, r.Headers} {
		for name, value := range headers {
			if value != "" {
				request.Header.Set(name, value)
			}
		}
	}
	response, err := r.client.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if response.StatusCode/100 != 2 {
		response.Body.Close()
		if response.StatusCode == http.StatusNotFound && session != "" {
			return nil, errSessionEnded
		}
		return nil, fmt.Errorf("HTTP %s", response.Status)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.session = cmp.Or(r.session, response.Header.Get(sessionHeader))
	return response, nil
}

// emit writes a message on one line, and drops what is none.
func (r *relay) emit(data []byte) (message envelope) {
	var line bytes.Buffer
	if json.Compact(&line, data) != nil {
		return message
	}
	_ = json.Unmarshal(data, &message) // a result of another shape names no version
	r.mu.Lock()
	defer r.mu.Unlock()
	r.version = cmp.Or(r.version, message.Result.ProtocolVersion)
	if _, err := r.out.Write(append(line.Bytes(), '\n')); err != nil {
		r.end(err)
	}
	return message
}

func scanLines(in io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, jsonrpc.MaxLineBytes)
	return lines
}

// readMessages calls each with every server-sent event of a response, or else with its whole body.
func readMessages(response *http.Response, each func(event string, data []byte)) error {
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		data, err := io.ReadAll(io.LimitReader(response.Body, jsonrpc.MaxLineBytes))
		each("", data)
		return err
	}
	var event string
	var data []byte
	lines := scanLines(response.Body)
	for lines.Scan() {
		switch field, value, _ := bytes.Cut(lines.Bytes(), []byte(":")); {
		case len(data) > jsonrpc.MaxLineBytes:
			return bufio.ErrTooLong
		case string(field) == "event":
			event = string(bytes.TrimSpace(value))
		case string(field) == "data":
			data = append(append(data, value...), '\n')
		case len(lines.Bytes()) == 0:
			each(event, bytes.TrimSpace(data))
			event, data = "", nil
		}
	}
	return lines.Err()
}

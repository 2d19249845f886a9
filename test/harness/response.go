package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// The token counts that every response reports.
const (
	InputTokens  = 1000
	OutputTokens = 50
)

// ending is why a response ended.
type ending int

const (
	endStop ending = iota
	endTools
	endLength
)

// wire writes one response in a provider's protocol.
type wire interface {
	thought(text string)
	text(text string)
	call(id, tool, args string)
	// end closes a stream, and returns the body for a request that did not ask for one.
	end(ending) object
}

// response plays steps onto a wire.
type response struct {
	ctx     context.Context
	request Request
	out     *output
	wire    wire
	piece   int
	pause   time.Duration
	calls   int
	ended   bool
}

func (r *response) run(steps []Step) {
	r.play(steps)
	r.end()
}

func (r *response) end() {
	switch {
	case r.ended:
	case r.calls > 0:
		r.finish(endTools)
	default:
		r.finish(endStop)
	}
}

func (r *response) play(steps []Step) {
	for _, step := range steps {
		if !r.ended && r.ctx.Err() == nil {
			step.play(r)
		}
	}
}

func (r *response) stream(text string, write func(string)) {
	for piece := range slices.Chunk([]rune(text), cmp.Or(r.piece, len(text), 1)) {
		write(string(piece))
		select {
		case <-time.After(r.pause):
		case <-r.ctx.Done():
			return
		}
	}
}

func (r *response) call(tool, args string) {
	r.calls++
	r.wire.call(fmt.Sprintf("call%dx%d", r.out.serial, r.calls), tool, args)
}

func (r *response) finish(why ending) {
	r.ended = true
	if body := r.wire.end(why); !r.out.streaming {
		writeJSON(r.out.w, http.StatusOK, body)
	}
}

func (r *response) fail(status int, message string) {
	r.ended = true
	writeError(r.out.w, status, message)
}

func (r *response) cut() { panic(http.ErrAbortHandler) }

// output sends server-sent events, if the request asked for them.
type output struct {
	w         http.ResponseWriter
	streaming bool
	serial    int
	model     string
}

// event sends data, named after its "type" if it has one.
func (o *output) event(data object) {
	encoded, _ := json.Marshal(data)
	if name, ok := data["type"]; ok {
		o.send(fmt.Sprintf("event: %s\n", name))
	}
	o.send(fmt.Sprintf("data: %s\n\n", encoded))
}

func (o *output) send(text string) {
	if o.streaming {
		o.w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(o.w, text)
		_ = http.NewResponseController(o.w).Flush()
	}
}

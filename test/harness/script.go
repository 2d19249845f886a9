package harness

import (
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"
)

// Step is one thing that the scripted model does. A script is a list of steps. The model's
// response ends after a tool call, or after several in a row, and the script goes on from there
// once the results are in.
type Step struct {
	play func(*response)
	// call marks a tool call, and then a step that ends the response.
	call, then bool
}

// Think streams reasoning.
func Think(text string) Step { return Step{play: func(r *response) { r.stream(text, r.wire.thought) }} }

// Say streams text.
func Say(text string) Step { return Step{play: func(r *response) { r.stream(text, r.wire.text) }} }

// Echo says what the last tool call returned.
func Echo() Step {
	return Step{play: func(r *response) { r.stream(r.request.ToolResult, r.wire.text) }}
}

// Pace splits the text that follows in this response into pieces of so many characters.
func Pace(characters int, every time.Duration) Step {
	return Step{play: func(r *response) { r.piece, r.pause = characters, every }}
}

// Args are the arguments of a tool call.
type Args map[string]any

// Call calls a tool.
func Call(tool string, args Args) Step {
	encoded, err := json.Marshal(args)
	if err != nil {
		panic(err)
	}
	return Step{call: true, play: func(r *response) { r.call(tool, string(encoded)) }}
}

// Then stands between two calls that are not to run in parallel.
func Then() Step { return Step{then: true, play: func(*response) {}} }

// Fail answers with an HTTP error. It must come before any output of its response.
func Fail(status int, message string) Step {
	return Step{play: func(r *response) { r.fail(status, message) }}
}

// Cut drops the connection in mid-stream.
func Cut() Step { return Step{play: (*response).cut} }

// HitLimit ends the response as if the model had run out of tokens.
func HitLimit() Step { return Step{play: func(r *response) { r.finish(endLength) }} }

// Done ends the response here. It is for a tool call inside Times, which the script cannot see.
func Done() Step { return Step{play: (*response).end} }

// Times plays steps the first n times that the script gets here, and skips them after that.
func Times(n int, steps ...Step) Step {
	var count atomic.Int64
	return Step{play: func(r *response) {
		if count.Add(1) <= int64(n) {
			r.play(steps)
		}
	}}
}

// Once is Times(1, steps...).
func Once(steps ...Step) Step { return Times(1, steps...) }

// Gate holds a script at one point until a test lets it go on.
type Gate struct {
	reached, open chan struct{}
	reach, lift   func()
}

// NewGate returns a closed gate.
func NewGate() *Gate {
	g := &Gate{reached: make(chan struct{}), open: make(chan struct{})}
	g.reach = sync.OnceFunc(func() { close(g.reached) })
	g.lift = sync.OnceFunc(func() { close(g.open) })
	return g
}

// Reached is closed once a script has arrived at the gate.
func (g *Gate) Reached() <-chan struct{} { return g.reached }

// Open lets every script through, now and later.
func (g *Gate) Open() { g.lift() }

// Hold waits until the gate is open or the caller has hung up.
func Hold(g *Gate) Step {
	return Step{play: func(r *response) {
		g.reach()
		select {
		case <-g.open:
		case <-r.ctx.Done():
		}
	}}
}

// split divides a script into the model's responses.
func split(script []Step) [][]Step {
	responses := [][]Step{nil}
	for i, step := range script {
		if step.then || i > 0 && script[i-1].call && !step.call {
			responses = append(responses, nil)
		}
		last := len(responses) - 1
		responses[last] = append(responses[last], step)
	}
	return responses
}

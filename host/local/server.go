package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"time"
)

// MaxRequest bounds a request, and so the text of "clawx ask".
const MaxRequest = 16 << 20

// Serve answers requests in the background until StopServing or Release. A later call replaces the handlers.
func (i *Instance) Serve(handlers Handlers) {
	if i.handlers.Swap(&handlers) != nil {
		return
	}
	i.serving.Go(func() {
		for {
			conn, err := i.listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil { // out of file handles, say
				time.Sleep(pollInterval)
				continue
			}
			i.serving.Go(func() { serve(i.ctx, conn, *i.handlers.Load()) })
		}
	})
}

func serve(parent context.Context, conn net.Conn, handlers Handlers) {
	defer conn.Close()
	// A moment's grace lets the last reply out; a caller that does not read cannot hold up a quit.
	defer context.AfterFunc(parent, func() { _ = conn.SetDeadline(time.Now().Add(time.Second)) })()
	in, out := json.NewDecoder(io.LimitReader(conn, MaxRequest)), json.NewEncoder(conn)
	var req request
	if err := in.Decode(&req); err != nil {
		_ = out.Encode(reply{Done: true, Error: "unreadable request: " + err.Error()})
		return
	}

	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	go func() {
		var next request
		if in.Decode(&next) == nil && next.Verb == verbInterrupt {
			cancel(ErrInterrupted)
		}
		cancel(nil)
	}()

	last, err := handlers.answer(ctx, req, func(o Output) { _ = out.Encode(reply{Output: o}) })
	if err != nil {
		last.Error = err.Error()
	}
	last.Done = true
	_ = out.Encode(last)
}

func (h Handlers) answer(ctx context.Context, req request, emit func(Output)) (r reply, err error) {
	switch {
	case req.Verb == verbSecrets && h.Secrets != nil:
		r.Secrets = h.Secrets(req.IDs)
	case req.Verb == verbServerEnv && h.Secrets != nil && h.ServerEnv != nil:
		r.Secrets, r.Env = h.Secrets(req.IDs), h.ServerEnv()
	case req.Verb == verbStatus && h.Status != nil:
		r.Status = h.Status()
	case req.Verb == verbEndpoint && h.Endpoint != nil:
		r.Endpoint, err = h.Endpoint(ctx)
	case req.Verb == verbShow && h.Show != nil:
		err = h.Show(req.Target)
	case req.Verb == verbAsk && h.Ask != nil:
		err = h.Ask(ctx, req.Message, emit)
	case req.Verb == verbQuit && h.Quit != nil:
		h.Quit()
	default:
		err = fmt.Errorf("the running ClawX does not support %q", req.Verb)
	}
	return r, err
}
